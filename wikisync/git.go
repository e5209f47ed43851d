package wikisync

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/http"
	"slices"
	"sort"
	"strings"
	"time"

	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/filemode"
	"github.com/go-git/go-git/v5/plumbing/format/packfile"
	"github.com/go-git/go-git/v5/plumbing/object"
	"github.com/go-git/go-git/v5/plumbing/protocol/packp"
	"github.com/go-git/go-git/v5/plumbing/protocol/packp/capability"
	"github.com/go-git/go-git/v5/plumbing/transport"
	githttp "github.com/go-git/go-git/v5/plumbing/transport/http"
	"github.com/go-git/go-git/v5/storage/memory"
)

// A snapshot is the wiki's newest commit, held in memory. Nothing of it touches the disk.
//
// It is fetched and pushed through go-git's sessions, not Clone and Push, which take their HTTP
// client from a global and would search for deltas between all the pages.
type snapshot struct {
	branch     plumbing.ReferenceName
	head       plumbing.Hash // zero if the wiki has no page yet
	objects    *memory.Storage
	top        folder
	tombstones folder // the withdrawnFolder
}

// A folder is the entries of a git tree, by name.
type folder map[string]object.TreeEntry

// access returns what go-git needs to open a session.
func (r *remote) access() (*transport.Endpoint, transport.AuthMethod, error) {
	endpoint, err := transport.NewEndpoint(r.server.JoinPath(r.owner, r.name+".wiki.git").String())
	if r.token == "" {
		return endpoint, nil, err
	}
	return endpoint, &githttp.BasicAuth{Username: gitUser, Password: r.token}, err
}

// fetch returns the branch that the wiki shows, without its history or its large files.
func (r *remote) fetch(ctx context.Context) (*snapshot, error) {
	endpoint, auth, err := r.access()
	if err != nil {
		return nil, err
	}
	session, err := githttp.NewClient(r.http).NewUploadPackSession(endpoint, auth)
	if err != nil {
		return nil, err
	}
	s := &snapshot{objects: memory.NewStorage(), top: folder{}, tombstones: folder{}}
	refs, err := session.AdvertisedReferencesContext(ctx)
	if err != nil {
		mayBeNew := r.fault == nil || r.status() == http.StatusNotFound || r.status() == http.StatusInternalServerError
		err = r.explain(err)
		if mayBeNew && r.hasNoPage() {
			return s, nil
		}
		return nil, err
	}
	for _, link := range refs.Capabilities.Get(capability.SymRef) {
		if branch, ok := strings.CutPrefix(link, "HEAD:"); ok && refs.Head != nil {
			s.branch, s.head = plumbing.ReferenceName(branch), *refs.Head
		}
	}
	if s.head.IsZero() {
		return nil, fmt.Errorf("the wiki of %s has no default branch; set one in the repository's settings", r)
	}

	request := packp.NewUploadPackRequest()
	request.Wants, request.Depth = []plumbing.Hash{s.head}, packp.DepthCommits(1)
	err = errors.Join(request.Capabilities.Set(capability.Shallow), request.Capabilities.Set(capability.OFSDelta))
	if refs.Capabilities.Supports(capability.Filter) {
		request.Filter = packp.FilterBlobLimit(MaxPageSize+1, packp.BlobLimitPrefixNone)
		err = errors.Join(err, request.Capabilities.Set(capability.Filter))
	}
	if err != nil {
		return nil, err
	}
	pack, err := session.UploadPack(ctx, request)
	if err != nil {
		return nil, r.explain(err)
	}
	defer pack.Close()
	if err := packfile.UpdateObjectStorage(s.objects, pack); err != nil {
		return nil, r.explain(err)
	}
	return s, s.list()
}

func (s *snapshot) list() error {
	commit, err := object.GetCommit(s.objects, s.head)
	if err != nil {
		return err
	}
	if err := s.listInto(s.top, commit.TreeHash); err != nil {
		return err
	}
	if tombstones := s.top[withdrawnFolder]; tombstones.Mode == filemode.Dir {
		return s.listInto(s.tombstones, tombstones.Hash)
	}
	return nil
}

func (s *snapshot) listInto(entries folder, hash plumbing.Hash) error {
	tree, err := object.GetTree(s.objects, hash)
	if err != nil {
		return err
	}
	for _, entry := range tree.Entries {
		entries[entry.Name] = entry
	}
	return nil
}

// read returns a file's text, or "" if it is no regular file or is larger than a page may be.
func (s *snapshot) read(entry object.TreeEntry) string {
	blob, err := object.GetBlob(s.objects, entry.Hash)
	if err != nil || blob.Size > MaxPageSize || entry.Mode != filemode.Regular && entry.Mode != filemode.Executable {
		return ""
	}
	text, _ := object.NewFile(entry.Name, entry.Mode, blob).Contents() // it is in memory
	return text
}

// page returns the text of the page with that name, and whether there is any file in its place.
func (s *snapshot) page(name string) (text string, taken bool) {
	entry, taken := s.top[fileOf(name)]
	return s.read(entry), taken
}

var errNotAFolder = errors.New("the wiki has a file " + withdrawnFolder + " where tkg keeps a folder; rename it")

// A draft is the next commit: the new text of files by name, where "" removes one.
type draft struct{ top, tombstones map[string]string }

func (d draft) isEmpty() bool { return len(d.top)+len(d.tombstones) == 0 }

// A packer collects the objects of one commit, and the first error in storing them.
type packer struct {
	objects *memory.Storage
	hashes  []plumbing.Hash
	err     error
}

func (p *packer) add(encode func(plumbing.EncodedObject) error) plumbing.Hash {
	encoded := p.objects.NewEncodedObject()
	encodeErr := encode(encoded)
	hash, err := p.objects.SetEncodedObject(encoded)
	p.hashes, p.err = append(p.hashes, hash), errors.Join(p.err, encodeErr, err)
	return hash
}

// changed returns old with the files written or removed.
func (p *packer) changed(old folder, files map[string]string) folder {
	entries := maps.Clone(old)
	for _, name := range slices.Sorted(maps.Keys(files)) {
		if files[name] == "" {
			delete(entries, name)
			continue
		}
		hash := p.add(func(blob plumbing.EncodedObject) error {
			blob.SetType(plumbing.BlobObject)
			writer, err := blob.Writer()
			if err == nil {
				_, err = io.WriteString(writer, files[name])
			}
			return err
		})
		entries[name] = object.TreeEntry{Name: name, Mode: filemode.Regular, Hash: hash}
	}
	return entries
}

func (p *packer) tree(entries folder) plumbing.Hash {
	sorted := slices.Collect(maps.Values(entries))
	sort.Sort(object.TreeEntrySorter(sorted))
	return p.add((&object.Tree{Entries: sorted}).Encode)
}

// commit returns the child of the snapshot's commit that holds the draft, and its new objects as a pack.
func (s *snapshot) commit(d draft, message string) (plumbing.Hash, *bytes.Buffer, error) {
	p := &packer{objects: memory.NewStorage()}
	top := p.changed(s.top, d.top)
	if len(d.tombstones) > 0 {
		if old, taken := top[withdrawnFolder]; taken && old.Mode != filemode.Dir {
			return plumbing.ZeroHash, nil, errNotAFolder
		}
		delete(top, withdrawnFolder)
		if tombstones := p.changed(s.tombstones, d.tombstones); len(tombstones) > 0 {
			top[withdrawnFolder] = object.TreeEntry{Name: withdrawnFolder, Mode: filemode.Dir, Hash: p.tree(tombstones)}
		}
	}
	author := object.Signature{Name: "tkg", Email: "tkg@noreply.invalid", When: time.Now()}
	commit := object.Commit{Author: author, Committer: author, Message: message, TreeHash: p.tree(top)}
	commit.ParentHashes = []plumbing.Hash{s.head}
	hash := p.add(commit.Encode)
	if p.err != nil {
		return hash, nil, p.err
	}
	var pack bytes.Buffer
	_, err := packfile.NewEncoder(&pack, p.objects, false).Encode(p.hashes, 0)
	return hash, &pack, err
}

// push moves the branch from the snapshot's commit to its child. The server refuses if the branch
// has moved since, so no push can overwrite another.
func (r *remote) push(ctx context.Context, s *snapshot, child plumbing.Hash, pack io.Reader) error {
	endpoint, auth, err := r.access()
	if err != nil {
		return err
	}
	session, err := githttp.NewClient(r.http).NewReceivePackSession(endpoint, auth)
	if err != nil {
		return err
	}
	request := packp.NewReferenceUpdateRequest()
	request.Commands = []*packp.Command{{Name: s.branch, Old: s.head, New: child}}
	request.Packfile = io.NopCloser(pack)
	if err := request.Capabilities.Set(capability.ReportStatus); err != nil {
		return err
	}
	status, err := session.ReceivePack(ctx, request)
	switch {
	case status == nil && err == nil:
		return r.unreachable(io.ErrUnexpectedEOF)
	case status == nil:
		return r.explain(err)
	case err != nil:
		return fmt.Errorf("%w: %s", ErrRejected, r.quote(err.Error()))
	}
	return nil
}
