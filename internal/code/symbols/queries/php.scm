(class_declaration name: (_) @name) @class
(interface_declaration name: (_) @name) @interface
(trait_declaration name: (_) @name) @trait
(enum_declaration name: (_) @name) @enum
(function_definition name: (_) @name) @function
(method_declaration name: (_) @name) @function
(const_element . (name) @name) @constant
(base_clause (_) @implements)
(class_interface_clause (_) @implements)
(use_declaration [(name) (qualified_name)] @implements)
[(object_creation_expression) (anonymous_function_creation_expression)] @scope

; References.
(name) @use
(_ function: [(name) (qualified_name)] @call)
(_ name: (name) @call arguments: (_))
(object_creation_expression [(name) (qualified_name)] @call)
(namespace_use_declaration) @import
(enum_case name: (_) @member)
(property_element (_ (name) @member))
