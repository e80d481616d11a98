package lsp

import (
	"slices"
	"strings"
	"testing"

	"go.lsp.dev/protocol"

	"github.com/tfpf-ls/tfpf-ls/internal/testprovider"
)

const site, host = "internal/provider/site.go", "internal/provider/server.go"

func examples(t *testing.T) string { return testprovider.Read(t, "../../examples").Write(t) }

func TestFixThatCreatesAFile(t *testing.T) {
	for client, capabilities := range map[string]string{
		"resolves lazily": richClient,
		"cannot resolve":  `{"workspace": {"workspaceEdit": {"resourceOperations": ["create"]}}, "textDocument": {"codeAction": {` + literals + `}}}`,
	} {
		t.Run(client, func(t *testing.T) {
			e := connect(t, examples(t), nil).initialize(object{"capabilities": protocol.LSPAny(capabilities)}).open(site)
			e.awaitRules(site, "stale-computed")
			place := protocol.Location{URI: e.uri(site), Range: e.diagnostics(site)[0].Range}
			if first := e.actions(place)[0]; (first.Edit == nil) != (capabilities == richClient) || len(first.Diagnostics) != 1 {
				t.Errorf("got %s", rawJSON(&first))
			}
			fix := e.action(place, "UnknownIfChanged").Edit
			if _, created := e.editsOf(fix); len(created) != 1 || !strings.HasPrefix(created[0], "internal/planmodifiers/") {
				t.Errorf("it creates %q", created)
			}
			e.apply(fix)
			e.diagnostics(site)
			e.awaitRules(site)
		})
	}
}

func TestClientWithFewAbilities(t *testing.T) {
	e := connect(t, examples(t), nil).initialize(able(`{"textDocument": {"codeAction": {` + literals + `}}}`)).open(site).open(host)
	e.awaitRules(site, "stale-computed")
	for _, a := range e.actions(protocol.Location{URI: e.uri(site), Range: e.diagnostics(site)[0].Range}) {
		if strings.Contains(a.Title, "UnknownIfChanged") || a.Edit == nil && a.Command.Command != ruleCommand || orZero(a.Edit).DocumentChanges != nil {
			t.Errorf("it is offered %s", rawJSON(&a))
		}
	}
	e.awaitRules(host, "unknown-after-apply")
	all := e.actions(e.locate(host, "package"), "source")
	if len(all) != 1 {
		t.Fatalf("got source actions %s for %s", rawJSON(all), rawJSON(e.diagnostics(host)))
	}
	e.apply(all[0].Edit)
	e.awaitRules(host)

	var symbols []protocol.SymbolInformation
	e.call("textDocument/documentSymbol", object{"textDocument": e.id(host)}, &symbols)
	if !slices.ContainsFunc(symbols, func(s protocol.SymbolInformation) bool { return s.Name == "example_server.address" }) {
		t.Errorf("got %s", rawJSON(symbols))
	}
	e.await("kinds of message", 1, func() any { return len(e.calls) })
}

func TestFixAllLeavesUnsafeFixes(t *testing.T) {
	e := start(t, testprovider.New(t, faulty)).open(thing)
	e.awaitRules(thing, flagsRule)
	if got := e.actions(e.locate(thing, mistake), fixAll); len(got) > 0 {
		t.Errorf("got %s", rawJSON(got))
	}
}

func TestSuppress(t *testing.T) {
	e := start(t, testprovider.New(t, faulty)).open(thing)
	e.awaitRules(thing, flagsRule)
	e.apply(e.action(e.locate(thing, "Description"), "Suppress").Edit)
	e.awaitRules(thing, "unused-ignore")
	e.replace(thing, "TODO: say why", "the API takes both")
	e.awaitRules(thing)
}

func TestOutdatedActionIsNotResolved(t *testing.T) {
	e := start(t, testprovider.New(t, faulty)).open(thing)
	action := e.actions(e.locate(thing, mistake))[0]
	e.replace(thing, "é", "è")
	wantCode(t, e.try("codeAction/resolve", &action, nil), protocol.CodeContentModified)
}
