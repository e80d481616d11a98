// Package rules holds the rules, one in each file, with its documentation and its fixes.
package rules

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tfpf-ls/tfpf-ls/internal/flow/runner"
	"github.com/tfpf-ls/tfpf-ls/internal/hints"
	"github.com/tfpf-ls/tfpf-ls/internal/schemaindex"
	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
)

// A Rule finds one kind of mistake.
type Rule struct {
	Name     string
	Severity hints.Severity // the most that it may claim
	Doc      Doc

	// Check examines Pass.Type. Its findings are kept for as long as what it read stays the same, so it reads
	// other declarations through Pass.View.
	Check func(*Pass)
	// CheckModule examines Pass.Types together, after every edit, so it must be quick.
	CheckModule func(*Pass)
}

// Doc is a rule's page. Bad and Good are run by a test.
type Doc struct {
	Summary string // one line
	Error   string // what Terraform prints, or "" when it prints nothing
	Why     string
	Bad     string
	Good    string
	Fix     string // what the fix does, or what to do by hand
}

var all []*Rule

func register(r Rule) *Rule {
	i, _ := slices.BinarySearchFunc(all, r.Name, func(r *Rule, name string) int { return strings.Compare(r.Name, name) })
	all = slices.Insert(all, i, &r)
	return &r
}

// All returns every rule, sorted by name.
func All() []*Rule { return all }

// Named returns the rule with a name, or nil.
func Named(name string) *Rule {
	if i := slices.IndexFunc(all, func(r *Rule) bool { return r.Name == name }); i >= 0 {
		return all[i]
	}
	return nil
}

// A Pass is one run of one rule.
type Pass struct {
	Rule    *Rule
	View    *workspace.View
	Helpers string // the folder where fixes generate code, relative to the module's root, with slashes

	Type *schemaindex.Type // for Check
	Flow *runner.Analysis  // for Check

	Types []*schemaindex.Type // for CheckModule

	Findings []*hints.Finding
}

// Report adds a finding about an attribute of the type, or about the whole type when attr is nil.
// Findings of one rule at one span about attributes of one name are merged, whichever types they come from.
func (p *Pass) Report(span workspace.Span, attr *schemaindex.Attribute, format string, args ...any) *hints.Finding {
	f := &hints.Finding{
		Rule: p.Rule.Name, Severity: p.Rule.Severity, Span: span,
		Message: fmt.Sprintf(format, args...), Attribute: attr.Path(),
	}
	if p.Type != nil {
		f.Type, f.Subject = p.Type.Address(), p.Type.NameSpan.Or(p.Type.Decl)
	}
	p.Findings = append(p.Findings, f)
	return f
}

// ReportEach adds one finding about several attributes, of which each is an occurrence. The format has one %s, for their paths.
func (p *Pass) ReportEach(span workspace.Span, attrs []*schemaindex.Attribute, format string) *hints.Finding {
	f := p.Report(span, attrs[0], format, listed(attrs))
	for i, attr := range attrs {
		f.Occurs(hints.Occurrence{Span: nameSpan(attr), Attribute: attr.Path(), Message: fmt.Sprintf(format, listed(attrs[i:i+1]))})
	}
	return f
}
