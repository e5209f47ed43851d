(class_definition name: (_) @name) @class
(class_definition superclasses: (argument_list [(identifier) (attribute) (subscript)] @implements))
(function_definition name: (_) @name) @function
(type_alias_statement . (type) @name) @alias
(assignment left: (identifier) @name) @constant

; References.
(identifier) @use
(_ function: [(identifier) @call (_ attribute: (_) @call)])
[(import_statement) (import_from_statement)] @import
; The grammar reads [*f(x)] as a call of *f.
(_ function: (list_splat [(identifier) @call (_ attribute: (_) @call)]))
