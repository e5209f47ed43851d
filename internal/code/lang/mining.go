package lang

// Mining says how package symbols reads a language.
type Mining struct {
	// Grammar names a tree-sitter binding, and its query file.
	Grammar string
	// Shares names query files that are read before the grammar's own, which need not exist then.
	Shares []string
	Public Visibility
	Cut    *Cut
	// Component says that a file is markup around its scripts, and defines a component of its own name.
	Component bool
}

// Visibility is a language's rule for which definitions are public.
type Visibility uint8

// The rules.
const (
	NotRestricted Visibility = iota // unless it says private, protected or internal
	NotPrivate                      // the same, where internal is what an application's code is
	SaysPublic
	SaysPub
	Capitalised
	NoUnderscore
	Exported
	NotLocal // or else returned by its module
	Linked   // C's static, and C++'s sections
	NotInPrivateSection
)

// Cut says how to drop what defines nothing before parsing, which is by far the slowest part of mining.
type Cut struct {
	Style CutStyle
	// Literals are tried in order.
	Literals []Literal
	// Declarers are the words that, with a name after them, keep the body that they are in.
	Declarers []string

	// For CutBraces: the next braces after a container hold members, and an exporter keeps the braces around it.
	Containers, Exporters []string

	// Functions are the words that start one. For CutStatements, Stub stands for what follows its name.
	Functions []string
	Stub      string
	// DropsOthers drops each statement that holds no type or function, unless it starts with one of
	// Globals at the top of the file, or one of Members inside a type.
	DropsOthers      bool
	Globals, Members []string

	// Openers are the words that "end" closes.
	Openers []string
	// Preamble starts the code in a file that is text until then.
	Preamble string
}

// CutStyle is a set of passes.
type CutStyle uint8

// The passes.
const (
	CutBraces CutStyle = 1 << iota
	CutStatements
	CutRustItems
	CutLua
	CutScript
)

// Literal is a kind of string or comment: text in which brackets and keywords do not count.
type Literal struct {
	Open, Close string
	Form        LiteralForm
	// Code opens an expression inside the text, and ends in its bracket.
	Code string
}

// LiteralForm says how a literal ends.
type LiteralForm uint8

// The forms.
const (
	OneLine   LiteralForm = iota // with backslash escapes; one that its line does not close is no literal
	Multiline                    // with backslash escapes
	Raw                          // with none, though a doubled quote does not close it
	Character                    // one character or escape, so that 'a alone is no literal
	Comment
	NestedComment
	Directive   // a preprocessor's line
	Regexp      // JavaScript's, where a value may stand
	Hashed      // Rust's r#"…"# and Swift's #"…"#
	Delimited   // C++'s R"x(…)x"
	Heredoc     // PHP's <<<NAME
	Markup      // PHP's text up to the next tag, or to the end
	Sigil       // Elixir's ~r/…/
	LongString  // Lua's [==[…]==]
	LongComment // the same after two dashes
)
