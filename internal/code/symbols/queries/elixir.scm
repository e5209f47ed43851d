; Every form is a call, so the predicates tell them apart.
((_ target: (_) @_form . (_ . (alias) @name)) @module (#any-of? @_form "defmodule"))
((_ target: (_) @_form . (_ . (alias) @name)) @interface (#any-of? @_form "defprotocol"))
((_ target: (_) @_form . (_ . (alias) @implements . (_ (_ value: (alias) @subject)))) (#any-of? @_form "defimpl"))
((_ target: (_) @_form . (_ . (alias) @implements .)) (#any-of? @_form "defimpl"))
((_ target: (_) @_form . (_ . (alias) @implements)) (#any-of? @_form "behaviour" "use" "derive"))
((_ target: (_) @_form . (_ . [
  (identifier) @name
  (_ target: (identifier) @name)
  (_ left: [(identifier) @name (_ target: (identifier) @name)] operator: ["when" "::"])
  (_ left: (_ left: (_ target: (identifier) @name) operator: "::") operator: "when")])) @procedure
  (#any-of? @_form "def" "defp" "defmacro" "defmacrop" "defguard" "defguardp" "defdelegate" "callback" "macrocallback")
  (#not-any-of? @name "unquote"))
((_ target: (_) @_form . (_ . (_ left: [(identifier) @name (_ target: (identifier) @name)]))) @alias
  (#any-of? @_form "type" "typep" "opaque"))

; References.
[(identifier) (alias)] @use
(_ target: [(identifier) @call (_ right: (identifier) @call)] . (arguments))
(_ operator: "|>" right: [(identifier) @call (_ target: (_ right: (identifier) @call))])
((_ target: (identifier) @_form) @import (#any-of? @_form "alias" "import" "require"))
