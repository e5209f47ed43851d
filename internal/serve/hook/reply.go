package hook

import (
	"fmt"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/terraphim/tkg/internal/app"
	"github.com/terraphim/tkg/internal/host"
	"github.com/terraphim/tkg/internal/text/jsonfile"
	"github.com/terraphim/tkg/internal/text/redact"
)

// encode returns the reply in the protocol of the event's agent, or nothing for no opinion.
func (e event) encode(r app.Reply) []byte {
	if r.Ask != "" && !e.agent.CanAsk {
		r.Block = r.Ask + " It needs the user's approval, which " + e.agent.Title +
			" cannot ask for from a hook. The user can run it in person."
	}
	if r.Block != "" {
		r = app.Reply{Block: r.Block}
	}
	var fields jsonfile.Object
	notes := strings.Join(r.Notes, "\n")
	if e.agent == host.OpenCode {
		fields.Text("block", r.Block)
		fields.Text("command", r.Command)
		fields.Text("context", notes)
		if fields == nil {
			return nil
		}
		return fmt.Appendf(nil, "%s\n", fields)
	}
	// Never "allow": it would skip the user's permission prompt.
	if r.Block != "" {
		fields.Text("permissionDecision", "deny")
	} else if r.Ask != "" {
		fields.Text("permissionDecision", "ask")
	}
	fields.Text("permissionDecisionReason", r.Block+r.Ask)
	if r.Command != "" {
		fields = append(fields, `"updatedInput":`+withCommand(e.input, r.Command).String())
	}
	fields.Text("additionalContext", notes)
	if fields == nil {
		return nil
	}
	name := e.name
	if e.moment == host.BeforeCommand {
		name = host.PreToolUse
	}
	const layout = `{"hookSpecificOutput":{"hookEventName":%s,%s}}` + "\n"
	return fmt.Appendf(nil, layout, jsonfile.Quote(name), strings.Join(fields, ","))
}

// withCommand copies every argument of the tool, since updatedInput replaces them all.
func withCommand(input gjson.Result, command string) (fields jsonfile.Object) {
	fields.Text("command", command)
	for key, value := range input.ForEach {
		if key.Str != "command" {
			fields = append(fields, key.Raw+":"+value.Raw)
		}
	}
	return fields
}

// redactStrings masks the secrets in each string of valid JSON, and keeps every other byte.
func redactStrings(payload []byte) []byte {
	redactor := redact.FromEnvironment()
	redactor.Home = "" // whatever reads the payload next needs its real paths
	var out []byte
	for rest := string(payload); ; {
		at := strings.IndexByte(rest, '"')
		if at < 0 {
			return append(out, rest...)
		}
		text := gjson.Parse(rest[at:])
		if masked := redactor.Text(text.Str); masked != text.Str {
			out = append(append(out, rest[:at]...), jsonfile.Quote(masked)...)
		} else {
			out = append(out, rest[:at+len(text.Raw)]...)
		}
		rest = rest[at+len(text.Raw):]
	}
}
