package cli

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/tfpf-ls/tfpf-ls/internal/analysis"
	"github.com/tfpf-ls/tfpf-ls/internal/config"
	"github.com/tfpf-ls/tfpf-ls/internal/edit"
	"github.com/tfpf-ls/tfpf-ls/internal/hints"
)

// The values that the flags of check take, the default first.
var (
	CheckFormats = []string{"full", "concise", "json", "github", "sarif"}
	FailOnLevels = []string{"error", "warning", "hint", "never"}
)

// Check is the command that reports mistakes and fixes them.
type Check struct {
	Format      string
	Select      []string
	Ignore      []string
	Fix         bool
	UnsafeFixes bool
	Diff        bool
	FailOn      string
	NewFromRev  string
	Tags        []string
}

// An outcome is what check has to say about all the modules.
type outcome struct {
	findings     []*hints.Finding
	types        int
	undetermined int
	hidden       int // hints that nobody asked for
	problems     []string

	fixed   int
	changes []edit.FileChange
}

// Run checks the packages, folders and files that args name.
func (c Check) Run(ctx context.Context, e *Env, args []string) error {
	if err := c.normalize(); err != nil {
		return err
	}
	modules, err := e.load(ctx, args, c.Tags)
	if err != nil {
		return err
	}
	var o outcome
	for _, m := range modules {
		if err := c.examine(ctx, m, &o); err != nil {
			return err
		}
	}
	if c.Fix && !c.Diff {
		removeLeftovers(packageFolders(modules))
	}
	if err := c.report(ctx, e, &o); err != nil {
		return err
	}
	return e.conclude(o.problems, slices.ContainsFunc(o.findings, c.fails) || c.Diff && len(o.changes) > 0)
}

func (c *Check) normalize() (err error) {
	c.Fix = c.Fix || c.Diff
	if c.UnsafeFixes && !c.Fix {
		return errors.New("--unsafe-fixes needs --fix or --diff")
	}
	c.Select, err = ruleNames(c.Select)
	if err != nil {
		return fmt.Errorf("--select: %w", err)
	}
	c.Ignore, err = ruleNames(c.Ignore)
	if err != nil {
		return fmt.Errorf("--ignore: %w", err)
	}
	return nil
}

// ruleNames checks a list of rules, and spells out "all".
func ruleNames(list []string) (names []string, err error) {
	for _, name := range list {
		name = strings.TrimSpace(name)
		if name == "all" {
			names = append(names, config.RuleNames()...)
		} else if err := config.CheckRule(name); err != nil {
			return nil, err
		} else {
			names = append(names, name)
		}
	}
	return names, nil
}

func (c Check) options(m *module) analysis.Options {
	opts := m.config.Options()
	opts.Select, opts.Ignore = c.Select, c.Ignore
	opts.WantsFixes = c.shows
	return opts
}

func (c Check) examine(ctx context.Context, m *module, o *outcome) (err error) {
	var old, report *analysis.Report
	if c.NewFromRev != "" {
		// What was not examined then can only make a finding count as new, so the old problems do not matter.
		old, report, err = m.analyzeSince(ctx, c.NewFromRev, c.options(m))
	} else {
		report, err = m.analyze(ctx, "checking", m.snapshot, c.options(m))
	}
	relevant := func(r *analysis.Report) []*hints.Finding {
		if old == nil {
			return keep(r.Findings, m.coversFinding)
		}
		return keep(analysis.NewFindings(old.Findings, r.Findings), m.coversFinding)
	}
	if err == nil && c.Fix {
		report, err = c.repair(ctx, m, o, func(r *analysis.Report) []*hints.Finding { return keep(relevant(r), c.shows) })
	}
	if err != nil {
		return err
	}
	m.noteEmpty(report)
	findings := relevant(report)
	shown := keep(findings, c.shows)
	o.findings = append(o.findings, shown...)
	o.hidden += len(findings) - len(shown)
	for _, t := range m.types(report) {
		o.types++
		if !t.Determined() || len(t.Unfollowed) > 0 {
			o.undetermined++
		}
		if len(t.Unfollowed) > 0 {
			m.env.note("%s: too complex to follow, and so not checked: %s", t.Address(), strings.Join(t.Unfollowed, ", "))
		}
	}
	m.noteUnfollowed(report)
	o.problems = append(o.problems, problemsOf(report)...)
	return nil
}

func keep[T any](list []T, wanted func(T) bool) []T {
	return slices.DeleteFunc(slices.Clone(list), func(v T) bool { return !wanted(v) })
}

func (c Check) shows(f *hints.Finding) bool {
	return f.Severity > hints.Hint || len(c.Select) > 0 || c.fails(f)
}

func (c Check) fails(f *hints.Finding) bool {
	for level := f.Severity; level > hints.Off; level-- {
		if level.String() == c.FailOn {
			return true
		}
	}
	return false
}

// report writes the fixes and prints what remains, or else prints the patch.
func (c Check) report(ctx context.Context, e *Env, o *outcome) error {
	fixes := count(o.fixed, "fix") + " to " + count(len(o.changes), "file")
	if c.Diff {
		err := e.print(e.patch(o.changes))
		e.note("would apply %s, and leave %s", fixes, count(len(o.findings), "finding"))
		return err
	}
	if len(o.changes) > 0 {
		if err := writeFiles(o.changes); err != nil {
			return err
		}
		e.note("applied %s", fixes)
	}
	format := e.full
	switch c.Format {
	case "json":
		return e.printJSON(e.checkJSON(o))
	case "sarif":
		log, err := e.forGitHub().sarif(ctx, o)
		if err != nil {
			return err
		}
		return e.printJSON(log)
	case "github":
		format = e.forGitHub().annotation
	case "concise":
		format = e.concise
	}
	for _, f := range o.findings {
		if err := e.print(format(f)); err != nil {
			return err
		}
	}
	e.summarize(o)
	return nil
}
