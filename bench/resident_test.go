package bench

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/tidwall/gjson"
)

// residentTrees holds, for each tree, an identifier, some words, and literals from rare to common.
var residentTrees = []struct {
	name, identifier, words string
	literals                []string
}{
	{"rustc", "BorrowckErrors", "infer lifetime of closure captures", []string{"NoSuchIdentifierAnywhere", "MirBorrowckCtxt", "tcx.def_span(", "unwrap_or_else"}},
	{"linux", "tcp_sendmsg_locked", "reclaim pages under memory pressure", []string{"NoSuchIdentifierAnywhere", "tcp_sendmsg_locked", "spin_lock_bh(&sk", "kmalloc"}},
}

// dialogue is a running program that answers each line with a line.
type dialogue struct {
	b       *testing.B
	process *os.Process
	in      io.Writer
	out     *bufio.Reader
}

func startDialogue(b *testing.B, dir string, args ...string) *dialogue {
	b.Helper()
	cmd := exec.Command(args[0], args[1:]...)
	cmd.Dir, cmd.Stderr = dir, os.Stderr
	in, _ := cmd.StdinPipe()
	out, _ := cmd.StdoutPipe()
	if err := cmd.Start(); err != nil {
		b.Fatal(err)
	}
	b.Cleanup(func() {
		_ = in.Close()
		_ = cmd.Wait()
	})
	return &dialogue{b, cmd.Process, in, bufio.NewReaderSize(out, 1<<20)}
}

func (d *dialogue) say(line string) (reply string, took time.Duration) {
	start := time.Now()
	_, err := io.WriteString(d.in, line+"\n")
	if err == nil {
		reply, err = d.out.ReadString('\n')
	}
	if err != nil {
		d.b.Fatal(err)
	}
	return reply, time.Since(start)
}

func startMCP(b *testing.B, binary, dir string) *dialogue {
	d := startDialogue(b, dir, binary, "mcp")
	d.say(`{"jsonrpc":"2.0","id":0,"method":"initialize","params":{"protocolVersion":"2025-06-18","capabilities":{},"clientInfo":{"name":"bench","version":"1"}}}`)
	_, _ = io.WriteString(d.in, `{"jsonrpc":"2.0","method":"notifications/initialized"}`+"\n")
	d.search("ranked", "warm up")
	return d
}

// call times a tool from the request's first byte to the reply's last.
func (d *dialogue) call(tool string, arguments map[string]string) (string, time.Duration) {
	encoded, _ := json.Marshal(arguments)
	reply, took := d.say(fmt.Sprintf(`{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":%q,"arguments":%s}}`, tool, encoded))
	text := gjson.Get(reply, "result.content.0.text")
	if !text.Exists() || gjson.Get(reply, "result.isError").Bool() {
		d.b.Fatalf("%s %s: %s", tool, encoded, reply)
	}
	return text.Str, took
}

func (d *dialogue) search(mode, query string) (string, time.Duration) {
	return d.call("search", map[string]string{"mode": mode, "query": query})
}

// inTurn reports the medians of two timed steps.
func inTurn(b *testing.B, rounds int, ours, theirs func() time.Duration) {
	var times [2][]time.Duration
	for range rounds {
		times[0], times[1] = append(times[0], ours()), append(times[1], theirs())
	}
	report(b, median(times[0]), median(times[1]))
}

// besideRipgrep asks each of some queries once, or a single one several times.
func (d *dialogue) besideRipgrep(b *testing.B, dir, mode string, queries ...string) {
	rg, round := peer(b, "rg"), 0
	var query string
	inTurn(b, max(11, len(queries)), func() time.Duration {
		query, round = queries[round%len(queries)], round+1
		_, took := d.search(mode, query)
		return took
	}, func() time.Duration {
		m, _ := command{dir: dir, args: []string{rg, "-n", "-F", query, "."}}.run(b)
		return m.wall
	})
}

func BenchmarkMCPBesideRipgrep(b *testing.B) {
	for _, tree := range residentTrees {
		b.Run(tree.name, func(b *testing.B) {
			dir := corpus(b, tree.name)
			server := startMCP(b, tkg(b), dir)
			for _, query := range [][3]string{{"identifier", "ranked", tree.identifier}, {"words", "ranked", tree.words}, {"literal", "literal", tree.literals[2]}} {
				b.Run(query[0], func(b *testing.B) { server.besideRipgrep(b, dir, query[1], query[2]) })
			}
		})
	}
}

// BenchmarkMCPBesideFFF asks both for their first 50 lines. tkg's time is the whole round trip over
// stdio, with each line's definition named; fff's is that of a call inside its own process.
// Each literal is repeated, and each-once asks for different names, so that no cache has seen them.
func BenchmarkMCPBesideFFF(b *testing.B) {
	script, _ := filepath.Abs("fff.mjs")
	if _, err := os.Stat("../node_modules/@ff-labs/fff-node"); err != nil {
		b.Skip("run `npm ci` first")
	}
	for _, tree := range residentTrees {
		b.Run(tree.name, func(b *testing.B) {
			dir := corpus(b, tree.name)
			server, fff := startMCP(b, tkg(b), dir), startDialogue(b, dir, peer(b, "node"), script)
			fff.say("warm up")
			sets := map[string][]string{"each-once": identifiersIn(b, dir, 101)}
			for _, literal := range tree.literals {
				sets[literal] = []string{literal}
			}
			for _, name := range slices.Sorted(maps.Keys(sets)) {
				b.Run(name, func(b *testing.B) {
					var text, literal string
					round := 0
					inTurn(b, 101, func() (took time.Duration) {
						literal, round = sets[name][round%len(sets[name])], round+1
						text, took = server.search("literal", literal)
						return took
					}, func() (took time.Duration) {
						var matches int
						reply, _ := fff.say(literal)
						if _, err := fmt.Sscan(reply, &took, &matches); err != nil || (matches > 0) != strings.Contains(text, literal) {
							b.Fatalf("fff says %q, and tkg %q", reply, text)
						}
						return took
					})
				})
			}
		})
	}
}

// identifiersIn returns the first function's name from files spread evenly over a tree.
func identifiersIn(b *testing.B, dir string, count int) (names []string) {
	const function = `^(pub fn|static int|func) [A-Za-z_]{8,}`
	_, out := command{dir: dir, args: []string{"git", "grep", "-h", "-o", "-m1", "-E", function, "--", "*.rs", "*.c", "*.go"}}.run(b)
	lines := strings.Split(strings.TrimSpace(string(out)), "\n")
	for i := range count {
		line := lines[i*len(lines)/count]
		names = append(names, line[strings.LastIndexByte(line, ' ')+1:])
	}
	return names
}

func startWatcher(b *testing.B, binary, dir string) {
	cmd := exec.Command(binary, "watch")
	cmd.Dir = dir
	remarks, _ := cmd.StderrPipe()
	if err := cmd.Start(); err != nil {
		b.Fatal(err)
	}
	b.Cleanup(func() {
		_ = cmd.Process.Signal(syscall.SIGTERM)
		_ = cmd.Wait()
	})
	if line, _ := bufio.NewReader(remarks).ReadString('\n'); !strings.Contains(line, "watching") {
		b.Fatal(line)
	}
}

// BenchmarkWatchBesideRipgrep times `tkg search` while `tkg watch` runs, and while only `tkg mcp` does.
func BenchmarkWatchBesideRipgrep(b *testing.B) {
	for _, tree := range residentTrees {
		for _, server := range []string{"watch", "mcp"} {
			b.Run(tree.name+"/"+server, func(b *testing.B) {
				dir, ours, rg := corpus(b, tree.name), tkg(b), peer(b, "rg")
				if server == "watch" {
					startWatcher(b, ours, dir)
				} else {
					startMCP(b, ours, dir)
				}
				for _, query := range [][]string{{"identifier", tree.identifier}, {"words", tree.words}, {"literal", "-F", tree.literals[2]}} {
					b.Run(query[0], func(b *testing.B) {
						compare(b, 11, command{dir: dir, args: append([]string{ours, "search"}, query[1:]...)},
							command{dir: dir, args: []string{rg, "-n", "-F", query[len(query)-1], "."}})
					})
				}
			})
		}
	}
}

// residentProject makes a repository of small Go files, a hundred to a folder, and a concept for each folder of the first thousand.
func residentProject(b *testing.B, files int) string {
	dir := b.TempDir()
	command{dir: dir, args: []string{"git", "init", "--quiet"}}.run(b)
	for i := range files {
		putFile(b, residentFile(dir, i), fmt.Sprintf("package p\n\n// Widget%d retries a request.\ntype Widget%d struct{}\n", i, i))
		if i%100 == 0 && i < 100_000 {
			putFile(b, fmt.Sprintf("%s/.terraphim/kg/topic%d.md", dir, i/100), fmt.Sprintf("synonyms:: gadget%d, Widget%d\n", i, i))
		}
	}
	return dir
}

func residentFile(dir string, i int) string { return fmt.Sprintf("%s/p%d/f%d.go", dir, i/100, i) }

// BenchmarkMCPTools times each tool, and a search that must see a write, at a usual size and at ten times a large one.
func BenchmarkMCPTools(b *testing.B) {
	for _, files := range []int{5_000, 500_000} {
		b.Run(strconv.Itoa(files), func(b *testing.B) {
			binary := tkg(b)
			dir := residentProject(b, files)
			server := startMCP(b, binary, dir)
			round, id := 0, ""
			written := func(file int) (string, time.Duration) {
				putFile(b, residentFile(dir, file), fmt.Sprintf("package p\n\nvar quokka%dx int\n", round))
				return server.search("literal", fmt.Sprintf("quokka%dx", round))
			}
			for _, step := range []struct {
				name, want string
				run        func() (string, time.Duration)
			}{
				{"search", "Widget100", func() (string, time.Duration) { return server.search("ranked", "gadget100") }},
				{"edited", "quokka", func() (string, time.Duration) { return written(round) }},
				{"created", "quokka", func() (string, time.Duration) { return written(files + round) }},
				{"concept", "p1/f100.go", func() (string, time.Duration) { return server.call("concept", map[string]string{"name": "topic1"}) }},
				{"concept-edited", "p1/f100.go", func() (string, time.Duration) {
					putFile(b, residentFile(dir, round), fmt.Sprintf("package p\n\ntype Quokka%d struct{}\n", round))
					return server.call("concept", map[string]string{"name": "topic1"})
				}},
				{"record", "L1", func() (string, time.Duration) {
					text, took := server.call("record_learning", map[string]string{"command": "make docs", "error": "no rule", "fix": "make -C docs"})
					id = regexp.MustCompile(`learning-\w+`).FindString(text)
					return text, took
				}},
				{"suggest", "make -C", func() (string, time.Duration) {
					return server.call("suggest_learnings", map[string]string{"query": "make docs"})
				}},
				{"apply", "helped", func() (string, time.Duration) { return server.call("apply_learning", map[string]string{"id": id}) }},
			} {
				var times []time.Duration
				for range 9 {
					round++
					text, took := step.run()
					if times = append(times, took); !strings.Contains(text, step.want) {
						b.Fatalf("%s gave %q", step.name, text)
					}
				}
				b.ReportMetric(median(times).Seconds()*1000, step.name+"-ms")
			}
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(residentMB(b, server.process), "resident-MB")
		})
	}
}

// BenchmarkMCPMemory sends 100,000 queries with an edit before every fiftieth, and fails on a stale answer.
func BenchmarkMCPMemory(b *testing.B) {
	const files, queries = 5_000, 100_000
	binary := tkg(b)
	dir := residentProject(b, files)
	server := startMCP(b, binary, dir)
	for i := 1; i <= queries; i++ {
		if name := fmt.Sprintf("quokka%dx", i); i%50 == 0 {
			putFile(b, residentFile(dir, i/50*37%files), "package p\n\nvar "+name+" int\n")
			if text, _ := server.search("literal", name); !strings.Contains(text, name) {
				b.Fatalf("query %d is stale: %s", i, text)
			}
		} else {
			server.search([]string{"ranked", "literal"}[i%2], fmt.Sprintf("gadget%d", i))
		}
		if i == queries/10 || i == queries/2 || i == queries {
			b.ReportMetric(residentMB(b, server.process), fmt.Sprintf("MB-at-%dk", i/1000))
		}
	}
	b.ReportMetric(0, "ns/op")
}

func residentMB(b *testing.B, process *os.Process) float64 {
	_, out := command{args: []string{peer(b, "ps"), "-o", "rss=", "-p", strconv.Itoa(process.Pid)}}.run(b)
	kilobytes, err := strconv.ParseFloat(strings.TrimSpace(string(out)), 64)
	if err != nil {
		b.Fatal(err)
	}
	return kilobytes / 1024
}
