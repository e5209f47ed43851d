package hook

import (
	"fmt"
	"strings"

	"github.com/tidwall/gjson"
)

// reply is what tkg has to say about an event, in terms common to all agents.
type reply struct {
	// block stops the command, and ask leaves it to the user. Each holds the reason.
	block, ask string
	// command runs in place of the agent's own.
	command string
	// notes are facts for the model.
	notes []string
}

// canRewrite reports whether the agent will take a new command and still ask the user's permission
// for it. Codex takes one only along with "allow".
func (a Agent) canRewrite() bool { return a != Codex }

// encode returns the reply in the protocol of the event's agent, or nothing for no opinion.
func (r reply) encode(e event) []byte {
	if r.ask != "" && e.agent != Claude {
		// The others have no way to ask, and would run the command.
		r.block = r.ask + " It needs the user's approval, which " + e.agent.Title() + " cannot ask for from a hook. The user can run it in person."
	}
	if r.block != "" {
		r = reply{block: r.block}
	}
	var fields object
	notes := strings.Join(r.notes, "\n")
	if e.agent == OpenCode {
		fields.text("block", r.block)
		fields.text("command", r.command)
		fields.text("context", notes)
		if fields == nil {
			return nil
		}
		return fmt.Appendf(nil, "%s\n", fields)
	}
	// Never "allow": it would skip the user's permission prompt.
	if r.block != "" {
		fields.text("permissionDecision", "deny")
	} else if r.ask != "" {
		fields.text("permissionDecision", "ask")
	}
	fields.text("permissionDecisionReason", r.block+r.ask)
	if r.command != "" {
		fields = append(fields, `"updatedInput":`+withCommand(e.input, r.command).String())
	}
	fields.text("additionalContext", notes)
	if fields == nil {
		return nil
	}
	name := e.name
	if e.moment == BeforeCommand {
		name = preToolUse
	}
	return fmt.Appendf(nil, `{"hookSpecificOutput":{"hookEventName":%s,%s}}`+"\n", quoteJSON(name), strings.Join(fields, ","))
}

// withCommand copies every argument of the tool, since updatedInput replaces them all.
func withCommand(input gjson.Result, command string) (fields object) {
	fields.text("command", command)
	for key, value := range input.ForEach {
		if key.Str != "command" {
			fields = append(fields, key.Raw+":"+value.Raw)
		}
	}
	return fields
}

// object is a JSON object as its encoded members. Writing it so spares each hook the time that
// encoding/json takes to learn a struct.
type object []string

// text adds a string, unless it is empty.
func (o *object) text(key, value string) {
	if value != "" {
		*o = append(*o, `"`+key+`":`+string(quoteJSON(value)))
	}
}

func (o object) String() string { return "{" + strings.Join(o, ",") + "}" }
