package revision_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/tfpf-ls/tfpf-ls/internal/testprovider"
	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
	"github.com/tfpf-ls/tfpf-ls/internal/workspace/revision"
)

const goMod = "module example.com/p\n\ngo 1.22\n"

func source(name string) string { return "package p\n\nvar " + name + " int\n" }

func git(t *testing.T, args ...string) {
	t.Helper()
	if out, err := exec.Command(testprovider.Need(t, "git"), args...).CombinedOutput(); err != nil {
		t.Fatalf("git %q: %v\n%s", args, err, out)
	}
}

// changed commits old, puts now in its place, and reads the commit.
func changed(t *testing.T, old, now testprovider.Files, initFlags ...string) (*workspace.Snapshot, *revision.Revision) {
	t.Helper()
	t.Setenv("GIT_CONFIG_GLOBAL", os.DevNull)
	t.Setenv("GOPROXY", "off")
	before, after := old.Write(t), now.Write(t)
	git(t, append([]string{"-C", before, "init", "--quiet"}, initFlags...)...)
	git(t, "-C", before, "add", "--all")
	git(t, "-C", before, "-c", "user.name=test", "-c", "user.email=test@example.com", "commit", "--quiet", "-m", "Start")
	if err := os.Rename(filepath.Join(before, ".git"), filepath.Join(after, ".git")); err != nil {
		t.Fatal(err)
	}
	current, err := workspace.Load(t.Context(), after, workspace.Options{})
	if err != nil {
		t.Fatal(err)
	}
	current.Package("example.com/lib/consts")
	commit, err := revision.Resolve(t.Context(), after, "HEAD")
	if err != nil {
		t.Fatal(err)
	}
	r, err := commit.Read(t.Context(), current)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(r.Close)
	return current, r
}

func filesOf(s *workspace.Snapshot) testprovider.Files {
	files := testprovider.Files{}
	for _, p := range s.Packages() {
		for _, f := range p.Files {
			files[filepath.ToSlash(strings.TrimPrefix(f.Path, s.Root+string(filepath.Separator)))] = f.Text
		}
	}
	return files
}

func TestRead(t *testing.T) {
	const required = goMod + "require example.com/lib v1.0.0\nrequire example.com/client v1.0.0\n"
	for name, c := range map[string]struct {
		oldMod, nowMod, format string
		exported               bool
	}{
		"same go.mod":           {goMod, goMod, "sha1", false},
		"SHA-256":               {goMod, goMod, "sha256", false},
		"a dependency added":    {goMod, required, "sha1", false},
		"a dependency updated":  {required, strings.Replace(required, "v1.0.0", "v1.1.0", 1), "sha1", true},
		"an unread one updated": {required, strings.Replace(required, "client v1.0.0", "client v1.1.0", 1), "sha1", false},
		"a dependency dropped":  {required, goMod, "sha1", true},
		"a new module path":     {goMod, strings.Replace(goMod, "/p", "/p/v2", 1), "sha1", true},
	} {
		t.Run(name, func(t *testing.T) {
			current, r := changed(t, testprovider.Files{
				"go.mod": c.oldMod, "same.go": source("same"), "edited.go": source("before"), "gone/é a.go": source("gone"),
				"nested/go.mod": goMod, "nested/n.go": source("nested"), "testdata/t.go": source("data"),
			}, testprovider.Files{
				"go.mod": c.nowMod, "same.go": source("same"), "edited.go": source("after"), "new/untracked.go": source("untracked"),
				".gitignore": "generated.go\n", "generated.go": source("generated"),
			}, "--object-format", c.format)
			want := testprovider.Files{"same.go": source("same"), "edited.go": source("before"), "gone/é a.go": source("gone"), "generated.go": source("generated")}
			if diff := cmp.Diff(want, filesOf(r.Snapshot)); diff != "" || r.Exported != c.exported {
				t.Errorf("exported: %v\n%s", r.Exported, diff)
			}
			if same := filepath.Join(current.Root, "same.go"); !r.Exported && r.Snapshot.File(same) != current.File(same) {
				t.Error("an unchanged file is not shared")
			}
			r.Close()
			if _, err := os.Stat(r.Snapshot.Root); os.IsNotExist(err) != r.Exported {
				t.Errorf("after Close: %v", err)
			}
		})
	}
}

func TestCRLFCheckoutIsUnchanged(t *testing.T) {
	current, r := changed(t, testprovider.Files{"go.mod": goMod, "a.go": source("a")},
		testprovider.Files{"go.mod": goMod, "a.go": strings.ReplaceAll(source("a"), "\n", "\r\n")})
	if diff := cmp.Diff(filesOf(current), filesOf(r.Snapshot)); diff != "" {
		t.Error(diff)
	}
}

func TestOldGoModThatDoesNotLoad(t *testing.T) {
	_, r := changed(t, testprovider.Files{"go.mod": "require (\n", "a.go": source("before")}, testprovider.Files{"go.mod": goMod, "a.go": source("after")})
	if r.Approximate == nil || filesOf(r.Snapshot)["a.go"] != source("before") {
		t.Errorf("got %v, %v", filesOf(r.Snapshot), r.Approximate)
	}
}
