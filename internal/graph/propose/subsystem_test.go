package propose

import (
	"context"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/terraphim/tkg/internal/testutil/sandbox"
	"github.com/terraphim/tkg/kgbuild"
)

func find(t *testing.T, root string) map[string]Proposal {
	t.Helper()
	offer, err := Find(context.Background(), kgbuild.DefaultGraph(root), Options{})
	if err != nil {
		t.Fatal(err)
	}
	byName := map[string]Proposal{}
	for _, p := range offer.Proposals {
		byName[p.Name] = p
	}
	return byName
}

// layeredShop sorts its code by layer, and each subject's parts use one another.
func layeredShop() map[string]string {
	files := map[string]string{}
	for _, subject := range []string{"Album", "Invoice", "Podcast", "Voucher", "Ticket"} {
		lower := strings.ToLower(subject)
		files["records/"+lower+".py"] = fmt.Sprintf("class %s: pass\n", subject)
		files["observers/"+lower+"_observer.py"] = fmt.Sprintf("class %sObserver: of = %[1]s, %[1]sPolicy\n", subject)
		files["policies/"+lower+"_policy.py"] = fmt.Sprintf("class %sPolicy: of = %[1]s\n", subject)
	}
	return files
}

func TestUseTellsSubsystemsFromLayers(t *testing.T) {
	sandbox.Home(t)
	root := t.TempDir()
	sandbox.Write(t, root, layeredShop())
	got := slices.Sorted(maps.Keys(find(t, root)))
	if want := []string{"album", "invoice", "podcast", "ticket", "voucher"}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestAFileJoinsWhatItChangesWith(t *testing.T) {
	root := sandbox.Repository(t, ":")
	sandbox.Write(t, root, layeredShop())
	sandbox.Write(t, root, map[string]string{"misc/feed.py": "def parse_enclosure(): pass\n"})
	if anchors := find(t, root)["podcast"].Anchors; slices.Contains(anchors, "parse_enclosure") {
		t.Fatalf("with no history, podcast has %v", anchors)
	}
	sandbox.Shell(t, root, `git add . && git commit -qm Start && for i in 1 2 3; do
		echo "# $i" | tee -a misc/feed.py >> records/podcast.py && git commit -qam "Step $i"; done`)
	if anchors := find(t, root)["podcast"].Anchors; !slices.Contains(anchors, "parse_enclosure") {
		t.Errorf("podcast has only %v", anchors)
	}
}

func TestTheFolderNameChangesNothing(t *testing.T) {
	sandbox.Home(t)
	album, web := filepath.Join(t.TempDir(), "album"), filepath.Join(t.TempDir(), "web")
	sandbox.Write(t, album, layeredShop())
	if err := os.CopyFS(web, os.DirFS(album)); err != nil {
		t.Fatal(err)
	}
	if a, b := find(t, album), find(t, web); !reflect.DeepEqual(a, b) || a["album"].Name == "" {
		t.Errorf("%v\ndiffers from\n%v", a, b)
	}
}

func TestProse(t *testing.T) {
	const classes = "class %s:\n    \"\"\"%s\"\"\"\nclass %[1]sEntry: pass\nclass %[1]sStore: pass\n"
	for name, c := range map[string]struct {
		concept, doc, readme  string
		description, synonyms string
	}{
		"a comment that only repeats the name is no description": {"History", "The History class.", "", "", ""},
		"a heading that names a detail is no synonym": {
			"History", "", "# Shop\n\n## Memory limits\n\nThe `History` keeps each edit.\n", "", "",
		},
		"the manual uses another of the field's words": {
			"History", "", "# Shop\n\n## Undo stack\n\nThe `History` keeps each edit on an undo stack.\n", "", "undo",
		},
		"an abbreviation is spelled out": {
			"Txn", "Commits or aborts one transaction.", "", "Commits or aborts one transaction.", "transaction",
		},
		"words that were run together come apart": {
			"Freelist", "Tracks idle pages on the free list.", "", "Tracks idle pages on the free list.", "free list",
		},
		"any comment may write the name out": {"Proxyserver", "Starts.\n\nThe proxy server listens.", "", "", "proxy server"},
		"a comment says what sort of whole it is": {
			"Template", "Entry point of the template engine.", "", "Entry point of the template engine.", "template engine",
		},
		"a section defines the concept": {
			"Ledger", "", "# Shop\n\n## Ledger\n\nThe ledger is an append-only list of payments. More.\n",
			"The ledger is an append-only list of payments.", "",
		},
		"an acronym is spelled out": {
			"Hsts", "Remembers HTTP Strict Transport Security (HSTS) headers.", "",
			"Remembers HTTP Strict Transport Security (HSTS) headers.", "http strict transport security",
		},
	} {
		t.Run(name, func(t *testing.T) {
			sandbox.Home(t)
			root, stem := t.TempDir(), strings.ToLower(c.concept)
			source := fmt.Sprintf(classes, c.concept, c.doc)
			sandbox.Write(t, root, map[string]string{stem + ".py": source, "README.md": c.readme})
			p := find(t, root)[stem]
			var terms []string
			for _, synonym := range p.Synonyms {
				terms = append(terms, synonym.Term)
			}
			if got := strings.Join(terms, ", "); p.Name == "" || p.Description != c.description || got != c.synonyms {
				t.Errorf("got %q: %q and %q, want %q and %q", p.Name, p.Description, got, c.description, c.synonyms)
			}
		})
	}
}

func TestSpellsOut(t *testing.T) {
	for pair, want := range map[[2]string]bool{
		{"thread pool", "thrdpool"}: true, {"connection cache", "conncache"}: true, {"one-shot", "oneshot"}: true,
		{"username", "user"}: false, {"matching criteria", "match criteria"}: false,
		{"thread pool lock", "thrdpool"}: false,
	} {
		if got := spellsOut(pair[0], pair[1]); got != want {
			t.Errorf("%q: got %t", pair, got)
		}
	}
}

func TestGenus(t *testing.T) {
	for sentence, want := range map[string]string{
		"An abstract LLM backend.":                                    "llm backend",
		"This is the primary connection pool class that serves them.": "connection pool",
		"Pool is the representation of a worker group made by Run.":   "worker group",
		"A multi-producer, multi-consumer broadcast queue.":           "broadcast queue",
		"The Pool starts the workers.":                                "",
		"Pool represents a linked list of workers.":                   "",
		"Package pool puts workers to work.":                          "",
	} {
		if got := genusOf(sentence, "pool"); got != want {
			t.Errorf("%q: got %q, want %q", sentence, got, want)
		}
	}
}

func TestRulesListOnlyNamesThatStandForTheConcept(t *testing.T) {
	sandbox.Home(t)
	root := t.TempDir()
	files := map[string]string{
		"rank/a.go": "type Ranker struct{}\ntype Line struct{}\ntype base struct{}\ntype hit struct{ base }\n",
		"rank/b.go": "const MaxPageSize = 1\nfunc (Ranker) MarshalBinary() {}\n",
		"rank/c.go": "type TermWeight struct{}\ntype FieldWeight struct{}\n",
		"rank/d.go": "type PathWeight struct{}\n",
		"rank/e.go": "func ScoreExcerpt() {}\n",
	}
	for i := range 8 {
		files[fmt.Sprintf("other/f%d.go", i)] = "// Line by line.\n"
	}
	for path, source := range files {
		files[path] = "package p\n" + source
	}
	sandbox.Write(t, root, files)
	if got, want := find(t, root)["rank"].Rule, "*Weight, ScoreExcerpt, Ranker"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

// Each of these is half in an old concept, and the rest must not be pushed into one of them.
func TestANewSubsystemAcrossOldConceptsIsItsOwn(t *testing.T) {
	sandbox.Home(t)
	root, files := t.TempDir(), layeredShop()
	for _, name := range []string{"Album", "Invoice", "Podcast", "Voucher", "Ticket"} {
		files[".terraphim/kg/"+strings.ToLower(name)+".md"] = "anchors:: " + name + ", " + name + "[OPS]*"
		files["preferences/"+name+"_sort.py"] = "class " + name + "SortPreference: pass\n"
	}
	for _, name := range []string{"Volume", "Theme", "Locale", "Repeat", "Crossfade"} {
		files["preferences/"+name+".py"] = "class " + name + "Preference: pass\n"
	}
	files[".terraphim/kg/voucher.md"] += ", Voucher{Sort,Size}Preference"
	files[".terraphim/kg/ticket.md"] += "\nsynonyms:: TicketSortPreference"
	sandbox.Write(t, root, files)

	// The names that an old concept has only by a glob move, and those that a person gave it stay.
	found := find(t, root)
	anchors, evidence := found["preference"].Anchors, found["preference"].Evidence
	if len(found) != 1 || len(anchors) != 8 || !slices.Contains(evidence, "takes over from album: AlbumSortPreference") {
		t.Errorf("got %v", found)
	}
	offer, err := Find(t.Context(), kgbuild.DefaultGraph(root), Options{KeepAnchors: true})
	if err != nil || len(offer.Proposals) != 1 || len(offer.Proposals[0].Anchors) != 5 {
		t.Errorf("keeping the anchors, got %v, %v", offer, err)
	}
}

func TestATypeThatEachPackageHasAFunctionForIsAConcept(t *testing.T) {
	sandbox.Home(t)
	root := t.TempDir()
	sandbox.Write(t, root, map[string]string{
		"codec/types.go": "package codec\ntype Encoder func()\n",
		"gzip/gzip.go":   "package gzip\nfunc Encoder() {}\nfunc EncoderWithLevel() {}\n",
		"hex/hex.go":     "package hex\nfunc Encoder() {}\n",
		"morse/morse.go": "package morse\nfunc SlowEncoder() {}\n",
	})
	if found := find(t, root); found["encoder"].Rule != "*Encoder*" {
		t.Errorf("got %v", found)
	}
}

func TestAConceptWhoseNameHasNoWordIsLeftAlone(t *testing.T) {
	sandbox.Home(t)
	root := t.TempDir()
	sandbox.Write(t, root, map[string]string{
		".terraphim/kg/++.md": "anchors:: Plus*", "plus.rs": "/// An increment operator.\npub struct PlusPlus;\n",
	})
	if found := find(t, root); len(found) > 0 {
		t.Errorf("got %v", found)
	}
}

func TestAProgramThatExportsLittleIsKnownByItsPrivateNames(t *testing.T) {
	sandbox.Home(t)
	root, files := t.TempDir(), map[string]string{}
	subjects := []string{"cursor", "gutter", "outline", "overlay", "pager", "sidebar"}
	for _, subject := range subjects {
		const source = "package ui\ntype %sModel struct{}\ntype %[1]sFrame struct{}\ntype %[1]sMotion struct{}\n"
		files["ui/"+subject+".go"] = fmt.Sprintf(source, subject)
	}
	sandbox.Write(t, root, files)
	found := find(t, root)
	if got := slices.Sorted(maps.Keys(found)); !slices.Equal(got, subjects) || found["pager"].Rule != "pager*" {
		t.Errorf("got %v", found)
	}

	// Beside enough public types, private ones are details.
	sandbox.Write(t, root, layeredShop())
	if found := find(t, root); found["pager"].Name != "" || found["album"].Name == "" {
		t.Errorf("got %v", found)
	}
}

func TestACommonNameThatOneRuleGivesUpFallsToNoOther(t *testing.T) {
	sandbox.Home(t)
	root := t.TempDir()
	files := map[string]string{
		"wave/crest.py":      "class WaveCrest: pass\nclass WaveTrough: pass\nclass WaveFront: pass\n",
		"wave/length.py":     "class WaveLength: pass\nclass WaveHeight: pass\nclass WaveSpeed: pass\n",
		"wave_form/plain.py": "class WaveForm: pass\n",
	}
	for _, shape := range []string{"Sine", "Square", "Sawtooth"} {
		files["wave_form/"+shape+".py"] = "class " + shape + "WaveForm(WaveForm): pass\n"
	}
	for i := range 20 {
		files[fmt.Sprintf("use%d.py", i)] = "print(WaveForm)\n"
	}
	sandbox.Write(t, root, files)
	found := find(t, root)
	if found["wave"].Name == "" || found["wave-form"].Name == "" {
		t.Fatalf("got %v", found)
	}
	for _, p := range found {
		if slices.Contains(p.Anchors, "WaveForm") {
			t.Errorf("%s takes WaveForm by %s", p.Name, p.Rule)
		}
	}
}
