// Package events reports changes to the files in a tree, on the systems where none can be missed.
package events

// Event is a change to a path, slash-separated and relative to the watched root.
type Event struct {
	Path string
	Kind Kind
}

// Kind is what happened to a path.
type Kind uint8

const (
	// Written is a change to a file's content or attributes.
	Written Kind = iota
	// Renamed is a file that came or went.
	Renamed
	// FolderChanged is a folder that came, went or changed its permissions. Its watch may be gone.
	FolderChanged
	// Overflowed has no path, and says that events were lost.
	Overflowed
)
