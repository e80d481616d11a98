package lsp

import (
	"strings"
	"testing"

	"github.com/tfpf-ls/tfpf-ls/internal/testprovider"
)

func TestExamplesFollowBuffersAndTheDisk(t *testing.T) {
	const (
		example, rule = "examples/thing/resource.tf", "bad-example"
		good          = "resource \"example_thing\" \"a\" {\n  name = \"a\"\n}\n"
	)
	e := start(t, testprovider.New(t, sound+"-- "+example+" --\n"+good)).open(thing)
	e.awaitStates(ready)
	e.replace(thing, `"name"`, `"title"`)
	e.awaitRules(example, rule)
	e.close(thing)
	e.awaitRules(example)

	e.write(example, strings.Replace(good, "name", "nmae", 1))
	e.awaitRules(example, rule)
	slip := e.open(example).locate(example, "nmae")
	suppressed := e.preview(e.action(slip, "Suppress").Edit)[example]
	if !strings.Contains(suppressed, "{\n  # tfpf:ignore bad-example TODO: say why\n  nmae") {
		t.Errorf("got %q", suppressed)
	}
	e.apply(e.action(slip, "Change it to name").Edit)
	e.awaitRules(example)
	e.close(example)
	e.awaitRules(example, rule)
	e.wantMessages()
}

func TestSavingAPageWaitsForNoAnalysis(t *testing.T) {
	const page = "docs/index.md"
	var s *server
	e := connect(t, testprovider.New(t, sound+"-- "+page+" --\n# Title\n"), func(made *server) { s = made }).initialize(nil)
	title := e.open(page).locate(page, "Title")
	e.awaitStates(ready)
	busy := s.registry.all()[0]
	busy.viewMu.Lock()
	defer busy.viewMu.Unlock()
	if actions := e.actions(title, fixAll); len(actions) > 0 {
		t.Errorf("got %v", actions)
	}
}
