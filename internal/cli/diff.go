package cli

import (
	"context"
	"fmt"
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
	Accept string // the file that names the intended breaks, or ""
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
	Accepted bool `json:"accepted,omitempty"`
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

// Run compares two git revisions of the module that holds the current directory. An empty newRev is the work tree.
func (c Diff) Run(ctx context.Context, e *Env, oldRev, newRev string) (err error) {
	var acceptances []acceptance
	if c.Accept != "" {
		acceptances, err = e.readAcceptances(c.Accept)
	}
	if err != nil {
		return err
	}
	m, err := (&loader{env: e, tags: c.Tags}).open(ctx, e.Dir)
	if err != nil {
		return err
	}
	// No finding is wanted, but the types' methods are: they tell what may force replacement, and what Read fills in.
	old, now, err := m.analyzeSides(ctx, oldRev, newRev, analysis.Options{Ignore: config.RuleNames()})
	if err != nil {
		return err
	}
	m.noteEmpty(now.Report)
	changes := m.changesJSON(schemadiff.Compare(old.Report, now.Report), old, now)
	if len(changes) == 0 && !now.Snapshot.UsesFramework() {
		m.noteIdle()
	}
	e.accept(changes, acceptances)
	if err := c.print(e, oldRev, newRev, changes); err != nil {
		return err
	}
	fails := func(c changeJSON) bool { return c.Status == schemadiff.Breaking.String() && !c.Accepted }
	return e.conclude(slices.Concat(now.problems(m.snapshot.Root), old.problems(m.snapshot.Root)), slices.ContainsFunc(changes, fails))
}

func (m *module) changesJSON(changes []schemadiff.Change, sides ...side) []changeJSON {
	list := []changeJSON{}
	for _, c := range changes {
		at := m.env.position(c.Span)
		for _, s := range sides {
			if path, ok := s.pathOf(c.Span.File, m.snapshot.Root); ok {
				at.File = m.env.relative(path)
			}
		}
		list = append(list, changeJSON{Status: c.Status.String(), Type: c.Type, Attribute: c.Attribute, Message: c.Message, position: at})
	}
	return list
}

// period words the two revisions, each written by quote.
func period(oldRev, newRev string, quote func(string) string) string {
	if newRev == "" {
		return "since " + quote(oldRev)
	}
	return "from " + quote(oldRev) + " to " + quote(newRev)
}

// remark is what follows the message of a change, in the formats that people read.
func (c changeJSON) remark() string {
	if c.Accepted {
		return " [accepted]"
	}
	return ""
}

func (c Diff) print(e *Env, oldRev, newRev string, changes []changeJSON) error {
	if c.Format == "json" {
		return e.printJSON(diffJSON{jsonVersion, changes})
	}
	var b strings.Builder
	var counts []string
	for _, status := range statuses {
		group := keep(changes, func(c changeJSON) bool { return c.Status == status.String() })
		total := fmt.Sprintf("%d %s", len(group), status)
		if accepted := keep(group, func(c changeJSON) bool { return c.Accepted }); len(accepted) > 0 {
			total += fmt.Sprintf(" (%d accepted)", len(accepted))
		}
		counts = append(counts, total)
		if status.Status == schemadiff.Undetermined {
			group = fold(group)
		}
		if c.Format == "markdown" {
			b.WriteString(changesMarkdown(status.heading, group))
			continue
		}
		for _, change := range group {
			fmt.Fprintf(&b, "%s: %s: %s %s\n", printable(change.place()), e.paint(change.Status, color.Bold, status.color),
				e.paint(printable(qualified(change.Type, change.Attribute)), color.Bold), printable(change.Message)+change.remark())
		}
	}
	if c.Format == "markdown" && len(changes) == 0 {
		fmt.Fprintf(&b, "No schema changes %s.\n", period(oldRev, newRev, code))
	}
	err := e.print(b.String())
	e.note("schema changes %s: %s", period(oldRev, newRev, printable), strings.Join(counts, ", "))
	return err
}

// fold lets the first of a type's attributes stand for the rest that are undetermined for the same reason,
// because one helper that cannot be evaluated affects hundreds.
func fold(changes []changeJSON) (folded []changeJSON) {
	more := map[[2]string]int{}
	for _, c := range changes {
		key := [2]string{c.Type, c.Message + c.remark()}
		more[key]++
		if more[key] == 1 {
			folded = append(folded, c)
		}
	}
	for i, c := range folded {
		if n := more[[2]string{c.Type, c.Message + c.remark()}] - 1; n > 0 {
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
		fmt.Fprintf(&b, "- %s %s (%s)\n", code(qualified(c.Type, c.Attribute)), escapeMarkdown(printable(c.Message)+c.remark()), code(fmt.Sprintf("%s:%d", c.File, c.Line)))
	}
	return b.String() + "\n"
}
