(class_definition name: (_) @name) @class
(trait_definition name: (_) @name) @trait
[(object_definition name: (_) @name) (package_object name: (_) @name)] @object
(enum_definition name: (_) @name) @enum
(type_definition "type" . name: (_) @name) @alias
([(function_definition name: (_) @name) (function_declaration name: (_) @name)] @function (#not-any-of? @name "this"))
[(val_definition pattern: (identifier) @name) (var_definition pattern: (identifier) @name)
  (val_declaration name: (_) @name) (var_declaration name: (_) @name) (given_definition name: (_) @name)] @constant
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
