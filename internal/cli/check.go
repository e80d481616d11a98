package cli

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/tfpf-ls/tfpf-ls/internal/config"
	"github.com/tfpf-ls/tfpf-ls/internal/hints"
	"github.com/tfpf-ls/tfpf-ls/internal/hints/analysis"
	"github.com/tfpf-ls/tfpf-ls/internal/hints/rules"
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
	if err := c.report(e, &o); err != nil {
		return err
	}
	return e.conclude(o.problems, slices.ContainsFunc(o.findings, c.fails))
}

func (c *Check) normalize() (err error) {
	if c.Fix = c.Fix || c.Diff; c.UnsafeFixes && !c.Fix {
		return errors.New("--unsafe-fixes needs --fix or --diff")
	}
	if c.Select, err = ruleNames(c.Select); err != nil {
		return fmt.Errorf("--select: %w", err)
	}
	if c.Ignore, err = ruleNames(c.Ignore); err != nil {
		return fmt.Errorf("--ignore: %w", err)
	}
	return nil
}

// ruleNames checks a list of rules, and spells out "all".
func ruleNames(list []string) (names []string, err error) {
	for _, name := range list {
		if name = strings.TrimSpace(name); name == "all" {
			for _, r := range rules.All() {
				names = append(names, r.Name)
			}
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
	return opts
}

func (c Check) examine(ctx context.Context, m *module, o *outcome) error {
	report, err := m.analyze(ctx, "checking", m.snapshot, c.options(m))
	if err != nil {
		return err
	}
	for _, f := range report.Findings {
		if !m.coversFinding(f) {
			continue
		}
		if c.shows(f) {
			o.findings = append(o.findings, f)
		} else {
			o.hidden++
		}
	}
	for _, t := range m.types(report) {
		if o.types++; !t.Determined() {
			o.undetermined++
		}
	}
	o.problems = append(o.problems, problemsOf(report)...)
	return nil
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

func (c Check) report(e *Env, o *outcome) error {
	if c.Format == "json" {
		return e.printJSON(e.checkJSON(o))
	}
	format := e.full
	if c.Format == "concise" {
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
