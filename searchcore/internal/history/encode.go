package history

import (
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/terraphim/tkg/internal/code/lang"
	"github.com/terraphim/tkg/internal/sys/cachefile"
	"github.com/terraphim/tkg/internal/sys/worktree"
	"github.com/terraphim/tkg/internal/text/words"
	"github.com/terraphim/tkg/searchcore/internal/index"
)

const (
	// maxPaths leaves out sweeping commits, which say little about any one file.
	maxPaths = 20
	// subjectWorth is how many times a word of the subject counts.
	subjectWorth = 2
	// recentCommits is how many commits ago a change counts half as recent.
	recentCommits = 100
	idLength      = 12

	// A posting is a commit's number above a frequency.
	frequencyBits = 8
	maxFrequency  = 1<<frequencyBits - 1
)

func encode(version string, log []worktree.Commit) *cachefile.Encoder {
	log = slices.DeleteFunc(log, func(c worktree.Commit) bool { return len(c.Paths) > maxPaths })
	paths, numbers := numberPaths(log)
	isSource := make([]bool, len(paths))
	for i, path := range paths {
		isSource[i] = index.ClassOf(path) == lang.Code && lang.PurposeOf(path) == 0
	}

	var (
		changes, lately  = make([]float32, len(paths)), make([]float32, len(paths))
		titles, touched  = make([]string, len(log)), make([]string, len(log))
		lengths, sources = make([]float32, len(log)), make([]float32, len(log))
		lists            = postingLists{byWord: map[string]*[]int32{}, byTerm: map[string]*[]int32{}}
		totalLength      float32
	)
	for i, commit := range log {
		var own []int32
		for _, path := range commit.Paths {
			own = append(own, numbers[path])
			if isSource[numbers[path]] {
				sources[i]++
			}
		}
		sources[i] = max(1, sources[i])
		worth := 1 / float32(math.Sqrt(float64(sources[i])))
		for _, path := range own {
			changes[path] += worth
			lately[path] += worth * recentCommits / float32(recentCommits+i)
		}
		titles[i], touched[i] = commit.ID[:idLength]+" "+commit.Subject, string(cachefile.NumbersOf(own))
		lengths[i] = lists.add(i, commit.Subject, subjectWorth) + lists.add(i, withoutTrailers(commit.Body), 1)
		totalLength += lengths[i]
	}
	for i := range lengths {
		lengths[i] *= float32(len(log)) / max(1, totalLength)
	}

	e := &cachefile.Encoder{}
	e.String(version)
	e.Table(paths)
	e.String(string(cachefile.NumbersOf(changes)))
	e.String(string(cachefile.NumbersOf(lately)))
	e.Table(titles)
	e.Table(touched)
	e.String(string(cachefile.NumbersOf(lengths)))
	e.String(string(cachefile.NumbersOf(sources)))
	lists.encode(e)
	return e
}

// numberPaths returns a log's paths in order, and each one's place.
func numberPaths(log []worktree.Commit) ([]string, map[string]int32) {
	numbers := map[string]int32{}
	for _, commit := range log {
		for _, path := range commit.Paths {
			numbers[path] = 0
		}
	}
	paths := slices.Sorted(maps.Keys(numbers))
	for i, path := range paths {
		numbers[path] = int32(i)
	}
	return paths, numbers
}

// withoutTrailers drops lines such as "Signed-off-by: ...", which are about people and not the change.
func withoutTrailers(body string) string {
	var kept strings.Builder
	for line := range strings.Lines(body) {
		key, _, isField := strings.Cut(line, ": ")
		if !isField || !strings.Contains(key, "-") || strings.Contains(key, " ") {
			kept.WriteString(line)
		}
	}
	return kept.String()
}

// postingLists finds a list by a word too, so that each word is stemmed once.
type postingLists struct{ byWord, byTerm map[string]*[]int32 }

// add counts the words of a commit's text, and returns their total worth.
func (l postingLists) add(commit int, text string, worth int32) (total float32) {
	for start, end := words.Next(text, 0); start < end; start, end = words.Next(text, end) {
		list := l.listOf(text[start:end])
		if len(*list) == 0 || int((*list)[len(*list)-1]>>frequencyBits) != commit {
			*list = append(*list, int32(commit)<<frequencyBits)
		}
		last := &(*list)[len(*list)-1]
		frequency := *last & maxFrequency
		*last += min(worth, maxFrequency-frequency)
		total += float32(worth)
	}
	return total
}

func (l postingLists) listOf(word string) *[]int32 {
	if list := l.byWord[word]; list != nil {
		return list
	}
	term := index.Term(word)
	if l.byTerm[term] == nil {
		l.byTerm[term] = new([]int32)
	}
	l.byWord[word] = l.byTerm[term]
	return l.byTerm[term]
}

func (l postingLists) encode(e *cachefile.Encoder) {
	delete(l.byTerm, "") // the words that are not indexed
	terms := slices.Sorted(maps.Keys(l.byTerm))
	postings := make([]string, len(terms))
	for i, term := range terms {
		postings[i] = string(cachefile.NumbersOf(*l.byTerm[term]))
	}
	e.Table(terms)
	e.Table(postings)
}
