package learnings

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/terraphim/tkg/internal/text/words"
	"github.com/terraphim/tkg/learnings/internal/index"
	"github.com/terraphim/tkg/learnings/internal/rank"
)

func readTable(t *testing.T, name string) (rows [][]string) {
	for line := range strings.Lines(read(t, "testdata/ranking/"+name)) {
		if !strings.HasPrefix(line, "#") {
			cells := strings.Split(strings.TrimSuffix(line, "\n"), "\t")
			for i := range cells {
				cells[i] = strings.NewReplacer(`\n`, "\n", `\t`, "\t").Replace(cells[i])
			}
			rows = append(rows, cells)
		}
	}
	return rows
}

// plainBM25 is the baseline: the same texts and stems, and the best score above zero wins.
type plainBM25 struct {
	ids     []string
	counts  []map[string]float64
	lengths []float64
	holding map[string]int
	total   float64
}

func (b *plainBM25) add(id string, c Case) {
	terms, counts := words.Terms(strings.Join([]string{c.Title, c.Command, c.Error, c.Fix}, "\n")), map[string]float64{}
	for _, term := range terms {
		if counts[term]++; counts[term] == 1 {
			b.holding[term]++
		}
	}
	b.ids, b.counts, b.lengths = append(b.ids, id), append(b.counts, counts), append(b.lengths, float64(len(terms)))
	b.total += float64(len(terms))
}

func (b *plainBM25) first(text string) (id string) {
	terms, best := slices.Compact(slices.Sorted(slices.Values(words.Terms(text)))), 0.0
	for i, counts := range b.counts {
		score := 0.0
		for _, term := range terms {
			score += words.IDF(b.holding[term], len(b.ids)) * words.BM25{K1: 1.2, B: 0.75}.Saturation(counts[term], b.lengths[i]*float64(len(b.ids))/b.total)
		}
		if score > best {
			id, best = b.ids[i], score
		}
	}
	return id
}

// TestRankingQuality prints its figures, and each miss, under -v.
func TestRankingQuality(t *testing.T) {
	for _, set := range []string{"", "heldout-", "tools-"} {
		t.Run(cmp.Or(strings.TrimSuffix(set, "-"), "tuning"), func(t *testing.T) {
			pairs, unrelated := readTable(t, set+"pairs.tsv"), readTable(t, set+"unrelated.txt")
			s, plain := rankingStore(t, pairs)
			ix := s.roots[0].byWord()
			ours := func(text string) string {
				if hits, _ := rank.Score(ix.Index, rank.Parse(admit(text), nil), trustWeight); len(hits) > 0 {
					return hits[0].ID
				}
				return ""
			}
			measure := func(name string, first func(string) string) (right, noise int) {
				for i, row := range pairs {
					if got := first(row[3]); got == fmt.Sprint("pair-", i) {
						right++
					} else if name == "tkg" {
						t.Logf("missed %q: got %q", row[3], got)
					}
				}
				for _, row := range unrelated {
					if got := first(row[0]); got != "" {
						if noise++; name == "tkg" {
							t.Logf("suggested %s for %q", got, row[0])
						}
					}
				}
				t.Logf("%s: right first for %d of %d; a suggestion for %d of %d unrelated", name, right, len(pairs), noise, len(unrelated))
				return right, noise
			}
			measure("plain BM25", plain.first)
			if right, noise := measure("tkg", ours); 10*right < 9*len(pairs) || 20*noise > len(unrelated) {
				t.Error("want the right learning first for 90%, and a suggestion for at most 5% of the unrelated")
			}

			// The hardest case for "nothing relevant": a failure, of a tool that the store knows, that it does not.
			ix.Documents = slices.DeleteFunc(ix.Documents, func(d index.Document) bool { return strings.HasPrefix(d.ID, "pair-") })
			wrong := 0
			for _, row := range pairs {
				if ours(row[3]) != "" {
					wrong++
				}
			}
			t.Logf("tkg: a suggestion for %d of %d failures that are not in the store", wrong, len(pairs))
			if 6*wrong > len(pairs) {
				t.Error("want a suggestion for at most a sixth of them")
			}
		})
	}
}

// rankingStore holds the pairs' failures among a thousand others.
func rankingStore(t *testing.T, pairs [][]string) (*Store, *plainBM25) {
	s, plain := newStore(t), &plainBM25{holding: map[string]int{}}
	store := func(id string, row []string) {
		c := (&Capture{Command: row[0], Error: row[1], Fix: row[2]}).Case()
		plant(t, s, id, c, L1)
		plain.add(id, c)
	}
	for i, row := range pairs {
		store(fmt.Sprint("pair-", i), row)
	}
	for i, row := range readTable(t, "others.tsv") {
		for _, name := range strings.Fields("billing search gateway ledger mailer catalog reports session") {
			store(fmt.Sprint("other-", i, "-", name), strings.Split(strings.ReplaceAll(strings.Join(row, "\x00"), "{}", name), "\x00"))
		}
	}
	if others := len(plain.ids) - len(pairs); others < 1000 {
		t.Fatalf("only %d other learnings", others)
	}
	settleClock()
	return s, plain
}
