package main

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/tfpf-ls/tfpf-ls/internal/testprovider"
	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
)

func TestCheckJSON(t *testing.T) {
	t.Parallel()
	dir := testprovider.New(t, safeError)
	lines := strings.Split(testprovider.Read(t, dir)[testprovider.File], "\n")
	i := slices.IndexFunc(lines, func(line string) bool { return strings.Contains(line, `"size"`) })
	column := func(text string) float64 { return float64(strings.Index(lines[i], text) + 1) }
	line := float64(i + 1)

	var got map[string]any
	execute(t, filepath.Join(dir, "internal"), "check", "--format", "json").exits(1).decode(&got)
	want := map[string]any{
		"version": 1.0,
		"findings": []any{map[string]any{
			"rule": "default-without-computed", "severity": "error",
			"message": `"size" has a Default but is not Computed, so the provider will not load`,
			"file":    "provider/thing.go", "line": line, "column": column("Default"), "end_line": line, "end_column": column("},"),
			"type": "example_thing", "attribute": "size",
			"related": []any{map[string]any{"file": "provider/thing.go", "line": line, "column": column(`"size"`), "message": "the attribute"}},
			"fixes":   []any{map[string]any{"title": "Make it Optional and Computed", "safe": true}},
		}},
		"summary": map[string]any{"types": 2.0, "undetermined": 0.0},
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestCheckText(t *testing.T) {
	t.Parallel()
	dir := testprovider.New(t, unsafeError)
	execute(t, dir, "check").exits(1).omits("\x1b").
		prints(`| "name": schema.StringAttribute{`, "| ^^^^^^\n", "unsafe fix: Make it Required").
		says("1 error in 2 types; 1 fixable with --fix --unsafe-fixes")
	execute(t, dir, "check", "--format", "concise").exits(1).printsLines(1).
		prints(testprovider.File+":", `: error: "name" is both`, "[invalid-flags]\n")
}

func TestSelectionAndExitStatus(t *testing.T) {
	t.Parallel()
	dir := testprovider.New(t, safeError+unsafeError+justHint)
	write(t, dir, ".tfpf-ls.yaml", "rules: {invalid-flags: warning}\n")
	for flags, want := range map[string]struct{ status, findings int }{
		"":                                  {1, 2},
		"--fail-on never":                   {0, 2},
		"--fail-on hint":                    {1, 3},
		"--select all":                      {1, 3},
		"--select set-nested-diff":          {0, 1},
		"--ignore default-without-computed": {0, 1},
		"--ignore default-without-computed --fail-on warning":                {1, 1},
		"--select set-nested-diff --fail-on hint":                            {1, 1},
		"--select invalid-flags,set-nested-diff --ignore set-nested-diff":    {0, 1},
		"--select invalid-flags --select default-without-computed --tags ab": {1, 2},
	} {
		execute(t, dir, strings.Fields("check --format concise "+flags)...).exits(want.status).printsLines(want.findings)
	}
}

const twoPackages = `"name": schema.StringAttribute{Required: true, Computed: true},
-- internal/provider/other.go --
func (r *other) Schema(_ context.Context, _ resource.SchemaRequest, resp *resource.SchemaResponse) {
	resp.Schema = schema.Schema{Attributes: map[string]schema.Attribute{"size": shared.Size()}}
}
-- internal/shared/size.go --
func Size() schema.Attribute {
	return schema.Int64Attribute{Optional: true, Default: int64default.StaticInt64(10)}
}
`

func TestArguments(t *testing.T) {
	t.Parallel()
	dir := testprovider.New(t, twoPackages)
	write(t, dir, "internal/provider/thing_test.go", "package provider\n")
	for args, want := range map[string]struct{ findings, types int }{
		".":                          {2, 3},
		"./internal/...":             {2, 3},
		"./.../shared":               {1, 1},
		"internal/shared":            {1, 1},
		"internal/provider/thing.go": {1, 1},
		"internal/provider/other.go": {1, 1}, // it holds only the finding's related location
		"internal/provider/thing.go internal/provider/thing_test.go": {1, 1},
		"./... internal/shared":                  {2, 3},
		testprovider.Module + "/internal/shared": {1, 1},
		testprovider.Module + "/...":             {2, 3},
	} {
		var got struct {
			Findings []any
			Summary  struct{ Types int }
		}
		r := execute(t, dir, strings.Fields("check --format json "+args)...)
		r.decode(&got)
		if len(got.Findings) != want.findings || got.Summary.Types != want.types {
			r.fail("want %+v", want)
		}
	}
	execute(t, dir, "check", "internal/provider/thing_test.go").exits(0)
	write(t, dir, "internal/provider/testdata/thing.go", "package thing\n")
	execute(t, dir, "check", "internal/provider/testdata/thing.go").refuses("not part of the provider's build")
}

func TestExclude(t *testing.T) {
	t.Parallel()
	dir := testprovider.New(t, twoPackages)
	for pattern, findings := range map[string]int{"./internal/shared/": 1, "**/{thing,size}.go": 0, "internal/share": 2} {
		write(t, dir, ".tfpf-ls.yaml", "exclude: ['"+pattern+"']\n")
		execute(t, dir, "check", "--format", "concise").printsLines(findings)
	}
}

func TestOtherModulesAndOddPaths(t *testing.T) {
	t.Parallel()
	here := t.TempDir()
	if err := os.Symlink(testprovider.New(t, unsafeError), filepath.Join(here, "a, é: (1)")); err != nil {
		t.Skip(err)
	}
	execute(t, here, "check", "--format", "concise", "a, é: (1)", testprovider.New(t, safeError)+"/...").
		exits(1).printsLines(2).prints("a, é: (1)/"+testprovider.File, "[invalid-flags]", "[default-without-computed]")
	execute(t, here, "check", "--format", "github", "a, é: (1)").exits(1).printsLines(1).
		prints("::error file=a%2C é%3A (1)/"+testprovider.File+",line=", ",title=tfpf-ls invalid-flags::", "\"name\" is both", "%0A")
	execute(t, here, "check", "--format", "sarif", "a, é: (1)").exits(1).prints(`"./a,%20%C3%A9:%20%281%29/` + testprovider.File)
}

func TestAnnotationsStartAtTheCheckout(t *testing.T) {
	dir := testprovider.New(t, unsafeError)
	t.Setenv("GITHUB_WORKSPACE", filepath.Dir(dir))
	execute(t, dir, "check", "--format", "github").prints("file=" + filepath.Base(dir) + "/" + testprovider.File)
}

func TestTags(t *testing.T) {
	t.Parallel()
	dir := testprovider.New(t, `"a": attribute(),`)
	const helper = "\n\npackage provider\n\nimport \"github.com/hashicorp/terraform-plugin-framework/resource/schema\"\n\nfunc attribute() schema.Attribute { return "
	write(t, dir, "internal/provider/stable.go", "//go:build !beta"+helper+"schema.StringAttribute{Optional: true} }\n")
	write(t, dir, "internal/provider/beta.go", "//go:build beta"+helper+"schema.StringAttribute{} }\n")
	execute(t, dir, "check").exits(0)
	execute(t, dir, "check", "--tags", "beta").exits(1)
	execute(t, dir, "check", testprovider.File, "internal/provider/beta.go").exits(0).says("beta.go was not examined")
	write(t, dir, ".tfpf-ls.yaml", "tags: [beta]\n")
	execute(t, dir, "check").exits(1)
}

func TestSyntaxErrorIsNamedAndHidesNothingElse(t *testing.T) {
	t.Parallel()
	dir := testprovider.New(t, twoPackages)
	write(t, dir, "internal/shared/size.go", strings.Replace(testprovider.Read(t, dir)["internal/shared/size.go"], "return", "return (", 1))
	execute(t, dir, "check").exits(2).prints("[invalid-flags]").says("tfpf-ls: " + filepath.FromSlash("internal/shared/size.go")).says("syntax error")
}

func TestWhatWasNotExaminedIsNotClean(t *testing.T) {
	t.Parallel()
	dir := testprovider.New(t, clean)
	write(t, dir, "internal/provider/huge.go", "")
	if err := os.Truncate(filepath.Join(dir, "internal/provider/huge.go"), workspace.MaxFileSize+1); err != nil {
		t.Fatal(err)
	}
	execute(t, dir, "check", "--fail-on", "never").exits(2).says("huge.go was not examined")
	execute(t, dir, "check", "--format", "sarif").exits(2).prints(`"executionSuccessful": false`)
	execute(t, dir, "schema").exits(2).prints("example_thing").says("incomplete")
}
