(class_definition name: (_) @name) @class
(class_definition superclasses: (argument_list [(identifier) (attribute) (subscript)] @implements))
(function_definition name: (_) @name) @function
(type_alias_statement . (type) @name) @alias
