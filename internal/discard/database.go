package discard

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/terraphim/tkg/guard"
	"github.com/terraphim/tkg/internal/sys/project"
	"github.com/terraphim/tkg/internal/sys/safefile"
	"github.com/terraphim/tkg/internal/text/shell"
)

// Settings are a program, so only the forms of Django's own templates say for certain where a database is.
// These patterns are for Python as compacted returns it.
const (
	settingsModule = `DJANGO_SETTINGS_MODULE'(?:,|\]=)'([\w.]+)'\)?\n`
	oneSQLiteFile  = `(?m)^DATABASES=\{'default':\{'ENGINE':'django\.db\.backends\.sqlite3',` +
		`'NAME':(?:'([\w.-]+)'|BASE_DIR/'([\w.-]+)'|os\.path\.join\(BASE_DIR,'([\w.-]+)'\)),?\},?\}$`
	// aboveSettings matches a BASE_DIR that is some folders above the settings file.
	aboveSettings = `(?m)^BASE_DIR=(?:Path\(__file__\)(?:\.resolve\(\))?(?:\.parent)+|` +
		`(?:os\.path\.dirname\()+os\.path\.abspath\(__file__\)+)$`
)

const launcher = "manage.py"

// claimDatabase lets through the reset of a scratch Django project's database. The conversation must have
// made the project, and the one SQLite file that its settings name. The copy holds that file.
func (r *Review) claimDatabase(step guard.Step) error {
	script := safefile.Resolve(project.UserPath(step.Dir, step.Words[0]))
	dir := filepath.Dir(script)
	if step.Opaque || filepath.Base(script) != launcher || slices.ContainsFunc(step.Words, choosesSettings) {
		return errors.New("it is not known to be a scratch project's")
	}
	if r.mayEdit {
		return errors.New("the line may first change the project's settings")
	}
	if err := r.claimTree(dir); err != nil {
		return err
	}
	database := safefile.Resolve(databaseOf(dir, step.Dir))
	if !safefile.Within(dir, database) {
		return errors.New("its settings do not spell out one SQLite file in the project")
	}
	// The environment may choose other settings. A file that has been migrated shows that these are in use.
	data, _ := safefile.Read(database, MaxCopySize) // what cannot be read shows nothing
	if !bytes.HasPrefix(data, []byte("SQLite format 3\x00")) || !bytes.Contains(data, []byte("django_migrations")) {
		return fmt.Errorf("%s is not known to be the database in use", filepath.Base(database))
	}
	return nil
}

func choosesSettings(word string) bool {
	name, _, _ := strings.Cut(word, "=")
	isAbbreviated := func(option string) bool { return len(name) > len("--") && strings.HasPrefix(option, name) }
	return slices.ContainsFunc([]string{"--settings", "--pythonpath", "--database"}, isAbbreviated)
}

// leavesSettings reports whether a command is known to leave a project's settings as they are.
func leavesSettings(step guard.Step) bool {
	program := shell.Program(step.Words[0])
	if strings.HasPrefix(program, "python") && len(step.Words) > 1 {
		program = filepath.Base(step.Words[1])
	}
	return slices.Contains([]string{launcher, "cd", "rm", "echo"}, program)
}

// databaseOf returns the SQLite file that the project in dir uses when it is run from workDir, or "" if
// its settings leave any doubt.
func databaseOf(dir, workDir string) string {
	script := compacted(filepath.Join(dir, launcher))
	module := regexp.MustCompile(settingsModule).FindStringSubmatch(script)
	if module == nil || strings.Count(script, "DJANGO_SETTINGS_MODULE") > 1 || strings.Contains(script, "DATABASES") {
		return ""
	}
	file := filepath.Join(dir, strings.ReplaceAll(module[1], ".", "/")+".py")
	settings := compacted(file)
	names := regexp.MustCompile(oneSQLiteFile).FindStringSubmatch(settings)
	mayOverride := regexp.MustCompile(`import\*|exec\(|include\(|globals\(|locals\(|vars\(|__name__`).MatchString(settings)
	isShadowed := safefile.Exists(strings.TrimSuffix(file, ".py")) // Python prefers a package
	if names == nil || mayOverride || isShadowed || strings.Count(settings, "DATABASES") > 1 {
		return ""
	}
	if names[1] != "" {
		return filepath.Join(workDir, names[1])
	}
	base := regexp.MustCompile(aboveSettings).FindString(settings)
	if base == "" || len(regexp.MustCompile(`BASE_DIR\W?=`).FindAllString(settings, -1)) > 1 {
		return ""
	}
	for range strings.Count(base, ".parent") + strings.Count(base, ".dirname") {
		file = filepath.Dir(file)
	}
	return filepath.Join(file, cmp.Or(names[2], names[3]))
}

// compacted returns a Python file with single quotes, and without comment lines, spaces, or the line
// breaks of a dictionary. An indented statement starts with a space.
func compacted(file string) string {
	const maxSize = 256 << 10
	data, _ := safefile.Read(file, maxSize) // what cannot be read sets nothing
	var text strings.Builder
	for line := range strings.Lines(strings.ReplaceAll(string(data), `"`, "'")) {
		compact := strings.Join(strings.Fields(line), "")
		switch {
		case compact == "" || compact[0] == '#':
		case strings.HasSuffix(text.String(), "{") || strings.HasSuffix(text.String(), ",") || compact[0] == '}':
			text.WriteString(compact)
		case line[0] == ' ' || line[0] == '\t':
			text.WriteString("\n " + compact)
		default:
			text.WriteString("\n" + compact)
		}
	}
	return text.String() + "\n"
}
