package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/tfpf-ls/tfpf-ls/internal/testprovider"
)

func git(t *testing.T, dir string, args ...string) {
	t.Helper()
	cmd := exec.Command(testprovider.Need(t, "git"), append([]string{"-c", "user.name=test", "-c", "user.email=test@example.com"}, args...)...)
	cmd.Dir, cmd.Env = dir, append(os.Environ(), "GIT_CONFIG_GLOBAL="+os.DevNull, "GIT_CONFIG_NOSYSTEM=1")
	if out, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("git %q: %v\n%s", args, err, out)
	}
}

// A repository has a provider in a subfolder.
type repository struct {
	t        *testing.T
	top, dir string
}

func newRepository(t *testing.T, source string) repository {
	t.Helper()
	top := t.TempDir()
	r := repository{t, top, filepath.Join(top, "my provider")}
	git(t, top, "init", "--quiet")
	git(t, top, "commit", "--quiet", "--allow-empty", "-m", "Start")
	r.become(source)
	r.commit()
	return r
}

// become replaces the provider in the work tree.
func (r repository) become(source string) {
	r.t.Helper()
	if err := os.RemoveAll(r.dir); err != nil {
		r.t.Fatal(err)
	}
	for name, text := range testprovider.Expand(r.t, source) {
		write(r.t, r.dir, name, text)
	}
}

func (r repository) commit() {
	r.t.Helper()
	git(r.t, r.top, "add", "--all")
	git(r.t, r.top, "commit", "--quiet", "-m", "Change")
}

func (r repository) news(rev string, flags ...string) result {
	r.t.Helper()
	return execute(r.t, r.dir, append([]string{"check", "--format", "concise", "--new-from-rev", rev}, flags...)...)
}

func TestNewFromRev(t *testing.T) {
	t.Parallel()
	r := newRepository(t, safeError)
	r.news("HEAD").exits(0).printsLines(0)
	r.news("HEAD~").exits(1).printsLines(1).says("everything is new")

	r.become(`"size": size(), ` + "\n" + unsafeError + `-- internal/provider/moved.go --
func size() schema.Attribute {
	return schema.Int64Attribute{
		Optional: true,
		Default: int64default.StaticInt64(20),
	}
}`)
	before := testprovider.Read(t, r.top)
	r.news("HEAD").exits(1).printsLines(1).prints("[invalid-flags]")
	expectFiles(t, r.top, before) // which includes the index

	r.news("HEAD", "--fix", "--unsafe-fixes").exits(0).says("applied 1 fix")
	execute(t, r.dir, "check").exits(1).prints("[default-without-computed]")
}

func TestSchemaEditThatBreaksAnUntouchedModelIsNew(t *testing.T) {
	t.Parallel()
	const model = `-- internal/provider/model.go --
type model struct {
	Title types.String ` + "`tfsdk:\"title\"`" + `
}

func (r *thing) Read(ctx context.Context, req resource.ReadRequest, resp *resource.ReadResponse) {
	var state model
	resp.Diagnostics.Append(req.State.Get(ctx, &state)...)
}`
	r := newRepository(t, clean+model)
	r.become(clean + `"extra": schema.StringAttribute{Optional: true},` + "\n" + model)
	r.news("HEAD", "--select", "model-mismatch").exits(1).printsLines(1).prints("extra")
}

func TestBadRevisions(t *testing.T) {
	t.Parallel()
	r := newRepository(t, clean)
	for _, rev := range []string{"nope", "HEAD~9", "HEAD~..HEAD", "^HEAD", "--all"} {
		r.news(rev).refuses("unknown revision")
		execute(t, r.dir, "diff", "--", rev).refuses("git fetch")
	}
	shallow := t.TempDir()
	git(t, shallow, "clone", "--quiet", "--depth", "1", "--no-local", r.top, ".")
	execute(t, filepath.Join(shallow, filepath.Base(r.dir)), "diff", "HEAD~").refuses("git fetch --unshallow")
	execute(t, testprovider.New(t, clean), "diff", "HEAD").refuses("not in a git repository")
}

func TestDiffFormats(t *testing.T) {
	t.Parallel()
	r := newRepository(t, clean)
	execute(t, r.dir, "diff", "HEAD").exits(0).printsLines(0).says("0 breaking")
	execute(t, r.dir, "diff", "--format", "json", "HEAD").exits(0).prints(`"changes": []`)
	execute(t, r.dir, "diff", "HEAD~").exits(0).prints("compatible: example_thing is a new resource")

	r.become(`"title": schema.StringAttribute{Required: true},
"a_b": schema.StringAttribute{Computed: true},`)
	lines := strings.Split(testprovider.Read(t, r.dir)[testprovider.File], "\n")
	i := slices.IndexFunc(lines, func(line string) bool { return strings.Contains(line, "Required") })
	var got struct {
		Version int
		Changes []map[string]any
	}
	execute(t, filepath.Join(r.dir, "internal"), "diff", "--format", "json", "HEAD").exits(1).decode(&got)
	want := map[string]any{
		"status": "breaking", "type": "example_thing", "attribute": "title", "message": "is now required",
		"file": "provider/thing.go", "line": float64(i + 1), "column": float64(strings.Index(lines[i], "Required") + 1),
	}
	if diff := cmp.Diff(want, got.Changes[0]); diff != "" || got.Version != 1 || len(got.Changes) != 2 {
		t.Errorf("got %+v\n%s", got, diff)
	}
	execute(t, r.dir, "diff", "HEAD").exits(1).printsLines(2).prints(": breaking: example_thing.title is now required\n")
	execute(t, r.dir, "diff", "--format", "markdown", "HEAD").exits(1).
		prints("### Breaking changes\n\n- `example_thing.title` is now required (`"+testprovider.File, "### Compatible changes\n\n- `example_thing.a_b` ")
}

func TestDiffFoldsWhatIsUndetermined(t *testing.T) {
	t.Parallel()
	r := newRepository(t, `"a": secret(), "b": secret(), "c": secret(),
func secret() schema.Attribute { return schema.StringAttribute{Optional: true, Sensitive: os.Getenv("X") == ""} }`)
	execute(t, r.dir, "diff", "HEAD").exits(0).printsLines(1).prints("example_thing.a is undetermined", "likewise 2 more").says("3 undetermined")
	execute(t, r.dir, "diff", "--format", "json", "HEAD").exits(0).prints(`"attribute": "c"`)
}

func TestUnrecognisedProviderIsNeitherCleanNorRemoved(t *testing.T) {
	t.Parallel()
	r := newRepository(t, clean)
	git(t, r.dir, "rm", "-r", "--quiet", "internal")
	write(t, r.dir, "main.go", "package main\n\nimport _ \"github.com/hashicorp/terraform-plugin-framework/tfsdk\"\n")
	execute(t, r.dir, "check").says("found no provider")
	execute(t, r.dir, "diff", "HEAD").exits(0).prints("undetermined: example_thing was not found")
}

func TestDiffSeesChangesInAReplacedModule(t *testing.T) {
	t.Parallel()
	r := newRepository(t, "import \"example.com/lib\"\n\n"+`func (r *thing) Schema(_ context.Context, _ resource.SchemaRequest, resp *resource.SchemaResponse) {
	resp.Schema = schema.Schema{Attributes: map[string]schema.Attribute{"name": schema.StringAttribute{Optional: true, Sensitive: lib.Secret}}}
}`)
	write(t, r.dir, "go.mod", testprovider.Read(t, r.dir)["go.mod"]+"require example.com/lib v0.0.0\nreplace example.com/lib => ../lib\n")
	write(t, r.top, "lib/go.mod", "module example.com/lib\n")
	write(t, r.top, "lib/lib.go", "package lib\n\nconst Secret = false\n")
	r.commit()
	write(t, r.top, "lib/lib.go", "package lib\n\nconst Secret = true\n")
	execute(t, r.dir, "diff", "HEAD").exits(1).printsLines(1).prints(testprovider.File, "example_thing.name is now sensitive")
}

func TestBeforeTheFirstCommit(t *testing.T) {
	t.Parallel()
	top := t.TempDir()
	r := repository{t, top, filepath.Join(top, "provider")}
	git(t, top, "init", "--quiet", "--initial-branch", "main")
	r.become(clean)
	r.news("HEAD").exits(0).says("everything is new")
	execute(t, r.dir, "diff", "HEAD").exits(0).prints("example_thing is a new resource")
	for _, rev := range []string{"HAED", "HEAD~", "origin/main"} {
		r.news(rev).refuses("unknown revision")
	}
	r.become(safeError)
	r.news("HEAD").exits(1).prints("[default-without-computed]")
	r.news("HEAD", "--fix").exits(0).says("applied 1 fix")

	for _, damage := range []string{"nonsense", strings.Repeat("1", 40)} {
		write(t, top, ".git/refs/heads/main", damage+"\n")
		r.news("HEAD").refuses("unknown revision")
	}
}
