//go:build unix

package lsp

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/tfpf-ls/tfpf-ls/internal/testprovider"
)

// hangGo puts a go command on PATH that does not begin while its arguments match a pattern, until it is released.
func hangGo(t *testing.T, pattern string) (release func()) {
	t.Helper()
	dir := t.TempDir()
	hold := filepath.Join(dir, "hold")
	script := fmt.Sprintf("#!/bin/sh\ncase \"$*\" in %s) while [ -e '%s' ]; do sleep 0.05; done; esac\nexec '%s' \"$@\"\n",
		pattern, hold, testprovider.Need(t, "go"))
	must(t, os.WriteFile(hold, nil, 0o600))
	must(t, os.WriteFile(filepath.Join(dir, "go"), []byte(script), 0o700))
	t.Setenv("PATH", dir+string(os.PathListSeparator)+os.Getenv("PATH"))
	return func() { must(t, os.Remove(hold)) }
}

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
	release := hangGo(t, "*")
	e := connect(t, root, impatient).initialize(nil).open(thing)
	if got := e.hover(thing, `"name"`); got != "" {
		t.Errorf("got hover %q", got)
	}
	e.awaitStall()
	release()
	e.awaitRules(thing, flagsRule)
	e.awaitStates(ready)
}

// hangOverLate starts an editor whose go command hangs over a module that nothing imports yet.
func hangOverLate(t *testing.T) (e *editor, release func()) {
	t.Helper()
	files := testprovider.Expand(t, sound+`"size": schema.StringAttribute{Optional: true},`)
	files["go.mod"] += "\nrequire example.com/late v0.0.0\n\nreplace example.com/late => ./late\n"
	files["late/go.mod"] = "module example.com/late\n"
	files["late/late.go"] = "package late\n\nconst Name = \"count\"\n"
	root := files.Write(t)
	release = hangGo(t, "*example.com/late*")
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
