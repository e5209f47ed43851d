package lang

type (
	list = []string
	pair = [2]string
)

// What several rows share.
var (
	cSyntax       = Syntax{CStyle: true, Preprocessor: true, Flat: true}
	cppSyntax     = Syntax{CStyle: true, Preprocessor: true}
	javaSyntax    = Syntax{CStyle: true}
	scriptSyntax  = Syntax{Script: true}
	pythonSyntax  = Syntax{LineComment: "#", TripleQuotes: true}
	hashSyntax    = Syntax{LineComment: "#"}
	haskellSyntax = Syntax{LineComment: "--", BlockComment: pair{"{-", "-}"}, Signatures: true, Flat: true}
	rubySyntax    = Syntax{LineComment: "#", BlockComment: pair{"=begin", "\n=end"}}
	luaSyntax     = Syntax{LineComment: "--", BlockComment: pair{"--[[", "]]"}, Script: true}
	mlSyntax      = Syntax{BlockComment: pair{"(*", "*)"}}
	lispSyntax    = Syntax{LineComment: ";"}

	cHeader = list{"h"}
)

// How languages that have several rows are mined.
var (
	cMining         = Mining{Grammar: "c", Public: Linked, Cut: &cCut}
	cppMining       = Mining{Grammar: "cpp", Shares: list{"c"}, Public: Linked, Cut: &cCut}
	componentMining = Mining{
		Grammar: "typescript", Shares: list{"ecmascript"}, Public: Exported, Cut: &scriptCut, Component: true,
	}
)

// languages is the table. An extension belongs to the first row that has it.
var languages = []Language{
	{"c", "", Code, list{"c"}, cSyntax, &cMining},
	{"c", "", Code, cHeader, cSyntax, &cMining},
	{"cpp", "c++", Code, list{"cpp", "cc", "cxx", "c++", "hpp", "hh", "hxx", "h++", "h"}, cppSyntax, &cppMining},
	{"cpp", "c++", Code, list{"inl", "ipp", "tpp", "tcc", "txx", "ixx", "cppm", "ccm", "cxxm", "ino"}, cppSyntax,
		&cppMining},
	{"cuda", "", Code, list{"cu", "cuh", "hip"}, cppSyntax, &cppMining},
	{"rust", "rs", Code, list{"rs"}, Syntax{}, &Mining{Grammar: "rust", Public: SaysPub, Cut: &rustCut}},
	{"go", "golang", Code, list{"go"}, Syntax{Groups: true, Flat: true},
		&Mining{Grammar: "go", Public: Capitalised, Cut: &goCut}},
	{"py", "python", Code, list{"py", "pyi"}, pythonSyntax,
		&Mining{Grammar: "python", Public: NoUnderscore, Cut: &pythonCut}},
	{"py", "python", Code, list{"pyx"}, pythonSyntax, nil},
	{"js", "javascript", Code, list{"js", "jsx", "mjs", "cjs"}, scriptSyntax,
		&Mining{Grammar: "javascript", Shares: list{"ecmascript"}, Public: Exported, Cut: &scriptCut}},
	{"ts", "typescript", Code, list{"ts", "mts", "cts"}, scriptSyntax,
		&Mining{Grammar: "typescript", Shares: list{"ecmascript"}, Public: Exported, Cut: &scriptCut}},
	{"ts", "typescript", Code, list{"tsx"}, scriptSyntax,
		&Mining{Grammar: "tsx", Shares: list{"ecmascript", "typescript"}, Public: Exported, Cut: &scriptCut}},
	{"js", "javascript", Code, list{"vue"}, scriptSyntax, &componentMining},
	{"svelte", "", Code, list{"svelte"}, scriptSyntax, &componentMining},
	{"astro", "", Code, list{"astro"}, scriptSyntax, &componentMining},
	{"java", "", Code, list{"java"}, javaSyntax, &Mining{Grammar: "java", Public: SaysPublic, Cut: &javaCut}},
	{"csharp", "cs", Code, list{"cs"}, javaSyntax, &Mining{Grammar: "csharp", Public: SaysPublic, Cut: &csharpCut}},
	{"ruby", "rb", Code, list{"rb", "rake", "gemspec"}, rubySyntax,
		&Mining{Grammar: "ruby", Public: NotInPrivateSection, Cut: &rubyCut}},
	{"kotlin", "kt", Code, list{"kt", "kts"}, Syntax{},
		&Mining{Grammar: "kotlin", Public: NotRestricted, Cut: &kotlinCut}},
	{"php", "", Code, list{"php"}, Syntax{}, &Mining{Grammar: "php", Public: NotPrivate, Cut: &phpCut}},
	{"swift", "", Code, list{"swift"}, Syntax{}, &Mining{Grammar: "swift", Public: NotPrivate, Cut: &swiftCut}},
	{"scala", "", Code, list{"scala", "sc", "sbt"}, Syntax{},
		&Mining{Grammar: "scala", Public: NotPrivate, Cut: &scalaCut}},
	{"elixir", "", Code, list{"ex", "exs"}, pythonSyntax,
		&Mining{Grammar: "elixir", Public: NotPrivate, Cut: &elixirCut}},
	{"lua", "", Code, list{"lua"}, luaSyntax,
		&Mining{Grammar: "lua", Public: NotLocal, Cut: &luaCut}},
	{"markdown", "md", Docs, list{"md", "markdown", "mdx"}, Syntax{}, nil},
	{"rst", "", Docs, list{"rst"}, Syntax{}, nil},
	{"asciidoc", "adoc", Docs, list{"adoc", "asciidoc"}, Syntax{}, nil},
	{"txt", "text", Docs, list{"txt"}, Syntax{}, nil},
	{"org", "", Docs, list{"org"}, Syntax{}, nil},
	{"asm", "", Code, list{"s", "asm"}, Syntax{}, nil},
	{"sh", "bash", Code, list{"sh", "bash", "zsh"}, Syntax{LineComment: "#", Script: true}, nil},
	{"fish", "", Code, list{"fish"}, hashSyntax, nil},
	{"ps", "powershell", Code, list{"ps1", "psm1"}, hashSyntax, nil},
	{"perl", "", Code, list{"pl", "pm"}, hashSyntax, nil},
	{"erlang", "", Code, list{"erl", "hrl"}, Syntax{LineComment: "%"}, nil},
	{"haskell", "", Code, list{"hs", "lhs"}, haskellSyntax, nil},
	{"ocaml", "", Code, list{"ml", "mli"}, mlSyntax, nil},
	{"fsharp", "", Code, list{"fs", "fsi", "fsx"}, mlSyntax, nil},
	{"clojure", "", Code, list{"clj", "cljs", "cljc"}, lispSyntax, nil},
	{"lisp", "", Code, list{"el", "lisp", "scm", "rkt"}, lispSyntax, nil},
	{"zig", "", Code, list{"zig"}, Syntax{}, nil},
	{"nim", "", Code, list{"nim"}, hashSyntax, nil},
	{"dart", "", Code, list{"dart"}, javaSyntax, nil},
	{"objc", "", Code, list{"m", "mm"}, cppSyntax, nil},
	{"groovy", "", Code, list{"groovy", "gradle"}, javaSyntax, nil},
	{"julia", "", Code, list{"jl"}, pythonSyntax, nil},
	{"r", "", Code, list{"r"}, hashSyntax, nil},
	{"elm", "", Code, list{"elm"}, haskellSyntax, nil},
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
