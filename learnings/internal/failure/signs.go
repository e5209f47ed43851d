package failure

// A sign is one way in which programs report a fault of the environment or of usage.
//
// Its phrases are in lower case, and any one of them in a line of output shows it. {} stands for the
// word that the fault is about, and what comes before a * must be in the line too.
type sign struct {
	kind Kind
	// title names the fault for people, and identifies it whatever the wording. Without one, the
	// fault is known by its line and its program, as a fault with no sign is.
	title   string
	phrases []string
}

// signs are tried in order, so a cause comes before what it leads to. In a title, {} is the word
// that the fault is about, and {program} makes it a fault of that program alone. A change
// here changes what the index holds, and so needs a new indexVersion in package learnings.
var signs = []sign{
	{Missing, "{} is not installed", []string{
		"command not found: {}", "{}: command not found", "sh: *{}: not found", "fish: unknown command: {}",
		"{} is not recognized as an internal", "{} is not recognized as the name of", "env: {}: no such file",
		"exec: {} executable file not found", "failed to spawn: {}", "spawn {} enoent", "linker {} not found",
		"no version is set for command {}", "no version is set for shim: {}",
	}},
	{Missing, "The module {} is missing", []string{
		"no module named {}", "cannot find module {}", "cannot find package {}", "cannot load such file -- {}",
		"no required module provides package {}", "there is no package called {}", "can't locate {} in @inc",
		"could not find gem {}",
	}},
	{Missing, "The library {} is missing", []string{
		"error while loading shared libraries: {}", "library not loaded: {}", "fatal error: {}: no such file",
		"fatal error: {} file not found", "package {} was not found in the pkg-config",
		"{}: cannot open shared object file",
	}},

	{Setup, "go.mod needs tidying", []string{"updates to go.mod needed", "missing go.sum entry"}},
	{Setup, "The lockfile is out of date for {program}", []string{
		"lockfile*needs to be updated", "lock file*needs to be updated", "lockfile had changes", "outdated_lockfile",
		"package-lock.json*are in sync", "pyproject.toml changed significantly",
	}},
	{Setup, "The system's Python takes no packages", []string{"externally-managed-environment"}},
	{Setup, "Python's locale cannot encode the text", []string{"'ascii' codec can't", "'charmap' codec can't"}},
	{Setup, "Docker is not running", []string{
		"cannot connect to the docker daemon", "failed to connect to the docker",
	}},
	{Setup, "Java is missing or of the wrong version", []string{
		"unable to locate a java runtime", "java_home is not set", "java_home is set to an invalid",
		"unsupported class file major version", "unsupportedclassversionerror", "invalid source release",
	}},
	{Setup, "Node ran out of memory", []string{"javascript heap out of memory"}},
	{Setup, "The push is behind the remote", []string{"updates were rejected because"}},
	{Setup, "The branch has no upstream", []string{"has no upstream branch"}},
	{Setup, "git's index is locked", []string{"index.lock': file exists"}},
	{Setup, "A commit hook changed the files", []string{"files were modified by this hook"}},
	{Setup, "Biome wants the code formatted", []string{
		"formatter would have printed", "file content differs from formatting",
	}},
	{Setup, "Prettier wants the code formatted", []string{"code style issues found"}},
	{Setup, "The Python code needs formatting", []string{"would be reformatted", "would reformat"}},
	{Setup, "The Rust code needs formatting", []string{".rs*diff in /"}},
	{Setup, "The Go code needs formatting", []string{"file is not properly formatted", "file is not `gofmt`"}},
	{Setup, "Spotless wants the code formatted", []string{"had format violations"}},

	{Usage, "{program} has no script or target {}", []string{
		"missing script: {}", "script not found {}", "no rule to make target {}", "no task {} found",
		"task {} not found", "task {} does not exist", "does not contain recipe {}", "command {} not found",
		"don't know how to build task {}", "packages has a {} script",
	}},
	{Usage, "{program} does not know {}", []string{
		"package id specification {} did not match", "no bin target named {}", "no test target named {}",
		"no such service: {}", "project {} not found", "unknown json field: {}", "invalid value {} for",
	}},
	{Usage, "{program} has no command {}", []string{
		"unrecognized subcommand {}", "unknown subcommand {}", "unknown command {}", "unknown command: {}",
		"no such command: {}", "no such command {}", "no such subcommand: {}", "invalid choice: {}",
		"{} is not a git command", "{} is not a docker command", "{}: unknown command",
	}},
	{Usage, "{program} does not take {}", []string{
		"illegal option -- {}", "invalid option -- {}", "unknown option -- {}", "unknown shorthand flag: {}",
		"unknown flag: {}", "unknown option: {}", "unknown option {}", "unknown switch {}", "invalid option: {}",
		"unknown argument: {}", "unknown command-line option {}", "unrecognized option: {}", "unrecognized option {}",
		"unrecognized argument: {}", "unrecognized arguments: {}", "unexpected argument {}", "no such option: {}",
		"flag provided but not defined: {}", "bad option: {}", "{}: unknown primary or operator",
		"found argument {} which wasn't expected",
	}},
	{Quoting, "zsh takes an unquoted [, ? or * for a pattern", []string{
		"no matches found: *[", "no matches found: *?", "no matches found: --",
	}},
	{Folder, "{program} was run outside its project", []string{
		"not a git repository", "could not find `cargo.toml`", "cannot find main module", "go.mod file not found",
		"could not read package.json", "no configuration file provided", "no makefile found",
		"no `pyproject.toml` found", "could not find a pyproject.toml", "does not contain a gradle build",
		"there is no pom in this directory", "could not locate gemfile", "no_importer_manifest_found",
	}},
	{Usage, "This sed is BSD's, whose -i needs a suffix", []string{
		"sed: 1: *invalid command code", "sed: 1: *undefined label", "sed: 1: *extra characters at the end",
		"sed: 1: *expects \\ followed by text",
	}},
	{Usage, "{program} does not remove a folder that holds files", []string{"rmdir*directory not empty"}},

	{Setup, "", []string{
		"connection refused", "econnrefused", "address already in use", "eaddrinuse", "port is already allocated",
		"environment variable*not set", "environment variable*not found", "missing*environment variable",
		"executable doesn't exist", "migrations are pending", "did not initialize yet", "not logged in",
		"unsupported engine", "is incompatible with this module", "go.mod requires go", "requires rustc",
	}},
	{Other, "", []string{"permission denied", "operation not permitted", "eacces", "eresolve", "usage:*]"}},
}

// workSigns show the reports of tests, compilers and merges: failures that are part of the work.
var workSigns = []string{
	"--- fail", "fail\t", "fail:", "failed (", "failed tests", "tests failed", "test failed", "test result: failed",
	" failed, ", "short test summary", " failing\n", "(fail)", "failures:", "failures=",
	"assertionerror", "assertion failed",
	"traceback (most recent call last)", "syntaxerror", "indentationerror", "referenceerror", "typeerror",
	"nameerror", "panicked at", "panic: ", "exception in thread", "error[e", "error ts", "compilation failed",
	"could not compile", "[build failed]", "import cycle", " problem (", " problems (", "errors were emitted",
	"conflict (", "automatic merge failed", "could not apply", "hunk #",
}

// passingSigns show failures that say nothing lasting: a slip, a file that is not there, a bad moment.
var passingSigns = []string{
	"can't open file", "did not match any file", "no matches found", "unknown revision", "nothing to commit",
	"no changes added to commit", "would be overwritten", "syntax error", "parse error", "unexpected eof",
	"timed out", "connection reset", "could not resolve host", "rate limit", "bad gateway", "service unavailable",
}

// strongWords tell an error from a line that only has a "no" or a "not".
var strongWords = []string{"err", "fatal", "fail", "exception", "denied", "rejected", "cannot", "could not", "unable"}

// boilerplate lines announce or sum up a failure, and do not say which it was.
var boilerplate = []string{
	"traceback (most", "exit code", "exit status", "exited with", "task failed", "command failed", "*** [",
	"build failed", "failure: build", "a complete log", "npm error code", "npm err! code", "--help", "warning",
	"during handling of", " passed", "test result:", "to rerun", "could not compile", "errors were emitted",
}
