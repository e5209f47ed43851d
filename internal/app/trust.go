package app

import (
	"cmp"

	"github.com/terraphim/tkg/guard"
	"github.com/terraphim/tkg/internal/rolefile"
	"github.com/terraphim/tkg/internal/trust"
	"github.com/terraphim/tkg/kgbuild"
	"github.com/terraphim/tkg/rewrite"
)

// trustRoot is the project, or else the repository, whose learnings may have come from another user.
func (w *Workspace) trustRoot() string { return cmp.Or(w.Project, w.Repository) }

func (w *Workspace) checkTrust() (trust.Status, error) {
	if w.trustRoot() == "" {
		return trust.Status{State: trust.Untrusted}, nil
	}
	return trust.Check(w.trustRoot())
}

// GrantTrust trusts the project as it is now, and lets the workspace's role rewrite commands.
func (w *Workspace) GrantTrust() (trust.Status, error) {
	return trust.Grant(w.trustRoot(), roleFiles(w.trustRoot(), w.Role)...)
}

// RevokeTrust ends the trust in the project.
func (w *Workspace) RevokeTrust() (trust.Status, error) {
	return trust.Status{Root: w.trustRoot(), State: trust.Untrusted}, trust.Revoke(w.trustRoot())
}

// GuardWith is Guard with the lists in options.
func (w *Workspace) GuardWith(options guard.Options) *guard.Guard {
	status, _ := w.Trust() // any doubt is a no
	options.Dir, options.Trusted = w.Dir, status.State == trust.Trusted
	return guard.New(options)
}

// roleFiles returns the files of the project at root that make up a role's vocabulary. The trust
// must cover them before that role rewrites commands. There are none for the command vocabulary,
// which trust always covers, or for a role that is not the project's.
func roleFiles(root, role string) []string {
	if rewrite.IsCommandRole(role) {
		return nil
	}
	graph, err := kgbuild.Locate(root, role)
	if err != nil {
		return nil
	}
	files := []string{graph.Abs(graph.Dir), graph.Abs(graph.Thesaurus)}
	roles, _ := rolefile.ReadRoles(root) // Locate has just read them
	if named, found := roles.Named(graph.Role); found && named.KG.Automata.Local != "" {
		files = append(files, named.KG.Automata.Local)
	}
	return files
}
