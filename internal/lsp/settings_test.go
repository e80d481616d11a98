package lsp

import (
	"context"
	"testing"

	"go.lsp.dev/protocol"

	"github.com/tfpf-ls/tfpf-ls/internal/config"
	"github.com/tfpf-ls/tfpf-ls/internal/testprovider"
)

const asHint, asInformation = protocol.DiagnosticSeverityHint, protocol.DiagnosticSeverityInformation

// hinted returns a provider whose one finding is a hint.
func hinted(t *testing.T) string {
	return testprovider.New(t, faulty+"-- "+config.FileName+" --\nrules: {"+flagsRule+": hint}")
}

func (e *editor) configure(settings any) {
	e.notify("workspace/didChangeConfiguration", object{"settings": settings})
}

// awaitSeverities waits until a file's diagnostics have the given severities, in order.
func (e *editor) awaitSeverities(name string, want ...protocol.DiagnosticSeverity) {
	e.t.Helper()
	e.await("the severities in "+name, want, func() any {
		var got []protocol.DiagnosticSeverity
		for _, d := range e.latest(name).Diagnostics {
			got = append(got, d.Severity)
		}
		return got
	})
}

func TestHintsAsInformation(t *testing.T) {
	e := start(t, hinted(t))
	e.awaitSeverities(thing, asHint)
	e.open(thing).awaitSeverities(thing, asInformation)
	if got := e.actions(e.locate(thing, mistake))[0].Diagnostics; got[0].Severity != asInformation {
		t.Errorf("a fix is for %s", rawJSON(got))
	}
	e.close(thing)
	e.awaitSeverities(thing, asHint)

	e.configure(object{name: object{"hintsAsInformation": "all"}})
	e.awaitSeverities(thing, asInformation)
	e.open(thing).configure(object{"hintsAsInformation": "none"})
	e.awaitSeverities(thing, asHint)

	e.configure(object{name: object{"hintsAsInformation": "some"}})
	e.awaitStates(failing, ready)
	e.wantMessages(`hintsAsInformation is "some", but must be all, open or none`)
	e.configure(object{name: object{}})
	e.awaitSeverities(thing, asInformation)
	e.awaitStates(ready)
}

func TestSettingsOfOtherServersResetNothing(t *testing.T) {
	var s *server
	e := connect(t, t.TempDir(), func(made *server) { s = made }).initialize(object{"initializationOptions": object{"inlayHints": false}})
	e.configure(object{name: object{"hintsAsInformation": "all"}})
	for _, settings := range []any{object{"gopls": object{"staticcheck": true}}, object{"staticcheck": true}, object{}, object{name: nil}, []any{}, nil} {
		e.configure(settings)
		e.call("workspace/symbol", anyQuery, nil)
		if got := s.settings.Load(); got.HintsAsInformation != allFiles || got.InlayHints {
			t.Errorf("after %v, the settings are %+v", settings, got)
		}
	}
	e.wantMessages()
}

func TestSettingsAreAskedForAtStart(t *testing.T) {
	e := connect(t, hinted(t), nil)
	e.mu.Lock()
	e.settings = object{"hintsAsInformation": "all"}
	e.mu.Unlock()
	e.initialize(nil).awaitSeverities(thing, asInformation)
}

func TestAnEmptyAnswerKeepsWhatWasSent(t *testing.T) {
	var s *server
	connect(t, t.TempDir(), func(made *server) { s = made }).initialize(able(`{}`))
	s.takeSentSettings([]byte(`{"hintsAsInformation": "all"}`))
	s.takePulledSettings(s.feed.next(), nil)
	if got := s.settings.Load().HintsAsInformation; got != allFiles {
		t.Errorf("got %s", got)
	}
}

func TestSettingsThatAreRemovedAreReset(t *testing.T) {
	e := start(t, hinted(t))
	answerWith := func(section object) {
		e.mu.Lock()
		e.settings = section
		e.mu.Unlock()
		e.configure(nil)
	}
	for _, without := range []object{{"path": "elsewhere"}, {}, nil} {
		answerWith(object{"hintsAsInformation": "all"})
		e.awaitSeverities(thing, asInformation)
		answerWith(without)
		e.awaitSeverities(thing, asHint)
	}
}

// A slowClient says its settings only when the test lets it.
type slowClient struct {
	protocol.Client
	answer chan protocol.LSPAny
}

func (c slowClient) Configuration(ctx context.Context, _ *protocol.ConfigurationParams) ([]protocol.LSPAny, error) {
	select {
	case <-ctx.Done():
		return nil, ctx.Err()
	case section := <-c.answer:
		return []protocol.LSPAny{section}, nil
	}
}

func TestNoAnswerWaitsForTheSettings(t *testing.T) {
	answer := make(chan protocol.LSPAny)
	e := connect(t, hinted(t), func(s *server) { s.client = slowClient{s.client, answer} }).initialize(nil).open(thing)
	e.awaitSeverities(thing, asInformation)
	if e.hover(thing, `"name"`) == "" {
		t.Error("got no hover")
	}
	answer <- protocol.LSPAny(`{"hintsAsInformation": "none"}`)
	e.awaitSeverities(thing, asHint)
}

func TestOvertakenSettingsAreDropped(t *testing.T) {
	var s *server
	connect(t, t.TempDir(), func(made *server) { s = made }).initialize(able(`{}`))
	asked := s.feed.next()
	s.takeSentSettings([]byte(`{"hintsAsInformation": "all"}`))
	s.takePulledSettings(asked, []byte(`{"hintsAsInformation": "none"}`))
	if got := s.settings.Load().HintsAsInformation; got != allFiles {
		t.Errorf("got %s", got)
	}
}
