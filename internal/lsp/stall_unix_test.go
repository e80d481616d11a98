//go:build unix

package lsp

import (
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/tfpf-ls/tfpf-ls/internal/testprovider"
)

// hinderGo puts a go command on PATH that, given arguments that match a pattern, runs a shell command over and over
// instead, until it is released. It writes its process id to a file.
func hinderGo(t *testing.T, pattern, instead string) (release func(), pidFile string) {
	t.Helper()
	dir := t.TempDir()
	hold, pidFile := filepath.Join(dir, "hold"), filepath.Join(dir, "pid")
	script := fmt.Sprintf("#!/bin/sh\ncase \"$*\" in %s) echo $$ >'%s'; while [ -e '%s' ]; do %s; done; esac\nexec '%s' \"$@\"\n",
		pattern, pidFile, hold, instead, testprovider.Need(t, "go"))
	must(t, os.WriteFile(hold, nil, 0o600))
	must(t, os.WriteFile(filepath.Join(dir, "go"), []byte(script), 0o700))
	t.Setenv("PATH", dir+string(os.PathListSeparator)+os.Getenv("PATH"))
	return func() { must(t, os.Remove(hold)) }, pidFile
}

const hang, overLate = "sleep 0.05", "*example.com/late*"

func impatient(s *server) {
	s.goPatience = goPatience{lookup: 50 * time.Millisecond, stall: 200 * time.Millisecond}
}

func (e *editor) awaitStall() {
	e.t.Helper()
	e.await("a message and a status that name the command", true, func() any {
		const words = "has not answered"
		return strings.Contains(fmt.Sprint(e.messages), words) && strings.Contains(fmt.Sprint(e.statuses), words)
	})
}

func TestAGoThatHangsAtTheStart(t *testing.T) {
	root := testprovider.New(t, faulty)
	release, _ := hinderGo(t, "*", hang)
	e := connect(t, root, impatient).initialize(nil).open(thing)
	if got := e.hover(thing, `"name"`); got != "" {
		t.Errorf("got hover %q", got)
	}
	e.awaitStall()
	release()
	e.awaitRules(thing, flagsRule)
	e.awaitStates(ready)
}

// withLate writes a provider that requires a module which nothing imports yet.
func withLate(t *testing.T) (root string) {
	t.Helper()
	files := testprovider.Expand(t, sound+`"size": schema.StringAttribute{Optional: true},`)
	files["go.mod"] += "\nrequire example.com/late v0.0.0\n\nreplace example.com/late => ./late\n"
	files["late/go.mod"] = "module example.com/late\n"
	files["late/late.go"] = "package late\n\nconst Name = \"count\"\n"
	return files.Write(t)
}

// hangOverLate starts an editor whose go command hangs over that module.
func hangOverLate(t *testing.T) (e *editor, release func()) {
	t.Helper()
	root := withLate(t)
	release, _ = hinderGo(t, overLate, hang)
	e = connect(t, root, impatient).initialize(nil).open(thing)
	e.awaitStates(ready)
	return e, release
}

func TestAGoThatHangsOverANewImport(t *testing.T) {
	e, release := hangOverLate(t)
	e.replace(thing, "import (", "import (\n\t\"example.com/late\"")
	e.replace(thing, `"size"`, "late.Name")
	e.replace(thing, correction, mistake)
	e.awaitRules(thing, flagsRule)
	if got := e.hover(thing, `"name"`); !strings.Contains(got, "example_thing.name") {
		t.Errorf("got hover %q", got)
	}
	e.awaitStall()
	release()
	e.awaitRules(thing, flagsRule, "reserved-name")
	e.awaitStates(ready)
}

func TestAnImportThatWaitedBehindAMistypedOne(t *testing.T) {
	e, release := hangOverLate(t)
	e.replace(thing, "import (", "import (\n\tlate \"example.com/late/typo\"")
	e.replace(thing, `"size"`, "late.Name")
	e.replace(thing, correction, mistake)
	e.awaitRules(thing, flagsRule)
	e.replace(thing, "/typo", "")
	e.replace(thing, mistake, correction)
	e.awaitRules(thing)
	release()
	e.awaitRules(thing, "reserved-name")
}

var importLate = strings.NewReplacer("import (", "import (\n\t\"example.com/late\"", `"size"`, "late.Name")

func TestAGoThatFailsOverANewImport(t *testing.T) {
	for name, change := range map[string]func(*editor){
		"typed":   func(e *editor) { e.open(thing).replace(thing, e.text(thing), importLate.Replace(e.text(thing))) },
		"on disk": func(e *editor) { e.write(thing, importLate.Replace(e.text(thing))) },
	} {
		t.Run(name, func(t *testing.T) {
			root := withLate(t)
			release, _ := hinderGo(t, overLate, "echo the cache is locked >&2; exit 1")
			e := start(t, root)
			e.awaitStates(ready)
			change(e)
			const want = "example.com/late was not examined: go list failed"
			saysSo := func() any { return strings.Contains(fmt.Sprint(e.statuses), want) }
			e.await("a status that names the module", true, saysSo)
			release()
			e.awaitRules(thing, "reserved-name")
			e.await("a status that no longer does", false, saysSo)
			e.wantMessages(want + " in " + root + ": the cache is locked")
		})
	}
}

func TestAGoThatHangsEndsWithTheServer(t *testing.T) {
	for name, pattern := range map[string]string{"at the start": "*", "over a new import": overLate} {
		t.Run(name, func(t *testing.T) {
			root := withLate(t)
			_, pidFile := hinderGo(t, pattern, hang)
			e := connect(t, root, impatient).initialize(nil).open(thing)
			e.replace(thing, e.text(thing), importLate.Replace(e.text(thing)))
			var pid int
			e.eventually("the command has begun", func() bool {
				text, _ := os.ReadFile(pidFile)
				pid, _ = strconv.Atoi(strings.TrimSpace(string(text)))
				return pid > 0
			})
			e.notify("exit", nil)
			_ = result(t, e.served)
			if syscall.Kill(pid, 0) == nil {
				t.Error("the command is still running")
			}
		})
	}
}
