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
