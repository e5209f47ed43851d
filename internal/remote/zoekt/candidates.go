package zoekt

import (
	"slices"

	"github.com/terraphim/tkg/searchcore"
)

const (
	// filesPerAsk is how many files each query fetches beyond the number of results wanted.
	filesPerAsk = 30
	maxWords    = 12
	maxNames    = 12
	maxFiles    = 4
	maxKeys     = 64
)

// asksFor returns the queries that together find the files worth ranking. Zoekt's order knows neither
// stems nor how rare a word is, so no one query has all the best files near its top.
func asksFor(leads searchcore.Leads, limit int) []ask {
	var asks []ask
	add := func(query string, byFrequency bool) {
		if !slices.ContainsFunc(asks, func(a ask) bool { return a.query == query }) {
			asks = append(asks, ask{query: query, files: limit + filesPerAsk, byFrequency: byFrequency})
		}
	}
	if leads.Text != "" {
		add(literal("content:", leads.Text), false)
	}
	for _, path := range leads.Files[:min(len(leads.Files), maxFiles)] {
		add(literal("file:", path), false)
	}

	var own, anyForm, inPath []string
	for _, stems := range leads.Words[:min(len(leads.Words), maxWords)] {
		var forms []string
		for _, stem := range stems {
			if form := spelling(stem); isIndexed(form) {
				forms = append(forms, form)
			}
		}
		if len(forms) > 0 {
			own = append(own, literal("content:", forms[0]))
			anyForm = append(anyForm, anyOf(each("content:", forms)))
			inPath = append(inPath, each("file:", forms)...)
		}
	}
	if len(own) > 0 {
		add(anyOf(own), true)
		add(allOf(anyForm), true)
		add(anyOf(inPath)+" "+anyOf(own), true)
	}
	if names := leads.Names[:min(len(leads.Names), maxNames)]; len(names) > 0 {
		add(definitionsOf(names), false)
	}
	keys := slices.DeleteFunc(slices.Clone(leads.Keys), func(key string) bool { return !isIndexed(key) })
	if len(keys) > 0 {
		keys = keys[:min(len(keys), maxKeys)]
		add(anyOf(each("content:", keys)), true)
		add(definitionsOf(keys), false)
	}
	return asks
}

// definitionsOf finds definitions by Zoekt's symbols, and, for an index made without ctags, by the
// keyword before the name.
func definitionsOf(names []string) string {
	const keyword = `\b(class|struct|enum|trait|interface|type|fn|fun|func|function|def|define|module|object|const|\))`
	var atoms []string
	for _, name := range names {
		name = quoteMeta(name)
		atoms = append(atoms, atom("sym:", `^`+name+`$`), atom("content:", keyword+` +`+name+`\b`))
	}
	return anyOf(atoms)
}
