package mcpserver

import (
	"fmt"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"

	"github.com/terraphim/tkg/internal/code/symbols"
	"github.com/terraphim/tkg/internal/text/words"
	"github.com/terraphim/tkg/searchcore"
)

type refsInput struct {
	Name      string   `json:"name" jsonschema:"an identifier, or Type.method to narrow it"`
	Kind      string   `json:"kind,omitempty" jsonschema:"list only this kind"`
	Paths     []string `json:"paths,omitempty" jsonschema:"files or folders to read, from the project's top"`
	MaxTokens int      `json:"max_tokens,omitempty" jsonschema:"budget for the result: default 2000"`
}

func refsSchema() *jsonschema.Schema {
	schema, _ := jsonschema.For[refsInput](nil) // it fails only on types that JSON lacks
	for _, role := range symbols.Roles {
		schema.Properties["kind"].Enum = append(schema.Properties["kind"].Enum, string(role))
	}
	schema.Properties["paths"].Types, schema.Properties["paths"].Type = nil, "array" // as in searchSchema
	return schema
}

func (s *server) refs(call call, in refsInput) (string, error) {
	paths, err := s.confine(in.Paths)
	if err != nil {
		return "", err
	}
	scope, err := call.workspace.Scope(searchcore.Filter{}, paths...)
	if err != nil {
		return "", err
	}
	defer scope.Close()
	scope.Resident = s.engine.Run
	var kinds []symbols.Role
	if in.Kind != "" {
		kinds = append(kinds, symbols.Role(in.Kind))
	}
	refs, err := scope.Refs(call, in.Name, kinds...)
	if err != nil {
		return "", err
	}
	if len(refs.Found) == 0 {
		return strings.Join(refs.Remarks, "\n"), nil
	}
	out := newPage(in.MaxTokens)
	out.heading(words.Counted(len(refs.Found), "reference"))
	for _, remark := range refs.Remarks {
		out.heading(remark)
	}
	for i, ref := range refs.Found {
		entry := fmt.Sprintf(" %d %s: %s\n", ref.Line, ref.Label(), ref.Text)
		if i == 0 || ref.File != refs.Found[i-1].File {
			entry = words.QuoteIfNeeded(ref.File) + "\n" + entry
		}
		out.add(entry)
	}
	return out.finish(false), nil
}
