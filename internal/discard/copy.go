package discard

import (
	"archive/tar"
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/zeebo/xxh3"

	"github.com/terraphim/tkg/internal/sys/safefile"
)

// A copy is a tar file, which tar itself can read. Its members are:
//
//	copy.json     the Copy, less its files
//	files/PATH    a file, symlink or folder, by its absolute path
//	staged/PATH   what git's index held for the path, where that differed from the file
//	commits/N     a git pack with the commits that the Nth of Copy.Commits describes
const (
	manifestName  = "copy.json"
	filesPrefix   = "files"
	stagedPrefix  = "staged"
	commitsPrefix = "commits/"
)

// The limits of one copy.
const (
	MaxCopySize = 64 << 20
	maxMembers  = 20_000
)

// Copy is what one command line was about to destroy.
type Copy struct {
	ID   string    `json:"id"`
	Time time.Time `json:"time"`
	// Command is redacted, and ran in Dir.
	Command string    `json:"command"`
	Dir     string    `json:"dir"`
	Files   []string  `json:"files"`
	Commits []Commits `json:"commits"`
}

// Concerns reports whether the command ran in the folder, or would have destroyed a file there.
func (c Copy) Concerns(dir string) bool {
	dir = safefile.Resolve(dir)
	isThere := func(path string) bool { return safefile.Within(dir, path) }
	return isThere(safefile.Resolve(c.Dir)) || slices.ContainsFunc(c.Files, isThere)
}

// Commits are those that only Ref reached.
type Commits struct {
	Repository string `json:"repository"`
	Ref        string `json:"ref"`
	Tip        string `json:"tip"`
}

// member is an entry of the tar file. The data of a file on disk is read when it is written.
type member struct {
	*tar.Header
	data []byte
}

// contents is a copy in the making.
type contents struct {
	members map[string]member
	commits []Commits
	size    int64
}

func (c *contents) add(header *tar.Header, data []byte) error {
	if _, added := c.members[header.Name]; added {
		return nil
	}
	if c.size+header.Size > MaxCopySize || len(c.members) == maxMembers {
		return fmt.Errorf("no copy can be kept of more than %d MiB or %d files", MaxCopySize>>20, maxMembers)
	}
	if c.members == nil {
		c.members = map[string]member{}
	}
	c.members[header.Name] = member{header, data}
	c.size += header.Size
	return nil
}

func (c *contents) addFile(path string, info fs.FileInfo) error {
	header := &tar.Header{Name: filesPrefix + path, Mode: int64(info.Mode().Perm())}
	switch info.Mode().Type() {
	case 0:
		header.Typeflag, header.Size = tar.TypeReg, info.Size()
	case fs.ModeDir:
		header.Typeflag = tar.TypeDir
	case fs.ModeSymlink:
		target, err := os.Readlink(path)
		if err != nil {
			return err
		}
		header.Typeflag, header.Linkname = tar.TypeSymlink, target
	default:
		return nil // a socket or a FIFO holds nothing
	}
	return c.add(header, nil)
}

func (c *contents) addStaged(path string, data []byte) error {
	return c.addData(stagedPrefix+path, data)
}

func (c *contents) addCommits(commits Commits, pack []byte) error {
	if slices.Contains(c.commits, commits) {
		return nil
	}
	err := c.addData(commitsPrefix+strconv.Itoa(len(c.commits)), pack)
	if err == nil {
		c.commits = append(c.commits, commits)
	}
	return err
}

func (c *contents) addData(name string, data []byte) error {
	return c.add(dataHeader(name, data), data)
}

func dataHeader(name string, data []byte) *tar.Header {
	return &tar.Header{Typeflag: tar.TypeReg, Name: name, Mode: 0o600, Size: int64(len(data))}
}

// encode reads the files, and returns the copy's id and bytes. The id depends on the members alone,
// so a command that two hooks see, or that is tried again, leaves one copy.
func (c *contents) encode(about Copy) (id string, data []byte, err error) {
	var body bytes.Buffer
	archive := tar.NewWriter(&body)
	for _, name := range slices.Sorted(maps.Keys(c.members)) {
		m := c.members[name]
		if path, onDisk := strings.CutPrefix(name, filesPrefix); onDisk && m.Typeflag == tar.TypeReg {
			m.data, err = safefile.Read(path, MaxCopySize)
			if err != nil {
				return "", nil, err
			}
			m.Size = int64(len(m.data))
		}
		if err := writeMember(archive, m); err != nil {
			return "", nil, err
		}
	}
	if err := archive.Close(); err != nil {
		return "", nil, err
	}
	about.ID, about.Commits = fmt.Sprintf("%012x", xxh3.Hash(body.Bytes())>>16), c.commits
	manifest, err := json.Marshal(about)
	if err != nil {
		return "", nil, err
	}
	var head bytes.Buffer
	archive = tar.NewWriter(&head)
	err = cmp.Or(writeMember(archive, member{dataHeader(manifestName, manifest), manifest}), archive.Flush())
	return about.ID, append(head.Bytes(), body.Bytes()...), err
}

func writeMember(archive *tar.Writer, m member) error {
	if err := archive.WriteHeader(m.Header); err != nil {
		return err
	}
	_, err := archive.Write(m.data)
	return err
}

// readCopy reads the copy at path, with its members' data only if that is wanted.
func readCopy(path string, withData bool) (about Copy, members []member, err error) {
	file, err := safefile.Open(path)
	if err != nil {
		return about, nil, err
	}
	defer file.Close()
	archive := tar.NewReader(file)
	for {
		header, err := archive.Next()
		if errors.Is(err, io.EOF) && about.ID != "" {
			return about, members, nil
		}
		var data []byte
		if err == nil && (withData || header.Name == manifestName) {
			data, err = safefile.ReadAll(archive, MaxCopySize)
		}
		if err == nil && header.Name == manifestName {
			err = json.Unmarshal(data, &about)
			about.Files, about.Commits = []string{}, append([]Commits{}, about.Commits...)
		}
		if err != nil {
			return about, nil, fmt.Errorf("the copy %s is damaged: %w", path, err)
		}
		members = append(members, member{header, data})
		if path, isFile := strings.CutPrefix(header.Name, filesPrefix); isFile && header.Typeflag != tar.TypeDir {
			about.Files = append(about.Files, path)
		}
	}
}
