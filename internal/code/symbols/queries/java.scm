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

; References.
[(identifier) (type_identifier)] @use
(method_invocation name: (_) @call)
(object_creation_expression type: (_) @call)
(object_creation_expression type: (_) @implements (class_body))
(import_declaration) @import
(constructor_declaration name: (_) @name) @function
(enum_constant name: (_) @member)
(_ declarator: (_ name: (_) @name)) @constant
