package analysis_test

import (
	"context"
	"errors"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/tfpf-ls/tfpf-ls/internal/analysis"
	"github.com/tfpf-ls/tfpf-ls/internal/hints"
	"github.com/tfpf-ls/tfpf-ls/internal/hints/rules"
	"github.com/tfpf-ls/tfpf-ls/internal/testprovider"
	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
)

// The disk has an error and a warning. The tape has an error of another rule.
const (
	disk, tape, attrs = "internal/disks/disk.go", "internal/tapes/tape.go", "internal/attrs/attrs.go"

	diskError   = "attrs.go default-without-computed error"
	diskWarning = "disk.go dropped-diagnostics warning"
	tapeError   = "tape.go invalid-name error"

	twoTypes = `-- internal/disks/disk.go --
func (r *disk) Schema(_ context.Context, _ resource.SchemaRequest, resp *resource.SchemaResponse) {
	resp.Schema = schema.Schema{Attributes: map[string]schema.Attribute{"size": attrs.Size()}}
}

func (r *disk) Delete(ctx context.Context, req resource.DeleteRequest, resp *resource.DeleteResponse) {
	var state struct{ Size types.Int64 "tfsdk:\"size\"" }
	resp.Diagnostics.Append(req.State.Get(ctx, &state)...)
	var diags diag.Diagnostics
	diags.AddError("Cannot delete", "")
}

func unused() int { return 1 }
-- internal/tapes/tape.go --
var label = schema.StringAttribute{Required: true}

func (r *tape) Schema(_ context.Context, _ resource.SchemaRequest, resp *resource.SchemaResponse) {
	resp.Schema = schema.Schema{Attributes: map[string]schema.Attribute{"Label": label}}
}
-- internal/attrs/attrs.go --
func Size() schema.Attribute {
	return schema.Int64Attribute{Optional: true, Default: int64default.StaticInt64(1)}
}
`
)

// A module is a snapshot that is edited, and the analyzer that follows it.
type module struct {
	t        *testing.T
	snapshot *workspace.Snapshot
	analyzer analysis.Analyzer
	examined int // how many types the last analysis did not take from the cache
}

// loader returns a function that gives a fresh module each time, so that go list runs once.
func loader(t *testing.T) func(*testing.T) *module {
	t.Helper()
	s, err := workspace.Load(t.Context(), testprovider.New(t, twoTypes), workspace.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return func(t *testing.T) *module { return &module{t: t, snapshot: s} }
}

func (m *module) path(name string) string {
	return filepath.Join(m.snapshot.Root, filepath.FromSlash(name))
}

// edit replaces text in a file, or writes a new file when old is empty.
func (m *module) edit(name, old, text string) {
	m.t.Helper()
	if old != "" {
		before := m.snapshot.File(m.path(name)).Text
		if !strings.Contains(before, old) {
			m.t.Fatalf("%s lacks %q", name, old)
		}
		text = strings.Replace(before, old, text, 1)
	}
	m.snapshot = m.snapshot.Edit(m.path(name), text)
}

func (m *module) analyze(opts analysis.Options) *analysis.Report {
	m.t.Helper()
	m.examined, opts.Progress = 0, func(int, int) { m.examined++ }
	report, err := m.analyzer.Analyze(m.t.Context(), m.snapshot, opts)
	if err != nil {
		m.t.Fatal(err)
	}
	return report
}

func (m *module) finds(opts analysis.Options, want ...string) *analysis.Report {
	m.t.Helper()
	report := m.analyze(opts)
	var got []string
	for _, f := range report.Findings {
		got = append(got, filepath.Base(f.Span.File.Path)+" "+f.Rule+" "+f.Severity.String())
		if f.Span.File != m.snapshot.File(f.Span.File.Path) {
			m.t.Errorf("%s is in an older version of its file", f.Span)
		}
	}
	if !slices.Equal(got, want) {
		m.t.Errorf("found %q, want %q", got, want)
	}
	return report
}

func TestAnEditRedoesWhatItOutdates(t *testing.T) {
	load, all := loader(t), []string{diskError, diskWarning, tapeError}
	const newMethod = `package disks
import (
	"context"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/resource"
)
func (r *disk) ImportState(ctx context.Context, req resource.ImportStateRequest, resp *resource.ImportStateResponse) {
	resource.ImportStatePassthroughID(ctx, path.Root("absent"), req, resp)
}`
	for name, c := range map[string]struct {
		file, old, text string
		examined        int
		want            []string
	}{
		"an unrelated package":        {"internal/other/other.go", "", "package other\nfunc F() {}", 0, all},
		"an unrelated file":           {"internal/disks/other.go", "", "package disks\nfunc other() {}", 0, all},
		"lines that move":             {disk, "package disks", "\n\npackage disks", 1, all},
		"a helper in another package": {attrs, "Optional: true", "Optional: true, Computed: true", 1, all[1:]},
		"a new method":                {"internal/disks/import.go", "", newMethod, 1, []string{diskError, diskWarning, "import.go bad-path error", tapeError}},
		"a new init": {
			"internal/tapes/init.go", "", "package tapes\nfunc init() { label.Computed = true }", 1,
			[]string{diskError, diskWarning, "tape.go invalid-flags error", tapeError},
		},
	} {
		t.Run(name, func(t *testing.T) {
			m := load(t)
			before := m.snapshot
			m.finds(analysis.Options{}, all...)
			m.edit(c.file, c.old, c.text)
			m.finds(analysis.Options{}, c.want...)
			if m.examined != c.examined {
				t.Errorf("%d types were examined again, want %d", m.examined, c.examined)
			}
			m.snapshot = before
			m.finds(analysis.Options{}, all...)
		})
	}
}

func TestSettings(t *testing.T) {
	m := loader(t)(t)
	m.analyze(analysis.Options{})
	type severities = map[string]hints.Severity
	for name, c := range map[string]struct {
		opts analysis.Options
		want []string
	}{
		"off":              {analysis.Options{Severities: severities{"invalid-name": hints.Off}}, []string{diskError, diskWarning}},
		"lowered":          {analysis.Options{Severities: severities{"invalid-name": hints.Hint}}, []string{diskError, diskWarning, "tape.go invalid-name hint"}},
		"raised":           {analysis.Options{Severities: severities{"dropped-diagnostics": hints.Error}}, []string{diskError, "disk.go dropped-diagnostics error", tapeError}},
		"select beats off": {analysis.Options{Select: []string{"invalid-name"}, Severities: severities{"invalid-name": hints.Off}}, []string{tapeError}},
		"ignore wins":      {analysis.Options{Select: []string{"invalid-name", "dropped-diagnostics"}, Ignore: []string{"invalid-name"}}, []string{diskWarning}},
		"exclude a folder": {analysis.Options{Exclude: []string{"internal/disks/"}}, []string{diskError, tapeError}},
		"exclude by name":  {analysis.Options{Exclude: []string{"**/t*.go", "disk.go"}}, []string{diskError, diskWarning}},
		"none":             {analysis.Options{}, []string{diskError, diskWarning, tapeError}},
	} {
		t.Run(name, func(t *testing.T) {
			m.t = t
			m.finds(c.opts, c.want...)
			if m.examined > 0 {
				t.Errorf("%d types were examined again", m.examined)
			}
		})
	}
}

func TestFocus(t *testing.T) {
	load := loader(t)
	for file, want := range map[string][]string{tape: {tapeError}, disk: {diskError, diskWarning}, attrs: {diskError, diskWarning}} {
		t.Run(filepath.Base(file), func(t *testing.T) {
			m := load(t)
			focus := analysis.Options{Focus: m.path(file)}
			if report := m.finds(focus, want...); !report.Partial || len(report.Involving(m.snapshot.File(focus.Focus))) != 1 {
				t.Errorf("Partial is %t, with %d types", report.Partial, len(report.Types))
			}
			if report := m.finds(analysis.Options{}, diskError, diskWarning, tapeError); report.Partial || m.examined != 2 {
				t.Errorf("Partial is %t, and %d types were examined, want the provider and the other resource", report.Partial, m.examined)
			}
			if m.finds(focus, diskError, diskWarning, tapeError).Partial {
				t.Error("a report is partial although every type is known")
			}
		})
	}
}

func TestGeneratedFilesGetOnlyErrors(t *testing.T) {
	m := loader(t)(t)
	for _, file := range []string{disk, tape} {
		m.edit(file, "package ", "// Code generated by a tool. DO NOT EDIT.\n\npackage ")
	}
	m.finds(analysis.Options{}, diskError, tapeError)
}

func TestASharedMistakeIsOneFinding(t *testing.T) {
	m := loader(t)(t)
	m.edit(tape, `"Label": label`, `"size": attrs.Size()`)
	m.edit(tape, "import (", "import (\n\""+testprovider.Module+"/internal/attrs\"")
	f := m.finds(analysis.Options{}, diskError, diskWarning).Findings[0]
	if f.Type != "example_disk" || !slices.ContainsFunc(f.Related, func(r hints.Related) bool { return r.Message == "example_tape is affected too" }) {
		t.Errorf("it is about %s, and related to %v", f.Type, f.Related)
	}
}

func TestASyntaxErrorBringsAndHidesNothing(t *testing.T) {
	load := loader(t)
	for name, c := range map[string]struct {
		file, old, text string
		want            []string
	}{
		"in a helper":        {attrs, "Optional: true,", "Optional: true, Comp ,,", []string{diskWarning, tapeError}},
		"in a schema":        {tape, `"Label": label}}`, `"Label": label, "`, []string{diskError, diskWarning}},
		"in a method":        {disk, "&state)", "&state)\nif state. {{", []string{diskError, tapeError}},
		"in an unused brace": {disk, "return 1 }", "return 1", []string{diskError, diskWarning, tapeError}},
	} {
		t.Run(name, func(t *testing.T) {
			m := load(t)
			m.edit(c.file, c.old, c.text)
			if problems := strings.Join(m.finds(analysis.Options{}, c.want...).Problems, "\n"); !strings.Contains(problems, filepath.Base(c.file)) {
				t.Errorf("the problems do not name the file: %q", problems)
			}
		})
	}
}

func TestARuleThatPanicsLosesOnlyItsOwnFindings(t *testing.T) {
	rule := rules.Named("invalid-name")
	original := *rule
	t.Cleanup(func() { *rule = original })
	rule.Check = func(p *rules.Pass) {
		original.Check(p)
		if len(p.Findings) > 0 {
			panic("out of order")
		}
	}
	problems := loader(t)(t).finds(analysis.Options{}, diskError, diskWarning).Problems
	if len(problems) != 1 || !strings.HasPrefix(problems[0], "example_tape under invalid-name") || !strings.Contains(problems[0], "out of order") {
		t.Errorf("the problems are %q", problems)
	}
}

func TestACancelledAnalysisLeavesNothingBehind(t *testing.T) {
	m := loader(t)(t)
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	if _, err := m.analyzer.Analyze(ctx, m.snapshot, analysis.Options{Progress: func(int, int) { cancel() }}); !errors.Is(err, context.Canceled) {
		t.Errorf("the error is %v", err)
	}
	m.finds(analysis.Options{}, diskError, diskWarning, tapeError)
}
