(class_declaration name: (_) @name) @class
(record_declaration name: (_) @name) @record
(struct_declaration name: (_) @name) @struct
(interface_declaration name: (_) @name) @interface
(enum_declaration name: (_) @name) @enum
(delegate_declaration name: (_) @name) @alias
(method_declaration name: (_) @name) @function
(base_list [(identifier) (qualified_name) (generic_name) (primary_constructor_base_type)] @implements)
