package app

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/zeebo/xxh3"

	"github.com/terraphim/tkg/internal/host"
	"github.com/terraphim/tkg/internal/sys/safefile"
	"github.com/terraphim/tkg/internal/sys/statefile"
	"github.com/terraphim/tkg/internal/text/shell"
	"github.com/terraphim/tkg/learnings"
)

const offerLife = time.Hour

// offer is a fix that an agent was told of and has not tried yet. Each is a file in its run's
// folder, so that taking it is one atomic removal and one offer counts as one use.
type offer struct {
	path            string
	id, failed, fix string
}

func (c Conversation) offersDir() string {
	return host.StatePath(fmt.Sprintf("offers/%016x", xxh3.HashString(c.runID())))
}

func (c Conversation) noteOffer(k learnings.Known) error {
	id := k.Learning.ID
	return statefile.Write(filepath.Join(c.offersDir(), id), id+"\x00"+k.Command+"\x00"+k.Fix)
}

func (c Conversation) offers() (all []offer) {
	entries, _ := os.ReadDir(c.offersDir())
	for _, entry := range entries {
		path := filepath.Join(c.offersDir(), entry.Name())
		data, _ := safefile.Read(path, learnings.MaxFileSize)
		parts := strings.Split(string(data), "\x00")
		if len(parts) == 3 && time.Since(statefile.ModTime(path)) < offerLife {
			all = append(all, offer{path: path, id: parts[0], failed: parts[1], fix: parts[2]})
		}
	}
	return all
}

// forgetOldOffers clears away the runs that have ended.
func forgetOldOffers() {
	entries, _ := os.ReadDir(host.StatePath("offers"))
	for _, entry := range entries {
		if dir := host.StatePath("offers/" + entry.Name()); time.Since(statefile.ModTime(dir)) > 24*offerLife {
			_ = os.RemoveAll(dir)
		}
	}
}

func (o offer) runBy(line string) bool {
	learning := learnings.Learning{Case: learnings.Case{Command: o.failed, Fix: o.fix}}
	return learning.FixIn(line) != ""
}

// provenBy reports whether the success of a line shows that the fix worked.
func (o offer) provenBy(line string) bool {
	decisive := offer{failed: o.failed, fix: shell.Proven(o.fix)}
	return o.runBy(line) && decisive.runBy(shell.Proven(line))
}

// blamedIn reports whether the part of a line that failed is the fix and nothing more.
func (o offer) blamedIn(failed string) bool {
	ran, _ := shell.Split(failed)
	fix, _ := shell.Split(o.fix)
	return o.runBy(failed) && len(ran) <= len(fix)
}
