package rewrite

import (
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/terraphim/tkg/internal/sys/project"
	"github.com/terraphim/tkg/internal/sys/safefile"
	"github.com/terraphim/tkg/kgbuild"
	"github.com/terraphim/tkg/thesaurus"
)

// ErrNotCommand marks a preference that is not between two commands, such as one about style.
var ErrNotCommand = errors.New("not a plain command")

// directiveOrigin marks the files that Prefer wrote, the only ones that give way to a later preference.
const directiveOrigin, originCorrection = "origin", "correction"

const (
	maxPreferenceBytes = 120
	lockWait           = 10 * time.Second
)

// Prefer records in a command vocabulary, ProjectFolder or UserFolder, that the command use replaces
// the command insteadOf. It returns the absolute path of the concept file. An earlier preference
// that says otherwise gives way, but a file that a person wrote never does: that is an error.
func Prefer(folder kgbuild.Folder, use, insteadOf string) (file string, err error) {
	use, insteadOf = strings.Join(strings.Fields(use), " "), strings.Join(strings.Fields(insteadOf), " ")
	for _, text := range []string{use, insteadOf} {
		isPlain := commandWords(text) != nil && kgbuild.ValidTerm(text) && len(text) <= maxPreferenceBytes
		if !isPlain || strings.Contains(text, ",") || strings.EqualFold(use, insteadOf) {
			return "", fmt.Errorf("%q is %w to put in another's place", text, ErrNotCommand)
		}
	}
	err = editFolder(folder, func(concepts []*kgbuild.Concept) ([]kgbuild.File, error) {
		changes, err := retractions(folder, concepts, use, insteadOf)
		if err != nil {
			return nil, err
		}
		added, err := addition(folder, concepts, use, insteadOf)
		file = folder.Abs(added.Path)
		return append(changes, added), err
	})
	return file, err
}

// Says reports whether a file that a person wrote already has use replace insteadOf.
func Says(folder kgbuild.Folder, use, insteadOf string) bool {
	concepts, _ := folder.Load() // Prefer reports a fault
	concept, _ := replacement(concepts, use, insteadOf)
	return concept != nil && !isPreference(concept)
}

// Withdraw takes out the replacement that Prefer adds, and the file too if Prefer wrote it for that alone.
func Withdraw(folder kgbuild.Folder, use, insteadOf string) error {
	return editFolder(folder, func(concepts []*kgbuild.Concept) ([]kgbuild.File, error) {
		concept, synonym := replacement(concepts, use, insteadOf)
		if concept == nil {
			return nil, nil
		}
		change, err := without(concept, []string{synonym})
		return []kgbuild.File{change}, err
	})
}

// replacement returns the concept in which use replaces insteadOf, and how it spells that synonym.
func replacement(concepts []*kgbuild.Concept, use, insteadOf string) (*kgbuild.Concept, string) {
	for _, concept := range concepts {
		for _, synonym := range concept.Synonyms {
			if sameTerm(synonym.Text, insteadOf) && sameTerm(concept.Display(), use) {
				return concept, synonym.Text
			}
		}
	}
	return nil, ""
}

// editFolder makes the changes that plan returns, while no other tkg can. A file with no Data is removed.
func editFolder(folder kgbuild.Folder, plan func([]*kgbuild.Concept) ([]kgbuild.File, error)) error {
	unlock, err := safefile.Lock(filepath.Join(project.CacheDir(folder.Root), "commands.lock"), lockWait)
	if err != nil {
		return err
	}
	defer unlock()
	concepts, err := folder.Load()
	if err != nil && !errors.Is(err, kgbuild.ErrNoGraph) {
		return err
	}
	changes, err := plan(concepts)
	for _, change := range changes {
		at := slices.IndexFunc(concepts, func(c *kgbuild.Concept) bool { return c.Path == change.Path })
		switch {
		case err != nil:
		case change.Data == nil:
			err = os.Remove(folder.Abs(change.Path))
		case at >= 0:
			err = folder.Replace(change.Path, concepts[at].Source, change.Data)
		default:
			_, err = folder.Write(change.Path, change.Data)
		}
	}
	return err
}

func sameTerm(a, b string) bool { return thesaurus.Key(a) == thesaurus.Key(b) }

func isPreference(concept *kgbuild.Concept) bool {
	return slices.Contains(itemTexts(concept.List(directiveOrigin)), originCorrection)
}

// without returns the concept's file less some synonyms, with no Data if it is just as Prefer wrote it for them.
func without(concept *kgbuild.Concept, synonyms []string) (change kgbuild.File, err error) {
	change.Path = concept.Path
	if untouched, _ := draft(concept.Title, synonyms).Render(); string(untouched) != string(concept.Source) {
		change.Data, err = concept.Edit(nil, synonyms)
	}
	return change, err
}

// retractions returns the new content of the files that contradict the preference: none, for one
// that Prefer wrote and that would be left with nothing to say.
func retractions(folder kgbuild.Folder, concepts []*kgbuild.Concept, use, insteadOf string) ([]kgbuild.File, error) {
	var changes []kgbuild.File
	for _, concept := range concepts {
		if sameTerm(concept.Display(), use) {
			continue
		}
		var remove []string
		for _, synonym := range concept.Synonyms {
			reverses := sameTerm(synonym.Text, use) && sameTerm(concept.Display(), insteadOf)
			if !sameTerm(synonym.Text, insteadOf) && !reverses {
				continue
			}
			if !isPreference(concept) {
				return nil, &kgbuild.Fault{
					Path: folder.Abs(concept.Path), Line: synonym.Line,
					Problem: fmt.Sprintf("%q already becomes %q", synonym.Text, concept.Display()),
					Remedy:  "take it off that line first",
				}
			}
			remove = append(remove, synonym.Text)
		}
		if len(remove) == 0 {
			continue
		}
		change, err := without(concept, remove)
		if err != nil {
			return nil, err
		}
		changes = append(changes, change)
	}
	return changes, nil
}

func draft(title string, synonyms []string) kgbuild.Draft {
	return kgbuild.Draft{
		Title: title, Description: "The command to use, by a correction that was promoted.",
		Directives: []kgbuild.Directive{{Name: directiveOrigin, Value: originCorrection}}, Synonyms: synonyms,
	}
}

// addition returns the concept for use, new or not, with insteadOf among its synonyms.
func addition(folder kgbuild.Folder, concepts []*kgbuild.Concept, use, insteadOf string) (kgbuild.File, error) {
	if at := slices.IndexFunc(concepts, func(c *kgbuild.Concept) bool { return sameTerm(c.Display(), use) }); at >= 0 {
		data, err := concepts[at].Edit([]string{insteadOf}, nil)
		return kgbuild.File{Path: concepts[at].Path, Data: data}, err
	}
	stem := strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) || strings.ContainsRune(" -+", r) {
			return r
		}
		return '_'
	}, use)
	file := path.Join(folder.Dir, stem+".md")
	for n := 2; safefile.Exists(folder.Abs(file)); n++ {
		file = path.Join(folder.Dir, fmt.Sprintf("%s-%d.md", stem, n))
	}
	data, err := draft(use, []string{insteadOf}).Render()
	return kgbuild.File{Path: file, Data: data}, err
}
