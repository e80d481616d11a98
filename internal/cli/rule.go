package cli

import (
	"fmt"
	"strings"

	"github.com/fatih/color"

	"github.com/tfpf-ls/tfpf-ls/docs"
	"github.com/tfpf-ls/tfpf-ls/internal/config"
	"github.com/tfpf-ls/tfpf-ls/internal/hints/rules"
)

// ListRules prints one line for each rule.
func ListRules(e *Env) error {
	width := 0
	for _, r := range rules.All() {
		width = max(width, len(r.Name))
	}
	var b strings.Builder
	for _, r := range rules.All() {
		name, severity := fmt.Sprintf("%-*s", width, r.Name), fmt.Sprintf("%-7s", r.Severity)
		fmt.Fprintf(&b, "%s  %s  %s\n", e.paint(name, color.Bold), e.paint(severity, severityColors[r.Severity]), rules.Backquoted(r.Doc.Summary))
	}
	return e.print(b.String())
}

// ExplainRule prints a rule's page.
func ExplainRule(e *Env, name string) error {
	if err := config.CheckRule(name); err != nil {
		return err
	}
	return e.print(rulePage(rules.Named(name)))
}

// rulePage returns a rule's page for a place that has no other pages beside it.
func rulePage(r *rules.Rule) string { return docs.Unlinked("rules/"+r.Name+".md", r.Page()) }
