; An extension block is rewritten as a class of that name, and its members stay the outer class's.
((class_declaration name: (_) @name) @class (#not-any-of? @name "extension"))
(record_declaration name: (_) @name) @record
(struct_declaration name: (_) @name) @struct
(interface_declaration name: (_) @name) @interface
(enum_declaration name: (_) @name) @enum
(delegate_declaration name: (_) @name) @alias
(method_declaration name: (_) @name) @function
(base_list [(identifier) (qualified_name) (generic_name) (primary_constructor_base_type)] @implements)

; References.
(identifier) @use
(_ function: [
  (identifier) @call
  (generic_name) @call
  (_ name: (_) @call)
  (_ (member_binding_expression name: (_) @call))])
(object_creation_expression type: (_) @call)
(using_directive) @import
(property_declaration name: (_) @member)
(constructor_declaration name: (_) @member)
(enum_member_declaration name: (_) @member)
(field_declaration (_ (variable_declarator name: (_) @member)))
(local_function_statement name: (_) @name) @function
