(function_statement name: [(identifier) @name (_ . (identifier) @name .)]) @procedure
(function_statement name: (_ (identifier) @receiver . (table_dot) . (identifier) @name .)) @procedure
(function_statement name: (_ (identifier) @receiver . (table_colon) . (identifier) @name .)) @function
(_ name: (_ . (identifier) @name .) value: (function)) @procedure
(_ name: (_ (identifier) @receiver . (identifier) @name .) value: (function)) @procedure
(field name: (identifier) @name value: (function)) @procedure
(_ name: (_ . (identifier) @name .) value: (_)) @constant
(function) @scope

; A table with methods, or with an __index, is a class.
(function_name (identifier) @prototype . (table_colon))
((variable_declarator . (identifier) @prototype . (identifier) @_index .) (#any-of? @_index "__index"))
(module_return_statement [(identifier) @exported (_ (_ (field value: (identifier) @exported)))])
(program (_ name: (variable_declarator (identifier) (identifier)) value: (identifier) @exported))

; References.
(identifier) @use
(function_call (identifier) @call . [(function_call_paren) (string_argument) (table_argument)])
