package propose

import (
	"slices"
	"strings"
	"sync"

	"github.com/terraphim/tkg/internal/text/words"
)

// Words that name no part of any project's domain, folded and singular.
var (
	// Plumbing that every project has. A phrase that ends in one is never a concept.
	plumbing = []string{
		"error", "err", "exception", "failure", "warning", "option", "opt", "result", "impl", "util", "utility",
		"helper", "info", "data", "type", "kind", "def", "internal", "inner", "base", "params", "args", "arg",
		"prop", "func", "fn", "function", "callback", "ptr", "ref", "mut", "id", "flag", "test", "mock", "fake",
		"testing", "stub", "t", "kt", "jvm", "js", "ext",
	}
	// Fillers describe a thing and are not one, or are patterns rather than subjects. They may be part of a phrase.
	fillers = []string{
		"abstract", "default", "common", "core", "shared", "simple", "basic", "generic", "custom", "standard",
		"main", "new", "old", "legacy", "current", "global", "local", "public", "private", "unsafe", "safe", "raw",
		"owned", "boxed", "dyn", "static", "any", "all", "no", "non", "not", "none", "null", "empty", "one", "two",
		"single", "multiple", "max", "min", "get", "set", "is", "has", "add", "remove", "create", "make", "init",
		"build", "run", "do", "use", "try", "with", "without", "into", "as", "to", "from", "of", "on", "by", "for",
		"in", "out", "up", "re", "un", "maybe", "optional", "required", "invalid", "unknown", "missing", "bad",
		"next", "last", "first", "open", "close", "start", "end", "begin", "stop", "free", "cleanup", "check",
		"builder", "factory", "manager", "wrapper", "adapter", "holder", "guard", "state", "status", "item",
		"entry", "element", "value", "key", "name", "list", "map", "array", "iter", "iterator", "object", "class",
		"enum", "struct", "int", "integer", "float", "double", "long", "short", "bool", "boolean", "byte", "char",
		"string", "str", "number", "size", "count", "index", "mode", "level", "config", "configuration", "setting",
		"stat", "summary", "detail", "output", "input", "spec", "param", "handle", "uint", "uint8", "uint16",
		"uint32", "uint64", "int32", "int64", "api", "app", "lib", "src", "pkg", "include", "mod", "module",
		"package", "source", "misc", "other", "support", "macro", "constant", "prelude", "export", "version", "doc",
		"testing", "compat", "contrib", "interface", "method", "have", "when", "then", "should", "must", "can",
		"if", "or", "and", "async", "generated", "read", "write", "send", "recv", "keys", "temporary", "own",
		"never", "undefined", "readonly", "slice", "await", "sealed", "const", "override",
	}
	// Layers sort code by its role in a framework, whatever it is about.
	layers = []string{
		"component", "controller", "service", "model", "dto", "entity", "composable", "page", "screen", "facade",
		"contract", "concern", "trait", "common", "package", "crate", "java", "kotlin", "scala", "org", "com",
		"sys", "unix", "window", "posix", "linux", "native", "platform", "project", "root", "cmd", "bin",
		"resource", "asset", "implementation",
	}
	// Roles end a name to say what it does for its subject.
	roles = []string{
		"controller", "service", "manager", "helper", "util", "utility", "dto", "impl", "repository", "resource",
		"info", "component", "composable", "facade", "base",
	}
	// These are a subject as the name of a file or folder, and no subject as a part of other names.
	placeWords = []string{
		"config", "configuration", "setting", "state", "index", "string", "number", "array", "iterator", "version",
		"api", "output", "input", "stat", "builder", "element", "status", "value", "key", "list", "map", "macro",
		"export", "module", "source", "adapter", "guard", "cleanup", "page", "window", "async", "send", "recv",
	}
	// Names start with these to say what they do, and not what they are about.
	verbs = []string{
		"update", "delete", "edit", "fetch", "load", "save", "show", "handle", "find", "apply", "convert", "change",
		"changed", "updated", "created", "deleted", "put", "post", "select", "store", "move", "copy", "generate",
		"skip", "insert", "hide", "reset", "take",
	}
	// How the names of general data structures end, as in llist and min heap.
	containers = []string{"list", "hash", "map", "set", "vec", "heap", "rbtree", "stack", "tbl", "buf"}
	// Functions that start so say nothing of where they live.
	accessors = []string{"get", "set", "is", "has", "to", "as", "new"}
	// Methods that start so are what a language or its library asks of any type.
	conventions = []string{"marshal", "unmarshal", "compare", "to", "as", "with", "serve"}
	// Names that start so serve the tests, wherever they are defined.
	testWords = []string{"test", "fuzz", "mock", "fake"}
	// Spelled in capitals in a title, like the words with no vowel.
	acronyms = []string{
		"ai", "api", "ast", "cli", "io", "ip", "json", "mime", "os", "sasl", "ui", "uri", "url", "udp", "xml",
		"yaml",
	}
)

var fillerSet = sync.OnceValue(func() map[string]bool { return setOf(slices.Concat(fillers, plumbing, layers)) })

func isFiller(word string) bool {
	return fillerSet()[word] || words.IsStop(word) || len(word) < 2 || strings.Trim(word, "v0123456789") == ""
}

// isPlumbing is true of a phrase such as "parse error".
func isPlumbing(phrase string) bool {
	return slices.Contains(plumbing, lastWord(phrase))
}

func isContainer(key string) bool {
	const longestPrefix = 3 // min heap is one, and a sitemap is not
	return slices.ContainsFunc(containers, func(kind string) bool {
		prefix, ends := strings.CutSuffix(key, kind)
		return ends && (len(prefix) <= longestPrefix || strings.Contains(prefix, "int"))
	})
}

// isGeneric reports whether a phrase is too vague to name a concept.
func isGeneric(phrase string) bool {
	first, _, _ := strings.Cut(phrase, " ")
	if first == "is" || first == "get" { // a question about a subject, and not one
		return true
	}
	for word := range strings.SplitSeq(phrase, " ") {
		if !isFiller(word) {
			return isPlumbing(phrase)
		}
	}
	return true
}

func isPlaceOnly(phrase string) bool { return slices.Contains(placeWords, phrase) }

// isVerb is true of a phrase that starts with a verb, or starts or ends with a word that only joins others.
func isVerb(phrase string) bool {
	first, _, _ := strings.Cut(phrase, " ")
	return slices.Contains(verbs, first) || isFiller(first) || words.IsStop(lastWord(phrase))
}

// withoutRole returns the words of a name that are its subject: trickplay of TrickplayManager, and
// upload of useUpload.
func withoutRole(parts []part) []part {
	subject := parts
	if len(subject) > 1 && subject[0].word == "use" {
		subject = subject[1:]
	}
	for len(subject) > 1 && slices.Contains(roles, subject[len(subject)-1].word) {
		subject = subject[:len(subject)-1]
	}
	return subject
}
