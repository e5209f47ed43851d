package guard

import (
	"bytes"
	"slices"
	"strings"
)

// Some agents keep one shell for a whole conversation, so what a line exports can reach later ones.

// gitLocators are the variables that change which files git's commands act on.
var gitLocators = []string{"GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR", "GIT_ICASE_PATHSPECS"}

// exportsIn returns the exported variables that could change the verdict on a later line.
func (b *rulebook) exportsIn(st *state) (exported []string) {
	for _, v := range st.variables {
		value := v.values[len(v.values)-1]
		if !v.exported || oneOf(v.name, "PWD", "HOME", "TMPDIR") || isUnknown(value) {
			continue
		}
		if slices.Contains(gitLocators, v.name) || b.namesVariable(v.name) {
			exported = append(exported, v.name+"="+value)
		}
	}
	return exported
}

func (b *rulebook) namesVariable(name string) bool {
	term := "$" + name + "="
	inText := func(file builtInFile) bool { return bytes.Contains(file.text, []byte(term)) }
	inRules := func(file *ruleFile) bool {
		return slices.ContainsFunc(file.Rules, func(rule Rule) bool {
			return strings.Contains(strings.Join(rule.Match, " "), term)
		})
	}
	return slices.ContainsFunc(builtInFiles(), inText) || slices.ContainsFunc(b.files, inRules)
}

// nameExports explains a verdict that the line itself gives no cause for.
func (v *Verdict) nameExports(earlier []string) {
	for _, variable := range earlier {
		name, _, _ := strings.Cut(variable, "=")
		if strings.Contains(v.Pattern, "$"+name+"=") && !strings.Contains(v.Command, name) {
			v.Reason += ": an earlier command exported " + name + ", which `unset " + name + "` undoes"
		}
	}
}
