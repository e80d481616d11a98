package cli

import (
	"context"
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"github.com/tfpf-ls/tfpf-ls/internal/analysis"
	"github.com/tfpf-ls/tfpf-ls/internal/config"
	"github.com/tfpf-ls/tfpf-ls/internal/hints"
	"github.com/tfpf-ls/tfpf-ls/internal/ide/reproduce"
	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
)

// ReproduceFormats are the values of reproduce's --format, the default first.
var ReproduceFormats = []string{"hcl", "go"}

// Reproduce is the command that prints the trigger of a finding.
type Reproduce struct {
	Format string
	Tags   []string
}

// Run prints the triggers of the findings at FILE:LINE.
func (c Reproduce) Run(ctx context.Context, e *Env, arg string) error {
	at, err := parsePlace(arg)
	if err != nil {
		return err
	}
	m, file, err := e.loadLine(ctx, at, c.Tags)
	if err != nil {
		return err
	}
	opts := m.config.Options()
	opts.Select = config.RuleNames() // check --select reports the rules that are turned off too
	report, err := m.analyze(ctx, "checking", m.snapshot, opts)
	if err != nil {
		return err
	}
	found := reproduce.At(report.Findings, file, at.Line)
	if exact := keep(found, func(f *hints.Finding) bool { return f.Span.File == file && e.position(f.Span).Column == at.Column }); len(exact) > 0 {
		found = exact
	}
	triggered := keep(found, func(f *hints.Finding) bool { return f.Trigger != nil })
	switch {
	case len(found) == 0:
		return e.noFinding(report, at)
	case len(triggered) == 0:
		return noTrigger(found[0], at)
	case c.Format == "go":
		return e.printTest(report, triggered)
	}
	return e.print(reproduce.Configurations(report, triggered))
}

// placePattern takes a place as check prints it too: with a column, and a colon after that.
var placePattern = regexp.MustCompile(`(?s)^(.+?):([1-9]\d{0,8})(?::([1-9]\d{0,8}))?:?$`)

// parsePlace leaves the column 0 if there is none.
func parsePlace(arg string) (position, error) {
	parts := placePattern.FindStringSubmatch(arg)
	if parts == nil || !strings.HasSuffix(parts[1], ".go") {
		return position{}, fmt.Errorf("%q is not a Go file and a line, such as internal/provider/site.go:42", arg)
	}
	line, _ := strconv.Atoi(parts[2])
	column, _ := strconv.Atoi(parts[3])
	return position{parts[1], line, column}, nil
}

// loadLine returns the module and the file that have a line.
func (e *Env) loadLine(ctx context.Context, at position, tags []string) (*module, *workspace.File, error) {
	modules, err := e.load(ctx, []string{at.File}, tags)
	if err != nil {
		return nil, nil, err
	}
	m := modules[0]
	file := m.snapshot.File(m.targets[0].file)
	if file == nil {
		return nil, nil, fmt.Errorf("%s is not a file of a provider's build: it is a test, an example or a page", at.File)
	}
	if last, _ := file.Position(len(strings.TrimSuffix(file.Text, "\n"))); at.Line > last {
		return nil, nil, fmt.Errorf("%s has no line %d: it has %s", at.File, at.Line, count(last, "line"))
	}
	return m, file, nil
}

func (e *Env) noFinding(report *analysis.Report, at position) error {
	if err := e.conclude(problemsOf(report), false); err != nil {
		return fmt.Errorf("there is no finding at %s:%d, but %w", at.File, at.Line, err)
	}
	return fmt.Errorf("there is no finding at %s:%d; tfpf-ls check lists them", at.File, at.Line)
}

func noTrigger(f *hints.Finding, at position) error {
	reason := "only errors and warnings about what a method does with a configuration have one"
	if f.Severity == hints.Hint {
		reason = "a hint is advice, or rests on more than can be shown"
	}
	return fmt.Errorf("the %s %s at %s:%d has no trigger: %s", f.Rule, f.Severity, at.File, at.Line, reason)
}

// printTest prints the test for the first finding that can have one.
func (e *Env) printTest(report *analysis.Report, findings []*hints.Finding) error {
	chosen := findings[0]
	if stateless := keep(findings, func(f *hints.Finding) bool { return f.Trigger.State == "" }); len(stateless) > 0 {
		chosen = stateless[0]
	}
	test, err := reproduce.AcceptanceTest(report, chosen, nil)
	if err != nil {
		return fmt.Errorf("the %s %s can have no test: %w; use --format hcl", chosen.Rule, chosen.Severity, err)
	}
	if err := e.print(test.Text); err != nil {
		return err
	}
	if len(findings) > 1 {
		e.note("%d findings there have a trigger, and this test is for %s; --format hcl prints them all", len(findings), chosen.Rule)
	}
	e.note("save it as %s, and run it with TF_ACC=1 go test -run '^%s$' in that folder", e.relative(test.Path), test.Name)
	if test.Constraint != "" {
		e.note("its build constraint is %q, so go test may need -tags to find it", test.Constraint)
	}
	if test.Missing != "" {
		e.note("once it is saved, run go mod tidy to get %s", test.Missing)
	}
	return nil
}
