package lang

type list = []string

// What several rows share.
var (
	cSyntax       = Syntax{CStyle: true, Preprocessor: true, Flat: true}
	cppSyntax     = Syntax{CStyle: true, Preprocessor: true}
	javaSyntax    = Syntax{CStyle: true}
	scriptSyntax  = Syntax{Script: true}
	pythonSyntax  = Syntax{LineComment: "#", TripleQuotes: true}
	hashSyntax    = Syntax{LineComment: "#"}
	haskellSyntax = Syntax{LineComment: "--", Signatures: true, Flat: true}

	cCut      = Cut{CutBraces, list{"struct", "class", "union", "enum", "namespace", "extern"}, list{"typedef"}, nil}
	javaTypes = list{"class", "interface", "enum", "record"}
	scriptCut = Cut{
		Style:      CutBraces,
		Containers: list{"class", "namespace", "module", "global"},
		Declarers:  list{"class", "interface", "enum", "type"},
		Exporters:  list{"export", "exports", "prototype"},
	}

	cHeader = list{"h"}
	cMining = Mining{"c", nil, Linked, cCut}
)

// languages is the table. An extension belongs to the first row that has it.
var languages = []Language{
	{"c", "", Code, list{"c"}, cSyntax, &cMining},
	{"c", "", Code, cHeader, cSyntax, &cMining},
	{"cpp", "c++", Code, list{"cpp", "cc", "cxx", "hpp", "hh", "hxx", "inl", "h"}, cppSyntax,
		&Mining{"cpp", list{"c"}, Linked, cCut}},
	{"rust", "rs", Code, list{"rs"}, Syntax{}, &Mining{"rust", nil, SaysPub, Cut{Style: CutRust}}},
	{"go", "golang", Code, list{"go"}, Syntax{Groups: true, Flat: true},
		&Mining{"go", nil, Capitalised, Cut{CutBraces, list{"struct", "interface"}, list{"type"}, nil}}},
	{"py", "python", Code, list{"py", "pyi"}, pythonSyntax, &Mining{"python", nil, NoUnderscore, Cut{Style: CutPython}}},
	{"py", "python", Code, list{"pyx"}, pythonSyntax, nil},
	{"js", "javascript", Code, list{"js", "jsx", "mjs", "cjs"}, scriptSyntax,
		&Mining{"javascript", list{"ecmascript"}, Exported, scriptCut}},
	{"js", "javascript", Code, list{"vue"}, scriptSyntax, nil},
	{"ts", "typescript", Code, list{"ts", "mts", "cts"}, scriptSyntax,
		&Mining{"typescript", list{"ecmascript"}, Exported, scriptCut}},
	{"ts", "typescript", Code, list{"tsx"}, scriptSyntax,
		&Mining{"tsx", list{"ecmascript", "typescript"}, Exported, scriptCut}},
	{"java", "", Code, list{"java"}, javaSyntax,
		&Mining{"java", nil, SaysPublic, Cut{CutBraces, javaTypes, javaTypes, nil}}},
	{"csharp", "cs", Code, list{"cs"}, javaSyntax, &Mining{"csharp", nil, SaysPublic, Cut{}}},
	{"ruby", "rb", Code, list{"rb", "rake", "gemspec"}, hashSyntax, &Mining{"ruby", nil, NotInPrivateSection, Cut{}}},
	{"kotlin", "kt", Code, list{"kt", "kts"}, Syntax{}, &Mining{"kotlin", nil, NotRestricted, Cut{}}},
	{"markdown", "md", Docs, list{"md", "markdown", "mdx"}, Syntax{}, nil},
	{"rst", "", Docs, list{"rst"}, Syntax{}, nil},
	{"asciidoc", "adoc", Docs, list{"adoc", "asciidoc"}, Syntax{}, nil},
	{"txt", "text", Docs, list{"txt"}, Syntax{}, nil},
	{"org", "", Docs, list{"org"}, Syntax{}, nil},
	{"asm", "", Code, list{"s", "asm"}, Syntax{}, nil},
	{"sh", "bash", Code, list{"sh", "bash", "zsh"}, Syntax{LineComment: "#", Script: true}, nil},
	{"fish", "", Code, list{"fish"}, hashSyntax, nil},
	{"ps", "powershell", Code, list{"ps1", "psm1"}, hashSyntax, nil},
	{"swift", "", Code, list{"swift"}, Syntax{}, nil},
	{"scala", "", Code, list{"scala", "sc", "sbt"}, Syntax{}, nil},
	{"php", "", Code, list{"php"}, Syntax{}, nil},
	{"lua", "", Code, list{"lua"}, Syntax{LineComment: "--", Script: true}, nil},
	{"perl", "", Code, list{"pl", "pm"}, hashSyntax, nil},
	{"elixir", "", Code, list{"ex", "exs"}, pythonSyntax, nil},
	{"erlang", "", Code, list{"erl", "hrl"}, Syntax{}, nil},
	{"haskell", "", Code, list{"hs", "lhs"}, haskellSyntax, nil},
	{"ocaml", "", Code, list{"ml", "mli"}, Syntax{}, nil},
	{"fsharp", "", Code, list{"fs", "fsi", "fsx"}, Syntax{}, nil},
	{"clojure", "", Code, list{"clj", "cljs", "cljc"}, Syntax{}, nil},
	{"lisp", "", Code, list{"el", "lisp", "scm", "rkt"}, Syntax{}, nil},
	{"zig", "", Code, list{"zig"}, Syntax{}, nil},
	{"nim", "", Code, list{"nim"}, hashSyntax, nil},
	{"dart", "", Code, list{"dart"}, javaSyntax, nil},
	{"objc", "", Code, list{"m", "mm"}, cppSyntax, nil},
	{"cuda", "", Code, list{"cu", "cuh"}, cppSyntax, nil},
	{"groovy", "", Code, list{"groovy", "gradle"}, javaSyntax, nil},
	{"julia", "", Code, list{"jl"}, pythonSyntax, nil},
	{"r", "", Code, list{"r"}, hashSyntax, nil},
	{"elm", "", Code, list{"elm"}, haskellSyntax, nil},
	{"svelte", "", Code, list{"svelte"}, scriptSyntax, nil},
	{"solidity", "", Code, list{"sol"}, Syntax{}, nil},
	{"fortran", "", Code, list{"f", "f90", "f95"}, Syntax{}, nil},
	{"vim", "", Code, list{"vim"}, Syntax{}, nil},
	{"nix", "", Code, list{"nix"}, hashSyntax, nil},
	{"tf", "terraform", Code, list{"tf"}, hashSyntax, nil},
	{"sql", "", Code, list{"sql"}, Syntax{LineComment: "--"}, nil},
	{"protobuf", "proto", Code, list{"proto"}, Syntax{}, nil},
	{"css", "", Code, list{"css", "scss", "sass", "less"}, Syntax{}, nil},
	{"html", "", Other, list{"html", "htm"}, Syntax{}, nil},
	{"json", "", Other, list{"json", "jsonl"}, Syntax{}, nil},
	{"yaml", "yml", Other, list{"yaml", "yml"}, Syntax{}, nil},
	{"toml", "", Other, list{"toml"}, Syntax{}, nil},
	{"xml", "", Other, list{"xml"}, Syntax{}, nil},
	{"make", "", Other, list{"mk", "makefile"}, Syntax{}, nil},
	{"cmake", "", Other, list{"cmake"}, Syntax{}, nil},
	{"docker", "", Other, list{"dockerfile"}, Syntax{}, nil},
}
