(type_spec name: (_) @name type: (struct_type)) @struct
(type_spec name: (_) @name type: (interface_type)) @interface
(type_spec name: (_) @name type: [
  (type_identifier) (qualified_type) (generic_type) (pointer_type) (array_type) (slice_type)
  (map_type) (channel_type) (function_type) (parenthesized_type)]) @alias
(type_alias name: (_) @name) @alias
(function_declaration name: (_) @name) @function
(method_declaration
  receiver: (parameter_list (parameter_declaration type: (_) @receiver))
  name: (_) @name parameters: (_) @parameters result: (_)? @result) @function
(type_spec type: (interface_type (method_elem name: (_) @name parameters: (_) @parameters result: (_)? @result) @function))
(func_literal) @scope
[(const_spec (identifier) @name) (var_spec (identifier) @name)] @constant

; Embedding.
(type_spec type: (interface_type (type_elem . (_) @implements .)))
(type_spec type: (struct_type (field_declaration_list (field_declaration !name type: (_) @implements))))

; var _ Interface = (*T)(nil), T{} or &T{}
((var_spec name: (identifier) @_blank type: (_) @implements value: (expression_list [
  (call_expression function: (parenthesized_expression (_) @subject))
  (composite_literal type: (_) @subject)
  (unary_expression operand: (composite_literal type: (_) @subject))]))
  (#any-of? @_blank "_"))

; References.
[(identifier) (type_identifier) (field_identifier) (package_identifier)] @use
(_ function: [
  (identifier) @call
  (_ field: (_) @call)
  (index_expression operand: [(identifier) @call (_ field: (_) @call)])])
; The grammar takes f[T](x) for a conversion.
(type_conversion_expression type: (generic_type) @call)
(import_spec) @import
(field_declaration (field_identifier) @member)
