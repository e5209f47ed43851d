package bench

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// checkouts returns the folder $TKG_REPOS, or skips.
func checkouts(b *testing.B) string {
	b.Helper()
	dir := os.Getenv("TKG_REPOS")
	if !filepath.IsAbs(dir) {
		b.Skip("set TKG_REPOS to the absolute path of a folder of git checkouts")
	}
	return dir
}

// cloneOf returns a clone that may be changed. A file whose content the source lacks is left out.
func cloneOf(b *testing.B, source string) string {
	b.Helper()
	dir := b.TempDir()
	const clone = `git clone -q --shared --no-checkout "$0" . && git read-tree HEAD && git checkout-index -afu`
	command{dir: dir, args: []string{"sh", "-c", clone, source}}.run(b)
	return dir
}

func runJSON[T any](b *testing.B, dir string, args ...string) (result T) {
	b.Helper()
	_, out := command{dir: dir, args: append(args, "--json")}.run(b)
	if err := json.Unmarshal(out, &result); err != nil {
		b.Fatalf("%q: %v", args, err)
	}
	return result
}

type lintReport struct {
	Concepts, Errors, Warnings int
	Coverage                   struct{ Share float64 }
	Findings                   []struct{ Severity, File, Message string }
}

type offer struct {
	Proposals []struct {
		Name, Kind string
		Anchors    []string
	}
}

// BenchmarkInitCoverage runs init in each checkout. It fails if lint then warns, or more is proposed.
func BenchmarkInitCoverage(b *testing.B) {
	binary := tkg(b)
	sources, _ := filepath.Glob(filepath.Join(checkouts(b), "*"))
	var shares []float64
	total := 0.0
	for _, source := range sources {
		dir := cloneOf(b, source)
		runJSON[offer](b, dir, binary, "init")
		report, again := runJSON[lintReport](b, dir, binary, "lint"), runJSON[offer](b, dir, binary, "propose")
		fmt.Printf("%-14s %3d concepts, %3.0f%%\n", filepath.Base(source), report.Concepts, 100*report.Coverage.Share)
		for _, finding := range report.Findings {
			if finding.Severity != "note" {
				b.Errorf("%s: %v", source, finding)
			}
		}
		if len(again.Proposals) > 0 {
			b.Errorf("%s: still proposed: %v", source, again.Proposals)
		}
		shares, total = append(shares, report.Coverage.Share), total+report.Coverage.Share
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(100*total/float64(len(shares)), "mean-%")
	b.ReportMetric(100*slices.Min(shares), "least-%")
}

// BenchmarkPhrases writes the concepts of relevance/phrases.tsv, and searches for each of their phrases.
// A hit has a file that defines the concept's main name among the first three results.
func BenchmarkPhrases(b *testing.B) {
	binary := tkg(b)
	table, err := os.ReadFile("relevance/phrases.tsv")
	if err != nil {
		b.Fatal(err)
	}
	var rows [][]string
	clones := map[string]string{}
	for _, line := range strings.Split(strings.TrimSpace(string(table)), "\n")[1:] {
		row := strings.Split(line, "\t")
		repository, concept := row[0], row[1]
		if clones[repository] == "" {
			clones[repository] = cloneOf(b, filepath.Join(checkouts(b), repository))
		}
		putFile(b, filepath.Join(clones[repository], ".terraphim/kg", concept+".md"),
			fmt.Sprintf("anchors:: %s\nanchors-in:: %s\nanchors-of:: %s\nsynonyms:: %s\n",
				row[2], row[3], row[4], row[6]))
		rows = append(rows, row)
	}
	for _, dir := range clones {
		command{dir: dir, args: []string{binary, "refresh"}}.run(b)
	}
	type chunk struct{ Source string }
	hits, phrases := 0, 0
	for _, row := range rows {
		isWanted := func(c chunk) bool { return slices.Contains(strings.Split(row[5], ", "), c.Source) }
		for phrase := range strings.SplitSeq(row[6], ", ") {
			found := runJSON[struct{ Chunks []chunk }](b, clones[row[0]], binary, "search", phrase, "-n", "3")
			phrases++
			if slices.ContainsFunc(found.Chunks, isWanted) {
				hits++
			} else {
				fmt.Printf("%s: %q wants %s, got %v\n", row[0], phrase, row[5], found.Chunks)
			}
		}
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(float64(hits), "hits")
	b.ReportMetric(float64(phrases), "phrases")
}

// BenchmarkReplay runs init 300 commits ago, and makes those commits again with tkg's hook installed.
// It fails if one that changes no anchor prints anything, and lists what became of each new folder.
func BenchmarkReplay(b *testing.B) {
	const commits = 300
	for _, name := range []string{"commonmark", "excalidraw", "koel"} {
		b.Run(name, func(b *testing.B) {
			binary, dir := tkg(b), cloneOf(b, filepath.Join(checkouts(b), name))
			b.Setenv("PATH", filepath.Dir(binary)+":"+os.Getenv("PATH"))
			shell := func(script string, args ...string) string {
				const git = `git() { command git -c user.name=Bench -c user.email=bench@example.invalid "$@"; }; `
				_, out := command{dir: dir, args: append([]string{"sh", "-c", git + script, "sh"}, args...)}.run(b)
				return string(out)
			}
			ids := strings.Fields(shell(fmt.Sprintf("git rev-list --first-parent --reverse -n %d HEAD", commits+1)))
			if len(ids) <= commits {
				b.Fatalf("it has only %d commits", len(ids))
			}
			shell(`git update-ref HEAD "$1" && git read-tree "$1" && git clean -fdxq; git checkout-index -afu
				tkg init && tkg install-hook --agent git &&
				git add .terraphim && git commit -qm Graph || exit 2`, ids[0])
			changed := 0
			for i, id := range ids[1:] {
				printed := shell(`git diff --binary "$1" "$2" | git apply --index --allow-empty --whitespace=nowarn &&
					git commit -q --allow-empty -C "$2" 2>&1 || exit 2`, ids[i], id)
				if shell("git diff --name-only HEAD~ HEAD -- .terraphim") != "" {
					changed++
				} else if printed != "" {
					b.Errorf("%s changes no anchor, and prints %q", id, printed)
				}
			}
			added := strings.Fields(shell(`git diff --name-only --diff-filter=A -M30% -l0 "$1" HEAD`, ids[0]))
			isOld := func(folder string) bool { return shell(`git ls-tree "$1" "$2"`, ids[0], folder) != "" }
			reportNewFolders(b, binary, dir, added, isOld)
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(float64(changed), "changed-anchors")
		})
	}
}

// reportNewFolders takes a new folder with four new source files for a subsystem. One counts as met if
// the graph has most of its files already, or will once the proposals are accepted. Whether they are in the
// right concepts is for the reader of the list to judge.
func reportNewFolders(b *testing.B, binary, dir string, added []string, isOld func(string) bool) {
	const fewest = 4
	before, stale := conceptsByFile(b, binary, dir), runJSON[lintReport](b, dir, binary, "lint")
	var proposed []string
	for _, p := range runJSON[offer](b, dir, binary, "propose").Proposals {
		if p.Kind == "new-concept" {
			proposed = append(proposed, p.Name)
		}
	}
	fmt.Println("new concepts:", proposed)
	runJSON[offer](b, dir, binary, "propose", "--accept-all")
	if again := runJSON[offer](b, dir, binary, "propose"); len(again.Proposals) > 0 {
		b.Errorf("still proposed: %v", again.Proposals)
	}
	after, grown := conceptsByFile(b, binary, dir), runJSON[lintReport](b, dir, binary, "lint")
	folders := map[string][]string{}
	for _, file := range added {
		if _, isSource := before[file]; isSource {
			folders[filepath.Dir(file)] = append(folders[filepath.Dir(file)], file)
		}
	}
	subsystems, met := 0, 0
	for _, folder := range slices.Sorted(maps.Keys(folders)) {
		files := folders[folder]
		if len(files) < fewest || isOld(folder) {
			continue
		}
		held, heldAfter := tally(before, files), tally(after, files)
		fmt.Printf("%s, %d files: %v, then %v\n", folder, len(files), held, heldAfter)
		subsystems++
		if 2*heldAfter[""] <= len(files) {
			met++
		}
	}
	b.ReportMetric(float64(subsystems), "subsystems")
	b.ReportMetric(float64(met), "met")
	for _, finding := range stale.Findings {
		if finding.Severity != "note" {
			fmt.Println(finding)
		}
	}
	b.ReportMetric(float64(stale.Warnings), "stale-warnings")
	b.ReportMetric(float64(grown.Warnings), "grown-warnings")
	b.ReportMetric(100*stale.Coverage.Share, "stale-%")
	b.ReportMetric(100*grown.Coverage.Share, "grown-%")
}

// conceptsByFile has the concept of each source file's first anchor, or "".
func conceptsByFile(b *testing.B, binary, dir string) map[string]string {
	type identifier struct {
		File, Concept                     string
		Public, Test, Vendored, Generated bool
	}
	concepts := map[string]string{}
	for _, id := range runJSON[[]identifier](b, dir, binary, "anchors", "--all") {
		if id.Public && !id.Test && !id.Vendored && !id.Generated {
			concepts[id.File] = cmp.Or(concepts[id.File], id.Concept)
		}
	}
	return concepts
}

func tally(concepts map[string]string, files []string) map[string]int {
	counts := map[string]int{}
	for _, file := range files {
		counts[concepts[file]]++
	}
	return counts
}
