package lang

// Literals that several languages have.
var (
	lineComment   = Literal{"//", "\n", Comment, ""}
	hashComment   = Literal{"#", "\n", Comment, ""}
	blockComment  = Literal{"/*", "*/", Comment, ""}
	nestedComment = Literal{"/*", "*/", NestedComment, ""}
	directive     = Literal{"#", "\n", Directive, ""}
	quoted        = Literal{`"`, `"`, OneLine, ""}
	singleQuoted  = Literal{"'", "'", OneLine, ""}
	character     = Literal{"'", "'", Character, ""}
	backticks     = Literal{"`", "`", OneLine, ""}
	textBlock     = Literal{`"""`, `"""`, Multiline, ""}
	singleBlock   = Literal{"'''", "'''", Multiline, ""}
)

var cCut = Cut{
	Style: CutBraces,
	Literals: []Literal{
		lineComment, blockComment, directive, quoted, singleQuoted,
		{`R"`, "", Delimited, ""}, {`LR"`, "", Delimited, ""}, {`uR"`, "", Delimited, ""},
		{`UR"`, "", Delimited, ""}, {`u8R"`, "", Delimited, ""},
	},
	Containers: list{"struct", "class", "union", "enum", "namespace", "extern"},
	Declarers:  list{"typedef"},
}

var rustCut = Cut{
	Style: CutRustItems,
	Literals: []Literal{
		lineComment, nestedComment, {`"`, `"`, Multiline, ""}, character,
		{"r", "", Hashed, ""}, {"br", "", Hashed, ""}, {"cr", "", Hashed, ""},
	},
}

var goCut = Cut{
	Style:      CutBraces,
	Literals:   []Literal{lineComment, blockComment, quoted, singleQuoted, {"`", "`", Raw, ""}},
	Containers: list{"struct", "interface"},
	Declarers:  list{"type"},
}

var pythonCut = Cut{
	Style:     CutStatements,
	Literals:  []Literal{hashComment, textBlock, singleBlock, quoted, singleQuoted},
	Declarers: list{"class"},
	Functions: list{"def"},
	Stub:      "():0",
}

var scriptCut = Cut{
	Style: CutBraces | CutScript,
	Literals: []Literal{
		lineComment, blockComment, quoted, singleQuoted, {"`", "`", Multiline, "${"}, {"/", "/", Regexp, ""},
	},
	Containers: list{"class", "namespace", "module", "global"},
	Declarers:  list{"class", "interface", "enum", "type"},
	Exporters:  list{"export", "exports", "prototype"},
}

var javaCut = Cut{
	Style:      CutBraces,
	Literals:   []Literal{lineComment, blockComment, textBlock, quoted, singleQuoted},
	Containers: list{"class", "interface", "enum", "record"},
	Declarers:  list{"class", "interface", "enum", "record"},
}

var csharpCut = Cut{
	Style: CutBraces,
	Literals: []Literal{
		lineComment, blockComment, directive, {`"""`, `"""`, Raw, ""}, {`$"""`, `"""`, Raw, ""},
		{`$@"`, `"`, Raw, "{"}, {`@$"`, `"`, Raw, "{"}, {`@"`, `"`, Raw, ""}, {`$"`, `"`, OneLine, "{"},
		quoted, singleQuoted,
	},
	Containers: list{"namespace", "class", "struct", "interface", "record", "extension"},
}

var kotlinCut = Cut{
	Style: CutBraces | CutStatements,
	Literals: []Literal{
		lineComment, nestedComment, {`"""`, `"""`, Raw, "${"}, {`"`, `"`, OneLine, "${"}, singleQuoted, backticks,
	},
	Containers:  list{"class", "interface", "object"},
	Declarers:   list{"class", "interface"},
	Functions:   list{"fun"},
	Stub:        "()",
	DropsOthers: true,
	Globals:     list{"val", "var", "typealias"},
	Members:     list{"typealias", ";"}, // an enum's entries end in that
}

var rubyCut = Cut{
	Literals: []Literal{hashComment, quoted, singleQuoted},
	Openers:  list{"class", "module", "def"},
}

var phpCut = Cut{
	Style: CutBraces | CutStatements,
	Literals: []Literal{
		lineComment, blockComment, hashComment, {`"`, `"`, Multiline, ""}, {"'", "'", Multiline, ""},
		{"<<<", "", Heredoc, ""}, {"?>", "<?", Markup, ""},
	},
	// A function may be defined under `if (!function_exists(…))`.
	Containers:  list{"class", "interface", "trait", "enum"},
	Declarers:   list{"class", "interface", "trait", "enum", "function"},
	Functions:   list{"function"},
	Stub:        "(){}",
	DropsOthers: true,
	Globals:     list{"php", "const"},
	Members:     list{"use"},
	Preamble:    "<?php ",
}

var swiftCut = Cut{
	Style: CutBraces | CutStatements,
	Literals: []Literal{
		lineComment, nestedComment, {`"""`, `"""`, Multiline, `\(`}, {`"`, `"`, OneLine, `\(`},
		{"#", "", Hashed, ""}, backticks,
	},
	Containers:  list{"class", "struct", "enum", "protocol", "extension", "actor"},
	Declarers:   list{"class", "struct", "enum", "protocol", "actor", "typealias"},
	Functions:   list{"func"},
	Stub:        "(){}",
	DropsOthers: true,
	Globals:     list{"let", "var"},
}

var scalaCut = Cut{
	Style: CutBraces | CutStatements,
	Literals: []Literal{
		lineComment, nestedComment, {`"""`, `"""`, Raw, ""}, {`s"`, `"`, OneLine, "${"}, quoted, character, backticks,
	},
	Containers:  list{"class", "trait", "object", "enum", "package", "given", "extension"},
	Declarers:   list{"class", "trait", "object", "enum", "type"},
	Functions:   list{"def"},
	DropsOthers: true,
	Globals:     list{"val", "var"},
	Stub:        " =0",
}

var elixirCut = Cut{
	Style: CutStatements,
	Literals: []Literal{
		hashComment, textBlock, singleBlock, {`"`, `"`, Multiline, "#{"}, {"'", "'", Multiline, "#{"},
		{"~", "", Sigil, ""}, {"?", "", Character, ""},
	},
	Declarers:   list{"defmodule", "defprotocol", "defimpl"},
	Functions:   list{"def", "defp", "defmacro", "defmacrop", "defguard", "defguardp", "defdelegate"},
	DropsOthers: true,
	Members:     list{"use", "behaviour", "derive", "type", "typep", "opaque", "callback", "macrocallback"},
	Openers:     list{"do", "fn"},
}

var luaCut = Cut{
	Style: CutLua,
	Literals: []Literal{
		{"--[", "", LongComment, ""}, {"--", "\n", Comment, ""}, quoted, singleQuoted, {"[", "", LongString, ""},
	},
	Openers: list{"function", "do", "if"},
}
