// Command fit finds the weights of search's signals, and scores each repository with weights that
// were fitted without it. It first records the results of labelled queries, and then fits to those:
//
//	go run ./bench/fit record LABELS CHECKOUTS > set.jsonl
//	go run ./bench/fit WORTH,set.jsonl...
//
// LABELS is a folder with repos.tsv and each NAME.jsonl, and CHECKOUTS one with each repository as
// NAME. A query with a "commit" is asked there, which changes the checkout.
//
// In the fit, each of a repository's n queries counts WORTH/sqrt(n+20), so that a large one does not
// decide alone. For the shipped weights, the public short queries have a worth of 3 and all else 1.
// A short query counts a second time without its history signals, as in a folder that has none.
// A signal is fitted only for the types of query where its weight is above 0 and below 3.
package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"log"
	"math"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/terraphim/tkg/searchcore"
)

func main() {
	var err error
	if len(os.Args) == 4 && os.Args[1] == "record" {
		err = recordSet(os.Args[2], os.Args[3], json.NewEncoder(os.Stdout))
	} else {
		err = fitSets(os.Args[1:])
	}
	if err != nil {
		log.Fatal(err)
	}
}

func fitSets(arguments []string) error {
	var m model
	for _, argument := range arguments {
		worth, file, _ := strings.Cut(argument, ",")
		if err := m.load(file, worth); err != nil {
			return fmt.Errorf("%s: %w", argument, err)
		}
	}
	fitted := m.fit("")
	for _, name := range slices.Sorted(slices.Values(m.names)) {
		fmt.Printf("%-40s %.2f\n", name, fitted[slices.Index(m.names, name)])
	}
	m.report("shipped", func(*example) []float64 { return m.shipped })
	m.report("refitted", func(*example) []float64 { return fitted })
	leftOut := map[string][]float64{}
	for _, e := range m.examples {
		if leftOut[e.Repository] == nil {
			leftOut[e.Repository] = m.fit(e.Repository)
		}
	}
	m.report("left out", func(e *example) []float64 { return leftOut[e.Repository] })
	return nil
}

func (m *model) load(file, worthText string) error {
	worth, err := strconv.ParseFloat(worthText, 64)
	if err != nil {
		return errors.New("a set is WORTH,FILE")
	}
	records, err := readLines[record](file)
	counts := map[string]float64{}
	for _, r := range records {
		counts[r.Repository+strconv.FormatBool(r.Type == definition)]++
	}
	for _, r := range records {
		count := counts[r.Repository+strconv.FormatBool(r.Type == definition)]
		m.add(r, file, worth/math.Sqrt(count+20))
		if r.Type == "topic" || r.Type == "question" {
			m.add(withoutHistory(r), file+", no history", worth/math.Sqrt(count+20))
		}
	}
	return err
}

func withoutHistory(r record) record {
	isHistory := func(s searchcore.Signal) bool { return strings.HasSuffix(s.Name, "history") }
	r.Chunks = slices.Clone(r.Chunks)
	for i, chunk := range r.Chunks {
		r.Chunks[i].Signals = slices.DeleteFunc(slices.Clone(chunk.Signals), isHistory)
	}
	return r
}

func readLines[T any](file string) (list []T, err error) {
	data, err := os.ReadFile(file)
	for line := range strings.Lines(string(data)) {
		var item T
		if err := json.Unmarshal([]byte(line), &item); err != nil {
			return nil, fmt.Errorf("%s:%d: %w", file, len(list)+1, err)
		}
		list = append(list, item)
	}
	return list, err
}

// report prints, for each set, the mean NDCG@10 and how often the first k results hold every target,
// or are all targets if there are more than k.
func (m *model) report(title string, weightsFor func(*example) []float64) {
	var sets []string
	sums, counts := map[string][4]float64{}, map[string]float64{}
	for _, e := range m.examples {
		if counts[e.set] == 0 {
			sets = append(sets, e.set)
		}
		chunks, sum := e.rank(weightsFor(e)), sums[e.set]
		sum[0] += e.Query.NDCG(chunks)
		for i, k := range []int{1, 5, 10} {
			if e.countFound(chunks[:min(k, len(chunks))]) >= min(k, len(e.Query.Targets())) {
				sum[i+1] += 100
			}
		}
		sums[e.set] = sum
		counts[e.set]++
	}
	for _, set := range sets {
		sum, n := sums[set], counts[set]
		fmt.Printf("%-9s %-36s NDCG %.4f  @1 %.1f  @5 %.1f  @10 %.1f\n",
			title, set, sum[0]/n, sum[1]/n, sum[2]/n, sum[3]/n)
	}
}
