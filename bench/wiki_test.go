package bench

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/terraphim/tkg/internal/testutil/giteatest"
	"github.com/terraphim/tkg/internal/text/redact"
)

// wikiProject returns a project with so many L2 learnings, each with about 1 KB of text.
func wikiProject(b *testing.B, pages int) string {
	b.Helper()
	dir := b.TempDir()
	shared := filepath.Join(dir, ".terraphim", "learnings", "shared")
	if err := os.MkdirAll(shared, 0o700); err != nil {
		b.Fatal(err)
	}
	for i := range pages {
		text := fmt.Sprintf("---\nid: learning-%032x-1780000000000\ntitle: Build part %[1]d\nagent_id: builder\ntrust_level: L2\nkeywords: [topic%d]\n"+
			"original_command: make part%[1]d\ncorrection: make all\nerror_context: |\n", i, i%40)
		for line := range 12 {
			text += fmt.Sprintf("  src/part%d/file%d.c:%d: undefined reference to `symbol_%x'\n", i, line, i*line%977, i*7919+line)
		}
		if err := os.WriteFile(filepath.Join(shared, fmt.Sprint(i, ".md")), []byte(text+"---\n"), 0o600); err != nil {
			b.Fatal(err)
		}
	}
	return dir
}

func wikiRun(b *testing.B, binary, dir string, repo *giteatest.Repo, verb, want string, flags ...string) measurement {
	b.Helper()
	m, out := command{
		dir: dir, args: append([]string{binary, "wiki", verb, "--repo", repo.FullName(), "--timeout", "10m"}, flags...),
		env: []string{"GITEA_URL=" + repo.Server.URL, "GITEA_TOKEN=" + repo.Server.Token},
	}.run(b)
	if !strings.Contains(string(out), want) {
		b.Fatalf("no %q in %s", want, out[max(0, len(out)-200):])
	}
	return m
}

// BenchmarkWikiSync200 publishes 200 new pages to a wiki that has none, so its time includes
// creating the wiki. The peer sends the same pages with one API call each. The target is 50x.
func BenchmarkWikiSync200(b *testing.B) {
	const pages = 200
	binary, server, dir := tkg(b), giteatest.Shared(b), wikiProject(b, pages)
	var ours []time.Duration
	var theirs time.Duration
	byAPI := server.NewRepo(b)
	const rounds = 5
	for round := range rounds {
		repo := server.NewRepo(b)
		ours = append(ours, wikiRun(b, binary, dir, repo, "sync", fmt.Sprint(pages, " new")).wall)
		files := strings.Split(repo.Git("grep", "--name-only", "<!-- tkg page", "HEAD"), "\n")
		for i := round; i < pages; i += rounds {
			name, text := fmt.Sprint("page-", i), repo.Git("show", files[i])
			start := time.Now()
			byAPI.Create(name, text)
			theirs += time.Since(start)
		}
	}
	report(b, median(ours), theirs)
}

// BenchmarkWikiScale times a first sync, a sync with nothing new, and a first pull. The cost of a
// page must not grow with their number.
func BenchmarkWikiScale(b *testing.B) {
	for _, pages := range []int{1, 200, 1000, 5000, 50_000} {
		b.Run(fmt.Sprint(pages), func(b *testing.B) {
			binary, dir, repo := tkg(b), wikiProject(b, pages), giteatest.Shared(b).NewRepo(b)
			first := wikiRun(b, binary, dir, repo, "sync", fmt.Sprint(pages, " new"))
			again := wikiRun(b, binary, dir, repo, "sync", fmt.Sprint(pages, " unchanged"))
			pull := wikiRun(b, binary, wikiProject(b, 0), repo, "pull", fmt.Sprint(pages, " new"))
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(first.wall.Seconds()*1000, "sync-ms")
			b.ReportMetric(first.wall.Seconds()*1000/float64(pages), "sync-ms/page")
			b.ReportMetric(again.wall.Seconds()*1000, "resync-ms")
			b.ReportMetric(pull.wall.Seconds()*1000, "pull-ms")
			b.ReportMetric(max(first.peakMB, again.peakMB, pull.peakMB), "peak-MB")
		})
	}
}

// BenchmarkWikiGlossary times a first sync of a graph's concepts, and one with nothing new.
func BenchmarkWikiGlossary(b *testing.B) {
	atEachGraphSize(b, func(b *testing.B, binary, dir string) {
		repo := giteatest.Shared(b).NewRepo(b)
		first := wikiRun(b, binary, dir, repo, "sync", "concepts: ", "--glossary")
		again := wikiRun(b, binary, dir, repo, "sync", "0 new", "--glossary")
		b.ReportMetric(0, "ns/op")
		b.ReportMetric(first.wall.Seconds()*1000, "sync-ms")
		b.ReportMetric(again.wall.Seconds()*1000, "resync-ms")
		b.ReportMetric(max(first.peakMB, again.peakMB), "peak-MB")
	})
}

// BenchmarkRedact masks a build log with a secret in every hundredth line.
func BenchmarkRedact(b *testing.B) {
	for _, size := range []int{10 << 10, 1 << 20, 10 << 20} {
		var log strings.Builder
		for i := 0; log.Len() < size; i++ {
			fmt.Fprintf(&log, "warning: unused variable `token` at src/part%d/lib.rs:%d, built from %040x\n", i, i%977, uint64(i)*0x9e3779b97f4a7c15)
			if i%100 == 0 {
				fmt.Fprintf(&log, "curl -u me:pear -H 'X-Api-Key: %d' --data ghp_%036x\n", i, i)
			}
		}
		b.Run(fmt.Sprint(size>>10, "KB"), func(b *testing.B) {
			b.SetBytes(int64(log.Len()))
			for b.Loop() {
				redact.Text(log.String())
			}
		})
	}
}
