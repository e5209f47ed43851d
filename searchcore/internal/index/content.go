package index

import (
	"strings"

	"github.com/terraphim/tkg/internal/code/lang"
	"github.com/terraphim/tkg/internal/sys/nocopy"
	"github.com/terraphim/tkg/internal/text/words"
	"github.com/terraphim/tkg/searchcore/internal/notebook"
)

// Content is a file as ranked search reads it.
type Content struct {
	// Bytes are in UTF-8 if the file has a byte-order mark. A notebook's are its cells and then its outputs.
	Bytes    []byte
	Language lang.Language
	// Notebook is nil for other files.
	Notebook *notebook.Notebook
}

// ReadText reads a file, into buf if it likes.
func (x *Index) ReadText(buf []byte, path string) (Content, error) {
	data, err := x.Read(buf, path)
	data, _ = lang.Decode(data)
	return contentOf(path, data), err
}

func contentOf(path string, decoded []byte) Content {
	if notebook.IsNamed(path) {
		if book := notebook.Parse(decoded); book != nil {
			return Content{Bytes: book.Text, Language: book.Language, Notebook: book}
		}
	}
	if lang.IsProgram(path) {
		return Content{Bytes: decoded, Language: lang.OfScript(nocopy.String(decoded))}
	}
	return Content{Bytes: decoded, Language: lang.LanguageOf(path)}
}

// ClassOf returns a file's class, which its path alone decides.
func ClassOf(path string) lang.Class {
	if notebook.IsNamed(path) || lang.IsProgram(path) {
		return lang.Code
	}
	return lang.LanguageOf(path).Class
}

// purposeOf takes the code in a manual's folder for its examples.
func purposeOf(path string) lang.Purpose {
	purpose := lang.PurposeOf(path)
	if strings.Contains("/"+words.LowerASCII(path), "/docs/") && ClassOf(path) == lang.Code {
		purpose |= lang.Example
	}
	return purpose
}

// Source returns the text without a notebook's outputs.
func (t Content) Source() []byte {
	if t.Notebook != nil {
		return t.Bytes[:t.Notebook.Outputs]
	}
	return t.Bytes
}
