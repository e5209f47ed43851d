package resident

import "errors"

// errWatchLimit says that the system will watch no more folders.
var errWatchLimit = errors.New("the limit on watched folders is reached; raise fs.inotify.max_user_watches")

// event is a change to a path, slash-separated and relative to the watched root.
type event struct {
	path string
	kind eventKind
}

type eventKind uint8

const (
	// written is a change to a file's content or attributes.
	written eventKind = iota
	// renamed is a file that came or went.
	renamed
	// folderChanged is a folder that came, went or changed its permissions. Its watch may be gone.
	folderChanged
	// overflowed has no path, and says that events were lost.
	overflowed
)
