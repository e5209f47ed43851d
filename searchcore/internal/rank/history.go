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
	// recentCommits is how many commits ago a change counts half as recent.
	recentCommits = 100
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
	// By path: its file, or -1 for one that is gone or not searched, and whether it is demoted.
	files   []int32
	demoted []bool
	// likeness says, by commit, how like the query its message is, beside the one that is most.
	likeness []float32
}

func newPast(corpus *Corpus, q *query.Query) *past {
	p := &past{Index: cmp.Or(corpus.History, &history.Index{})}
	file, count := int32(0), int32(len(corpus.Index.Files))
	for _, path := range p.Paths { // both are sorted
		for file < count && corpus.path(file) < path {
			file++
		}
		if file < count && corpus.path(file) == path && corpus.Files.Has(file) {
			p.files, p.demoted = append(p.files, file), append(p.demoted, corpus.prior(file, q) < 1)
		} else {
			p.files, p.demoted = append(p.files, -1), append(p.demoted, true)
		}
	}
	p.weighCommits(q)
	return p
}

// weighCommits scores each message by BM25, for the title and for the whole query alike.
func (p *past) weighCommits(q *query.Query) {
	if len(p.Commits) == 0 {
		return
	}
	var average float64
	for _, commit := range p.Commits {
		average += float64(commit.Length) / float64(len(p.Commits))
	}
	title, whole := make([]float32, len(p.Commits)), make([]float32, len(p.Commits))
	for _, term := range q.Terms {
		count := 0
		for range p.Postings(term.Term) {
			count++
		}
		rarity := float32(words.IDF(count, len(p.Commits)))
		if q.Type == query.Report {
			rarity = steepRarity(count, len(p.Commits))
		}
		for commit, frequency := range p.Postings(term.Term) {
			length := float64(p.Commits[commit].Length) / average
			score := rarity * float32(words.BM25{K1: 1, B: 0.4}.Saturation(float64(frequency), length))
			title[commit] += score * min(1, term.Title)
			whole[commit] += score * emphasis(term)
		}
	}
	bestTitle, bestWhole := max(slices.Max(title), 1e-9), max(slices.Max(whole), 1e-9)
	p.likeness = whole
	for commit := range p.likeness {
		p.likeness[commit] = (title[commit]/bestTitle + whole[commit]/bestWhole) / 2
	}
}

// sourcesOf appends the files of a commit that are searched and not demoted.
func (p *past) sourcesOf(files []int32, commit int) []int32 {
	for _, path := range p.Commits[commit].Paths {
		if !p.demoted[path] {
			files = append(files, p.files[path])
		}
	}
	return files
}

// addHistory credits the files that were changed by commits whose messages are like the query. One
// that changes all the time needs more of those.
func (m *matches) addHistory() {
	m.past = newPast(m.corpus, m.Query)
	if len(m.past.Commits) == 0 {
		return
	}
	closest, share, recent := m.column(likeCommits), m.column(shareOfCommits), m.column(changedLately)
	changes := map[int32]float32{}
	var files []int32
	for commit, likeness := range m.past.likeness {
		files = m.past.sourcesOf(files[:0], commit)
		count, squared := float32(len(files)), likeness*likeness
		for _, file := range files {
			changes[file] += 1 / sqrt(count)
			closest[file] += squared * squared / count
			share[file] += squared / count
			recent[file] += recentCommits / float32(recentCommits+commit) / sqrt(count)
			if likeness >= closeCommit {
				m.files.Add(file)
			}
		}
	}
	for file, count := range changes {
		closest[file] /= sqrt(count + unseenChanges)
		share[file] /= count + unseenChanges
		recent[file] = float32(math.Log1p(float64(recent[file])))
	}
	m.normalise(likeCommits, shareOfCommits, changedLately)
}

// changedWith says how often each file changed when one of seeds did, weighed by the seeds' worth.
// A commit that is like the query counts for more.
func (p *past) changedWith(seeds map[int32]float32) map[int32]float32 {
	worths := make([]float32, len(p.Paths))
	for path, file := range p.files {
		worths[path] = seeds[file]
	}
	together, changes := map[pair]float32{}, map[int32]float32{}
	var files []int32
	for commit, likeness := range p.likeness {
		for _, seed := range p.Commits[commit].Paths {
			if worths[seed] == 0 {
				continue
			}
			files = slices.DeleteFunc(p.sourcesOf(files[:0], commit), func(f int32) bool { return f == p.files[seed] })
			weight := 1 + likeCommitWorth*likeness*likeness
			changes[seed] += weight
			for _, file := range files {
				together[pair{seed, file}] += weight / sqrt(float32(len(files)))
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
		m.column(changesWithTests)[file] = chance
	}
}

// closestCommits names the commits most like the query that changed a file.
func (p *past) closestCommits(file int32, count int) (names []string) {
	var commits []int
	isFile := func(path int32) bool { return p.files[path] == file }
	for commit, likeness := range p.likeness {
		if likeness > 0 && slices.ContainsFunc(p.Commits[commit].Paths, isFile) {
			commits = append(commits, commit)
		}
	}
	slices.SortStableFunc(commits, func(a, b int) int { return cmp.Compare(p.likeness[b], p.likeness[a]) })
	for _, commit := range commits[:min(len(commits), count)] {
		names = append(names, p.Commits[commit].ID+" "+p.Commits[commit].Subject)
	}
	return names
}
