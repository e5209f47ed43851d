(class_heritage [(identifier) (member_expression)] @implements)

; Prototypes and CommonJS.
(program (expression_statement (assignment_expression
  left: (_ object: (_) @receiver property: (_) @name)
  right: [(arrow_function) (function_expression)]) @function))
((member_expression object: (identifier) @prototype property: (_) @_prototype) (#any-of? @_prototype "prototype"))
((assignment_expression left: (_ property: (_) @_exports)) @export (#any-of? @_exports "exports"))
((assignment_expression
  left: [
    (_ property: (_) @_exports)
    (_ object: (identifier) @_exports)
    (_ object: (_ property: (_) @_exports))]
  right: [
    (identifier) @exported
    (_ (shorthand_property_identifier) @exported)
    (_ (_ key: (_) value: (identifier) @exported))])
  (#any-of? @_exports "exports"))

; References.
[(jsx_opening_element name: (_) @call) (jsx_self_closing_element name: (_) @call)]
(field_definition property: (_) @name) @constant
(field_definition property: (_) @name value: (arrow_function)) @function
