// Command fit finds the weights of search's signals, and scores each repository with weights that
// were fitted without it.
//
//	go run ./bench/fit WORTH,LABELS,CHECKOUTS...
//
// Each argument is a set. LABELS is a folder with repos.tsv and each NAME.jsonl, and CHECKOUTS one
// with each repository as NAME. A query counts WORTH times in the fit, whatever its repository's size.
// The shipped weights give the public set a worth of 3, and bench/relevance/own a worth of 1.
package main

import (
	"fmt"
	"log"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/terraphim/tkg/searchcore"
)

// depth is how many of a query's files are ranked again under other weights.
const depth = 30

type repository struct {
	name     string
	examples []example
}

func main() {
	var sets [][]*repository
	for _, argument := range os.Args[1:] {
		set, err := loadSet(strings.Split(argument, ","))
		if err != nil {
			log.Fatalf("%s: %v", argument, err)
		}
		sets = append(sets, set)
	}
	all := slices.Concat(sets...)
	fitted := fit(all, nil)
	for _, name := range slices.Sorted(maps.Keys(fitted)) {
		fmt.Printf("%-40s %.2f\n", name, fitted[name])
	}
	for _, set := range sets {
		var shipped, refitted, leftOut float64
		for _, repo := range set {
			own, unseen, n := repo.ndcg(nil), repo.ndcg(fit(all, repo)), float64(len(set))
			fmt.Printf("%-20s shipped %.3f  left out %.3f\n", repo.name, own, unseen)
			shipped, refitted, leftOut = shipped+own/n, refitted+repo.ndcg(fitted)/n, leftOut+unseen/n
		}
		fmt.Printf("mean: shipped %.4f  refitted %.4f  left out %.4f\n", shipped, refitted, leftOut)
	}
}

func loadSet(fields []string) (set []*repository, err error) {
	worth, err := strconv.ParseFloat(fields[0], 64)
	if err != nil || len(fields) != 3 {
		return nil, fmt.Errorf("a set is WORTH,LABELS,CHECKOUTS")
	}
	table, err := os.ReadFile(filepath.Join(fields[1], "repos.tsv"))
	if err != nil {
		return nil, err
	}
	for _, line := range slices.Collect(strings.Lines(string(table)))[1:] {
		row := strings.Fields(line)
		repo := &repository{name: row[0]}
		labels, root := filepath.Join(fields[1], repo.name+".jsonl"), filepath.Join(fields[2], repo.name, row[3])
		if err := repo.search(labels, root, worth); err != nil {
			return nil, err
		}
		set = append(set, repo)
	}
	return set, nil
}

func (repo *repository) search(labels, root string, worth float64) error {
	queries, err := searchcore.ReadLabels(labels)
	if err != nil {
		return err
	}
	trees, err := searchcore.Locate(root)
	if err != nil {
		return err
	}
	engine, err := searchcore.Open(trees[0], nil)
	if err != nil {
		return err
	}
	defer engine.Close()
	request := searchcore.Request{Filter: searchcore.Filter{Haystack: searchcore.Code}, Limit: depth, Explain: true}
	for _, query := range queries {
		request.Query = query.Query
		result, err := engine.Search(request)
		if err != nil {
			return err
		}
		repo.examples = append(repo.examples, newExample(query, result, worth))
	}
	return nil
}
