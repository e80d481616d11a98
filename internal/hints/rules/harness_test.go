package rules_test

import (
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"github.com/tfpf-ls/tfpf-ls/internal/analysis"
	"github.com/tfpf-ls/tfpf-ls/internal/edit"
	"github.com/tfpf-ls/tfpf-ls/internal/hints"
	"github.com/tfpf-ls/tfpf-ls/internal/hints/fixes"
	"github.com/tfpf-ls/tfpf-ls/internal/testprovider"
	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
)

// A bench analyzes many fixtures as unsaved files of one empty module, so that the framework is found and read once.
type bench struct{ empty *workspace.Snapshot }

func newBench(t *testing.T) bench {
	t.Helper()
	files := testprovider.Expand(t, "")
	s, err := workspace.Load(t.Context(), files.Write(t), workspace.Options{})
	if err != nil {
		t.Fatal(err)
	}
	for _, importPath := range testprovider.Libraries() {
		s.Relevant(importPath) // later snapshots keep it
	}
	for _, name := range files.GoFiles() {
		s = s.Remove(filepath.Join(s.Root, name))
	}
	return bench{s}
}

// expand completes a fixture, adding the generated helpers if it uses them without having a package of that name.
func expand(t *testing.T, source string) testprovider.Files {
	t.Helper()
	archive := txtar.Parse([]byte(source))
	if strings.Contains(string(archive.Comment), "planmodifiers.") && !strings.Contains(source, "-- "+fixes.DefaultHelpers) {
		for name, text := range fixes.HelperFiles("") {
			archive.Files = append(archive.Files, txtar.File{Name: name, Data: []byte(text)})
		}
	}
	return testprovider.Expand(t, string(txtar.Format(archive)))
}

// sourcesOf returns the names of the files that rules read: Go source, and the examples and docs.
func sourcesOf(files testprovider.Files) []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(files)), func(name string) bool {
		isStep, _ := filepath.Match("?.tf", filepath.Base(name))
		return isStep || !strings.HasSuffix(name, ".go") && !workspace.IsCompanion(name)
	})
}

// analyze runs every rule on a module, as if with another version of the framework when one is given.
func (b bench) analyze(t *testing.T, files testprovider.Files, framework string) *analysis.Report {
	t.Helper()
	s := b.empty
	for _, name := range sourcesOf(files) {
		s = s.Edit(filepath.Join(s.Root, name), files[name])
	}
	if framework != "" {
		s.FrameworkVersion = framework
	}
	report, err := new(analysis.Analyzer).Analyze(t.Context(), s, analysis.Options{WantsFixes: analysis.AllFixes})
	if err != nil {
		t.Fatal(err)
	}
	if len(report.Problems) > 0 {
		t.Fatalf("problems: %q", report.Problems)
	}
	return report
}

func findingsOf(report *analysis.Report, names ...string) []*hints.Finding {
	return slices.DeleteFunc(slices.Clone(report.Findings), func(f *hints.Finding) bool { return !slices.Contains(names, f.Rule) })
}

// relative returns a file's name within the report's module.
func relative(report *analysis.Report, path string) string {
	return filepath.ToSlash(strings.TrimPrefix(path, report.Snapshot.Root+string(filepath.Separator)))
}

// applied returns the files of a report's module after a change.
func applied(t *testing.T, report *analysis.Report, files testprovider.Files, change *edit.Change) testprovider.Files {
	t.Helper()
	changed, err := change.RenderIn(report.Snapshot)
	if err != nil {
		t.Fatal(err)
	}
	files = maps.Clone(files)
	for _, f := range changed {
		files[relative(report, f.Path)] = f.New
	}
	return files
}

// A fixer says which fixes to apply.
type fixer struct {
	rules     []string
	title     *regexp.Regexp // nil for the one that `check --fix --unsafe-fixes` takes
	framework string
}

func (x fixer) choose(f *hints.Finding) *edit.Change {
	for _, fix := range f.Fixes {
		if x.title == nil && fix.Safety != hints.EditorOnly || x.title != nil && x.title.MatchString(fix.Title) {
			return fix.Change
		}
	}
	return nil
}

// fix applies fixes until there are none left, and checks that they bring no new error or warning.
func (b bench) fix(t *testing.T, before *analysis.Report, files testprovider.Files, x fixer) testprovider.Files {
	t.Helper()
	report := before
	for range 10 {
		var changes []*edit.Change
		for _, f := range findingsOf(report, x.rules...) {
			changes = append(changes, x.choose(f))
		}
		merged, _ := edit.Merge(changes...)
		if !merged.Applicable() {
			checkNothingNew(t, before, report)
			return files
		}
		files = applied(t, report, files, merged)
		report = b.analyze(t, files, x.framework)
	}
	t.Fatalf("the fixes do not converge:\n%s", files[testprovider.File])
	return nil
}

func checkNothingNew(t *testing.T, before, after *analysis.Report) {
	t.Helper()
	for _, f := range after.Findings {
		count := func(r *analysis.Report) int {
			return len(slices.DeleteFunc(findingsOf(r, f.Rule), func(other *hints.Finding) bool { return other.Severity < f.Severity }))
		}
		if f.Severity > hints.Hint && count(after) > count(before) {
			t.Errorf("a fix brought a new %s at %s: %s: %s", f.Severity, f.Span, f.Rule, f.Message)
		}
	}
}

// A trial is a provider before and after its fixes, and the configurations that tell them apart.
type trial struct {
	name          string
	before, after testprovider.Files
	configs       testprovider.Files // 1.tf, 2.tf and so on, with after/1.tf where the fix changes the configuration
	provable      []*hints.Finding   // their triggers must fail before the fixes
}

// steps returns the configurations to apply. Before the fix they end at the first that fails for want of it.
func (tr trial) steps(label string) (steps []testprovider.Step) {
	for _, name := range slices.Sorted(maps.Keys(tr.configs)) {
		if matched, _ := filepath.Match("?.tf", name); !matched {
			continue
		}
		config, replaced := tr.configs[label+"/"+name]
		if !replaced {
			config = tr.configs[name]
		}
		steps = append(steps, testprovider.ParseStep(config, label, "always"))
		if label == "before" && testprovider.ParseStep(config, label).Outcome != testprovider.Passes {
			break
		}
	}
	return steps
}

// run compiles every provider of the trials, and applies their configurations with OpenTofu.
func run(t *testing.T, trials []trial) {
	t.Helper()
	if testing.Short() || len(trials) == 0 {
		return
	}
	var modules []testprovider.Files
	for _, tr := range trials {
		modules = append(modules, tr.before, tr.after)
	}
	binary := testprovider.Build(t, modules...)
	for _, tr := range trials {
		tr.prove(t, binary)
		stages := map[string]testprovider.Files{"before": tr.before, "after": tr.after}
		if maps.Equal(tr.before, tr.after) {
			delete(stages, "after")
			if slices.ContainsFunc(tr.steps("after"), func(s testprovider.Step) bool { return strings.Contains(s.Config, "# after:") }) {
				t.Errorf("%s: a configuration speaks of a fix, but nothing was fixed", tr.name)
			}
		}
		for label, module := range stages {
			if steps := tr.steps(label); len(steps) > 0 {
				t.Run(tr.name+"@"+label, func(t *testing.T) {
					t.Parallel()
					session := binary.Start(t, module)
					if state, stored := tr.configs["0.tfstate"]; stored {
						session.Write("terraform.tfstate", state)
					}
					session.Apply(steps...)
				})
			}
		}
	}
}
