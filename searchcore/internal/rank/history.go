package rank

import (
	"cmp"
	"maps"
	"math"
	"slices"

	"github.com/terraphim/tkg/internal/code/lang"
	"github.com/terraphim/tkg/internal/text/words"
	"github.com/terraphim/tkg/searchcore/internal/history"
	"github.com/terraphim/tkg/searchcore/internal/query"
)

const (
	// closeCommit is the likeness from which a commit alone makes its files results.
	closeCommit = 0.6
	// unseenChanges is added to a file's changes, so that one or two of them prove little.
	unseenChanges = 4
	// likeCommitWorth is how many others the closest commit counts for, in finding what changes together.
	likeCommitWorth = 30
	// seedTests is how many of the best tests point to the code that changes with them.
	seedTests = 5
)

// past is a history beside a corpus and a query.
type past struct {
	*history.Index
	corpus *Corpus
	query  *query.Query
	files  []int32 // by path: its file, or -1 for one that is gone
	// likeness says, by commit, how like the query its message is, beside the one that is most.
	likeness []float32
}

func newPast(corpus *Corpus, q *query.Query) *past {
	p := &past{Index: cmp.Or(corpus.History, &history.Index{}), corpus: corpus, query: q}
	if p.Len() > 0 {
		p.files = p.Locate(corpus.Index.Files)
		p.weighCommits()
	}
	return p
}

// weighCommits scores each message by BM25, for the title and for the whole query alike.
func (p *past) weighCommits() {
	title, whole := zeroed[float32](nil, p.Len()), zeroed[float32](nil, p.Len())
	var bestTitle, bestWhole float32 = 1e-9, 1e-9
	for _, term := range p.query.Terms {
		count, postings := p.Postings(term.Term)
		rarity := float32(words.IDF(count, p.Len()))
		if p.query.Type == query.Report {
			rarity = steepRarity(count, p.Len())
		}
		inTitle, inWhole := rarity*min(1, term.Title), rarity*emphasis(term)
		for commit, frequency := range postings {
			score := float32(words.BM25{K1: 1, B: 0.4}.Saturation(float64(frequency), float64(p.Length(commit))))
			title[commit] += score * inTitle
			whole[commit] += score * inWhole
			bestTitle, bestWhole = max(bestTitle, title[commit]), max(bestWhole, whole[commit])
		}
	}
	p.likeness = whole
	for commit, score := range whole {
		if score > 0 {
			p.likeness[commit] = (title[commit]/bestTitle + score/bestWhole) / 2
		}
	}
}

// counts reports whether a path is a file that is searched and not demoted.
func (p *past) counts(path int) bool {
	file := p.files[path]
	return file >= 0 && p.corpus.Files.Has(file) && p.corpus.prior(file, p.query) == 1
}

// addHistory credits the files that were changed by commits whose messages are like the query. One
// that changes all the time needs more of those.
func (m *matches) addHistory() {
	p := m.past
	if p.Len() == 0 {
		return
	}
	closest, share := zeroed[float32](nil, len(p.files)), zeroed[float32](nil, len(p.files))
	for commit, likeness := range p.likeness {
		if likeness == 0 {
			continue
		}
		part := likeness * likeness / p.Sources(commit)
		for path := range p.Paths(commit) {
			closest[path] += part * likeness * likeness
			share[path] += part
			if likeness >= closeCommit && p.counts(path) {
				m.files.Add(p.files[path])
			}
		}
	}
	for path, file := range p.files {
		if share[path] > 0 && p.counts(path) {
			changes := p.Changes(path) + unseenChanges
			m.set(likeCommits, file, closest[path]/sqrt(changes))
			m.set(shareOfCommits, file, share[path]/changes)
		}
		if m.Type == query.Report && p.counts(path) {
			m.set(changedLately, file, float32(math.Log1p(float64(p.Lately(path)))))
		}
	}
	m.normalise(likeCommits, shareOfCommits, changedLately)
}

// changedWith says how often each file changed when one of seeds did, weighed by the seeds' worth.
// A commit that is like the query counts for more.
func (p *past) changedWith(seeds map[int32]float32) map[int32]float32 {
	worths := make([]float32, len(p.files))
	for path, file := range p.files {
		worths[path] = seeds[file]
	}
	together, changes := map[pair]float32{}, map[int32]float32{}
	var files []int32
	for commit, likeness := range p.likeness {
		for seed := range p.Paths(commit) {
			if worths[seed] == 0 {
				continue
			}
			files = files[:0]
			for path := range p.Paths(commit) {
				if path != seed && p.counts(path) {
					files = append(files, p.files[path])
				}
			}
			weight := 1 + likeCommitWorth*likeness*likeness
			changes[int32(seed)] += weight
			for _, file := range files {
				together[pair{int32(seed), file}] += weight / sqrt(float32(len(files)))
			}
		}
	}
	var total float32
	chances := map[int32]float32{}
	for _, both := range slices.SortedFunc(maps.Keys(together), byPair) { // the order of a sum shows in its last bit
		chances[both.file] += worths[both.seed] * sqrt(together[both]/(changes[both.seed]+unseenChanges))
	}
	for _, worth := range worths {
		total += worth
	}
	for file := range chances {
		chances[file] /= sqrt(total)
	}
	return chances
}

type pair struct{ seed, file int32 }

func byPair(a, b pair) int { return cmp.Or(cmp.Compare(a.seed, b.seed), cmp.Compare(a.file, b.file)) }

// addTested credits the files that change with the tests that are most like a report. A test uses the
// code as the reporter does, in the same words.
func (m *matches) addTested() {
	var tests []estimate
	for file := range m.files.All() {
		if m.corpus.Index.Docs[file].Purpose&lang.Test != 0 {
			tests = append(tests, estimate{file, m.indexPoints(file)})
		}
	}
	slices.SortFunc(tests, byEstimate)
	seeds := map[int32]float32{}
	for _, test := range tests[:min(len(tests), seedTests)] {
		seeds[test.file] = likelihood(test.score - tests[0].score)
	}
	for file, chance := range m.past.changedWith(seeds) {
		m.set(changesWithTests, file, chance)
	}
}

// closestCommits names the commits most like the query that changed a file.
func (p *past) closestCommits(file int32, count int) (names []string) {
	var commits []int
	isFile := func(path int) bool { return p.files[path] == file }
	for commit, likeness := range p.likeness {
		if likeness > 0 && slices.ContainsFunc(slices.Collect(p.Paths(commit)), isFile) {
			commits = append(commits, commit)
		}
	}
	slices.SortStableFunc(commits, func(a, b int) int { return cmp.Compare(p.likeness[b], p.likeness[a]) })
	for _, commit := range commits[:min(len(commits), count)] {
		names = append(names, p.Title(commit))
	}
	return names
}
