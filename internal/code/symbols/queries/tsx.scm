; What TSX adds to typescript.scm.

; References.
[(jsx_opening_element name: (_) @call) (jsx_self_closing_element name: (_) @call)]
