package main

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/tfpf-ls/tfpf-ls/internal/testprovider"
)

// deferred has a hint whose fix creates a file.
const deferred = `"a": schema.StringAttribute{Optional: true, Validators: []validator.String{stringvalidator.ExactlyOneOf(path.MatchRoot("b"))}},
"b": schema.StringAttribute{Optional: true},
`

func expectFiles(t *testing.T, dir string, want testprovider.Files) {
	t.Helper()
	if diff := cmp.Diff(want, testprovider.Read(t, dir)); diff != "" {
		t.Errorf("the files differ:\n%s", diff)
	}
}

func TestFixTakesOnlyWhatIsAskedFor(t *testing.T) {
	t.Parallel()
	dir := testprovider.New(t, safeError+unsafeError+justHint+deferred)
	check := func(flags string) result {
		return execute(t, dir, strings.Fields("check --format concise --fix "+flags)...)
	}
	check("").exits(1).says("applied 1 fix to 1 file").printsLines(1).prints("[invalid-flags]")
	check("--unsafe-fixes").exits(0).says("applied 1 fix to 1 file").printsLines(0)
	check("--unsafe-fixes --select all").exits(0).says("to 2 files").printsLines(1).prints("[set-nested-diff]")

	fixed := testprovider.Read(t, dir)
	check("--unsafe-fixes --select all").exits(0)
	expectFiles(t, dir, fixed)
}

func TestFixKeepsModeAndForm(t *testing.T) {
	t.Parallel()
	dir := testprovider.New(t, safeError)
	path := filepath.Join(dir, testprovider.File)
	write(t, dir, testprovider.File, "\uFEFF"+strings.ReplaceAll(testprovider.Read(t, dir)[testprovider.File], "\n", "\r\n"))
	if err := os.Chmod(path, 0o750); err != nil {
		t.Fatal(err)
	}
	before, _ := os.Stat(path)
	execute(t, dir, "check", "--fix").exits(0)
	if after, _ := os.Stat(path); after.Mode() != before.Mode() {
		t.Errorf("the mode went from %v to %v", before.Mode(), after.Mode())
	}
	text := testprovider.Read(t, dir)[testprovider.File]
	if !strings.HasPrefix(text, "\uFEFF") || strings.Count(text, "\n") != strings.Count(text, "\r\n") || !strings.Contains(text, "Computed: true") {
		t.Errorf("fixed to %q", text)
	}
}

func TestDiffIsThePatchThatFixApplies(t *testing.T) {
	t.Parallel()
	dir, twin := testprovider.New(t, safeError+deferred), testprovider.New(t, safeError+deferred)
	original := testprovider.Read(t, dir)
	flags := []string{"check", "--fix", "--unsafe-fixes", "--select", "all"}
	patch := execute(t, dir, append(flags, "--diff")...).exits(1).prints("--- /dev/null\n", "--- a/"+testprovider.File).stdout
	expectFiles(t, dir, original)

	patches := t.TempDir()
	write(t, patches, "fix.patch", patch)
	git(t, dir, "apply", filepath.Join(patches, "fix.patch"))
	execute(t, twin, flags...).exits(0)
	expectFiles(t, dir, testprovider.Read(t, twin))
	execute(t, dir, append(flags, "--diff")...).exits(0).printsLines(0)
}

func TestFixThatWouldBringAnErrorIsWithheld(t *testing.T) {
	t.Parallel()
	// Once it has a valid default, the second attribute's default makes the set unstable.
	dir := testprovider.New(t, safeError+`"rules": schema.SetNestedAttribute{Optional: true, NestedObject: schema.NestedAttributeObject{Attributes: map[string]schema.Attribute{
		"port": schema.Int64Attribute{Optional: true, Computed: true, Default: int64default.StaticInt64(1)},
		"zone": schema.StringAttribute{Optional: true, Default: stringdefault.StaticString("a")},
	}}},`)
	execute(t, dir, "check", "--fix", "--select", "default-without-computed", "--format", "concise").
		exits(1).says("applied 1 fix").says("[set-nested-default]").printsLines(1).prints(`"rules.zone"`).
		says("1 error in 2 types\n") // it no longer counts as fixable
}

func TestAGeneratedHelperHasTheLineEndsOfItsUser(t *testing.T) {
	t.Parallel()
	dir := testprovider.New(t, deferred)
	write(t, dir, testprovider.File, strings.ReplaceAll(testprovider.Read(t, dir)[testprovider.File], "\n", "\r\n"))
	execute(t, dir, "check", "--fix", "--unsafe-fixes", "--select", "all").exits(0).says("to 2 files")
	helper := testprovider.Read(t, dir)["internal/planmodifiers/plan_check.go"]
	if lines := strings.Count(helper, "\n"); lines == 0 || lines != strings.Count(helper, "\r\n") {
		t.Errorf("the helper is %.80q", helper)
	}
}

func TestFixThatWouldNotCompileIsWithheld(t *testing.T) {
	t.Parallel()
	// Only a test needs the field that the schema lacks, in a literal that names neither it nor the model.
	dir := testprovider.New(t, safeError+`
type thingModel struct {
	Size  types.Int64  "tfsdk:\"size\""
	Extra types.String "tfsdk:\"extra\""
}

func (r *thing) Delete(ctx context.Context, req resource.DeleteRequest, resp *resource.DeleteResponse) {
	var state thingModel
	resp.Diagnostics.Append(req.State.Get(ctx, &state)...)
}`)
	write(t, dir, "internal/provider/thing_test.go", `package provider

import "github.com/hashicorp/terraform-plugin-framework/types"

type row = thingModel

var _ = row{types.Int64Null(), types.StringNull()}
`)
	execute(t, dir, "check", "--fix", "--unsafe-fixes").exits(1).says("applied 1 fix").
		says(`did not apply "Remove the field": it would not compile`).prints(`no fix: "Remove the field"`).says("1 error in 2 types\n")
}

func TestOnlyTheFixesOfAReadOnlyFileAreWithheld(t *testing.T) {
	t.Parallel()
	dir := testprovider.New(t, safeError+`-- internal/provider/other.go --
func (r *other) Schema(_ context.Context, _ resource.SchemaRequest, resp *resource.SchemaResponse) {
	resp.Schema = schema.Schema{Attributes: map[string]schema.Attribute{`+safeError+`}}
}`)
	before := testprovider.Read(t, dir)[testprovider.File]
	if err := os.Chmod(filepath.Join(dir, testprovider.File), 0o444); err != nil {
		t.Fatal(err)
	}
	execute(t, dir, "check", "--fix").exits(1).says("applied 1 fix to 1 file").says(testprovider.File + " is read-only").says("1 error in 3 types\n")
	if testprovider.Read(t, dir)[testprovider.File] != before {
		t.Error("the read-only file was changed")
	}
}

func TestDiffPrintsThePatchOfAReadOnlyFile(t *testing.T) {
	t.Parallel()
	dir := testprovider.New(t, safeError)
	if err := os.Chmod(filepath.Join(dir, testprovider.File), 0o444); err != nil {
		t.Fatal(err)
	}
	execute(t, dir, "check", "--diff").exits(1).says("would apply 1 fix to 1 file").prints("--- a/"+testprovider.File, "Computed: true")
}

func TestOnlySafeFixesApplyWhenTypesCannotBeChecked(t *testing.T) {
	t.Parallel()
	dir := testprovider.New(t, safeError+unsafeError)
	untidy := regexp.MustCompile(`.*/go-hclog .*\n`).ReplaceAllString(testprovider.Read(t, dir)["go.mod"], "")
	write(t, dir, "go.mod", untidy)
	const reason = "tfpf-ls: the types cannot be checked: go: updates to go.mod needed"
	execute(t, dir, "check", "--diff").exits(1).says(reason).prints("Computed: true")
	execute(t, dir, "check", "--fix", "--unsafe-fixes", "--format", "concise").exits(1).says(reason).
		says("applied 1 fix").says("it is unsafe, and the types cannot be checked").printsLines(1).prints("[invalid-flags]")
	if testprovider.Read(t, dir)["go.mod"] != untidy {
		t.Error("go.mod was changed")
	}
}

func TestWhatWasTooComplexIsNamed(t *testing.T) {
	t.Parallel()
	dir := testprovider.New(t, clean+"\nfunc init() {\n\tfor {\n\t}\n}\n\nfunc (r *thing) ConfigValidators(context.Context) []resource.ConfigValidator {\n\tfor {\n\t}\n}\n")
	execute(t, dir, "check").exits(0).says("example_thing: too complex to follow, and so not checked: ConfigValidators").
		says("too complex to follow, so the types that it makes or lists may not be checked").says("1 only partly understood")
}
