package workspace_test

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/tfpf-ls/tfpf-ls/internal/testprovider"
	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
)

func TestLoadFailsWithOneLineThatNamesTheCause(t *testing.T) {
	goMod := testprovider.Expand(t, mistaken)["go.mod"]
	for _, c := range []struct {
		name, goMod, env, want string
	}{
		{name: "malformed go.mod", goMod: goMod + "require (\n", want: "go.mod is malformed"},
		{name: "unknown directive", goMod: goMod + "nonsense x\n", want: "unknown directive: nonsense"},
		{name: "no module line", goMod: "go 1.22\n", want: "no module line"},
		{name: "untidy go.mod", goMod: strings.Replace(goMod, "go 1.25.0", "go 1.22", 1), want: "updates to go.mod needed"},
		{name: "untidy go.mod that go may edit", goMod: strings.Replace(goMod, "go 1.25.0", "go 1.22", 1), env: "GOFLAGS=-mod=mod", want: "updates to go.mod needed"},
		{name: "the same, in quotes", goMod: strings.Replace(goMod, "go 1.25.0", "go 1.22", 1), env: `GOFLAGS="-mod=mod"`, want: "updates to go.mod needed"},
		{name: "framework not required", goMod: "module m\n\ngo 1.22\n", want: "go.mod does not require it"},
		{name: "framework not available", goMod: strings.Replace(goMod, "framework v1.19.0", "framework v1.999.0", 1), env: "GOPROXY=off", want: "terraform-plugin-framework"},
		{name: "a Go that is not installed", goMod: strings.Replace(goMod, "go 1.25.0", "go 1.999.0", 1), env: "GOTOOLCHAIN=local", want: "requires go >= 1.999.0"},
		{name: "no go on PATH", goMod: goMod, env: "PATH=", want: "not on PATH"},
	} {
		t.Run(c.name, func(t *testing.T) {
			files := testprovider.Expand(t, mistaken)
			files["go.mod"] = c.goMod
			dir := files.Write(t)
			if name, value, ok := strings.Cut(c.env, "="); ok {
				t.Setenv(name, value)
			}
			_, err := workspace.Load(t.Context(), dir, workspace.Options{})
			if err == nil || !strings.Contains(err.Error(), c.want) || strings.Contains(err.Error(), "\n") {
				t.Errorf("got %v, want one line with %q", err, c.want)
			}
			if read(t, filepath.Join(dir, "go.mod")) != c.goMod {
				t.Error("go.mod was edited")
			}
		})
	}
}

func TestGoWorkIsNamedWhenItIsTheCause(t *testing.T) {
	for name, c := range map[string]struct {
		goWork, goMod string
		isCause       bool
	}{
		"without the module":   {"go 1.25.0\n\nuse ./common\n", replaceCommon, true},
		"without any module":   {"go 1.25.0\n", replaceCommon, true},
		"with a missing one":   {"go 1.25.0\n\nuse (\n\t./provider\n\t./gone\n)\n", replaceCommon, true},
		"malformed":            {"use (\n", replaceCommon, true},
		"beside a bad require": {"go 1.25.0\n\nuse ./provider\n", "nonsense x\n", false},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			files := split(testprovider.Expand(t, mistaken), c.goMod)
			files["go.work"], files["common/go.mod"] = c.goWork, "module "+commonModule+"\n\ngo 1.22\n"
			dir := files.Write(t)
			_, err := workspace.Load(t.Context(), filepath.Join(dir, "provider"), workspace.Options{})
			if err == nil || strings.Contains(err.Error(), "but not with "+filepath.Join(dir, "go.work")) != c.isCause {
				t.Errorf("got %v", err)
			}
		})
	}
}

func TestLoadOutsideAModule(t *testing.T) {
	if _, err := workspace.Load(t.Context(), t.TempDir(), workspace.Options{}); !errors.Is(err, workspace.ErrNoModule) {
		t.Errorf("got %v", err)
	}
}

func TestLoadIsCancelled(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := workspace.Load(ctx, testprovider.New(t, mistaken), workspace.Options{}); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func TestModuleWithoutTheFramework(t *testing.T) {
	if s, _ := plainModule(t); s.UsesFramework() || s.FrameworkVersion != "" || workspace.RequiresFramework(s.Root) {
		t.Error("a plain module is taken for a provider")
	}
}

func TestOversizedFileIsNamed(t *testing.T) {
	s, path := plainModule(t)
	write(t, path("a/huge.go"), "package a\n")
	check(t, os.Truncate(path("a/huge.go"), workspace.MaxFileSize+1))
	for _, s := range []*workspace.Snapshot{refresh(t, s), s.Edit(path("a/huge.go"), strings.Repeat(" ", workspace.MaxFileSize+1))} {
		if problems := s.Problems(); len(problems) != 1 || !strings.Contains(problems[0], "huge.go was not examined: it is larger than 32 MiB") {
			t.Errorf("problems: %q", problems)
		}
		if s.File(path("a/huge.go")) != nil || !declares(s, "m/a", "A") {
			t.Error("exactly the oversized file should be left out")
		}
	}
}

func TestTagsFromGoflags(t *testing.T) {
	s, path := plainModule(t)
	write(t, path("a/beta.go"), "//go:build beta\n\npackage a\n\nfunc Beta() {}\n")
	if declares(refresh(t, s), "m/a", "Beta") {
		t.Error("a tagged file is in the build without its tag")
	}
	t.Setenv("GOFLAGS", "-tags=alpha,beta")
	if !declares(load(t, s.Root), "m/a", "Beta") {
		t.Error("GOFLAGS was passed over")
	}
}

func TestDependenciesAreNotEditable(t *testing.T) {
	s := load(t, testprovider.New(t, mistaken))
	root := s.Relevant(workspace.FrameworkModule+"/path").Lookup("", "Root")
	if root == nil || root.File().Editable() || !s.File(filepath.Join(s.Root, testprovider.File)).Editable() {
		t.Error("only the main module's files should be editable")
	}
	if s.Package("fmt") != nil || s.Relevant("github.com/fatih/color") != nil {
		t.Error("packages that say nothing about schemas should stay opaque")
	}
}

func TestFindModules(t *testing.T) {
	dir := testprovider.Files{"a/deep/go.mod": "", "b/go.mod": "", "b/testdata/go.mod": "", "b/pkg/p.go": "", ".cache/go.mod": ""}.Write(t)
	b := filepath.Join(dir, "b")
	if got := workspace.FindModules(t.Context(), dir); !slices.Equal(got, []string{b, filepath.Join(dir, "a", "deep")}) {
		t.Errorf("below the root: %q", got)
	}
	if got := workspace.FindModules(t.Context(), filepath.Join(b, "pkg")); !slices.Equal(got, []string{b}) {
		t.Errorf("within a module: %q", got)
	}
}
