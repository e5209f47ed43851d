// Package rolefile reads Terraphim's roles: a project's, and the user's own.
package rolefile

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/terraphim/tkg/internal/sys/project"
	"github.com/terraphim/tkg/internal/sys/safefile"
	"github.com/terraphim/tkg/internal/text/jsonfile"
	"github.com/terraphim/tkg/internal/text/words"
)

const maxRoleFileBytes = 4 << 20

// ErrUnknownRole marks a role name that nothing defines.
var ErrUnknownRole = errors.New("unknown role")

// Role is what tkg uses of one of Terraphim's roles.
type Role struct {
	// Key is the role's key in config.json, or the <key> of role-<key>.json.
	Key string `json:"-"`
	// File is where the role is defined.
	File      string `json:"-"`
	Name      string `json:"name"`
	Shortname string `json:"shortname"`
	KG        struct {
		Local struct {
			InputType string `json:"input_type"`
			Path      string `json:"path"`
		} `json:"knowledge_graph_local"`
		Automata struct{ Local string } `json:"automata_path"`
	} `json:"kg"`
}

// Roles is the roles of one project, or of the user.
type Roles struct {
	// All is sorted by key. A role file replaces the role of the same key or name in config.json.
	All []Role
	// Preferred holds selected_role and default_role.
	Preferred []string
}

// ReadRole reads a file that holds one role.
func ReadRole(path string) (Role, error) {
	role := Role{File: path, Key: strings.TrimPrefix(strings.TrimSuffix(filepath.Base(path), ".json"), "role-")}
	data, err := safefile.ReadText(path, maxRoleFileBytes)
	if err == nil {
		err = jsonfile.Decode(path, data, &role)
	}
	role.Name = cmp.Or(role.Name, role.Key)
	return role, err
}

// ReadRoles reads config.json and the role-*.json files of the project at root. There may be none.
func ReadRoles(root string) (Roles, error) {
	dir := filepath.Join(root, project.DirName)
	entries, err := os.ReadDir(dir)
	if err != nil {
		return Roles{}, err
	}
	var roles Roles
	for _, entry := range entries { // config.json sorts first
		name := entry.Name()
		if name != "config.json" && (!strings.HasPrefix(name, "role-") || !strings.HasSuffix(name, ".json")) {
			continue
		}
		path := filepath.Join(dir, name)
		if _, err = safefile.Inside(root, path); err != nil {
			return Roles{}, err
		}
		if name == "config.json" {
			roles, err = readConfig(path)
		} else {
			err = roles.addFile(path)
		}
		if err != nil {
			return Roles{}, err
		}
	}
	return roles, nil
}

// UserRoles reads the roles in $TERRAPHIM_CONFIG, or else in Terraphim's embedded_config.json.
func UserRoles() (Roles, error) {
	if path := os.Getenv("TERRAPHIM_CONFIG"); path != "" {
		return readConfig(path)
	}
	roles, err := readConfig(filepath.Join(project.ConfigHome(), "terraphim", "embedded_config.json"))
	if errors.Is(err, fs.ErrNotExist) {
		return Roles{}, nil
	}
	return roles, err
}

func readConfig(path string) (Roles, error) {
	data, err := safefile.ReadText(path, maxRoleFileBytes)
	if err != nil {
		return Roles{}, err
	}
	var config struct {
		Roles    map[string]Role `json:"roles"`
		Selected string          `json:"selected_role"`
		Default  string          `json:"default_role"`
	}
	if err := jsonfile.Decode(path, data, &config); err != nil {
		return Roles{}, err
	}
	roles := Roles{Preferred: []string{config.Selected, config.Default}}
	for _, key := range slices.Sorted(maps.Keys(config.Roles)) {
		role := config.Roles[key]
		role.Key, role.File, role.Name = key, path, cmp.Or(role.Name, key)
		roles.All = append(roles.All, role)
	}
	return roles, nil
}

func (r *Roles) addFile(path string) error {
	role, err := ReadRole(path)
	if err != nil {
		return err
	}
	r.All = slices.DeleteFunc(r.All, func(old Role) bool {
		replaced := old.Key == role.Key || old.Name == role.Name && filepath.Base(old.File) == "config.json"
		if at := slices.Index(r.Preferred, old.Key); replaced && at >= 0 {
			r.Preferred[at] = role.Key
		}
		return replaced
	})
	r.All = append(r.All, role)
	slices.SortFunc(r.All, func(a, b Role) int { return strings.Compare(a.Key, b.Key) })
	return nil
}

// Named returns the role with that key, else with that name, shortname or key in any case.
func (r Roles) Named(name string) (Role, bool) {
	at := slices.IndexFunc(r.All, func(role Role) bool { return role.Key == name })
	if folded := words.Fold(strings.TrimSpace(name)); at < 0 && folded != "" {
		at = slices.IndexFunc(r.All, func(role Role) bool {
			names := []string{words.Fold(role.Name), words.Fold(role.Shortname), words.Fold(role.Key)}
			return slices.Contains(names, folded)
		})
	}
	if at < 0 {
		return Role{}, false
	}
	return r.All[at], true
}

// Default returns the selected role, else the default one, else the only one. With no roles it
// returns the zero Role.
func (r Roles) Default() (Role, error) {
	for _, name := range r.Preferred {
		if role, found := r.Named(name); found {
			return role, nil
		}
	}
	switch len(r.All) {
	case 0:
		return Role{}, nil
	case 1:
		return r.All[0], nil
	}
	return Role{}, fmt.Errorf("the project has several roles (%s); pass --role, or set selected_role in %s/config.json",
		r.names(), project.DirName)
}

// Unknown is the error for a name that is none of these roles.
func (r Roles) Unknown(name string) error {
	if len(r.All) == 0 {
		return fmt.Errorf("%w %q: no roles are defined here; leave out --role, or add it to %s/config.json",
			ErrUnknownRole, name, project.DirName)
	}
	return fmt.Errorf("%w %q; the roles are %s", ErrUnknownRole, name, r.names())
}

func (r Roles) names() string {
	names := make([]string, len(r.All))
	for i, role := range r.All {
		names[i] = fmt.Sprintf("%q", role.Name)
	}
	return strings.Join(names, ", ")
}
