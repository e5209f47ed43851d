(class name: (_) @name) @class
(module name: (_) @name) @module
(method name: (_) @name) @function
(singleton_method name: (_) @name) @function
(superclass [(constant) (scope_resolution)] @implements)
((_ !receiver method: (identifier) @_mixin arguments: (_ [(constant) (scope_resolution)] @implements))
  (#any-of? @_mixin "include" "prepend" "extend"))
((_ left: (constant) @name "=" right: (_ receiver: (constant) @_maker)) @class
  (#any-of? @_maker "Class" "Struct" "Data"))
(singleton_class) @namespace
((body_statement (identifier) @section) (#any-of? @section "private" "protected" "public"))
((_ method: (identifier) @_private arguments: (_ (method))) @hidden
  (#any-of? @_private "private" "protected"))

; References.
[(identifier) (constant)] @use
(_ method: (_) @call)
((_ receiver: [(constant) (scope_resolution)] @call method: (_) @_new) (#any-of? @_new "new"))
(_ left: (constant) @member "=")
