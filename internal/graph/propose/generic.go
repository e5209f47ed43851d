package propose

import (
	"slices"
	"strings"
)

// Words that name no part of any project's domain, folded and singular.
var (
	// Plumbing that every project has. A phrase that ends in one is never a concept.
	plumbing = []string{
		"error", "err", "exception", "failure", "warning", "option", "opt", "result", "impl", "util", "utility",
		"helper", "info", "data", "type", "kind", "def", "internal", "inner", "base", "params", "args", "arg", "prop",
		"func", "fn", "function", "callback", "ptr", "ref", "mut", "id", "flag", "test", "mock", "fake", "stub", "t",
		"kt", "jvm", "js", "ext",
	}
	// Fillers describe a thing and are not one, or are patterns rather than subjects. They may be part of a phrase.
	fillers = []string{
		"abstract", "default", "common", "core", "shared", "simple", "basic", "generic", "custom", "standard", "main",
		"new", "old", "legacy", "current", "global", "local", "public", "private", "unsafe", "safe", "raw", "owned",
		"boxed", "dyn", "static", "any", "all", "no", "non", "not", "none", "null", "empty", "one", "two", "single",
		"multiple", "max", "min", "get", "set", "is", "has", "add", "remove", "create", "make", "init", "build", "run",
		"do", "use", "try", "with", "without", "into", "as", "to", "from", "of", "on", "by", "for", "in", "out", "up",
		"re", "un", "maybe", "optional", "required", "invalid", "unknown", "missing", "bad", "next", "last", "first",
		"open", "close", "start", "end", "begin", "stop", "free", "cleanup", "check", "builder", "factory", "manager",
		"wrapper", "adapter", "holder", "guard", "state", "status", "item", "entry", "element", "value", "key", "name",
		"list", "map", "array", "iter", "iterator", "object", "class", "enum", "struct", "int", "integer", "float",
		"double", "long", "short", "bool", "boolean", "byte", "char", "string", "str", "number", "size", "count",
		"index", "mode", "level", "config", "configuration", "setting", "stat", "summary", "detail", "output", "input",
		"spec", "param", "handle", "uint", "uint8", "uint16", "uint32", "uint64", "int32", "int64", "api", "app", "lib",
		"src", "pkg", "include", "mod", "module", "package", "source", "misc", "other", "support", "macro", "constant",
		"prelude", "export", "version", "doc", "testing", "compat", "contrib", "interface", "method", "have", "when",
		"then", "should", "must", "can", "if", "or", "and", "async", "generated", "read", "write", "send", "recv",
		"keys", "never", "undefined", "readonly", "slice", "await", "sealed", "const", "override",
	}
	// Folders that arrange code without saying what it is about.
	toolingFolders = []string{
		"docs", "doc", "site", "website", "scripts", "script", "buildsrc", "gradle", "ci", "hack", "projects",
		"integration-testing", "test-utils", "testutil", "testutils", "preview", "playground",
	}
	// How the names of general data structures end, as in llist and min heap.
	containers = []string{"list", "hash", "map", "set", "vec", "heap", "rbtree", "stack", "tbl", "buf"}
	// Functions that start so say nothing of where they live.
	accessors = []string{"get", "set", "is", "has", "to", "as", "new"}
	// Spelled in capitals in a title, like the words with no vowel.
	acronyms = []string{
		"ai", "api", "ast", "cli", "io", "ip", "json", "mime", "os", "sasl", "ui", "uri", "url", "udp", "xml", "yaml",
	}
)

// hasPhrase reports whether text, which is words between single spaces, holds the phrase.
func hasPhrase(text, phrase string) bool { return strings.Contains(" "+text+" ", " "+phrase+" ") }

func isFiller(word string) bool {
	return slices.Contains(fillers, word) || slices.Contains(plumbing, word) || len(word) < 2 || strings.Trim(word, "v0123456789") == ""
}

// isPlumbing is true of a phrase such as "parse error".
func isPlumbing(phrase string) bool {
	return slices.Contains(plumbing, phrase[strings.LastIndexByte(phrase, ' ')+1:])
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
	if first, _, _ := strings.Cut(phrase, " "); first == "is" || first == "get" { // a question about a subject, and not one
		return true
	}
	for word := range strings.SplitSeq(phrase, " ") {
		if !isFiller(word) {
			return isPlumbing(phrase)
		}
	}
	return true
}

// isToolingFolder judges a folder's name. tools/ is tooling only at the top: src/tools may be the subject.
func isToolingFolder(name string, depth int) bool {
	isTooling := slices.Contains(toolingFolders, strings.ToLower(name)) || name[0] == '.'
	return depth < 3 && isTooling || depth == 0 && name == "tools" || strings.HasSuffix(name, "-benchmarks")
}
