package cli

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/fatih/color"

	"github.com/tfpf-ls/tfpf-ls/internal/analysis"
	"github.com/tfpf-ls/tfpf-ls/internal/config"
	"github.com/tfpf-ls/tfpf-ls/internal/schemadiff"
)

// DiffFormats are the formats of diff, the default first.
var DiffFormats = []string{"text", "json", "markdown"}

// Diff is the command that lists schema changes.
type Diff struct {
	Format string
	Tags   []string
}

type diffJSON struct {
	Version int          `json:"version"`
	Changes []changeJSON `json:"changes"`
}

type changeJSON struct {
	Status    string `json:"status"`
	Type      string `json:"type"`
	Attribute string `json:"attribute"`
	Message   string `json:"message"`
	position
}

var statuses = []struct {
	schemadiff.Status
	heading string
	color   color.Attribute
}{
	{schemadiff.Breaking, "Breaking changes", color.FgRed},
	{schemadiff.Undetermined, "Undetermined: check these by hand", color.FgYellow},
	{schemadiff.Compatible, "Compatible changes", color.FgGreen},
}

// Run compares the module that holds the current directory with itself at a git revision.
func (c Diff) Run(ctx context.Context, e *Env, rev string) error {
	m, err := (&loader{env: e, tags: c.Tags}).open(ctx, e.Dir)
	if err != nil {
		return err
	}
	// No finding is wanted, but the types' methods are: they tell what may force replacement.
	old, now, err := m.analyzeSince(ctx, rev, analysis.Options{Ignore: config.RuleNames()})
	if err != nil {
		return err
	}
	problems := problemsOf(now)
	for _, problem := range problemsOf(old) {
		problems = append(problems, "at "+rev+": "+strings.ReplaceAll(problem, old.Snapshot.Root, m.snapshot.Root))
	}
	m.noteEmpty(now)
	changes := schemadiff.Compare(old, now)
	if len(changes) == 0 && !m.snapshot.UsesFramework() {
		m.noteIdle()
	}
	if err := c.print(e, rev, e.changesJSON(changes, old, now)); err != nil {
		return err
	}
	return e.conclude(problems, slices.ContainsFunc(changes, func(c schemadiff.Change) bool { return c.Status == schemadiff.Breaking }))
}

func (e *Env) changesJSON(changes []schemadiff.Change, old, now *analysis.Report) []changeJSON {
	list := []changeJSON{}
	for _, c := range changes {
		at := e.position(c.Span)
		if f := c.Span.File; f != nil && old.Snapshot != nil && old.Snapshot.File(f.Path) == f {
			rel, _ := filepath.Rel(old.Snapshot.Root, f.Path) // which may be a temporary folder
			at.File = e.relative(filepath.Join(now.Snapshot.Root, rel))
		}
		list = append(list, changeJSON{c.Status.String(), c.Type, c.Attribute, c.Message, at})
	}
	return list
}

func (c Diff) print(e *Env, rev string, changes []changeJSON) error {
	if c.Format == "json" {
		return e.printJSON(diffJSON{jsonVersion, changes})
	}
	var b strings.Builder
	var counts []string
	for _, status := range statuses {
		group := keep(changes, func(c changeJSON) bool { return c.Status == status.String() })
		counts = append(counts, fmt.Sprintf("%d %s", len(group), status))
		if status.Status == schemadiff.Undetermined {
			group = fold(group)
		}
		if c.Format == "markdown" {
			b.WriteString(changesMarkdown(status.heading, group))
			continue
		}
		for _, change := range group {
			fmt.Fprintf(&b, "%s: %s: %s %s\n", printable(change.place()), e.paint(change.Status, color.Bold, status.color),
				e.paint(printable(qualified(change.Type, change.Attribute)), color.Bold), printable(change.Message))
		}
	}
	if c.Format == "markdown" && len(changes) == 0 {
		fmt.Fprintf(&b, "No schema changes since %s.\n", code(rev))
	}
	err := e.print(b.String())
	e.note("schema changes since %s: %s", rev, strings.Join(counts, ", "))
	return err
}

// fold lets the first of a type's attributes stand for the rest that are undetermined for the same reason,
// because one helper that cannot be evaluated affects hundreds.
func fold(changes []changeJSON) (folded []changeJSON) {
	more := map[[2]string]int{}
	for _, c := range changes {
		key := [2]string{c.Type, c.Message}
		if more[key]++; more[key] == 1 {
			folded = append(folded, c)
		}
	}
	for i, c := range folded {
		if n := more[[2]string{c.Type, c.Message}] - 1; n > 0 {
			folded[i].Message += fmt.Sprintf("; likewise %s", count(n, "more attribute"))
		}
	}
	return folded
}

func changesMarkdown(heading string, changes []changeJSON) string {
	if len(changes) == 0 {
		return ""
	}
	var b strings.Builder
	fmt.Fprintf(&b, "### %s\n\n", heading)
	for _, c := range changes {
		fmt.Fprintf(&b, "- %s %s (%s)\n", code(qualified(c.Type, c.Attribute)), escapeMarkdown(printable(c.Message)), code(fmt.Sprintf("%s:%d", c.File, c.Line)))
	}
	return b.String() + "\n"
}
