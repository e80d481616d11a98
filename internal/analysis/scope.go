package analysis

import (
	"slices"
	"strings"

	"github.com/tfpf-ls/tfpf-ls/internal/extract"
	"github.com/tfpf-ls/tfpf-ls/internal/hints"
	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
)

// A scope confines an analysis to some types and rules. The nil scope has them all.
type scope struct {
	entries    []string // by their keys
	rules      []string
	precedents map[hints.Precedent]workspace.Span // those that the types outside it have set
}

// among returns the entries that are in the scope.
func (s *scope) among(entries []*extract.Entry) []*extract.Entry {
	return slices.DeleteFunc(slices.Clone(entries), func(e *extract.Entry) bool { return !slices.Contains(s.entries, e.Key) })
}

func (s *scope) hasRule(name string) bool { return s == nil || slices.Contains(s.rules, name) }

// ruleKey tells apart the results of one type under different scopes.
func (s *scope) ruleKey() string {
	if s == nil {
		return ""
	}
	return strings.Join(s.rules, ",")
}
