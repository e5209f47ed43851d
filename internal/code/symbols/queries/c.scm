(struct_specifier name: (_) @name body: (_)) @struct
(union_specifier name: (_) @name body: (_)) @union
(enum_specifier name: (_) @name body: (_)) @enum
(type_definition declarator: [
  (type_identifier) @name
  (_ declarator: (type_identifier) @name)
  (_ declarator: (_ (_ declarator: (type_identifier) @name)))
  (_ declarator: (_ declarator: (_ (_ declarator: (type_identifier) @name))))]) @alias
((function_definition declarator: [
  (_ declarator: (identifier) @name)
  (_ declarator: (_ declarator: (identifier) @name))
  (_ declarator: (_ declarator: (_ declarator: (identifier) @name)))]) @function
  (#not-any-of? @name "if" "for" "while" "switch"))
(function_definition body: (_) @scope)

; References.
[(identifier) (type_identifier) (field_identifier) (preproc_arg)] @use
(_ function: [(identifier) @call (_ field: (field_identifier) @call)])
(preproc_def name: (_) @member)
(preproc_function_def name: (_) @member)
(enumerator name: (_) @member)
(function_declarator declarator: (identifier) @member)
(field_declaration declarator: [(field_identifier) @member (_ declarator: (field_identifier) @member)])
(declaration declarator: [(identifier) @member (_ declarator: (identifier) @member)])
