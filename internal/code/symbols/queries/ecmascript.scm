; What JavaScript and TypeScript share.
(class_declaration name: (_) @name) @class
(variable_declarator name: (identifier) @name value: (class)) @class
(class name: (_) @name) @class
(function_declaration name: (_) @name) @function
(generator_function_declaration name: (_) @name) @function
(variable_declarator name: (identifier) @name value: [(arrow_function) (function_expression)]) @function
(class_body (_ name: [(property_identifier) (private_property_identifier)] @name body: (_)) @function)
(arrow_function) @scope
(function_expression body: (_) @scope)
(method_definition body: (_) @scope)

; A file that imports or exports is a module, in which only what is exported is public.
(import_statement) @export
(export_statement) @export
(export_specifier name: (_) @exported)
(export_statement value: [(identifier) @exported (_ function: (_) arguments: (_ . (identifier) @exported))])

; A function may be bound to its name through a cast, or through wrappers such as memo and React.forwardRef.
(variable_declarator name: (identifier) @name value: [
  (_ . (parenthesized_expression [(arrow_function) (function_expression)]) . (_) .)
  (parenthesized_expression [(arrow_function) (function_expression)])
  (_ function: (identifier) arguments: (_ . [
    (arrow_function) (function_expression) (_ arguments: (_ . [(arrow_function) (function_expression)]))]))]) @function
((variable_declarator name: (identifier) @name value: (_ function: (_ property: (_) @_wrapper) arguments: (_))) @function
  (#any-of? @_wrapper "forwardRef" "memo"))
(variable_declarator name: (identifier) @name) @constant
(for_statement) @scope

; References.
[(identifier) (property_identifier) (private_property_identifier)
  (shorthand_property_identifier) (shorthand_property_identifier_pattern)] @use
(_ function: [(identifier) @call (_ property: (_) @call) (await_expression [(identifier) @call (_ property: (_) @call)])])
(_ constructor: [(identifier) @call (_ property: (_) @call)])
(import_statement) @import
(export_statement source: (_)) @import
((variable_declarator value: (_ function: (identifier) @_require)) @import (#any-of? @_require "require"))
(object (method_definition name: (property_identifier) @name) @function)
(pair key: (property_identifier) @name value: [(arrow_function) (function_expression)]) @function
(function_expression name: (_) @name) @function
