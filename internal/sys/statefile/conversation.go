package statefile

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/zeebo/xxh3"

	"github.com/terraphim/tkg/internal/sys/project"
)

// conversationLife is how long a conversation's folder outlives the last change to a file in it.
const conversationLife = 14 * 24 * time.Hour

// Conversations holds a folder for each conversation of a coding agent.
func Conversations() string { return filepath.Join(project.UserStateDir(), "conversations") }

// Conversation is the folder of the conversation with this id. It need not exist.
func Conversation(id string) string {
	return filepath.Join(Conversations(), fmt.Sprintf("%016x", xxh3.HashString(id)))
}

// ForgetConversations removes the folders of those that have ended long ago.
func ForgetConversations() {
	isRecent := func(path string) bool { return time.Since(ModTime(path)) < conversationLife }
	entries, _ := os.ReadDir(Conversations())
	for _, entry := range entries {
		dir := filepath.Join(Conversations(), entry.Name())
		if isRecent(dir) {
			continue
		}
		files, _ := os.ReadDir(dir)
		if !slices.ContainsFunc(files, func(file os.DirEntry) bool { return isRecent(filepath.Join(dir, file.Name())) }) {
			_ = os.RemoveAll(dir) // the next conversation tries again
		}
	}
}
