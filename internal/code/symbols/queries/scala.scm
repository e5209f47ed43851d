(_ "class" . (identifier) @name) @class
(_ "trait" . (identifier) @name) @trait
(_ "object" . (identifier) @name) @object
(_ "enum" . (identifier) @name) @enum
(_ "type" . (type_identifier) @name) @alias
((_ "def" . (identifier) @name) @function (#not-any-of? @name "this"))
(_ ["val" "var" "given"] . (identifier) @name) @constant
(_ extend: (_ [(type_identifier) (stable_type_identifier) (generic_type)] @implements))
(_ derive: (_ (_) @implements))
[(instance_expression) (block) (indented_block) (enum_case_definitions)] @scope

; References.
[(identifier) (type_identifier)] @use
(_ function: [(identifier) @call (_ field: (_) @call)])
(infix_expression operator: (identifier) @call)
(instance_expression [(type_identifier) (stable_type_identifier) (generic_type)] @call)
(import_declaration) @import
[(simple_enum_case name: (_) @name) (full_enum_case name: (_) @name)] @class
