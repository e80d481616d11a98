package explain_test

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"github.com/tfpf-ls/tfpf-ls/internal/analysis"
	"github.com/tfpf-ls/tfpf-ls/internal/ide/explain"
	"github.com/tfpf-ls/tfpf-ls/internal/schemaindex"
	"github.com/tfpf-ls/tfpf-ls/internal/testprovider"
	"github.com/tfpf-ls/tfpf-ls/internal/tfoutput"
	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
)

var update = flag.Bool("update", false, "rewrite the answers in the fixtures")

// TestCauses runs the fixtures in testdata/causes. Each is a provider, followed by pairs of files: ask/NAME has Terraform's
// output or an address, and the next has the answer. In a stack, LINE(text) is the number of the line with that text.
func TestCauses(t *testing.T) {
	paths, err := filepath.Glob("testdata/causes/*.txtar")
	if err != nil || len(paths) == 0 {
		t.Fatalf("no fixtures: %v", err)
	}
	for _, path := range paths {
		t.Run(strings.TrimSuffix(filepath.Base(path), ".txtar"), func(t *testing.T) {
			t.Parallel()
			archive, err := txtar.ParseFile(path)
			if err != nil {
				t.Fatal(err)
			}
			p := providerOf(t, string(txtar.Format(archive)))
			for i, f := range archive.Files {
				if !strings.HasPrefix(f.Name, "ask/") {
					continue
				}
				got, want := answerTo(t, p, string(f.Data)), &archive.Files[i+1]
				if got != string(want.Data) && !*update {
					t.Errorf("%s: got\n%s\nwant\n%s", f.Name, got, want.Data)
				}
				want.Data = []byte(got)
			}
			if *update {
				if err := os.WriteFile(path, txtar.Format(archive), 0o644); err != nil {
					t.Fatal(err)
				}
			}
		})
	}
}

func providerOf(t *testing.T, source string) *explain.Provider {
	t.Helper()
	s, err := workspace.Load(t.Context(), testprovider.New(t, source), workspace.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return &explain.Provider{Analyzer: new(analysis.Analyzer), Snapshot: s}
}

var lineMarker = regexp.MustCompile(`LINE\((.*)\)`)

func answerTo(t *testing.T, p *explain.Provider, question string) string {
	t.Helper()
	var b strings.Builder
	if address := strings.TrimSpace(question); !strings.Contains(address, " ") {
		e, err := p.Address(t.Context(), address)
		if err != nil {
			return err.Error() + "\n"
		}
		for _, step := range e.Trail {
			fmt.Fprintf(&b, "%s\n\t%s\n", strings.TrimPrefix(step.Method+": "+step.Message, ": "), sourceLine(step.Span))
		}
		return b.String()
	}
	source := p.Snapshot.File(filepath.Join(p.Snapshot.Root, testprovider.File))
	question = lineMarker.ReplaceAllStringFunc(question, func(marker string) string {
		line, _ := source.Position(strings.Index(source.Text, lineMarker.FindStringSubmatch(marker)[1]))
		return strconv.Itoa(line)
	})
	for _, problem := range tfoutput.Parse(question) {
		e, err := p.Problem(t.Context(), problem)
		if err != nil {
			return err.Error() + "\n"
		}
		if len(e.Cures) == 0 {
			t.Errorf("no cure for: %s", e.Summary)
		}
		fmt.Fprintf(&b, "%s: %s\n", strings.TrimSuffix(e.Type+"."+e.Attribute, "."), e.Summary)
		if len(e.Candidates) > 0 {
			fmt.Fprintf(&b, "candidates: %s\n", strings.Join(e.Candidates, ", "))
		}
		for _, c := range e.Causes[:min(len(e.Causes), 3)] {
			fmt.Fprintf(&b, "- %s\n\t%s\n", c.Message, sourceLine(c.Span))
			if c.Finding != nil {
				fmt.Fprintf(&b, "\t%s, fixes: %d\n", c.Rule, len(c.Finding.Fixes))
			}
		}
	}
	return b.String()
}

func sourceLine(span workspace.Span) string {
	line, _ := span.File.Position(int(span.Start))
	return strings.Join(strings.Fields(span.File.Line(line).Text()), " ")
}

// A user's plan may have thousands of changes that are not this provider's, or are of another release.
func TestWhatIsMissingIsLookedForOnce(t *testing.T) {
	p := providerOf(t, `"note": schema.StringAttribute{Required: true},`)
	for _, address := range []string{"other_thing.note", "example_thing.gone"} {
		allocations := testing.AllocsPerRun(1, func() { // after a first run
			if _, err := p.Address(t.Context(), address); err == nil {
				t.Errorf("%s was found", address)
			}
		})
		if allocations > 100 {
			t.Errorf("the second question about %s takes %v allocations, so some code was run again", address, allocations)
		}
	}
}

func TestTrailOfAReport(t *testing.T) {
	source, err := os.ReadFile("testdata/causes/trail.txtar")
	if err != nil {
		t.Fatal(err)
	}
	p := providerOf(t, string(source))
	r, err := p.Analyzer.Analyze(t.Context(), p.Snapshot, analysis.Options{})
	if err != nil {
		t.Fatal(err)
	}
	thing := r.Types[slices.IndexFunc(r.Types, func(t *schemaindex.Type) bool { return t.Address() == "example_thing" })]
	note := thing.Schema.Root.Child("note")
	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	if trail := explain.TrailOf(cancelled, r, thing, note); trail != nil {
		t.Errorf("a cancelled request got %v", trail)
	}
	const want = "Sent as `Request.Note` in Create; read back from `Reply.Note` in Create and Read."
	if got := explain.TrailOf(t.Context(), r, thing, note).Line(); got != want {
		t.Errorf("got %q, want %q", got, want)
	}
	id := thing.Schema.Root.Child("id")
	first, second := explain.TrailOf(t.Context(), r, thing, id), explain.TrailOf(t.Context(), r, thing, id)
	if len(first.Of(explain.Assigned)) != 2 || &first[0] != &second[0] {
		t.Errorf("the report should have kept the two assignments of another attribute, got %v", first)
	}
	if _, err := p.Address(cancelled, "example_thing"); !errors.Is(err, context.Canceled) {
		t.Errorf("a cancelled request got the error %v", err)
	}
}
