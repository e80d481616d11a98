package version_test

import (
	"flag"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/tools/txtar"

	"github.com/tfpf-ls/tfpf-ls/internal/analysis"
	"github.com/tfpf-ls/tfpf-ls/internal/edit"
	"github.com/tfpf-ls/tfpf-ls/internal/hints"
	"github.com/tfpf-ls/tfpf-ls/internal/ide/refactor"
	"github.com/tfpf-ls/tfpf-ls/internal/ide/version"
	"github.com/tfpf-ls/tfpf-ls/internal/schemadiff"
	"github.com/tfpf-ls/tfpf-ls/internal/testprovider"
	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
)

var update = flag.Bool("update", false, "rewrite the N.golden sections")

// TestReleases takes each provider in testdata through its releases. Release 0 is the fixture's code, as package
// testprovider completes it. Release N has these sections, each optional:
//
//	N.edit     lines of `old => new`, which the author changes. Then the action starts a new version from the last tag.
//	N.by-hand  likewise, for a release without the action.
//	N.map      `set key`: the refactoring makes a map of that set, in the place of the action.
//	N.todo     the start of each decision that is left to the author.
//	N.golden   what is added at the end of the file.
//	N.tf       a configuration. What it stores must plan no change under each later release's configuration.
//	N.fails    what OpenTofu prints in the place of that.
//	N.stores   like N.tf, for a release that is only upgraded from.
//
// The supplied Read changes nothing, so an empty plan is the upgraders' work alone.
func TestReleases(t *testing.T) {
	paths, _ := filepath.Glob("testdata/*.txtar")
	histories, modules := map[string][]release{}, []testprovider.Files{}
	for _, path := range paths {
		name := strings.TrimSuffix(filepath.Base(path), ".txtar")
		t.Run(name, func(t *testing.T) { histories[name] = releasesOf(t, path) })
		for _, r := range histories[name] {
			modules = append(modules, r.files)
		}
	}
	if testing.Short() || len(modules) == 0 {
		return
	}
	binary := testprovider.Build(t, modules...)
	for name, releases := range histories {
		t.Run(name+" under OpenTofu", func(t *testing.T) {
			t.Parallel()
			for i, first := range releases {
				later := slices.DeleteFunc(slices.Clone(releases[i+1:]), func(r release) bool { return r.config == "" })
				if first.config+first.stores != "" && len(later) > 0 {
					planLater(t, binary.Start(t, first.files), first, later)
				}
			}
		})
	}
}

type release struct {
	tag                   string
	files                 testprovider.Files
	config, fails, stores string
}

func planLater(t *testing.T, session *testprovider.Session, first release, later []release) {
	session.Write("main.tf", first.config+first.stores)
	if status, output := session.Run("apply", "-auto-approve"); status != 0 {
		t.Fatalf("%s does not apply:\n%s", first.tag, output)
	}
	for _, r := range later {
		session.Switch(r.files)
		session.Write("main.tf", r.config)
		status, output := session.Run("plan", "-detailed-exitcode")
		if (status == 0) != (r.fails == "") {
			t.Errorf("from %s to %s, the plan ends with %d:\n%s", first.tag, r.tag, status, output)
		}
		for want := range strings.Lines(r.fails) {
			if !strings.Contains(strings.Join(strings.Fields(output), " "), strings.TrimSpace(want)) {
				t.Errorf("from %s to %s, the plan lacks %q:\n%s", first.tag, r.tag, want, output)
			}
		}
	}
}

func releasesOf(t *testing.T, path string) (releases []release) {
	archive, err := txtar.ParseFile(path)
	must(t, err)
	section := func(n int, kind string) *txtar.File {
		i := slices.IndexFunc(archive.Files, func(f txtar.File) bool { return f.Name == fmt.Sprint(n, ".", kind) })
		if i < 0 {
			return &txtar.File{}
		}
		return &archive.Files[i]
	}
	text := func(n int, kind string) string { return string(section(n, kind).Data) }
	source := &txtar.Archive{Comment: archive.Comment}
	source.Files = slices.DeleteFunc(slices.Clone(archive.Files), func(f txtar.File) bool { return !strings.HasSuffix(f.Name, ".go") })
	p := newProject(t, string(txtar.Format(source)))
	p.git("init", "--quiet")
	for n := 0; ; n++ {
		old, set := p.analyze(), strings.Fields(text(n, "map"))
		p.edit(text(n, "edit") + text(n, "by-hand"))
		switch {
		case len(set) == 2:
			p.apply(old, p.setToMap(set[0], set[1]), section(n, "golden"))
		case section(n, "edit").Name != "":
			result, err := p.start(version.LastRelease)
			must(t, err)
			wantDecisions(t, result.Decisions, text(n, "todo"))
			p.apply(old, result.Files, section(n, "golden"))
		case n > 0 && section(n, "by-hand").Name == "":
			if *update {
				must(t, os.WriteFile(path, txtar.Format(archive), 0o644))
			}
			return releases
		}
		tag := fmt.Sprintf("v1.%d.0", n)
		p.commit()
		p.git("tag", tag)
		releases = append(releases, release{tag, maps.Clone(p.files), text(n, "tf"), text(n, "fails"), text(n, "stores")})
	}
}

func wantDecisions(t *testing.T, got []string, want string) {
	t.Helper()
	starts := slices.Collect(strings.Lines(want))
	if !slices.EqualFunc(got, starts, func(decision, start string) bool { return strings.HasPrefix(decision, strings.TrimSpace(start)) }) {
		t.Errorf("the decisions are\n%s\nwant\n%s", strings.Join(got, "\n"), want)
	}
}

// A project is a provider in a folder.
type project struct {
	t        *testing.T
	dir      string
	files    testprovider.Files
	snapshot *workspace.Snapshot
	analyzer analysis.Analyzer
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func newProject(t *testing.T, source string) *project {
	p := &project{t: t, files: testprovider.Expand(t, source)}
	var err error
	p.snapshot, err = workspace.Load(t.Context(), p.files.Write(t), workspace.Options{})
	must(t, err)
	p.dir = p.snapshot.Root
	return p
}

func (p *project) git(args ...string) {
	p.t.Helper()
	cmd := exec.Command(testprovider.Need(p.t, "git"), append([]string{"-c", "user.name=test", "-c", "user.email=test@example.com"}, args...)...)
	cmd.Dir, cmd.Env = p.dir, append(os.Environ(), "GIT_CONFIG_GLOBAL="+os.DevNull)
	if out, err := cmd.CombinedOutput(); err != nil {
		p.t.Fatalf("git %q: %v\n%s", args, err, out)
	}
}

func (p *project) commit() {
	p.git("add", "--all")
	p.git("commit", "--quiet", "--allow-empty", "--message", "Release")
}

func (p *project) write(path, text string) {
	name, err := filepath.Rel(p.dir, path)
	must(p.t, err)
	must(p.t, os.WriteFile(path, []byte(text), 0o644))
	p.files[filepath.ToSlash(name)], p.snapshot = text, p.snapshot.Edit(path, text)
}

// edit replaces the first match of each line's left side, whatever its layout. On the right, \n breaks the line.
func (p *project) edit(script string) {
	p.t.Helper()
	for line := range strings.Lines(script) {
		old, now, _ := strings.Cut(strings.TrimSpace(line), " =>")
		pattern := regexp.MustCompile(strings.Join(strings.Fields(regexp.QuoteMeta(old)), `\s*`))
		names := append([]string{testprovider.File}, p.files.GoFiles()...)
		i := slices.IndexFunc(names, func(name string) bool { return pattern.MatchString(p.files[name]) })
		if i < 0 {
			p.t.Fatalf("no file has %s", old)
		}
		text := p.files[names[i]]
		at := pattern.FindStringIndex(text)
		p.write(filepath.Join(p.dir, names[i]), text[:at[0]]+strings.ReplaceAll(strings.TrimSpace(now), `\n`, "\n")+text[at[1]:])
	}
}

func (p *project) analyze() *analysis.Report {
	report, err := p.analyzer.Analyze(p.t.Context(), p.snapshot, analysis.Options{})
	must(p.t, err)
	return report
}

func (p *project) start(revision string) (*version.Result, error) {
	report := p.analyze()
	return version.Start(p.t.Context(), &p.analyzer, report, report.Involving(p.snapshot.File(filepath.Join(p.dir, testprovider.File))), revision)
}

// mapOffers returns what is offered on a set.
func (p *project) mapOffers(set string) hints.Remedies {
	report := p.analyze()
	for _, t := range report.Types {
		for a := range t.Attributes() {
			if a.Path() == set && a.IsSetOfObjects() {
				return refactor.At(p.snapshot, "", report.Involving(a.Key.File), a.Key)
			}
		}
	}
	p.t.Fatalf("there is no set %s", set)
	return hints.Remedies{}
}

func (p *project) setToMap(set, key string) []edit.FileChange {
	offers := p.mapOffers(set)
	i := slices.IndexFunc(offers.Fixes, func(f hints.Fix) bool {
		return strings.HasSuffix(f.Title, "keyed by "+key+", with a state upgrader (breaks configurations)")
	})
	if i < 0 {
		p.t.Fatalf("the offers are %v", offers)
	}
	files, err := offers.Fixes[i].Change.RenderIn(p.snapshot)
	must(p.t, err)
	return files
}

// apply makes a new version, in which check must find nothing new, and diff the upgrader.
func (p *project) apply(released *analysis.Report, files []edit.FileChange, golden *txtar.File) {
	t, known := p.t, map[string]bool{}
	for _, f := range p.analyze().Findings {
		known[f.Message] = f.Severity == hints.Hint
	}
	for _, file := range files {
		p.write(file.Path, file.New)
	}
	if golden.Name != "" {
		edited := p.snapshot.File(files[0].Path)
		added := edited.Text[edited.Decls[len(files[0].Old.Decls)-1].Span.End:]
		if *update {
			golden.Data = []byte(added)
		}
		if diff := cmp.Diff(string(golden.Data), added); diff != "" {
			t.Errorf("%s (-want +got):\n%s", golden.Name, diff)
		}
	}
	report := p.analyze()
	for _, f := range report.Findings {
		if !known[f.Message] {
			t.Errorf("check finds %s in %q: %s", f.Rule, f.Span.FirstLine().Text(), f.Message)
		}
	}
	if len(report.Problems) > 0 || len(report.Types[0].Unfollowed) > 0 {
		t.Errorf("check gives up: %q %q", report.Problems, report.Types[0].Unfollowed)
	}
	var said []string
	for _, change := range schemadiff.Compare(released, report) {
		if strings.Contains(change.Message, "version") || strings.Contains(change.Message, "PriorSchema") {
			said = append(said, change.Message)
		}
	}
	if len(said) != 1 || !strings.HasSuffix(said[0], "with its state upgrader") {
		t.Errorf("diff says %q", said)
	}
}
