package worktree

import (
	"bufio"
	"crypto/sha1"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"sync"

	"github.com/terraphim/tkg/internal/sys/safefile"
)

// Objects reads staged content through one git process, started on first use. It is safe for
// concurrent use, and must be closed.
type Objects struct {
	top string

	mu       sync.Mutex
	git      *exec.Cmd
	requests io.WriteCloser
	replies  *bufio.Reader
	// absent is known once a read has failed: git exits at each object that a partial clone lacks.
	absent map[string]bool
}

// Objects returns a reader for the index's entries.
func (x *Index) Objects() *Objects { return &Objects{top: x.top} }

// ErrNoObject marks content that a partial clone has not fetched.
var ErrNoObject = errors.New("not in this clone's object store")

// Read returns the content of an object of at most limit bytes.
func (o *Objects) Read(object string, limit int64) ([]byte, error) {
	o.mu.Lock()
	defer o.mu.Unlock()
	if o.absent[object] {
		return nil, ErrNoObject
	}
	if o.git == nil {
		if err := o.start(); err != nil {
			return nil, err
		}
	}
	_, _ = io.WriteString(o.requests, object+"\n") // a failure shows in the reply
	header, err := o.replies.ReadString('\n')
	if err != nil {
		o.Close()
		o.findAbsent()
		if o.absent[object] {
			return nil, ErrNoObject
		}
		return nil, fmt.Errorf("git cannot read object %s", object)
	}
	size, err := strconv.ParseInt(strings.TrimSpace(header[strings.LastIndexByte(header, ' ')+1:]), 10, 64)
	if err != nil {
		return nil, ErrNoObject
	}
	if size > limit {
		o.Close()
		return nil, fmt.Errorf("%w: the limit is %d MiB", safefile.ErrTooLarge, limit>>20)
	}
	content := make([]byte, size+1) // a newline follows
	if _, err := io.ReadFull(o.replies, content); err != nil {
		o.Close()
		return nil, err
	}
	return content[:size], nil
}

func (o *Objects) findAbsent() {
	if o.absent != nil {
		return
	}
	o.absent = map[string]bool{}
	out, _ := Git(o.top, nil, "rev-list", "--objects", "--no-object-names", "--indexed-objects", "--missing=print")
	for line := range strings.Lines(string(out)) {
		if object, missing := strings.CutPrefix(line, "?"); missing {
			o.absent[strings.TrimSpace(object)] = true
		}
	}
}

func (o *Objects) start() error {
	git := exec.Command("git", "cat-file", "--batch")
	git.Dir, git.Env = o.top, append(os.Environ(), "GIT_NO_LAZY_FETCH=1") // tkg stays offline
	requests, err := git.StdinPipe()
	if err != nil {
		return err
	}
	replies, err := git.StdoutPipe()
	if err == nil {
		err = git.Start()
	}
	if err == nil {
		o.git, o.requests, o.replies = git, requests, bufio.NewReader(replies)
	}
	return err
}

// Close ends the git process, if there is one.
func (o *Objects) Close() {
	if o != nil && o.git != nil {
		_ = o.git.Process.Kill()
		_ = o.git.Wait()
		o.git = nil
	}
}

// ObjectID returns the id that a SHA-1 repository gives content, so that what is known about a file
// on disk serves for the same file once it is staged.
func ObjectID(content []byte) string {
	hash := sha1.New()
	fmt.Fprintf(hash, "blob %d\x00", len(content))
	hash.Write(content)
	return hex.EncodeToString(hash.Sum(nil))
}
