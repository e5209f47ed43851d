; Naming the type of a function's name makes this query take five times as long to compile.
((class_declaration declaration_kind: _ @_kind name: (_) @name) @struct (#any-of? @_kind "struct"))
((class_declaration declaration_kind: _ @_kind name: (_) @name) @class (#any-of? @_kind "class" "actor"))
((class_declaration declaration_kind: _ @_kind name: (_) @name) @enum (#any-of? @_kind "enum"))
((class_declaration declaration_kind: _ @_kind name: (_) @name) @impl (#any-of? @_kind "extension"))
(protocol_declaration name: (_) @name) @interface
(typealias_declaration (type_identifier) @name) @alias
(function_declaration "func" . (_) @name) @function
(protocol_function_declaration "func" . (_) @name) @function
(property_declaration name: (_) @name) @constant
(_ inherits_from: (_) @implements)
[(function_body) (computed_property) (lambda_literal) (statements)] @scope

; References.
[(simple_identifier) (type_identifier)] @use
(call_expression . [(simple_identifier) @call (prefix_expression) @call (_ suffix: (_) @call)])
(_ constructed_type: (_) @call)
(import_declaration) @import
(enum_entry (simple_identifier) @member)
(associatedtype_declaration (type_identifier) @member)
(protocol_property_declaration name: (_) @member)
