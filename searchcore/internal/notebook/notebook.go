// Package notebook reads a Jupyter notebook as the script that its cells make, and knows where each
// line of that script lies in the file.
package notebook

import (
	"cmp"
	"encoding/json"
	"path"
	"regexp"
	"strings"
	"sync"

	"github.com/tidwall/gjson"

	"github.com/terraphim/tkg/internal/code/lang"
)

// Notebook is a notebook's text.
type Notebook struct {
	// Text has the cells in order, with prose as comments, and then their outputs.
	Text []byte
	// Outputs is the offset in Text at which the outputs start.
	Outputs  int
	Language lang.Language
	// Lines has a place for each line of Text.
	Lines []Place
}

// Place is where a line lies. All numbers start at 1.
type Place struct {
	FileLine, Cell int
	// CellLine is 0 in an output.
	CellLine int
}

// IsNamed reports whether a slash-separated path is a notebook's.
func IsNamed(file string) bool { return strings.EqualFold(path.Ext(file), ".ipynb") }

// Parse reads a notebook of format 3 or 4. It returns nil for anything else, such as one with a merge conflict.
func Parse(data []byte) *Notebook {
	if !json.Valid(data) { // unlike gjson's test, this bounds the depth
		return nil
	}
	source := string(data)
	list := gjson.Get(source, "cells")
	if !list.IsArray() {
		list = gjson.Get(source, "worksheets.0.cells")
	}
	if !list.IsArray() {
		return nil
	}
	w := writer{Notebook: &Notebook{Language: languageOf(gjson.Get(source, "metadata"))}, source: source}
	var cells []gjson.Result
	for _, cell := range list.ForEach {
		cells = append(cells, cell)
	}
	for i, cell := range cells {
		w.addCell(i+1, cell)
	}
	w.Outputs = len(w.Text)
	for i, cell := range cells {
		for _, output := range cell.Get("outputs").ForEach {
			w.addOutput(i+1, output)
		}
	}
	return w.Notebook
}

func languageOf(metadata gjson.Result) lang.Language {
	if language := lang.LanguageOf(metadata.Get("language_info.file_extension").Str); language.Class == lang.Code {
		return language
	}
	name := cmp.Or(metadata.Get("kernelspec.language").Str, metadata.Get("language_info.name").Str)
	if isOfType, known := lang.OfType(name); known {
		return lang.LanguageOf("." + lang.Extensions(isOfType)[0])
	}
	return lang.LanguageOf(".py")
}

type writer struct {
	*Notebook
	source string
	// newlines is how many source[:counted] holds.
	counted, newlines int
}

func (w *writer) addCell(number int, cell gjson.Result) {
	prefix := ""
	if cell.Get("cell_type").Str != "code" {
		prefix = cmp.Or(w.Language.Syntax.LineComment, "//") + " "
	}
	first := len(w.Lines)
	w.addLines(number, prefix, cell.Get("source"))
	w.addLines(number, prefix, cell.Get("input"))
	for i := range w.Lines[first:] {
		w.Lines[first+i].CellLine = i + 1
	}
	if len(w.Lines) > first { // a blank line keeps prose from being the next definition's comment
		w.Text, w.Lines = append(w.Text, '\n'), append(w.Lines, Place{})
	}
}

// addOutput leaves out pictures and HTML, which come with a plain text too.
func (w *writer) addOutput(cell int, output gjson.Result) {
	w.addLines(cell, "", output.Get("text"))
	w.addLines(cell, "", output.Get("data.text/plain"))
	for _, frame := range output.Get("traceback").ForEach {
		w.addLines(cell, "", frame)
	}
}

var colours = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile("\x1b\\[[0-9;]*m") })

// addLines adds a text, which is a string or a list of its pieces.
func (w *writer) addLines(cell int, prefix string, text gjson.Result) {
	inLine := false
	for _, piece := range text.ForEach {
		if strings.Contains(piece.Str, "\x1b") {
			piece.Str = colours().ReplaceAllString(piece.Str, "")
		}
		for line := range strings.Lines(piece.Str) {
			if !inLine {
				w.Lines = append(w.Lines, Place{FileLine: w.lineAt(piece.Index), Cell: cell})
				w.Text = append(w.Text, prefix...)
			}
			w.Text, inLine = append(w.Text, line...), !strings.HasSuffix(line, "\n")
		}
	}
	if inLine {
		w.Text = append(w.Text, '\n')
	}
}

// lineAt is quick for offsets that mostly rise.
func (w *writer) lineAt(offset int) int {
	if offset < w.counted {
		w.newlines -= strings.Count(w.source[offset:w.counted], "\n")
	} else {
		w.newlines += strings.Count(w.source[w.counted:offset], "\n")
	}
	w.counted = offset
	return w.newlines + 1
}
