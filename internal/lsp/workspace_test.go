package lsp

import (
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"go.lsp.dev/protocol"

	"github.com/tfpf-ls/tfpf-ls/internal/config"
	"github.com/tfpf-ls/tfpf-ls/internal/testprovider"
)

// below returns a fixture's module moved into a folder.
func below(t *testing.T, dir, source string) testprovider.Files {
	files := testprovider.Files{}
	for name, text := range testprovider.Expand(t, source) {
		files[dir+"/"+name] = text
	}
	return files
}

func merged(all ...testprovider.Files) testprovider.Files {
	files := testprovider.Files{}
	for _, some := range all {
		maps.Copy(files, some)
	}
	return files
}

const plainModule = "module example.com/plain\n\ngo 1.24\n"

func TestModulesBelowTheRootAndNested(t *testing.T) {
	e := start(t, merged(
		below(t, "providers/outer", faulty), below(t, "providers/outer/inner", faulty), below(t, "testdata/hidden", faulty),
		testprovider.Files{"tools/go.mod": plainModule},
	).Write(t))
	e.awaitRules("providers/outer/"+thing, flagsRule)
	e.awaitRules("providers/outer/inner/"+thing, flagsRule)
	e.awaitStates(ready, ready)

	e.open("providers/outer/inner/"+thing).replace("providers/outer/inner/"+thing, mistake, correction)
	e.awaitRules("providers/outer/inner/" + thing)
	e.awaitRules("providers/outer/"+thing, flagsRule)

	// A module that the search passes over is served for as long as one of its files is open.
	e.open("testdata/hidden/"+thing).awaitRules("testdata/hidden/"+thing, flagsRule)
	e.close("testdata/hidden/" + thing)
	e.awaitRules("testdata/hidden/" + thing)
	e.awaitStates(ready, ready)
}

func TestFolderInsideAModuleAndNoFolder(t *testing.T) {
	root := testprovider.New(t, faulty)
	e := connect(t, root, nil)
	e.initialize(object{"workspaceFolders": nil, "rootUri": e.uri("internal/api")}).awaitRules(thing, flagsRule)
	connect(t, root, nil).initialize(object{"workspaceFolders": nil}).open("main.go").awaitRules(thing, flagsRule)
}

func TestWorkspaceFoldersComeAndGo(t *testing.T) {
	e := connect(t, merged(below(t, "a", faulty), below(t, "b", faulty), below(t, "c", faulty)).Write(t), nil)
	e.initialize(object{"workspaceFolders": []object{e.folder("a"), e.folder("b")}})
	e.awaitRules("a/"+thing, flagsRule)
	e.awaitRules("b/"+thing, flagsRule)
	var symbols []protocol.SymbolInformation
	e.call("workspace/symbol", object{"query": "example_thing.name"}, &symbols)
	if len(symbols) != 2 {
		t.Errorf("got %s", rawJSON(symbols))
	}
	e.notify("workspace/didChangeWorkspaceFolders", object{"event": object{"added": []object{e.folder("c")}, "removed": []object{e.folder("a")}}})
	e.awaitRules("c/"+thing, flagsRule)
	e.awaitRules("a/" + thing)
	e.awaitRules("b/"+thing, flagsRule)
}

func TestFileOpenedByAnotherName(t *testing.T) {
	for _, names := range [][2]string{{"real", "link"}, {"link", "real"}} {
		e := connect(t, below(t, "real", sound).Write(t), nil)
		if err := os.Symlink("real", e.path("link")); err != nil {
			t.Skip(err)
		}
		file := names[1] + "/" + thing
		e.initialize(object{"workspaceFolders": []object{e.folder(names[0])}}).open(file).replace(file, correction, mistake)
		e.awaitRules(file, flagsRule)
		e.awaitStates(ready)
	}
}

func TestDependencyInAnotherFolder(t *testing.T) {
	const lib = "lib/" + helper
	files := merged(below(t, "app", user), below(t, "lib", shared))
	files["app/"+thing] = strings.Replace(files["app/"+thing], "import (", "import (\n\"example.com/lib/common\"", 1)
	files["app/go.mod"] += "\nrequire example.com/lib v0.0.0\nreplace example.com/lib => ../lib\n"
	files["lib/go.mod"] = strings.Replace(files["lib/go.mod"], testprovider.Module, "example.com/lib", 1)
	files["lib/common/name.go"] = files[lib]
	e := connect(t, files.Write(t), nil)
	e.initialize(object{"workspaceFolders": []object{e.folder("app")}})
	awaitFlag := func(flag string) {
		t.Helper()
		e.eventually("the attribute is "+flag, func() bool {
			return strings.Contains(strings.ToLower(e.hover("app/"+thing, "Schema(")), flag)
		})
	}
	awaitFlag("required")
	e.write("lib/common/name.go", strings.Replace(files[lib], "Required", "Optional", 1))
	awaitFlag("optional")
	e.open("lib/common/name.go").replace("lib/common/name.go", "Optional", "Computed")
	awaitFlag("computed")
}

func TestChangesOnDisk(t *testing.T) {
	e := start(t, testprovider.New(t, shared))
	e.awaitStates(ready)
	broken := strings.Replace(e.text(helper), correction, mistake, 1)
	e.write(helper, broken)
	e.awaitRules(helper, flagsRule)

	must(t, os.RemoveAll(filepath.Dir(e.path(helper))))
	e.awaitRules(helper)
	e.write(helper, broken)
	e.awaitRules(helper, flagsRule)

	// Editors and generators write beside a file and then rename.
	e.write(helper+".tmp", strings.Replace(broken, mistake, correction, 1))
	must(t, os.Rename(e.path(helper+".tmp"), e.path(helper)))
	e.awaitRules(helper)
	e.wantMessages()
}

func TestModuleAppearsAndVanishes(t *testing.T) {
	e := start(t, t.TempDir())
	e.call("workspace/symbol", anyQuery, nil)
	must(t, os.Rename(below(t, "deep", faulty).Write(t), e.path("new")))
	e.awaitRules("new/deep/"+thing, flagsRule)
	must(t, os.Remove(e.path("new/deep/go.mod")))
	e.awaitRules("new/deep/" + thing)
	e.awaitStates()
}

func TestNoGoMod(t *testing.T) {
	files := below(t, "deep", faulty)
	goMod := files["deep/go.mod"]
	delete(files, "deep/go.mod")
	e := start(t, files.Write(t)).open("deep/" + thing)
	e.awaitStates(failing)
	e.open("deep/main.go")
	if got := e.hover("deep/"+thing, "name"); got != "" {
		t.Errorf("got hover %q", got)
	}
	e.write("deep/go.mod", goMod)
	e.awaitRules("deep/"+thing, flagsRule)
	e.awaitStates(ready)
	e.wantMessages("no go.mod")
}

func TestNoGoCommand(t *testing.T) {
	root, path := merged(below(t, "a", faulty), below(t, "b", faulty)).Write(t), os.Getenv("PATH")
	t.Setenv("PATH", "")
	e := start(t, root).open("a/" + thing)
	e.awaitStates(failing, failing)
	t.Setenv("PATH", path)
	e.awaitRules("a/"+thing, flagsRule)
	e.awaitStates(ready, ready)
	e.wantMessages("go command is not on PATH")
}

func TestBrokenGoModKeepsTheLastGoodView(t *testing.T) {
	for name, spoil := range map[string]func(string) string{
		"malformed": func(string) string { return "module (" },
		"untidy":    func(goMod string) string { return strings.Replace(goMod, "\ngo 1.", "\ngo 1.2 // 1.", 1) },
	} {
		t.Run(name, func(t *testing.T) {
			e := start(t, testprovider.New(t, sound)).open(thing)
			e.awaitStates(ready)
			goMod := e.text("go.mod")
			e.write("go.mod", spoil(goMod))
			e.awaitStates(failing, ready)
			e.notify("textDocument/didSave", object{"textDocument": e.id(thing)})
			e.replace(thing, correction, mistake)
			e.awaitRules(thing, flagsRule)
			e.write("go.mod", goMod)
			e.awaitStates(ready)
			e.awaitRules(thing, flagsRule)
			e.wantMessages("go.mod")
		})
	}
}

func TestIdleWithoutTheFramework(t *testing.T) {
	e := start(t, testprovider.Files{"go.mod": plainModule, "main.go": "package main\n"}.Write(t)).open("main.go")
	e.awaitStates(idle)
	e.replace("main.go", "main", "other")
	if got := e.hover("main.go", "other"); got != "" {
		t.Errorf("got hover %q", got)
	}
	e.await("calls", map[string]int{statusNotification: 1, "window/logMessage": 1, "workspace/configuration": 1}, func() any { return e.calls })

	for name, text := range testprovider.Expand(t, faulty) {
		if name != "go.mod" {
			e.write(name, text)
		}
	}
	e.write("go.mod", testprovider.Expand(t, faulty)["go.mod"])
	e.awaitRules(thing, flagsRule)
}

func TestConfigFileAppliesAtOnce(t *testing.T) {
	e := start(t, testprovider.New(t, faulty)).open(thing)
	e.awaitSeverities(thing, protocol.DiagnosticSeverityError)
	e.write(config.FileName, "rules: {invalid-flags: warning}")
	e.awaitSeverities(thing, protocol.DiagnosticSeverityWarning)

	e.write(config.FileName, "rulez: {}")
	e.awaitStates(failing, ready)
	e.replace(thing, "é", "e")
	e.diagnostics(thing)
	e.awaitSeverities(thing, protocol.DiagnosticSeverityWarning)

	must(t, os.Remove(e.path(config.FileName)))
	e.awaitSeverities(thing, protocol.DiagnosticSeverityError)
	e.awaitStates(ready)
	e.wantMessages("rulez")
}

func TestMalformedConfigAtStart(t *testing.T) {
	e := start(t, testprovider.New(t, faulty+"-- "+config.FileName+" --\nrules: ["))
	e.awaitRules(thing, flagsRule)
	e.awaitStates(failing, ready)
	e.wantMessages(config.FileName)
}

func TestBuildTags(t *testing.T) {
	files := testprovider.Expand(t, faulty)
	files[thing] = "//go:build beta\n\n" + files[thing]
	e := start(t, files.Write(t)).open(thing)
	e.awaitStates(ready)
	e.awaitRules(thing)
	e.write(config.FileName, "tags: [beta]")
	e.awaitRules(thing, flagsRule)
	e.write(config.FileName, "tags: []")
	e.awaitRules(thing)
	e.notify("workspace/didChangeConfiguration", object{"settings": object{name: object{"tags": []string{"beta"}}}})
	e.awaitRules(thing, flagsRule)
}

func TestInlayHintSetting(t *testing.T) {
	const model = "internal/models/thing.go"
	e := connect(t, fixture(t, "testdata/names.txtar").Write(t), nil)
	e.initialize(object{"initializationOptions": object{"inlayHints": false}}).open(model)
	awaitHints := func(want int) {
		t.Helper()
		e.eventually("the hints come or go", func() bool {
			var hints []protocol.InlayHint
			e.call("textDocument/inlayHint", object{"textDocument": e.id(model), "range": e.locate(model, e.text(model)).Range}, &hints)
			return len(hints) == want
		})
	}
	awaitHints(0)
	e.notify("workspace/didChangeConfiguration", object{"settings": object{name: object{"inlayHints": true}}})
	awaitHints(3)
	e.await("the client is told to refresh", true, func() any { return e.calls["workspace/inlayHint/refresh"] > 0 })

	e.notify("workspace/didChangeConfiguration", object{"settings": object{name: object{"inlayHints": "no"}}})
	awaitHints(3)
	e.wantMessages("tfpf-ls.inlayHints")

	e.mu.Lock()
	e.settings = object{"inlayHints": false}
	e.mu.Unlock()
	e.notify("workspace/didChangeConfiguration", object{"settings": nil})
	awaitHints(0)
}

func TestInlayHintsRefreshAfterAChangeElsewhere(t *testing.T) {
	e := start(t, fixture(t, "testdata/names.txtar").Write(t)).open("internal/models/thing.go")
	refreshes := func() any { return e.calls["workspace/inlayHint/refresh"] }
	e.await("refreshes", 1, refreshes)
	e.write(thing, strings.Replace(e.text(thing), "Required", "Optional", 1))
	e.await("refreshes", 2, refreshes)
}
