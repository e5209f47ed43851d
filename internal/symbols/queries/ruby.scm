(class name: (_) @name) @class
(module name: (_) @name) @module
(method name: (_) @name) @function
(singleton_method name: (_) @name) @function
(superclass [(constant) (scope_resolution)] @implements)
((call !receiver method: (identifier) @_mixin arguments: (argument_list [(constant) (scope_resolution)] @implements))
  (#match? @_mixin "^(include|prepend|extend)$"))
((assignment left: (constant) @name right: (call receiver: (constant) @_maker)) @class
  (#match? @_maker "^(Class|Struct|Data)$"))
(singleton_class) @namespace
((body_statement (identifier) @section) (#match? @section "^(private|protected|public)$"))
((call method: (identifier) @_private arguments: (argument_list (method))) @hidden
  (#match? @_private "^(private|protected)$"))
