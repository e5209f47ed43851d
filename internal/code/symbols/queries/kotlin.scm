(class_declaration "class" (type_identifier) @name) @class
(class_declaration "interface" (type_identifier) @name) @interface
(object_declaration (type_identifier) @name) @object
(type_alias (type_identifier) @name) @alias
(function_declaration (simple_identifier) @name) @function
(delegation_specifier [
  (user_type) @implements
  (constructor_invocation (user_type) @implements)
  (explicit_delegation (user_type) @implements)])
(companion_object) @namespace
(object_literal) @scope
(lambda_literal) @scope
(anonymous_initializer) @scope
(property_declaration (variable_declaration (simple_identifier) @name)) @constant

; References.
[(simple_identifier) (type_identifier) (interpolated_identifier)] @use
(call_expression . [(simple_identifier) @call (_ (navigation_suffix (simple_identifier) @call))])
(infix_expression . (_) . (simple_identifier) @call)
(import_header) @import
(enum_entry (simple_identifier) @member)
(class_parameter (binding_pattern_kind) (simple_identifier) @member)
