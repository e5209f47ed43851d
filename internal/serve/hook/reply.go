package hook

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/terraphim/tkg/internal/app"
	"github.com/terraphim/tkg/internal/host"
	"github.com/terraphim/tkg/internal/text/jsonfile"
	"github.com/terraphim/tkg/internal/text/redact"
)

// encode returns the reply in the protocol of the event's agent, or nothing for no opinion. It never
// says "allow", which would skip the user's permission prompt.
func (e event) encode(r app.Reply) []byte {
	if r.Ask != "" && !e.agent.CanAsk && e.name != cursorShellEvent {
		r.Block = r.Ask + " It needs the user's approval, which " + e.agent.Title +
			" cannot ask for from a hook. The user can run it in person."
	}
	var decision string
	if r.Block != "" {
		r, decision = app.Reply{Block: r.Block}, "deny"
	} else if r.Ask != "" {
		decision = "ask"
	}
	reason, notes := r.Block+r.Ask, strings.Join(r.Notes, "\n")
	if e.moment == host.BeforeCommand && e.agent.DropsEarlyNotes {
		notes = ""
	}

	// nested is Claude Code's form, which most hosts have taken up.
	var top, nested jsonfile.Object
	nested.Text("permissionDecision", decision)
	nested.Text("permissionDecisionReason", reason)
	inputKey := "updatedInput"
	switch e.agent {
	case host.OpenCode:
		top.Text("block", r.Block)
		top.Text("command", r.Command)
		top.Text("context", notes)
		nested, r.Command, notes = nil, "", ""
	case host.Copilot:
		top = slices.Clone(nested)
		top.Text("additionalContext", notes)
		if r.Command != "" {
			top = append(top, `"modifiedArgs":`+withCommand(e.input, r.Command).String())
		}
	case host.Cursor:
		top.Text("permission", decision)
		top.Text("user_message", reason)
		top.Text("agent_message", reason)
		top.Text("additional_context", notes)
	case host.Gemini:
		top.Text("decision", decision)
		top.Text("reason", reason)
		nested, inputKey = nil, "tool_input"
	}
	if r.Command != "" {
		nested = append(nested, `"`+inputKey+`":`+withCommand(e.input, r.Command).String())
	}
	nested.Text("additionalContext", notes)
	if nested != nil {
		nested = slices.Insert(nested, 0, `"hookEventName":`+jsonfile.Quote(e.replyName()))
		top = append(top, `"hookSpecificOutput":`+nested.String())
	}
	if top == nil {
		return nil
	}
	return fmt.Appendf(nil, "%s\n", top)
}

func (e event) replyName() string {
	if e.moment == host.BeforeCommand && e.agent != host.Gemini {
		return "PreToolUse"
	}
	return e.name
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
