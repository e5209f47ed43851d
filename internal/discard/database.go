package discard

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/terraphim/tkg/guard"
	"github.com/terraphim/tkg/internal/sys/project"
	"github.com/terraphim/tkg/internal/sys/safefile"
)

// maxSettingsSize is the largest file that is taken for a project's settings.
const maxSettingsSize = 256 << 10

// launchers lie at the top of a project and read its settings, where other tools look in the folders above too.
var launchers = []string{"manage.py", "artisan"}

// serverSigns show, in lower case, that a project's database may be more than a file in its folder.
var serverSigns = []string{"postg", "psycopg", "pgsql", "mysql", "mariadb", "oracle", "mssql", "mongo", "database_url"}

// outsideFile matches a SQLite file that is named from the root, the home folder or a folder above.
const outsideFile = `(?m)(["'=\s](~|sqlite:///)?/[^"'\s]+|\.\./[^"'\s]*|(\.parent|home\(\)).*)\.(sqlite3?|db)\b`

// claimDatabase lets through the reset of a scratch project's database: the conversation made the whole
// project, and nothing in it names a database elsewhere. The copy holds the project, and so the database.
func (r *Review) claimDatabase(step guard.Step) error {
	launcher := safefile.Resolve(project.UserPath(step.Dir, step.Words[0]))
	dir := filepath.Dir(launcher)
	isLaunched := slices.Contains(launchers, filepath.Base(launcher)) && safefile.Exists(launcher)
	if step.Opaque || !isLaunched || slices.ContainsFunc(step.Words, choosesSettings) {
		return errors.New("it is not known to be a scratch project's")
	}
	if err := cmp.Or(r.checkMoves(dir), r.claimTree(dir)); err != nil {
		return err
	}
	outside := regexp.MustCompile(outsideFile)
	return filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		text, _ := safefile.Read(path, maxSettingsSize) // what cannot be read sets nothing
		text = bytes.ToLower(text)
		if slices.ContainsFunc(serverSigns, func(sign string) bool { return bytes.Contains(text, []byte(sign)) }) {
			return fmt.Errorf("%s may name a database server", entry.Name())
		}
		if entry.Type() == fs.ModeSymlink && !safefile.Within(dir, safefile.Resolve(path)) || outside.Match(text) {
			return fmt.Errorf("%s may lead to a database outside the project", entry.Name())
		}
		return r.ctx.Err()
	})
}

func choosesSettings(word string) bool {
	name, _, _ := strings.Cut(word, "=")
	return slices.Contains([]string{"--settings", "--pythonpath", "--database", "--env"}, name)
}
