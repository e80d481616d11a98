package main

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tfpf-ls/tfpf-ls/internal/cli"
	"github.com/tfpf-ls/tfpf-ls/internal/testprovider"
)

// Schema entries with one finding each.
const (
	safeError   = `"size": schema.Int64Attribute{Optional: true, Default: int64default.StaticInt64(10)},` + "\n"
	unsafeError = `"name": schema.StringAttribute{Required: true, Computed: true},` + "\n"
	justHint    = `"rules": schema.SetNestedAttribute{Optional: true, NestedObject: schema.NestedAttributeObject{Attributes: map[string]schema.Attribute{
		"key": schema.StringAttribute{Required: true},
		"port": schema.Int64Attribute{Required: true},
	}}},` + "\n"
	clean = `"title": schema.StringAttribute{Optional: true},` + "\n"
)

// A result is what a command line did.
type result struct {
	t              *testing.T
	args           []string
	status         int
	stdout, stderr string
}

func execute(t *testing.T, dir string, args ...string) result {
	t.Helper()
	return executeIn(t.Context(), t, dir, strings.NewReader(""), args)
}

func executeIn(ctx context.Context, t *testing.T, dir string, stdin io.Reader, args []string) result {
	var stdout, stderr strings.Builder
	status := run(ctx, &cli.Env{Dir: dir, Stdout: &stdout, Stderr: &stderr, Version: "v1.2.3"}, stdin, args)
	return result{t, args, status, stdout.String(), stderr.String()}
}

func (r result) fail(format string, args ...any) {
	r.t.Helper()
	r.t.Fatalf("tfpf-ls %q: "+format+"\nstdout:\n%s\nstderr:\n%s", append(append([]any{r.args}, args...), r.stdout, r.stderr)...)
}

func (r result) exits(status int) result {
	r.t.Helper()
	if r.status != status {
		r.fail("exit status %d, want %d", r.status, status)
	}
	return r
}

func (r result) prints(parts ...string) result {
	r.t.Helper()
	for _, part := range parts {
		if !strings.Contains(r.stdout, part) {
			r.fail("stdout lacks %q", part)
		}
	}
	return r
}

func (r result) omits(part string) result {
	r.t.Helper()
	if strings.Contains(r.stdout, part) {
		r.fail("stdout has %q", part)
	}
	return r
}

func (r result) printsLines(n int) result {
	r.t.Helper()
	if got := strings.Count(r.stdout, "\n"); got != n {
		r.fail("%d lines, want %d", got, n)
	}
	return r
}

func (r result) says(part string) result {
	r.t.Helper()
	if !strings.Contains(r.stderr, part) {
		r.fail("stderr lacks %q", part)
	}
	return r
}

// refuses expects what bad input gets: one line that names the cause, no results, and exit status 2.
func (r result) refuses(cause string) {
	r.t.Helper()
	r.exits(2).says(cause).printsLines(0)
	if strings.Count(r.stderr, "\n") != 1 {
		r.fail("the error is not one line")
	}
}

func (r result) decode(into any) {
	r.t.Helper()
	if err := json.Unmarshal([]byte(r.stdout), into); err != nil {
		r.fail("%v", err)
	}
}

func write(t *testing.T, dir, name, text string) {
	t.Helper()
	path := filepath.Join(dir, name)
	if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o777), os.WriteFile(path, []byte(text), 0o666)); err != nil {
		t.Fatal(err)
	}
}

func TestBadCommandLines(t *testing.T) {
	t.Parallel()
	dir := testprovider.New(t, clean)
	for line, cause := range map[string]string{
		"chekc":                        "did you mean check?",
		"./...":                        "unknown command",
		"--nope":                       "unknown flag: --nope",
		"check --nope":                 "see tfpf-ls check --help",
		"check --format xml":           "choose one of full, concise, json, github, sarif",
		"check --fail-on always":       "choose one of error, warning, hint, never",
		"check --select invalid-flag":  "did you mean invalid-flags?",
		"check --ignore zzz":           `--ignore: unknown rule "zzz"`,
		"check --select=":              "--select is empty",
		"check --new-from-rev=":        "--new-from-rev is empty",
		"check --unsafe-fixes":         "needs --fix",
		"check --tags a&b":             "not a build tag",
		"check ./missing":              "./missing does not exist",
		"check ./missing/...":          "does not exist",
		"check ./internal/zz...":       "matches no package",
		"check go.mod":                 "not a Go file",
		"check example.org/elsewhere":  "is not a file, a folder or a package",
		"schema --type example_thingy": "did you mean example_thing?",
		"schema --format yaml":         "choose one of markdown, json",
		"diff":                         "one git revision",
		"diff a b c":                   "one git revision",
		"reproduce":                    "takes one place",
		"reproduce a.go:1 b.go:2":      "takes one place",
		"reproduce main.go":            "is not a Go file and a line",
		"reproduce main.go:0":          "is not a Go file and a line",
		"reproduce go.mod:1":           "is not a Go file and a line",
		"reproduce missing.go:1":       "missing.go does not exist",
		"reproduce main.go:999":        "main.go has no line 999",
		"reproduce main.go:1":          "there is no finding at main.go:1",
		"reproduce --format tf a.go:1": "choose one of hcl, go",
		"rule zzz":                     "unknown rule",
		"version 2":                    "no arguments",
		"serve --log-file .":           "--log-file",
	} {
		execute(t, dir, strings.Fields(line)...).refuses(cause)
	}
}

func TestBadModules(t *testing.T) {
	t.Parallel()
	for _, command := range [][]string{{"check"}, {"schema"}, {"diff", "HEAD"}} {
		execute(t, t.TempDir(), command...).refuses("no go.mod")
	}
	dir := testprovider.New(t, clean)
	goMod := testprovider.Read(t, dir)["go.mod"]

	write(t, dir, "go.mod", goMod+"require (\n")
	execute(t, dir, "check").refuses("go.mod")
	write(t, dir, "go.mod", goMod+"nonsense 1\n")
	execute(t, dir, "check").refuses("unknown directive: nonsense")
	write(t, dir, "go.mod", goMod)

	write(t, dir, ".tfpf-ls.yaml", "tags: []\nrule: {}\n")
	execute(t, dir, "check").refuses(`.tfpf-ls.yaml:2: unknown key "rule"`)
}

func TestNoGo(t *testing.T) {
	dir := testprovider.New(t, clean)
	t.Setenv("PATH", t.TempDir())
	execute(t, dir, "check").refuses("go command is not on PATH")
}

func TestModuleWithoutTheFramework(t *testing.T) {
	t.Parallel()
	dir := testprovider.Files{"go.mod": "module example.com/plain\n", "main.go": "package main\n"}.Write(t)
	execute(t, dir, "check").exits(0).says("nothing to check").printsLines(0)
	execute(t, dir, "check", "--format", "json").exits(0).prints(`"findings": []`, `"types": 0`)
	execute(t, dir, "schema", "--format", "json").exits(0).prints(`"provider_schemas":{}`)
}

func TestHelpRuleAndVersion(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	execute(t, dir, "--help").exits(0).prints("check", "reproduce", "schema", "diff", "rule", "serve", "Exit status")
	execute(t, dir, "check", "--help").exits(0).prints("--new-from-rev REV", "full, concise, json, github, sarif")
	execute(t, dir, "version").exits(0).prints("tfpf-ls v1.2.3\n")
	execute(t, dir, "--version").exits(0).prints("tfpf-ls v1.2.3\n")
	execute(t, dir, "rule").exits(0).prints("invalid-flags ", "unused-ignore ")
	execute(t, dir, "rule", "invalid-flags").exits(0).prints("# invalid-flags", "Required: true, Computed: true")
	execute(t, dir, "rule", "missing-upgrader").exits(0).prints("Start a new schema version (`docs/refactorings.md#a-new-schema-version`)")
}
