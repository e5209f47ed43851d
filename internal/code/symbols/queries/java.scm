(class_declaration name: (_) @name) @class
(record_declaration name: (_) @name) @record
(interface_declaration name: (_) @name) @interface
(annotation_type_declaration name: (_) @name) @interface
(enum_declaration name: (_) @name) @enum
(method_declaration name: (_) @name) @function
(superclass (_) @implements)
(super_interfaces (type_list (_) @implements))
(extends_interfaces (type_list (_) @implements))
(object_creation_expression (class_body) @scope)
(enum_constant (class_body) @scope)
(constructor_body) @scope
