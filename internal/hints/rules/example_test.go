package rules_test

import (
	"regexp"
	"slices"
	"testing"

	"github.com/tfpf-ls/tfpf-ls/internal/hints"
	"github.com/tfpf-ls/tfpf-ls/internal/testprovider"
)

// TestExampleProvider checks that the example has just its five mistakes, and that each fix cures its own.
func TestExampleProvider(t *testing.T) {
	const dir = "../../../examples"
	mistakes := []string{"invalid-flags", "deferred-validation", "set-nested-diff", "stale-computed", "unknown-after-apply"}
	b, files := newBench(t), testprovider.Read(t, dir)
	report := b.analyze(t, files, "")
	for _, f := range report.Findings {
		if f.Rule == "stale-computed" && f.Severity != hints.Warning {
			t.Errorf("%s is a %s, so a plain check does not show it", f.Rule, f.Severity)
		}
		if !slices.Contains(mistakes, f.Rule) {
			t.Errorf("unexpected %s at %s: %s", f.Rule, f.Span, f.Message)
		}
	}
	// The fixes add up, and the first lets the provider load.
	var trials []trial
	for _, rule := range mistakes {
		if n := len(findingsOf(report, rule)); n != 1 {
			t.Errorf("%s has %d findings, want 1", rule, n)
		}
		x := fixer{rules: []string{rule}}
		if rule == "set-nested-diff" {
			x.title = regexp.MustCompile("keyed by login")
		}
		fixed := b.fix(t, report, files, x)
		trials = append(trials, trial{rule, files, fixed, testprovider.Read(t, dir+"/configs/"+rule), unconditional(findingsOf(report, rule))})
		files, report = fixed, b.analyze(t, fixed, "")
	}
	for _, f := range report.Findings {
		t.Errorf("left after the fixes: %s at %s: %s", f.Rule, f.Span, f.Message)
	}
	run(t, trials)
}
