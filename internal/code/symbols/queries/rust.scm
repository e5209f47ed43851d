(struct_item name: (_) @name) @struct
(enum_item name: (_) @name) @enum
(union_item name: (_) @name) @union
(trait_item name: (_) @name) @trait
(trait_item bounds: (trait_bounds [(type_identifier) (scoped_type_identifier) (generic_type)] @implements))
(type_item name: (_) @name) @alias
(impl_item type: (_) @name) @impl
(impl_item trait: (_) @implements)
(function_item name: (_) @name) @function
(function_signature_item name: (_) @name) @function
(mod_item) @namespace
(attribute_item) @attribute
(macro_invocation) @macro
[(const_item name: (_) @name) (static_item name: (_) @name)] @constant

; References.
[(identifier) (type_identifier) (field_identifier) (shorthand_field_identifier)] @use
(_ function: [(identifier) @call (_ name: (_) @call) (_ field: (_) @call)])
(macro_invocation macro: (_) @call)
(token_tree (identifier) @call . (token_tree . "("))
[(use_declaration) (extern_crate_declaration)] @import
[(mod_item name: (_) @member) (enum_variant name: (_) @member) (field_declaration name: (_) @member)
  (associated_type name: (_) @member)]
(macro_definition name: (_) @name) @function
