package events

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"path"

	"golang.org/x/sys/unix"
)

// Queue is an inotify queue. The kernel adds an event before the call that caused it returns,
// so reading the queue dry is all the synchronisation that a query needs. fsnotify reads the queue
// on a goroutine of its own, and cannot say when it is dry.
type Queue struct {
	fd      int
	root    string
	folders map[int32]string
	watches map[string]int32
	buffer  []byte
}

const (
	nameEvents = unix.IN_CREATE | unix.IN_DELETE | unix.IN_MOVED_FROM | unix.IN_MOVED_TO
	// A write through a memory map shows only as the close.
	watchMask = nameEvents | unix.IN_MODIFY | unix.IN_CLOSE_WRITE | unix.IN_ATTRIB |
		unix.IN_ONLYDIR | unix.IN_DONT_FOLLOW | unix.IN_EXCL_UNLINK
)

// NewQueue returns a queue that watches nothing under root yet.
func NewQueue(root string) (*Queue, error) {
	fd, err := unix.InotifyInit1(unix.IN_NONBLOCK | unix.IN_CLOEXEC)
	if err != nil {
		return nil, fmt.Errorf("inotify: %w; raise fs.inotify.max_user_instances", err)
	}
	buffer := make([]byte, 64<<10)
	return &Queue{fd: fd, root: root, folders: map[int32]string{}, watches: map[string]int32{}, buffer: buffer}, nil
}

// Close gives the watches back.
func (q *Queue) Close() {
	_ = unix.Close(q.fd)
	q.fd = -1
}

// Watch follows a folder's entries. A folder that is gone or unreadable is no error, since its
// parent reports when that changes.
func (q *Queue) Watch(dir string) (added bool, err error) {
	full := path.Join(q.root, dir)
	id, err := unix.InotifyAddWatch(q.fd, full, watchMask)
	switch {
	case errors.Is(err, unix.ENOENT), errors.Is(err, unix.ENOTDIR), errors.Is(err, unix.EACCES):
		return false, nil
	case errors.Is(err, unix.ENOSPC):
		return false, errors.New("the limit on watched folders is reached; raise fs.inotify.max_user_watches")
	case err != nil:
		return false, fmt.Errorf("watch %s: %w", full, err)
	case isShared(full):
		return false, fmt.Errorf("%s is on a file system that does not report others' changes", full)
	}
	q.folders[int32(id)], q.watches[dir] = dir, int32(id)
	return true, nil
}

func isShared(dir string) bool {
	var system unix.Statfs_t
	if unix.Statfs(dir, &system) != nil {
		return false
	}
	switch uint32(system.Type) {
	case unix.NFS_SUPER_MAGIC, unix.SMB_SUPER_MAGIC, unix.SMB2_SUPER_MAGIC, unix.CIFS_SUPER_MAGIC,
		unix.FUSE_SUPER_MAGIC, unix.V9FS_MAGIC, unix.CEPH_SUPER_MAGIC, unix.AFS_FS_MAGIC, unix.AFS_SUPER_MAGIC:
		return true
	}
	return false
}

// Watching reports whether dir is followed.
func (q *Queue) Watching(dir string) bool {
	_, found := q.watches[dir]
	return found
}

// Unwatch stops following the unwanted folders.
func (q *Queue) Unwatch(unwanted func(dir string) bool) {
	for dir, id := range q.watches {
		if unwanted(dir) {
			delete(q.watches, dir)
			if q.folders[id] == dir { // else the folder was moved, and is watched under its new name
				delete(q.folders, id)
				_, _ = unix.InotifyRmWatch(q.fd, uint32(id)) // it fails if the folder is gone
			}
		}
	}
}

// Drain reports every change made before the call, and never waits.
func (q *Queue) Drain(report func(Event)) {
	// Asking for the length first keeps a busy writer from holding a query here for ever.
	left, err := unix.IoctlGetInt(q.fd, unix.TIOCINQ)
	for err == nil && left > 0 {
		var n int
		n, err = unix.Read(q.fd, q.buffer)
		if err == nil {
			q.decode(q.buffer[:n], report)
			left -= n
		}
	}
	if err != nil {
		report(Event{Kind: Overflowed})
	}
}

// decode reads records of a watch, a mask, a cookie and a length, each before a padded name.
func (q *Queue) decode(records []byte, report func(Event)) {
	for len(records) >= unix.SizeofInotifyEvent {
		id, mask := int32(binary.NativeEndian.Uint32(records)), binary.NativeEndian.Uint32(records[4:])
		end := unix.SizeofInotifyEvent + int(binary.NativeEndian.Uint32(records[12:]))
		name := bytes.TrimRight(records[unix.SizeofInotifyEvent:end], "\x00")
		records = records[end:]
		dir, known := q.folders[id]
		changed := Event{Path: path.Join(dir, string(name)), Kind: Written}
		switch {
		case mask&unix.IN_Q_OVERFLOW != 0:
			changed = Event{Kind: Overflowed}
		case !known:
			continue
		case mask&unix.IN_ISDIR != 0, len(name) == 0:
			changed.Kind = FolderChanged
		case mask&nameEvents != 0:
			changed.Kind = Renamed
		}
		report(changed)
	}
}
