package worktree

import (
	"context"
	"path/filepath"
	"strings"

	"github.com/terraphim/tkg/internal/sys/project"
	"github.com/terraphim/tkg/internal/sys/safefile"
)

// HistoryVersion returns text that changes whenever the Log of the work tree around dir does. It
// starts with HEAD's id, and is empty if there is no commit. It seldom has to start git.
func HistoryVersion(dir string) string {
	top, inGit := Top(dir)
	if !inGit {
		return ""
	}
	head := headOf(top)
	if head == "" {
		return ""
	}
	return head + "\n" + shallowCommits(top)
}

func headOf(top string) string {
	head := readTrimmed(GitDir(top), "HEAD")
	branch, onBranch := strings.CutPrefix(head, "ref: ")
	if onBranch && filepath.IsLocal(branch) {
		head = readTrimmed(sharedDir(top), branch)
	}
	if onBranch && head == "" {
		before, _, packed := strings.Cut(readTrimmed(sharedDir(top), "packed-refs")+"\n", " "+branch+"\n")
		if packed {
			head = before[strings.LastIndexByte(before, '\n')+1:]
		}
	}
	if len(head) >= 40 && strings.Trim(head, "0123456789abcdef") == "" {
		return head
	}
	out, _ := gitWith(context.Background(), offline, top, nil, "rev-parse", "--quiet", "--verify", "HEAD")
	return strings.TrimSpace(string(out))
}

// shallowCommits lists, a line each, the commits whose parents a shallow clone lacks.
func shallowCommits(top string) string { return readTrimmed(sharedDir(top), "shallow") }

// sharedDir returns the folder with the objects and branches, which linked work trees share.
func sharedDir(top string) string {
	gitDir := GitDir(top)
	return project.UserPath(gitDir, readTrimmed(gitDir, "commondir"))
}

// readTrimmed returns one of git's small files, or nothing if it cannot be read.
func readTrimmed(dir, name string) string {
	data, _ := safefile.Read(filepath.Join(dir, name), 256<<20)
	return strings.TrimSpace(string(data))
}
