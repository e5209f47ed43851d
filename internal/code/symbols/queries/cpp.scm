; What C++ adds to c.scm.
(class_specifier name: (_) @name body: (_)) @class
(alias_declaration name: (_) @name) @alias
(base_class_clause [(type_identifier) (qualified_identifier) (template_type)] @implements)
(function_definition declarator: (reference_declarator (_ declarator: (identifier) @name))) @function
(function_declarator declarator: (field_identifier) @name) @function
(function_definition declarator: [
  (_ declarator: (_ scope: (_) @receiver name: (identifier) @name))
  (_ (_ declarator: (_ scope: (_) @receiver name: (identifier) @name)))]) @function
(field_declaration_list (access_specifier) @section)
(namespace_definition !name) @hidden
(lambda_expression) @scope

; References.
(namespace_identifier) @use
(_ function: [
  (_ name: (identifier) @call)
  (_ name: (_ name: (identifier) @call))
  (_ name: (_ name: (_ name: (identifier) @call)))
  (_ field: (_ name: (field_identifier) @call))])
(new_expression type: (_) @call)
(using_declaration) @import
