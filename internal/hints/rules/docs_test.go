package rules_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tfpf-ls/tfpf-ls/internal/hints/rules"
	"github.com/tfpf-ls/tfpf-ls/internal/testprovider"
)

// TestDocExamples checks that each rule reports its Bad example and not its Good one, and that both compile.
func TestDocExamples(t *testing.T) {
	b := newBench(t)
	var trials []trial
	for _, rule := range rules.All() {
		t.Run(rule.Name, func(t *testing.T) {
			if doc := rule.Doc; doc.Summary == "" || doc.Why == "" || doc.Bad == "" || doc.Good == "" {
				t.Fatal("the rule needs a Summary, a Why, a Bad and a Good")
			}
			bad, good := expand(t, rules.Backquoted(rule.Doc.Bad)+"\n"), expand(t, rules.Backquoted(rule.Doc.Good)+"\n")
			if len(findingsOf(b.analyze(t, bad, ""), rule.Name)) == 0 {
				t.Errorf("Bad is not reported:\n%s", bad[testprovider.File])
			}
			for _, f := range findingsOf(b.analyze(t, good, ""), rule.Name) {
				t.Errorf("Good is reported: %s", f.Message)
			}
			trials = append(trials, trial{name: rule.Name, before: bad, after: good})
		})
	}
	run(t, trials)
}

const indexHead = `# Rules

An error fails on a path that a valid configuration reaches, a warning very likely does, and a hint is advice. A rule reports
what it is less sure of at a lower severity, and is silent on what it cannot determine. ´tfpf-ls rule NAME´ prints a page.

| Rule | Severity | Finds |
|---|---|---|
`

// TestPages checks that docs/rules holds the page of each rule, their index, and nothing else.
func TestPages(t *testing.T) {
	const dir = "../../../docs/rules"
	want := map[string]string{"README.md": rules.Backquoted(indexHead)}
	for _, rule := range rules.All() {
		want[rule.Name+".md"] = rule.Page()
		want["README.md"] += fmt.Sprintf("| [%s](%[1]s.md) | %s | %s |\n", rule.Name, rule.Severity, rules.Backquoted(rule.Doc.Summary))
	}
	if *update {
		if err := os.MkdirAll(dir, 0o755); err != nil {
			t.Fatal(err)
		}
		for name, text := range want {
			if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o644); err != nil {
				t.Fatal(err)
			}
		}
	}
	got := testprovider.Read(t, dir)
	for name, text := range want {
		if strings.ReplaceAll(got[name], "\r\n", "\n") != text {
			t.Errorf("docs/rules/%s is out of date: run go test ./internal/hints/rules -update", name)
		}
		delete(got, name)
	}
	for name := range got {
		t.Errorf("docs/rules/%s belongs to no rule", name)
	}
}
