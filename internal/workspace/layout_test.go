package workspace_test

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/tools/go/packages"

	"github.com/tfpf-ls/tfpf-ls/internal/analysis"
	"github.com/tfpf-ls/tfpf-ls/internal/testprovider"
	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
)

// mistaken has one finding, and it takes reading the package common to find it.
const mistaken = `
"name": schema.StringAttribute{Required: common.Mandatory(), Computed: true},
-- internal/common/common.go --
package common

import "github.com/hashicorp/terraform-plugin-framework/resource/schema"

func Mandatory() bool { return schema.StringAttribute{Required: true}.Required }
`

const (
	commonFile   = "internal/common/common.go"
	commonModule = "example.com/common"
)

func findings(t *testing.T, s *workspace.Snapshot) (found []string) {
	t.Helper()
	r, err := new(analysis.Analyzer).Analyze(t.Context(), s, analysis.Options{Select: []string{"invalid-flags"}})
	check(t, err)
	for _, f := range r.Findings {
		found = append(found, fmt.Sprintf("%s.%s in %s at %q", f.Type, f.Attribute, filepath.Base(f.Span.File.Path), f.Span.Text()))
	}
	return append(found, r.Problems...)
}

// split moves the package common to a module of its own, beside the provider's.
func split(files testprovider.Files, goMod string) testprovider.Files {
	moved := testprovider.Files{
		"common/go.mod":    "module " + commonModule + "\n\ngo 1.22\n\nrequire " + workspace.FrameworkModule + " v1.19.0\n",
		"common/common.go": files[commonFile],
	}
	delete(files, commonFile)
	files["go.mod"] += goMod
	for name, text := range files {
		moved["provider/"+name] = strings.ReplaceAll(text, testprovider.Module+"/internal/common", commonModule)
	}
	return moved
}

const replaceCommon = "\nrequire " + commonModule + " v0.0.0\n\nreplace " + commonModule + " => ../common\n"

func rewritten(files testprovider.Files, rewrite func(string) string) testprovider.Files {
	for _, name := range files.GoFiles() {
		files[name] = rewrite(files[name])
	}
	return files
}

var layouts = map[string]func(*testing.T, testprovider.Files) *workspace.Snapshot{
	"from a subfolder": func(t *testing.T, files testprovider.Files) *workspace.Snapshot {
		return load(t, filepath.Join(files.Write(t), "internal", "provider"))
	},
	"go.work": func(t *testing.T, files testprovider.Files) *workspace.Snapshot {
		files = split(files, "")
		files["go.work"] = "go 1.25.0\n\nuse (\n\t./common\n\t./provider\n)\n"
		return load(t, filepath.Join(files.Write(t), "provider"))
	},
	"replace": func(t *testing.T, files testprovider.Files) *workspace.Snapshot {
		return load(t, filepath.Join(split(files, replaceCommon).Write(t), "provider"))
	},
	"vendor": func(t *testing.T, files testprovider.Files) *workspace.Snapshot {
		delete(files, "main.go") // it would bring all of gRPC along
		dir := split(files, replaceCommon).Write(t)
		runGo(t, filepath.Join(dir, "provider"), "mod", "vendor")
		check(t, os.RemoveAll(filepath.Join(dir, "common")))
		return load(t, filepath.Join(dir, "provider"))
	},
	"a nested module as a dependency": func(t *testing.T, files testprovider.Files) *workspace.Snapshot {
		const nested = testprovider.Module + "/internal/common"
		files["internal/common/go.mod"] = "module " + nested + "\n\ngo 1.22\n"
		files["go.mod"] += "\nrequire " + nested + " v0.0.0\n\nreplace " + nested + " => ./internal/common\n"
		return load(t, files.Write(t))
	},
	"copies outside the build": func(t *testing.T, files testprovider.Files) *workspace.Snapshot {
		for name, text := range maps.Clone(files) {
			files["tools/"+name] = text
			if strings.HasSuffix(name, ".go") {
				files["testdata/"+name], files["_old/"+name] = text, text
			}
		}
		return load(t, files.Write(t))
	},
	"folders that go.mod ignores": func(t *testing.T, files testprovider.Files) *workspace.Snapshot {
		files["go.mod"] += "\nignore (\n\t./old\n\tdrafts/v1\n\t./internal/common\n)\n"
		for _, dir := range []string{"old", "old/deep", "drafts/v1", "internal/drafts/v1"} {
			files[dir+"/thing.go"] = files[testprovider.File]
		}
		for _, dir := range []string{"older", "internal/old", "drafts", "drafts/v10", "redrafts/v1"} {
			files[dir+"/kept.go"] = "package kept\n"
		}
		return load(t, files.Write(t))
	},
	"build tags": func(t *testing.T, files testprovider.Files) *workspace.Snapshot {
		files["internal/common/a.go"] = "//go:build !beta\n\npackage common\n\nfunc Mandatory() bool { return false }\n"
		files[commonFile] = "//go:build beta\n\n" + files[commonFile]
		return load(t, files.Write(t), "beta")
	},
	"unsaved files": func(t *testing.T, files testprovider.Files) *workspace.Snapshot {
		unsaved := testprovider.Files{commonFile: files[commonFile], testprovider.File: files[testprovider.File]}
		maps.DeleteFunc(files, func(name, _ string) bool { return unsaved[name] != "" })
		s := load(t, files.Write(t))
		for name, text := range unsaved {
			s = s.Edit(filepath.Join(s.Root, name), text)
		}
		return s
	},
	"byte-order marks": func(t *testing.T, files testprovider.Files) *workspace.Snapshot {
		return load(t, rewritten(files, func(text string) string { return bom + text }).Write(t))
	},
	"CRLF and no final newline": func(t *testing.T, files testprovider.Files) *workspace.Snapshot {
		return load(t, rewritten(files, func(text string) string { return strings.ReplaceAll(strings.TrimSpace(text), "\n", "\r\n") }).Write(t))
	},
	"a symlinked root with an odd name": func(t *testing.T, files testprovider.Files) *workspace.Snapshot {
		link := filepath.Join(t.TempDir(), "my prövider")
		if err := os.Symlink(files.Write(t), link); err != nil {
			t.Skipf("no symbolic links here: %v", err)
		}
		s := load(t, link)
		if s.File(filepath.Join(link, testprovider.File)) == nil {
			t.Error("files do not go by the path that the editor has for them")
		}
		return s
	},
	"a missing import": func(t *testing.T, files testprovider.Files) *workspace.Snapshot {
		files["internal/provider/client.go"] = "package provider\n\nimport (\n\t_ \"example.com/absent/client\"\n\t_ \"" + testprovider.Module + "/absent\"\n)\n"
		return load(t, files.Write(t))
	},
	"framework v1.9.0": func(t *testing.T, files testprovider.Files) *workspace.Snapshot {
		files["go.mod"] = "module " + testprovider.Module + "\n\ngo 1.22\n\nrequire " + workspace.FrameworkModule + " v1.9.0\n"
		files["go.sum"] = workspace.FrameworkModule + " v1.9.0 h1:caLcDoxiRucNi2hk8+j3kJwkKfvHznubyFsJMWfZqKU=\n" +
			workspace.FrameworkModule + " v1.9.0/go.mod h1:qBXLDn69kM97NNVi/MQ9qgd1uWWsVftGSnygYG1tImM=\n"
		s := load(t, files.Write(t))
		if s.FrameworkVersion != "v1.9.0" {
			t.Errorf("the framework is %q", s.FrameworkVersion)
		}
		return s
	},
}

// wantTheFilesOfGo compares the main module's files with those of the pattern ./..., which is too slow to load by.
func wantTheFilesOfGo(t *testing.T, s *workspace.Snapshot) {
	t.Helper()
	config := &packages.Config{Context: t.Context(), Dir: s.Root, Mode: packages.NeedName | packages.NeedFiles}
	if len(s.Options.Tags) > 0 {
		config.BuildFlags = []string{"-tags=" + strings.Join(s.Options.Tags, ",")}
	}
	listed, err := packages.Load(config, "./...")
	check(t, err)
	want, got := map[string]string{}, map[string]string{}
	for _, p := range listed {
		for _, path := range p.GoFiles {
			want[path] = p.PkgPath
		}
	}
	for _, p := range s.Packages() {
		for _, f := range p.Files {
			got[f.Path] = p.Path
		}
	}
	if diff := cmp.Diff(want, got); diff != "" || len(want) == 0 {
		t.Errorf("%d files (-go +ours):\n%s", len(want), diff)
	}
}

func TestSettingsOfGoChooseTheFiles(t *testing.T) {
	files := testprovider.Files{"go.mod": "module m\n\ngo 1.22\n", "m.go": "package m\n", "c.go": "package m\n\nimport \"C\"\n"}
	for i, constraint := range []string{"cgo", "!cgo", "alpha", "beta", "windows", "go1.22", "go1.999", "amd64.v3"} {
		files[fmt.Sprintf("f%d.go", i)] = "//go:build " + constraint + "\n\npackage m\n"
	}
	for _, settings := range []string{
		"CGO_ENABLED=0", "CGO_ENABLED=1", "GOOS=windows", "GOARCH=amd64\nGOAMD64=v3",
		"GOFLAGS=-tags=alpha,beta", "GOFLAGS=-tags=alpha -tags=beta", `GOFLAGS="-tags=alpha beta" '-mod=mod'`, `GOFLAGS='-ldflags=-s -tags=alpha'`,
	} {
		t.Run(settings, func(t *testing.T) {
			envFile := filepath.Join(t.TempDir(), "env")
			write(t, envFile, settings+"\n")
			t.Setenv("GOENV", envFile)
			for _, name := range []string{"CGO_ENABLED", "GOOS", "GOARCH", "GOAMD64", "GOFLAGS"} {
				t.Setenv(name, "")
			}
			wantTheFilesOfGo(t, load(t, files.Write(t)))
		})
	}
}

func TestFindingsAreTheSameInEveryLayout(t *testing.T) {
	want := findings(t, load(t, testprovider.New(t, mistaken)))
	if len(want) != 1 || !strings.HasPrefix(want[0], "example_thing.name in thing.go") {
		t.Fatalf("the plain layout gives %q", want)
	}
	for name, layout := range layouts {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := layout(t, testprovider.Expand(t, mistaken))
			if diff := cmp.Diff(want, findings(t, s)); diff != "" {
				t.Errorf("(-plain +this layout):\n%s", diff)
			}
			if name != "unsaved files" { // the go command does not see those
				wantTheFilesOfGo(t, s)
			}
		})
	}
}

func TestDependenciesThatTheUserEdits(t *testing.T) {
	for _, name := range []string{"go.work", "replace", "a nested module as a dependency"} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := layouts[name](t, testprovider.Expand(t, mistaken))
			roots := s.EditableRoots()
			if len(roots) != 2 {
				t.Fatalf("editable roots: %q", roots)
			}
			analyzer, path := new(analysis.Analyzer), filepath.Join(roots[1], "common.go")
			expect := func(s *workspace.Snapshot, want int, when string) {
				r, err := analyzer.Analyze(t.Context(), s, analysis.Options{Select: []string{"invalid-flags"}})
				check(t, err)
				if len(r.Findings) != want {
					t.Errorf("%s: %d findings, want %d", when, len(r.Findings), want)
				}
			}
			mended := strings.Replace(read(t, path), "true", "false", 1)
			expect(s, 1, "at first")
			expect(s.Edit(path, mended), 0, "with the dependency mended in a buffer")
			expect(s, 1, "without that buffer")
			write(t, path, mended)
			expect(refresh(t, s), 0, "with the dependency mended on disk")
		})
	}
}
