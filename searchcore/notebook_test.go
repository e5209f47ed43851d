package searchcore

import (
	"bytes"
	"encoding/json"
	"fmt"
	"strings"
	"testing"
)

const definingNotebook = `{
 "cells": [
  {
   "cell_type": "markdown",
   "source": [
    "def prose(): Cleans the survey"
   ]
  },
  {
   "cell_type": "code",
   "outputs": [
    {"data": {"image/png": "picture", "text/plain": ["trim_outliers ran\n"]}},
    {"traceback": ["\u001b[31mwombat\u001b[0m missing"]}
   ],
   "source": [
    "import pandas\n",
    "def trim_outliers(df):\n",
    "    return df[\"age\"]"
   ]
  }
 ],
 "metadata": {"kernelspec": {"language": "python"}}
}`

func describeChunks(chunks []Chunk) string {
	var text strings.Builder
	for _, c := range chunks {
		fmt.Fprintf(&text, "%s:%d %v %s: %s\n", c.Source, c.Line, c.Cell, c.Definition, highlighted(c))
	}
	return text.String()
}

func TestNotebooksAreReadByCell(t *testing.T) {
	printed := strings.Repeat(`"trim_outliers\n",`, 30) + `""`
	engine := openTexts(t, map[string]string{
		"z.ipynb": definingNotebook,
		"a.ipynb": `{"cells": [{"cell_type": "code", "source": "run()", "outputs": [{"text": [` + printed + `]}]}]}`,
		"b.ipynb": "<<<<<<< HEAD\n\"conflicted\"",

		"tests/use.py": "trim_outliers(df)",
	})
	for query, want := range map[string]string{
		"trim_outliers": "z.ipynb:17 cell 2, line 2 trim_outliers: trim_outliers\n" +
			"tests/use.py:1 <nil> : trim_outliers\na.ipynb:1 output of cell 1 : trim_outliers\n",
		`df["age"]`:  `z.ipynb:18 cell 2, line 3 trim_outliers: df["age"]` + "\n",
		"prose":      "z.ipynb:6 cell 1, line 1 : prose\n",
		"wombat":     "z.ipynb:13 output of cell 2 : wombat\n",
		"conflicted": "b.ipynb:2 <nil> : conflicted\n",
		"picture":    "",
	} {
		limit := max(1, strings.Count(want, "\n"))
		chunks := must(engine.Search(Request{Query: query, Limit: limit, Context: 5}))(t).Chunks
		if got := describeChunks(chunks); got != want {
			t.Errorf("%s: got\n%swant\n%s", query, got, want)
		}
	}
	first := must(engine.Search(Request{Query: "trim_outliers", Context: 5}))(t).Chunks[0]
	if first.LineStart != 16 || first.Content != "import pandas\ndef trim_outliers(df):\n    return df[\"age\"]" {
		t.Errorf("the passage should be the cell: %+v", first)
	}
	if lines, _, _ := grepLines(engine, GrepRequest{Patterns: []string{"image/png"}}); len(lines) != 1 {
		t.Errorf("an exact search should read the file as it is: %q", lines)
	}
}

func TestOtherLayoutsOfANotebook(t *testing.T) {
	var compact bytes.Buffer
	if err := json.Compact(&compact, []byte(definingNotebook)); err != nil {
		t.Fatal(err)
	}
	for text, want := range map[string]string{
		compact.String(): "a.ipynb:1 cell 2, line 2",
		"\uFEFF" + strings.ReplaceAll(definingNotebook, "\n", "\r\n"):                              "a.ipynb:17 cell 2, line 2",
		`{"worksheets": [{"cells": [{"cell_type": "code", "input": "x\ndef trim_outliers():"}]}]}`: "a.ipynb:1 cell 1, line 2",
		`{"cells": [{"cell_type": "code", "source": ["fn trim_", "outliers() {}"]}],
		  "metadata": {"kernelspec": {"language": "rust"}}}`: "a.ipynb:1 cell 1, line 1",
	} {
		chunks := must(openTexts(t, map[string]string{"a.ipynb": text}).Search(Request{Query: "trim_outliers"}))(t).Chunks
		if got := describeChunks(chunks); got != want+" trim_outliers: trim_outliers\n" {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}
