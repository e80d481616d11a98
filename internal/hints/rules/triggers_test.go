package rules_test

import (
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfpf-ls/tfpf-ls/internal/analysis"
	"github.com/tfpf-ls/tfpf-ls/internal/hints"
	"github.com/tfpf-ls/tfpf-ls/internal/hints/rules"
	"github.com/tfpf-ls/tfpf-ls/internal/testprovider"
	"github.com/tfpf-ls/tfpf-ls/internal/trigger"
)

// isStatic reports whether a finding is about a declaration, and not about what happens to some configuration.
func isStatic(f *hints.Finding) bool {
	return f.Rule == "unused-ignore" || f.Rule == "bad-example" || f.Rule == "default-fails-validator" || strings.Contains(f.Message, "will not load")
}

// checkTriggers checks that the errors and warnings of all rules have well-formed triggers, and that no hint has one.
func checkTriggers(t *testing.T, report *analysis.Report) {
	t.Helper()
	for _, f := range report.Findings {
		if wanted := f.Severity > hints.Hint && !isStatic(f); wanted != (f.Trigger != nil) {
			t.Errorf("%s:%s %s\nhas the trigger %+v", f.Rule, f.Severity, f.Message, f.Trigger)
		}
		if f.Trigger == nil {
			continue
		}
		if len(f.Trigger.Steps) == 0 || f.Trigger.Summary == "" || f.Trigger.When == "" || f.Trigger.State != "" && !json.Valid([]byte(f.Trigger.State)) {
			t.Errorf("%s: a part of the trigger is missing or malformed: %+v", f.Message, f.Trigger)
		}
		for _, step := range f.Trigger.Steps {
			if _, problems := hclsyntax.ParseConfig([]byte(step), "main.tf", hcl.InitialPos); problems.HasErrors() {
				t.Errorf("%s: %v\n%s", f.Message, problems, step)
			}
		}
	}
}

// unconditional returns the findings whose triggers assume nothing.
func unconditional(findings []*hints.Finding) []*hints.Finding {
	return slices.DeleteFunc(findings, func(f *hints.Finding) bool { return f.Trigger == nil || len(f.Trigger.Assumes) > 0 })
}

// What OpenTofu prints where a trigger fails without an error.
const (
	unsettled = "OpenTofu will perform the following actions"
	replaced  = "must be replaced"
	nothing   = "^$"
)

// otherEndings has the rules whose triggers may end in something else than the error on their page. Where that is
// nothing, the harm is in what the API is sent, and the test shows only that the trigger is accepted.
var otherEndings = map[string]string{
	"computed-requires-replace": replaced,
	"config-overwritten":        unsettled,
	"import-incomplete":         replaced,
	"null-vs-empty":             unsettled,
	"perpetual-diff":            unsettled,
	"set-nested-default":        unsettled,

	"bad-private-state":      "Restricted Resource Private State Namespace",
	"bad-upgrader":           "Plugin did not respond",
	"provider-data-mismatch": "Plugin did not respond",

	"attribute-not-sent":  nothing,
	"dropped-diagnostics": nothing,
	"impossible-check":    nothing,
	"quoted-value":        nothing,
	"write-only-misuse":   nothing,
}

// prove checks that the triggers of a trial's findings fail before its fixes: as their rule does, or as the trial's
// own configurations do.
func (tr trial) prove(t *testing.T, binary *testprovider.Binary) {
	t.Helper()
	own := tr.steps("before")
	if len(own) == 0 {
		return
	}
	for i, f := range tr.provable {
		endings := []string{regexp.QuoteMeta(rules.Named(f.Rule).Doc.Error), otherEndings[f.Rule]}
		if last := own[len(own)-1]; last.Outcome != testprovider.Passes {
			endings = append(endings, last.Output)
		}
		t.Run(fmt.Sprint(tr.name, "@trigger", i+1), func(t *testing.T) {
			t.Parallel()
			failure := follow(binary.Start(t, tr.before), f.Trigger)
			isMet := func(ending string) bool {
				return ending != "" && regexp.MustCompile(ending).MatchString(strings.Join(strings.Fields(failure), " "))
			}
			if !slices.ContainsFunc(endings, isMet) {
				t.Errorf("%s\n%s\n%s\nends in none of %q, but in:\n%s", f.Message, f.Trigger.Summary, strings.Join(f.Trigger.Steps, "\n"), endings, failure)
			}
		})
	}
}

// follow does what a trigger says. It returns what the first command printed that fails or replaces the resource,
// or else "".
func follow(s *testprovider.Session, tr *trigger.Trigger) string {
	if tr.State != "" {
		s.Write("terraform.tfstate", tr.State)
	}
	for i, step := range tr.Steps {
		s.Write("main.tf", step)
		commands := []string{"apply -auto-approve"}
		if i == len(tr.Steps)-1 {
			commands = append(commands, "plan -detailed-exitcode", "destroy -auto-approve")
		}
		for _, command := range commands {
			if status, output := s.Run(strings.Fields(command)...); status != 0 || strings.Contains(output, replaced) {
				return output
			}
		}
	}
	return ""
}
