package query

import (
	"regexp"
	"strconv"
	"strings"
	"sync"

	"github.com/terraphim/tkg/internal/code/lang"
)

// Place is a file that a query points to: by its path, in a link, or as a frame of a stack trace.
type Place struct {
	// Path has slashes, and may start with folders of the writer's own machine.
	Path     string
	Line     int
	Function string
	// Depth is a frame's distance from the innermost one of its trace, and -1 for any other place.
	Depth int
	// Installed marks a package's path, which then starts at the package's name.
	Installed bool
}

type placePatterns struct{ place, frame, function, caller, installed *regexp.Regexp }

var patterns = sync.OnceValue(func() placePatterns {
	return placePatterns{
		// a.py, a.rs:12, a.js#L12, a.py", line 12, a.cs:line 12, a.cpp(12)
		place: regexp.MustCompile(
			`([\pL\w@~./\\+-]*[\pL\w]\.[A-Za-z]\w*)(?:(?::|#L|"?, line |:line |\()(\d+)(?::\d+)?)?`),
		// What stands before the place on a frame's line.
		frame: regexp.MustCompile(`^\W*(?:(?:File|from|at|\d+:?)\s.*|[A-Z]:|\w+@\S*|.*panicked at.*)?$`),
		// The function after the place, as Python and Ruby write it, and before it, as most others do.
		function: regexp.MustCompile("^[:,]? ?in [`']?(?:[\\w:]+[#.])*(\\w+)'?"),
		caller:   regexp.MustCompile(`(\w+)(?:::h[0-9a-f]{16})?\s*(?:\([^()]*\)|\[as \w+\])?(?: in| at)?\s*[(@]?(?:\w+:)?$`),
		installed: regexp.MustCompile(
			`^.*/(?:(?:site|dist)-packages|node_modules|gems|registry/src/[^/]+|pkg/mod/[^/]+/[^/]+|lib/python[\d.]*)/`),
	}
})

// placeOn is a place and where on its line it was written.
type placeOn struct {
	Place
	start, end int
}

func placesOn(line string) (places []placeOn) {
	if !strings.Contains(line, ".") {
		return nil
	}
	for _, span := range patterns().place.FindAllStringSubmatchIndex(line, 16) {
		path := strings.ReplaceAll(line[span[2]:span[3]], `\`, "/")
		if lang.LanguageOf(path).Name == "" {
			continue
		}
		place := Place{Path: patterns().installed.ReplaceAllString("/"+path, ""), Depth: -1}
		place.Installed = place.Path != "/"+path
		place.Path = strings.TrimLeft(place.Path, "/")
		if span[4] >= 0 {
			place.Line, _ = strconv.Atoi(line[span[4]:span[5]])
		}
		places = append(places, placeOn{place, span[0], span[1]})
	}
	return places
}

// frame is a line of a stack trace, or a compiler's remark.
type frame struct {
	Place
	// outermostFirst marks the traces that end with the failure, as Python's do.
	outermostFirst bool
	// message is any text that the line has besides.
	message string
}

// frameOn reads a line as a frame. Rust and Go name its function on the line before.
func frameOn(line, previous string, places []placeOn) (f frame, isFrame bool) {
	if len(places) == 0 {
		return f, false
	}
	last := places[len(places)-1]
	before, after := line[:last.start], line[last.end:]
	function := patterns().function.FindStringSubmatch(after)
	if last.Line == 0 && function == nil || !patterns().frame.MatchString(before) {
		return f, false
	}
	f.Place = last.Place
	f.outermostFirst = strings.HasSuffix(f.Path, ".py")
	switch lead := strings.TrimSpace(before); {
	case function != nil:
		f.Function, after = function[1], after[len(function[0]):]
	case strings.Contains(lead, "panicked at"):
		_, f.message, _ = strings.Cut(lead, "panicked at")
	case len(placesOn(previous)) == 0 && (lead == "at" || lead == "" && strings.HasSuffix(f.Path, ".go")):
		f.Function = callerIn(previous)
	case lead != "at":
		f.Function = callerIn(before)
	}
	if rest, hasMore := strings.CutPrefix(after, ": "); hasMore {
		f.message += rest
	} else if before == "" && function == nil && len(strings.Fields(after)) > 2 {
		return f, false // a sentence that starts with a place
	}
	return f, true
}

func callerIn(text string) string {
	if match := patterns().caller.FindStringSubmatch(text); match != nil {
		return match[1]
	}
	return ""
}
