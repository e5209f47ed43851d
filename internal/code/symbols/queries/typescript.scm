(abstract_class_declaration name: (_) @name) @class
(interface_declaration name: (_) @name) @interface
(enum_declaration name: (_) @name) @enum
(type_alias_declaration name: (_) @name) @alias
(function_signature name: (_) @name) @function
(extends_clause value: [(identifier) (member_expression)] @implements)
(implements_clause (_) @implements)
(extends_type_clause type: (_) @implements)
(ambient_declaration (module) @export)

; References.
(type_identifier) @use
(_ function: (non_null_expression [(identifier) @call (_ property: (_) @call)]))
(public_field_definition name: (_) @name) @constant
(public_field_definition name: (_) @name value: (arrow_function)) @function
[(method_signature name: (_) @name) (abstract_method_signature name: (_) @name)] @function
(interface_body (property_signature name: (_) @member))
(enum_body [(property_identifier) @member (_ name: (_) @member)])
