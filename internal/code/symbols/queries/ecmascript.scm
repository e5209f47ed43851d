; What JavaScript and TypeScript share.
(class_declaration name: (_) @name) @class
(variable_declarator name: (identifier) @name value: (class)) @class
(class name: (_) @name) @class
(function_declaration name: (_) @name) @function
(generator_function_declaration name: (_) @name) @function
(variable_declarator name: (identifier) @name value: [(arrow_function) (function_expression)]) @function
(class_body (method_definition name: [(property_identifier) (private_property_identifier)] @name) @function)
(arrow_function body: (_) @scope)
(function_expression body: (_) @scope)
(method_definition body: (_) @scope)

; A file that imports or exports is a module, in which only what is exported is public.
(import_statement) @export
(export_statement) @export
(export_statement value: (identifier) @exported)
(export_specifier name: (_) @exported)
