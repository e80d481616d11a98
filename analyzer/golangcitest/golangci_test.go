// Package golangcitest tests the plugin in a real golangci-lint. It is a module of its own, so that those who import
// the analyzer do not depend on every linter. The golangci step of .ci/run builds the program and runs the tests.
package golangcitest

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/tfpf-ls/tfpf-ls/internal/testprovider"
)

const settings = `version: "2"
linters:
  default: none
  enable: [tfpf, nolintlint]
  settings:
    custom:
      tfpf:
        type: module
issues:
  max-same-issues: 0
`

// A project is a provider, with a cache of its own that all its runs share.
type project struct {
	*testing.T
	dir, cache string
}

func newProject(t *testing.T, fixture string) project {
	t.Helper()
	files := testprovider.Expand(t, fixture)
	files[".golangci.yml"] = settings
	return project{t, files.Write(t), t.TempDir()}
}

type issue struct {
	FromLinter, Text string
	Pos              struct{ Filename string }
	SourceLines      []string
}

// run returns the issues, and the log, which says what came from the cache.
func (p project) run(args ...string) (issues []issue, log string, err error) {
	p.Helper()
	flags := []string{"run", "--allow-parallel-runners", "--issues-exit-code=0", "--show-stats=false", "--output.json.path=stdout"}
	cmd := exec.CommandContext(p.Context(), testprovider.Need(p.T, "golangci-lint-tfpf"), append(flags, args...)...)
	var stderr bytes.Buffer
	cmd.Dir, cmd.Stderr = p.dir, &stderr
	cmd.Env = append(cmd.Environ(), "GOLANGCI_LINT_CACHE="+p.cache, "GL_DEBUG=goanalysis/issues/cache")
	out, err := cmd.Output()
	if err != nil {
		return nil, stderr.String(), err
	}
	var printed struct{ Issues []issue }
	err = json.Unmarshal(out, &printed)
	return printed.Issues, stderr.String(), err
}

// lint fails the test unless the issues, written as "FILE: LINTER: TEXT", begin as wanted. It returns the log.
func (p project) lint(args []string, want ...string) string {
	p.Helper()
	issues, log, err := p.run(args...)
	if err != nil {
		p.Fatalf("%v\n%s", err, log)
	}
	var got []string
	for _, i := range issues {
		got = append(got, fmt.Sprintf("%s: %s: %s", filepath.Base(i.Pos.Filename), i.FromLinter, i.Text))
	}
	if !slices.EqualFunc(got, want, strings.HasPrefix) {
		p.Fatalf("got %q, want %q", got, want)
	}
	return log
}

func (p project) want(issues ...string) string {
	p.Helper()
	return p.lint(nil, issues...)
}

func (p project) read(name string) string {
	p.Helper()
	text, err := os.ReadFile(filepath.Join(p.dir, name))
	if err != nil {
		p.Fatal(err)
	}
	return string(text)
}

func (p project) write(name, text string) {
	p.Helper()
	if err := os.WriteFile(filepath.Join(p.dir, name), []byte(text), 0o644); err != nil {
		p.Fatal(err)
	}
}

func (p project) replace(name, old, text string) {
	p.Helper()
	before := p.read(name)
	if !strings.Contains(before, old) {
		p.Fatalf("%s has no %q", name, old)
	}
	p.write(name, strings.Replace(before, old, text, 1))
}

const (
	attrs  = "internal/attrs/attrs.go"
	shared = `
"size": attrs.Size(true),
"tall": schema.Int64Attribute{Optional: true, Computed: attrs.TallIsComputed, Default: int64default.StaticInt64(2)},
-- ` + attrs + ` --
const TallIsComputed = true

func Size(computed bool) schema.Attribute {
	return schema.Int64Attribute{Optional: true, Computed: computed, Default: int64default.StaticInt64(1)}
}
-- examples/thing.tf --
resource "example_thing" "a" {
  size = 1
}
`
	inAttrs = `attrs.go: tfpf: default-without-computed: "size" has a Default but is not Computed, so the provider will not load (internal/provider/thing.go:`
)

func TestAWarmCacheFollowsEditsElsewhere(t *testing.T) {
	p := newProject(t, shared)
	p.want()
	for _, edit := range []struct{ name, old, text, issue string }{
		{testprovider.File, "Size(true)", "Size(false)", inAttrs},
		{attrs, "= true", "= false", `thing.go: tfpf: default-without-computed: "tall"`},
		{"examples/thing.tf", "size", "sise", `thing.go: tfpf: bad-example: examples/thing.tf:2: example_thing has no argument "sise"`},
	} {
		p.replace(edit.name, edit.old, edit.text)
		p.want(edit.issue)
		p.replace(edit.name, edit.text, edit.old)
		p.want()
	}
}

func TestAWarmCacheFollowsTheSettings(t *testing.T) {
	p := newProject(t, strings.Replace(shared, "Size(true)", "Size(false)", 1))
	p.want(inAttrs)
	p.write(".tfpf-ls.yaml", "rules: {default-without-computed: off}\n")
	p.want()
	p.write(".tfpf-ls.yaml", "rules: {invalid-flag: off}\n")
	if _, log, err := p.run(); err == nil || !strings.Contains(log, "did you mean invalid-flags?") {
		t.Errorf("got %v\n%s", err, log)
	}
	p.lint([]string{"--enable-only=nolintlint"})
}

func TestAWarmCacheFollowsAMemberOfTheWorkspace(t *testing.T) {
	t.Setenv("GOWORK", "")
	member := newProject(t, shared)
	p := project{t, t.TempDir(), member.cache}
	p.write("go.work", fmt.Sprintf("go 1.26.0\n\nuse %q\n", member.dir))
	p.write(".golangci.yml", settings)
	onlyAttrs := []string{filepath.Join(member.dir, filepath.Dir(attrs))}
	p.lint(onlyAttrs)
	member.replace(testprovider.File, "Size(true)", "Size(false)")
	p.lint(onlyAttrs, inAttrs)
}

func TestAnEditThatChangesNoFindingKeepsTheCache(t *testing.T) {
	p := newProject(t, strings.Replace(shared, "Size(true)", "Size(false)", 1))
	p.want(inAttrs)
	p.write("main.go", p.read("main.go")+"\n// The end.\n")
	if log := p.want(inAttrs); !strings.Contains(log, "analyzing 1/") {
		t.Errorf("more than the edited package was linted again:\n%s", log)
	}
}

func TestFix(t *testing.T) {
	p := newProject(t, `
"name": schema.StringAttribute{Required: true, Default: stringdefault.StaticString("n")},
"size": schema.Int64Attribute{
	Optional: true,
	Default: int64default.StaticInt64(1),
},
"tall": schema.Int64Attribute{Optional: true, Default: int64default.StaticInt64(2)},
"wide": schema.Int64Attribute{Optional: true, Default: int64default.StaticInt64(3)}, //nolint:tfpf`)
	const left = `thing.go: tfpf: default-without-computed: "name"`
	p.lint([]string{"--fix"}, left)
	p.want(left)
	if got := p.read(testprovider.File); strings.Count(got, "Computed: true") != 2 || !strings.Contains(got, "//nolint:tfpf") {
		t.Errorf("got\n%s", got)
	}
	testprovider.CompileTests(t, "", testprovider.Read(t, p.dir))
}

func TestSettingsOfThePluginAreRefused(t *testing.T) {
	p := newProject(t, shared)
	p.replace(".golangci.yml", "type: module", "type: module\n        settings: {rules: {}, tags: [beta]}")
	if _, log, err := p.run(); err == nil || !strings.Contains(log, "its settings belong in .tfpf-ls.yaml") {
		t.Errorf("got %v\n%s", err, log)
	}
}

// TestNolint holds golangci-lint to the scopes that the other front ends give its comments. With nolintlint, it also
// shows that a comment which suppresses a finding counts as used.
func TestNolint(t *testing.T) {
	p := newProject(t, `
"A": schema.StringAttribute{Optional: true}, //nolint:tfpf // why
"B": schema.StringAttribute{Optional: true}, //nolint: nolintlint, TFPF
//nolint:tfpf
// More.
"c": schema.SingleNestedAttribute{Optional: true, Attributes: map[string]schema.Attribute{
	"D": schema.StringAttribute{Optional: true},
}},
"e": schema.SingleNestedAttribute{Optional: true, Attributes: map[string]schema.Attribute{ //nolint:tfpf,nolintlint
	"SHOWN_1": schema.StringAttribute{Optional: true},
}},
"SHOWN_2": schema.StringAttribute{Optional: true}, //nolint:nolintlint,tfpf why

//nolint:errcheck
//nolint:tfpf,nolintlint
"SHOWN_3": schema.StringAttribute{Optional: true},
"count": schema.Int64Attribute{Optional: true}, //nolint:tfpf // it is only a hint here
-- .tfpf-ls.yaml --
rules: {reserved-name: hint}
`)
	shown := []string{"SHOWN_1", "SHOWN_2", "SHOWN_3"}
	issues, log, err := p.run()
	if err != nil || !slices.EqualFunc(issues, shown, func(i issue, name string) bool {
		return strings.Contains(i.SourceLines[0], name) && i.FromLinter == "tfpf"
	}) {
		t.Errorf("got %+v and %v\n%s", issues, err, log)
	}
}
