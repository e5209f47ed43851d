package kgbuild

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/terraphim/tkg/internal/rolefile"
	"github.com/terraphim/tkg/internal/sys/project"
	"github.com/terraphim/tkg/thesaurus"
)

// BuildOptions says what to build. The zero value rebuilds the thesaurus of the project around the
// working directory.
type BuildOptions struct {
	// Dir stands for the working directory. KG and Output are relative to it.
	Dir  string
	Role string
	// KG is a folder of concepts to use instead of the role's.
	KG string
	// Output is the thesaurus file to use instead of the role's.
	Output string
	// Name replaces the name that the thesaurus has.
	Name string
	// NoFile builds the thesaurus without comparing it with a file or writing it.
	NoFile bool
	// Check compares without writing.
	Check bool
}

// Built is the outcome of Build.
type Built struct {
	Thesaurus *thesaurus.Thesaurus
	Concepts  int
	// File is the absolute path of the thesaurus file, and Stale says that it was not up to date.
	File  string
	Stale bool

	Duplicates []Duplicate
	// Skipped is as in Folder.Files.
	Skipped []*Fault
}

// Build compiles a folder of concepts and brings its thesaurus file up to date.
func Build(options BuildOptions) (Built, error) {
	dir, err := filepath.Abs(options.Dir)
	if err != nil {
		return Built{}, err
	}
	source, err := options.source(dir)
	if err != nil {
		return Built{}, err
	}
	output, file := source.Folder, source.Thesaurus
	if options.Output != "" {
		target := project.UserPath(dir, options.Output)
		output, file = Folder{Root: filepath.Dir(target), Trusted: true}, filepath.Base(target)
	} else if file == "" && !options.NoFile {
		return Built{}, fmt.Errorf("%s is not the graph of any role here; "+
			"name its thesaurus with -o FILE, or print it with -o -", options.KG)
	}
	if !options.NoFile && !options.Check && !source.Trusted {
		unlock, err := source.Lock()
		if err != nil {
			return Built{}, err
		}
		defer unlock()
	}
	files, skipped, err := source.Files()
	if err != nil {
		return Built{}, err
	}
	concepts, err := ParseAll(files)
	if err != nil {
		return Built{}, err
	}
	var existing []byte
	if file != "" {
		if existing, err = output.Read(file, thesaurus.MaxFileBytes); err != nil {
			return Built{}, err
		}
	}
	built := Built{Concepts: len(concepts), Skipped: skipped}
	name := cmp.Or(options.Name, thesaurus.NameIn(existing, source.Name))
	built.Thesaurus, built.Duplicates = Recompile(name, concepts, IDsIn(existing))
	if options.NoFile {
		return built, nil
	}
	built.File, built.Stale = output.Abs(file), !built.Thesaurus.SavedIn(existing)
	if built.Stale && !options.Check {
		_, err = output.Write(file, built.Thesaurus.JSONLike(existing))
	}
	return built, err
}

// source returns the graph to build. Its Thesaurus is empty if no file plainly belongs to the folder.
func (o BuildOptions) source(dir string) (Graph, error) {
	if o.KG == "" {
		return Locate(dir, o.Role)
	}
	folder := project.UserPath(dir, o.KG)
	wanted, err := os.Stat(folder)
	if err != nil {
		return Graph{}, err
	}
	if !wanted.IsDir() {
		return Graph{}, fmt.Errorf("%s is not a folder", o.KG)
	}
	name := filepath.Base(folder)
	loose := Graph{Folder: Folder{Root: filepath.Dir(folder), Dir: name, Trusted: true}, Name: name}
	root, inProject := project.Find(folder)
	if !inProject {
		loose.Thesaurus = filepath.Base(DefaultThesaurus)
		return loose, nil
	}
	if o.Role != "" {
		graph, err := Locate(root, o.Role)
		if err != nil {
			return Graph{}, err
		}
		loose.Name = graph.Name
	}
	graphs, err := Graphs(root)
	for _, graph := range graphs {
		if info, err := os.Stat(graph.Abs(graph.Dir)); err == nil && os.SameFile(info, wanted) {
			return graph, nil
		}
	}
	return loose, err
}

// Graphs returns the graph of each role of the project at the absolute path root, or its one graph
// if it has no roles. Roles whose graph is outside the project are left out.
func Graphs(root string) ([]Graph, error) {
	roles, err := rolefile.ReadRoles(root)
	if err != nil {
		return nil, err
	}
	if len(roles.All) == 0 {
		roles.All = []rolefile.Role{{}}
	}
	var graphs []Graph
	for _, role := range roles.All {
		graph, err := Locate(root, role.Key)
		if _, outside := errors.AsType[*Fault](err); outside {
			continue
		} else if err != nil {
			return nil, err
		}
		graphs = append(graphs, graph)
	}
	return graphs, nil
}
