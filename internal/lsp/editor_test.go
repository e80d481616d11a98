package lsp

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"
)

// patience bounds every wait. It is reached only when a test fails.
const patience = time.Minute

// literals is the ability to take code actions that are more than a command.
const literals = `"codeActionLiteralSupport": {"codeActionKind": {"valueSet": []}}`

// richClient has the abilities that most tests need.
const richClient = `{
	"workspace": {"configuration": true, "inlayHint": {"refreshSupport": true},
		"workspaceEdit": {"documentChanges": true, "resourceOperations": ["create"]}},
	"textDocument": {"codeAction": {` + literals + `, "dataSupport": true, "resolveSupport": {"properties": ["edit"]}},
		"rename": {"prepareSupport": true},
		"documentSymbol": {"hierarchicalDocumentSymbolSupport": true}},
	"window": {"workDoneProgress": true},
	"experimental": {"tfpfStatus": true}}`

type object = map[string]any

// An editor is a client of a real server, which it talks to over pipes. It names files by paths relative to root.
type editor struct {
	t       *testing.T
	root    string
	conn    jsonrpc2.Conn
	served  chan error
	buffers map[string]*buffer

	mu        sync.Mutex
	published map[string][]protocol.PublishDiagnosticsParams // in order
	order     []string                                       // the files of those
	messages  []string                                       // those that the user sees
	statuses  []status
	progress  []string                  // the kinds of $/progress, in order
	shown     []uri.URI                 // by window/showDocument
	edits     []*protocol.WorkspaceEdit // from workspace/applyEdit
	calls     map[string]int
	settings  any // the answer to workspace/configuration
}

// launch starts a server, and returns its ends of the pipes and its result. prepare may be nil.
func launch(t *testing.T, prepare func(*server)) (io.WriteCloser, io.ReadCloser, chan error) {
	t.Helper()
	serverIn, toServer := pipe(t)
	fromServer, serverOut := pipe(t)
	s, served := newServer(t.Context(), serverIn, serverOut, Options{Version: "test"}), make(chan error, 1)
	if prepare != nil {
		prepare(s)
	}
	go func() { served <- s.serve() }()
	return toServer, fromServer, served
}

// pipe is buffered, as stdio is. With io.Pipe, two ends that each answer from their read loop can block each other.
func pipe(t *testing.T) (r, w *os.File) {
	t.Helper()
	r, w, err := os.Pipe()
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _, _ = w.Close(), r.Close() })
	return r, w
}

// connect returns an editor that has not said initialize yet.
func connect(t *testing.T, root string, prepare func(*server)) *editor {
	t.Helper()
	in, out, served := launch(t, prepare)
	e := &editor{
		t: t, root: root, served: served, buffers: map[string]*buffer{},
		published: map[string][]protocol.PublishDiagnosticsParams{}, calls: map[string]int{},
	}
	e.conn = jsonrpc2.NewConn(jsonrpc2.NewStream(struct {
		io.Reader
		io.WriteCloser
	}{out, in}), jsonrpc2.WithCodec(codec{}))
	e.conn.Go(context.Background(), e.receive)
	return e
}

// start returns an editor with every ability and one workspace folder.
func start(t *testing.T, root string) *editor {
	t.Helper()
	return connect(t, root, nil).initialize(nil)
}

// initialize performs the handshake, with params that differ from those of start.
func (e *editor) initialize(overrides object) *editor {
	e.t.Helper()
	params := object{"capabilities": protocol.LSPAny(richClient), "workspaceFolders": []object{e.folder(".")}}
	maps.Copy(params, overrides)
	e.call("initialize", params, nil)
	e.notify("initialized", object{})
	return e
}

// able returns the params of initialize for a client with the given capabilities.
func able(capabilities string) object { return object{"capabilities": protocol.LSPAny(capabilities)} }

func (e *editor) receive(_ context.Context, req *jsonrpc2.Request) (any, error) {
	e.mu.Lock()
	defer e.mu.Unlock()
	e.calls[strings.Clone(req.Method())]++
	var params struct {
		Message  string
		URI      uri.URI
		Statuses []status
		Value    struct{ Kind string }
	}
	_ = json.Unmarshal(req.Params(), &params) // some requests have none
	switch req.Method() {
	case "textDocument/publishDiagnostics":
		var p protocol.PublishDiagnosticsParams
		err := protocol.Unmarshal(req.Params(), &p)
		name := e.name(p.URI)
		e.published[name], e.order = append(e.published[name], p), append(e.order, name)
		return nil, err
	case "window/showMessage":
		e.messages = append(e.messages, params.Message)
	case "$/progress":
		e.progress = append(e.progress, params.Value.Kind)
	case statusNotification:
		e.statuses = params.Statuses
	case "window/showDocument":
		e.shown = append(e.shown, params.URI)
		return object{"success": true}, nil
	case "workspace/applyEdit":
		var p protocol.ApplyWorkspaceEditParams
		err := protocol.Unmarshal(req.Params(), &p)
		e.edits = append(e.edits, &p.Edit)
		return object{"applied": true}, err
	case "workspace/configuration":
		return []any{e.settings}, nil
	}
	return nil, nil
}

func (e *editor) path(name string) string   { return filepath.Join(e.root, filepath.FromSlash(name)) }
func (e *editor) uri(name string) uri.URI   { return uri.File(e.path(name)) }
func (e *editor) id(name string) object     { return object{"uri": e.uri(name)} }
func (e *editor) folder(name string) object { return object{"uri": e.uri(name), "name": name} }

func (e *editor) name(u uri.URI) string {
	rel, _ := filepath.Rel(e.root, u.FsPath())
	return filepath.ToSlash(rel)
}

func (e *editor) try(method string, params, result any) error {
	ctx, cancel := context.WithTimeout(e.t.Context(), patience)
	defer cancel()
	_, err := e.conn.Call(ctx, method, params, result)
	return err
}

func (e *editor) call(method string, params, result any) {
	e.t.Helper()
	must(e.t, e.try(method, params, result))
}

func (e *editor) notify(method string, params any) {
	e.t.Helper()
	must(e.t, e.conn.Notify(e.t.Context(), method, params))
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// await waits until got, which runs with the lock, returns what prints like want.
func (e *editor) await(what string, want any, got func() any) {
	e.t.Helper()
	for deadline := time.Now().Add(patience); ; time.Sleep(2 * time.Millisecond) {
		e.mu.Lock()
		last, state := fmt.Sprint(got()), fmt.Sprint(e.messages, e.statuses)
		e.mu.Unlock()
		if last == fmt.Sprint(want) {
			return
		}
		if time.Now().After(deadline) {
			e.t.Fatalf("%s: got %s, want %v\nmessages and statuses: %s", what, last, want, state)
		}
	}
}

// eventually is like await for a condition that asks the server, and so runs without the lock.
func (e *editor) eventually(what string, holds func() bool) {
	e.t.Helper()
	e.await(what, true, func() any {
		e.mu.Unlock()
		defer e.mu.Lock()
		return holds()
	})
}

// latest needs the lock.
func (e *editor) latest(name string) (p protocol.PublishDiagnosticsParams) {
	if all := e.published[name]; len(all) > 0 {
		p = all[len(all)-1]
	}
	return p
}

// diagnostics waits for those of an open file's present version.
func (e *editor) diagnostics(name string) (diagnostics []protocol.Diagnostic) {
	e.t.Helper()
	e.await("the diagnosed version of "+name, e.buffers[name].version, func() any {
		version, _ := e.latest(name).Version.Get()
		diagnostics = e.latest(name).Diagnostics
		return version
	})
	return diagnostics
}

// awaitRules waits until a file's diagnostics are those of the given rules, in order.
func (e *editor) awaitRules(name string, rules ...string) {
	e.t.Helper()
	e.await("the rules in "+name, rules, func() any { return rulesOf(e.latest(name).Diagnostics) })
}

func rulesOf(diagnostics []protocol.Diagnostic) (rules []string) {
	for _, d := range diagnostics {
		rules = append(rules, fmt.Sprint(d.Code))
	}
	return rules
}

// awaitStates waits until the server's statuses have the given states, in order.
func (e *editor) awaitStates(want ...state) {
	e.t.Helper()
	e.await("the states", want, func() any {
		var states []state
		for _, s := range e.statuses {
			states = append(states, s.State)
		}
		return states
	})
}

// wantMessages checks that the user has seen one message with each fragment, and no others.
func (e *editor) wantMessages(fragments ...string) {
	e.t.Helper()
	e.mu.Lock()
	defer e.mu.Unlock()
	if !slices.EqualFunc(e.messages, fragments, strings.Contains) {
		e.t.Errorf("got messages %q, want %q", e.messages, fragments)
	}
}

func (e *editor) write(name, text string) {
	e.t.Helper()
	must(e.t, os.MkdirAll(filepath.Dir(e.path(name)), 0o755))
	must(e.t, os.WriteFile(e.path(name), []byte(text), 0o644))
}

func (e *editor) hover(name, snippet string) string {
	e.t.Helper()
	var h struct {
		Contents protocol.MarkupContent `json:"contents"`
	}
	e.call("textDocument/hover", e.at(e.locate(name, snippet), nil), &h)
	return h.Contents.Value
}

// at returns the params of a request about the start of a location.
func (e *editor) at(l protocol.Location, more object) object {
	params := object{"textDocument": object{"uri": l.URI}, "position": l.Range.Start}
	maps.Copy(params, more)
	return params
}

func (e *editor) actions(l protocol.Location, only ...protocol.CodeActionKind) (actions []protocol.CodeAction) {
	e.t.Helper()
	e.call("textDocument/codeAction", &protocol.CodeActionParams{
		TextDocument: protocol.TextDocumentIdentifier{URI: l.URI}, Range: l.Range, Context: protocol.CodeActionContext{Only: only},
	}, &actions)
	return actions
}

// action returns the first action with a fragment in its title, resolved.
func (e *editor) action(l protocol.Location, title string) (action protocol.CodeAction) {
	e.t.Helper()
	actions := e.actions(l)
	i := slices.IndexFunc(actions, func(a protocol.CodeAction) bool { return strings.Contains(a.Title, title) })
	if i < 0 {
		e.t.Fatalf("no action %q among %s", title, rawJSON(actions))
	}
	action = actions[i]
	if action.Edit == nil {
		e.call("codeAction/resolve", &actions[i], &action)
	}
	return action
}

func compareRanges(a, b protocol.Range) int {
	return cmp.Or(cmp.Compare(a.Start.Line, b.Start.Line), cmp.Compare(a.Start.Character, b.Start.Character))
}
