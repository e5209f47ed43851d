package doctor

import (
	"fmt"
	"os"
	"os/exec"
	"strings"
	"time"

	"github.com/terraphim/tkg/internal/app"
	"github.com/terraphim/tkg/internal/host"
	"github.com/terraphim/tkg/internal/setup/agents"
)

// faultLife is how long a hook's last fault is worth a mention.
const faultLife = 24 * time.Hour

func (r *Report) checkRules(w *app.Workspace) {
	for _, problem := range w.CheckRules() {
		r.add("commands", Fault, problem.Remedy, "%s", problem.What)
	}
	if log, err := os.Stat(app.AuditPath()); err == nil {
		r.add("commands", OK, "", "the last rewrite was %s; all are in %s", ago(log.ModTime()), app.AuditPath())
	}
}

func (r *Report) checkAgents(w *app.Workspace) {
	var without, onPath []string
	for _, agent := range host.All {
		health := agents.CheckHealth(agent, w.SettingsDir())
		r.Agents = append(r.Agents, health)
		r.addAgent(agent, health)
		if len(health.Hooks) > 0 {
			continue
		}
		without = append(without, agent.Name)
		if _, err := exec.LookPath(agent.Name); err == nil {
			onPath = append(onPath, agent.Name)
		}
	}
	const install = "run `tkg install-hook --agent NAME`"
	switch {
	case len(without) == len(host.All):
		r.add("agents", Note, install+", with one of "+strings.Join(without, ", "), "no coding agent has tkg's hooks")
	case len(onPath) > 0:
		r.add("agents", Note, install, "on PATH, but without tkg's hooks: %s", strings.Join(onPath, ", "))
	}
	if text, when := host.LastFault(); text != "" && time.Since(when) < faultLife {
		r.add("hooks", Note, "", "the last fault in a hook was %s: %s", ago(when), text)
	}
}

func (r *Report) addAgent(agent *host.Host, health agents.Health) {
	area := agent.Name
	switch {
	case len(health.Hooks) == 1:
		r.add(area, OK, "", "hooks in %s", health.Hooks[0])
	case len(health.Hooks) > 1:
		r.add(area, Note, "remove one with `tkg install-hook --agent "+area+" --uninstall`",
			"hooks in %s, so each may run twice", strings.Join(health.Hooks, " and "))
	}
	if len(health.MCP) > 0 {
		r.add(area, OK, "", "MCP server in %s", strings.Join(health.MCP, " and "))
	}
	if len(health.LastRun) > 0 {
		var runs []string
		for _, moment := range host.Moments {
			runs = append(runs, string(moment)+" "+ago(health.LastRun[moment]))
		}
		r.add(area, OK, "", "last ran: %s", strings.Join(runs, ", "))
	} else if len(health.Hooks) > 0 {
		r.add(area, Note, agent.NextSteps, "the hooks have never run")
	}
	for _, problem := range health.Problems {
		r.add(area, Fault, problem.Remedy, "%s", problem.What)
	}
}

func ago(when time.Time) string {
	switch age := time.Since(when); {
	case when.IsZero():
		return "never"
	case age < 2*time.Minute:
		return fmt.Sprintf("%.0f s ago", max(age.Seconds(), 0))
	case age < 2*time.Hour:
		return fmt.Sprintf("%.0f min ago", age.Minutes())
	case age < 48*time.Hour:
		return fmt.Sprintf("%.0f h ago", age.Hours())
	}
	return "on " + when.Format(time.DateOnly)
}
