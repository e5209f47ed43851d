package searchcore

import (
	"encoding/csv"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"testing"
)

// TestFitWeights needs labelled queries and checkouts, so it runs only when asked. TKG_RELEVANCE
// lists folders that each hold repos.tsv and NAME.jsonl; TKG_REPOS lists, in the same order, the
// folders that hold each checkout as NAME. It prints the weights that fit all the repositories, and
// each repository's score under weights fitted without it. See docs/benchmarks.md.
func TestFitWeights(t *testing.T) {
	sets := loadLabelledSets(t)
	all := slices.Concat(sets...)
	fitted, loss := fit(all)
	for i, row := range signalTable {
		fmt.Printf("%-24s %.2f %.2f\n", row.name, fitted[topic][i], fitted[question][i])
	}
	fmt.Printf("loss %.4f\n", loss)
	for _, set := range sets {
		var shipped, refitted, leftOut float64
		for _, repo := range set {
			without := fitted
			if !testing.Short() {
				without, _ = fit(slices.DeleteFunc(slices.Clone(all), func(r *labelledRepo) bool { return r == repo }))
			}
			own, unseen, n := repo.ndcg(t, repo.engine.weights), repo.ndcg(t, without), float64(len(set))
			fmt.Printf("%-20s shipped %.3f  left out %.3f\n", repo.name, own, unseen)
			shipped, refitted, leftOut = shipped+own/n, refitted+repo.ndcg(t, fitted)/n, leftOut+unseen/n
		}
		fmt.Printf("mean: shipped %.4f  refitted %.4f  left out %.4f\n", shipped, refitted, leftOut)
		if shipped < refitted-0.01 {
			t.Errorf("the shipped weights score %.3f, and fresh ones %.3f: copy those into signalTable", shipped, refitted)
		}
	}
}

type labelledRepo struct {
	name     string
	worth    float64
	engine   *Engine
	queries  []LabelledQuery
	examples []example
}

// example is the files that were read for a query.
type example struct {
	mood     mood
	targets  int
	files    []candidate
	relevant []bool
}

// firstSetWorth is how much more the first set, the public one, counts than the others.
const firstSetWorth = 3

func loadLabelledSets(t *testing.T) (sets [][]*labelledRepo) {
	labels, checkouts := filepath.SplitList(os.Getenv("TKG_RELEVANCE")), filepath.SplitList(os.Getenv("TKG_REPOS"))
	if len(labels) == 0 || len(labels) != len(checkouts) {
		t.Skip("set TKG_RELEVANCE and TKG_REPOS")
	}
	for i, dir := range labels {
		table := must(os.Open(filepath.Join(dir, "repos.tsv")))(t)
		defer table.Close()
		reader := csv.NewReader(table)
		reader.Comma = '\t'
		var set []*labelledRepo
		for _, row := range must(reader.ReadAll())(t)[1:] {
			repo := &labelledRepo{name: row[0], worth: 1, queries: must(ReadLabels(filepath.Join(dir, row[0]+".jsonl")))(t)}
			if i == 0 {
				repo.worth = firstSetWorth
			}
			repo.engine = must(Open(must(Locate(filepath.Join(checkouts[i], repo.name, row[3])))(t)[0], nil))(t)
			t.Cleanup(repo.engine.Close)
			repo.collectExamples(t)
			set = append(set, repo)
		}
		sets = append(sets, set)
	}
	return sets
}

func (repo *labelledRepo) collectExamples(t *testing.T) {
	filter := must(Filter{Haystack: Code}.compile(repo.engine.tree.Root))(t)
	for _, labelled := range repo.queries {
		r, best := repo.engine.rank(filter, &Request{Query: labelled.Query, Limit: 30})
		e := example{mood: r.mood, targets: len(labelled.Targets())}
		for _, c := range best {
			path := r.index.Files[c.file].Path
			e.files = append(e.files, *c)
			e.relevant = append(e.relevant, slices.ContainsFunc(labelled.Targets(), func(t Target) bool { return t.Path == path }))
		}
		if !r.symbol {
			repo.examples = append(repo.examples, e)
		}
	}
}

func (repo *labelledRepo) ndcg(t *testing.T, weights [moodCount]signals) (mean float64) {
	defer func(shipped [moodCount]signals) { repo.engine.weights = shipped }(repo.engine.weights)
	repo.engine.weights = weights
	for _, q := range repo.queries {
		mean += q.NDCG(must(repo.engine.Search(Request{Query: q.Query, Filter: Filter{Haystack: Code}}))(t).Chunks)
	}
	return mean / float64(len(repo.queries))
}

var unfitted = []signal{definesSymbol, sameCase, hasSymbol, hasVerbatim, throughGraph}

// fit finds the weights, none negative, under which each relevant file is likeliest to be drawn
// before the others. Penalties pull each weight towards a middling value, and the moods together.
func fit(repos []*labelledRepo) (weights [moodCount]signals, loss float64) {
	const steps, rate, middling = 150, 0.4, 0.3
	const toMiddle, together = 0.005, 0.01
	for m := range weights {
		for s := range weights[m] {
			if weights[m][s] = middling; slices.Contains(unfitted, signal(s)) {
				weights[m][s] = signalTable[s].weights[m]
			}
		}
	}
	var momentum [moodCount][signalCount]float64
	for range steps {
		var gradient [moodCount][signalCount]float64
		var total float64
		loss = 0
		for _, repo := range repos {
			for _, e := range repo.examples {
				loss += repo.worth * e.addGradient(&gradient[e.mood], &weights[e.mood], repo.worth)
				total += repo.worth
			}
		}
		loss /= total
		for m := range weights {
			for s, weight := range weights[m] {
				if !slices.Contains(unfitted, signal(s)) {
					penalty := toMiddle*float64(weight-middling) + together*float64(weight-weights[1-m][s])
					momentum[m][s] = 0.9*momentum[m][s] + gradient[m][s]/total + penalty
					weights[m][s] = max(0, weight-float32(rate*momentum[m][s]))
				}
			}
		}
	}
	return weights, loss
}

func (e *example) addGradient(gradient *[signalCount]float64, weights *signals, worth float64) (loss float64) {
	// The floor keeps a query that words cannot answer from dragging the weights about.
	const sharpness, floor = 4, 0.02
	odds, pull := make([]float64, len(e.files)), make([]float64, len(e.files))
	var others float64
	for i := range e.files {
		if odds[i] = math.Exp(sharpness * float64(e.files[i].signals.points(weights)*e.files[i].standing)); !e.relevant[i] {
			others += odds[i]
		}
	}
	for i := range e.files {
		if !e.relevant[i] {
			continue
		}
		chance := odds[i] / (others + odds[i])
		loss -= math.Log(chance+floor) / float64(e.targets)
		scale := worth * chance / (chance + floor) / float64(e.targets)
		pull[i] += scale * (chance - 1)
		for j := range e.files {
			if !e.relevant[j] {
				pull[j] += scale * odds[j] / (others + odds[i])
			}
		}
	}
	for i := range e.files {
		for s, value := range &e.files[i].signals {
			gradient[s] += sharpness * pull[i] * float64(value*e.files[i].standing)
		}
	}
	return loss
}
