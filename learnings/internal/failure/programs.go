package failure

var (
	// TestRunners fail as a matter of course while code is being written.
	TestRunners = []string{
		"cargo test*", "cargo nextest*", "go test*", "npm test*", "npm run test*", "yarn test*", "pnpm test*",
		"bun test*", "pytest*", "python -m pytest*", "python3 -m pytest*", "uv run pytest*", "jest*", "npx jest*",
		"vitest*", "npx vitest*",
	}
	// builtins prepare for a command, or report on it. settings are those that later commands feel.
	builtins = []string{"popd", "echo", "printf", "set", "true", ":", "sleep", "pwd", "clear", "exit"}
	settings = []string{"cd", "pushd", "export", "unset", "source", ".", "ulimit"}
	// filters only reshape what is piped into them.
	filters = []string{
		"head", "tail", "grep", "egrep", "rg", "tee", "cat", "sed", "awk", "sort", "uniq", "wc", "cut", "tr", "less",
		"more", "column",
	}
	// readers, git's gitReaders and infoFlags find things out.
	readers = []string{
		"ls", "cat", "head", "tail", "less", "grep", "egrep", "rg", "find", "fd", "which", "type", "whereis", "command",
		"man", "file", "stat", "wc", "tree", "ps", "test", "[", "du", "df", "env", "history", "nl", "diff", "cmp",
		"sed", "awk", "sort", "jq", "pgrep", "lsof", "whoami", "printenv", "date",
	}
	gitReaders = []string{"status", "log", "diff", "show", "grep", "blame", "ls-files", "rev-parse", "cat-file"}
	infoFlags  = []string{"--help", "-h", "help", "--version", "-V", "--dry-run", "--list"}
	// fileTools change or move files, as do git's gitEditors.
	fileTools  = []string{"rm", "cp", "mv", "ln", "touch", "mkdir", "rmdir", "chmod", "chown", "tee", "patch"}
	gitEditors = []string{"checkout", "switch", "restore", "reset", "stash", "apply", "revert", "cherry-pick", "merge"}
	// interpreters run whatever script they are given. Their names are without a version.
	interpreters = []string{"python", "node", "ruby", "perl", "php", "bash", "sh", "zsh", "tsx", "ts-node"}
	// bypasses make a command succeed by skipping the check that stopped it, which is nothing to teach.
	bypasses = []string{
		"--no-verify", "--insecure", "--no-check-certificate", "HUSKY=0", "GIT_SSL_NO_VERIFY=1",
		"GIT_SSL_NO_VERIFY=true", "NODE_TLS_REJECT_UNAUTHORIZED=0", "-DskipTests", "--skip-checks",
		"--skip-tests", "--passWithNoTests",
	}
	// configFlags choose how code is built or run, and not which of it.
	configFlags = []string{"features", "all-features", "tags", "config", "settings", "profile", "env-file"}
	// idleVariables, as parts of a name, skip a check, rewrite what a test expects or print more.
	idleVariables = []string{"SKIP", "IGNORE", "UPDATE", "BLESS", "SNAPSHOT", "DEBUG", "LOG", "BACKTRACE", "VERBOSE"}
	// noiseFlags change only how much a program prints.
	noiseFlags = []string{"-v", "-vv", "--verbose", "-q", "--quiet", "--silent", "--no-pager", "--stacktrace"}
	// setupVerbs mark a command that prepares for others. They count as parts of words: lint:fix, db:migrate.
	setupVerbs = []string{
		"tidy", "download", "vendor", "lock", "update", "upgrade", "restore", "rebuild",
		"generate", "gen", "codegen", "migrate", "seed", "setup", "bootstrap", "configure", "init", "venv", "activate",
		"use", "up", "start", "login", "pull", "fetch", "rebase", "trust", "kill", "pkill",
	}
	// formatVerbs mark a setup that mends the code's layout, and installVerbs a package manager's install.
	formatVerbs     = []string{"fix", "fmt", "format", "write", "spotless"}
	installVerbs    = []string{"install", "i", "add", "ci", "sync", "get"}
	packageManagers = []string{"npm", "pnpm", "yarn", "bun", "deno", "uv", "poetry", "pdm", "cargo", "go", "apk"}
	// alternatives are programs that do one another's jobs.
	alternatives = [][]string{
		{"npm", "yarn", "pnpm", "bun", "deno"}, {"npx", "pnpx", "bunx"}, {"node", "tsx", "ts-node", "bun", "deno"},
		{"pip", "uv", "poetry", "pdm", "pipenv", "pipx", "conda", "mamba"},
		{"apt", "apt-get", "dnf", "yum", "apk", "brew"}, {"docker", "podman", "nerdctl"}, {"terraform", "tofu"},
		{"curl", "wget"}, {"cc", "gcc", "clang", "g++", "clang++"}, {"sh", "bash", "zsh"}, {"grep", "rg"},
		{"make", "gmake", "just"}, {"rmdir", "rm"}, {"sed", "gsed", "perl"}, {"find", "fd"},
	}
	// jobs tell what a command is for, by a part of its program's or subcommand's name.
	jobs = []struct {
		name  string
		parts []string
	}{
		{"test", []string{"test", "jest", "rspec", "mocha", "phpunit", "tox"}},
		{"lint", []string{"lint", "clippy", "typecheck", "mypy", "pyright", "flake8", "rubocop", "tsc"}},
		{"format", []string{"fmt", "format", "prettier", "black"}},
		{"build", []string{"build", "compile"}},
		{"clean", []string{"clean"}},
	}
)
