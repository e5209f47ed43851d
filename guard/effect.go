package guard

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/terraphim/tkg/internal/sys/safefile"
	"github.com/terraphim/tkg/internal/sys/worktree"
)

// Effect is what an everyday command does to a path.
type Effect int

// The effects.
const (
	// Destroys deletes a file or writes over it.
	Destroys Effect = iota
	// Endangers moves a file or folder, or may write over any of the files in it.
	Endangers
	// Edits changes a file in place, or some of the files in a folder.
	Edits
)

// announceEffects tells the reviewer of the files that a command would change, whether or not a rule holds it.
func (w *walker) announceEffects(in *invocation, dir string) {
	announce := func(effect Effect, paths ...string) {
		for _, path := range paths {
			w.announce(effect, path, dir)
		}
	}
	switch in.program {
	case "rm", "unlink", "shred", "truncate", ">", "tee", "sponge":
		if !in.options.Has("-a", "--append") {
			announce(Destroys, in.rest...)
		}
	case "mv", "cp", "ln", "install", "rsync":
		sources, destinations := transfers(in)
		announce(Destroys, destinations...)
		if in.program == "mv" {
			announce(Endangers, sources...)
		} else if in.options.Has("-r", "-R", "-a", "--recursive", "--archive") && len(sources) > 0 {
			announce(Endangers, destinations[1:]...)
		}
	case "dd":
		for _, operand := range in.rest {
			if path, isOutput := strings.CutPrefix(operand, "of="); isOutput {
				announce(Destroys, path)
			}
		}
	case "curl", "wget":
		announce(Destroys, outputsOf(in)...)
	case "sed", "perl":
		if in.options.Has("-i", "--in-place") {
			announce(Edits, in.rest...)
		}
	case "sort":
		if in.options.Has("-o", "--output") {
			announce(Edits, slices.Concat(in.rest, outputsOf(in))...)
		}
	case "patch":
		if in.options.Has("-R", "--reverse") {
			announce(Endangers, ".")
		}
	case "tar", "unzip":
		isOldStyle := in.program == "tar" && strings.HasPrefix(in.subcommand(), "x")
		if in.program == "unzip" && in.options.Has("-o") || isOldStyle || in.options.Has("-x", "--extract") {
			announce(Edits, ".")
		}
	case "git":
		announce(Endangers, endangeredByGit(in)...)
	}
}

// endangeredByGit returns the paths that a command of git's may write over, though no rule holds it.
func endangeredByGit(in *invocation) []string {
	switch name := in.subcommand(); {
	case name == "apply" && in.options.Has("-R", "--reverse"), name == "checkout-index":
		return []string{"."}
	case name == "mv", oneOf(name, "checkout", "restore") && in.options.Has("--ours", "--theirs", "-p", "--patch"):
		return in.rest
	}
	return nil
}

func (in *invocation) subcommand() string {
	if len(in.operands) == 0 {
		return ""
	}
	return in.operands[0].text
}

// transfers returns what a command like cp reads, and where it may write: first to its last operand, then within that.
func transfers(in *invocation) (sources, destinations []string) {
	paths := slices.Concat(in.rest, in.values("--target-directory"))
	if in.program != "rsync" {
		paths = append(paths, in.values("-t")...)
	}
	if len(paths) < 2 {
		return nil, nil
	}
	sources, into := paths[:len(paths)-1], paths[len(paths)-1]
	destinations = []string{into}
	for _, source := range sources {
		name := filepath.Base(source)
		if in.options.Has("-T") || in.program == "rsync" && strings.HasSuffix(source, "/") {
			name = "."
		}
		destinations = append(destinations, into+"/"+name)
	}
	return sources, destinations
}

// outputsOf returns the files that curl and its like are told to write.
func outputsOf(in *invocation) []string {
	return in.values("-o", "-O", "--output", "--output-document")
}

func (w *walker) announce(effect Effect, path, dir string) {
	whole := absolute(dir, path)
	if !filepath.IsAbs(whole) && replaceUnknown(filepath.Base(whole), "") == "" { // it may be any file
		whole, effect = dir, max(effect, Endangers)
	}
	// The rules judge a sweep with **, which would be slow to follow.
	isSweep := strings.Contains(whole, "**")
	if path == "" || isSweep || !filepath.IsAbs(whole) || len(whole) > maxPath || safefile.Within("/dev", whole) {
		return
	}
	for _, match := range matching(replaceUnknown(whole, "*")) {
		if w.late() || !safefile.Exists(match) {
			continue
		}
		w.places.locate()
		if match = target(match); w.places.spot(match, "/", false).temp() == "" {
			w.agent.Reviewer.Keep(match, effect)
		}
	}
}

// judgeShownOver judges `git show REV:FILE > FILE` as the checkout that it is.
func (w *walker) judgeShownOver(in *invocation, at site) {
	if in.program != "git" || at.remote || !oneOf(in.subcommand(), "show", "cat-file") || !isFile(at.stdout) {
		return
	}
	revision, path, _ := strings.Cut(in.operands[len(in.operands)-1].text, ":")
	from, inGit := worktree.Top(at.dir)
	if strings.HasPrefix(path, "./") || strings.HasPrefix(path, "../") {
		from = at.dir
	}
	if revision == "" {
		path = strings.TrimPrefix(path, "0:") // the index's other stages settle a conflict, as --ours does
	}
	if file := target(at.stdout); inGit && file == target(absolute(from, path)) {
		w.consult([]string{"git", "checkout", "--", file}, at)
	}
}
