(abstract_class_declaration name: (_) @name) @class
(interface_declaration name: (_) @name) @interface
(enum_declaration name: (_) @name) @enum
(type_alias_declaration name: (_) @name) @alias
(function_signature name: (_) @name) @function
(extends_clause value: [(identifier) (member_expression)] @implements)
(implements_clause (_) @implements)
(extends_type_clause type: (_) @implements)
(ambient_declaration (module) @export)
