package lsp

import (
	"testing"

	"go.lsp.dev/protocol"

	"github.com/tfpf-ls/tfpf-ls/internal/ide/wire"
	"github.com/tfpf-ls/tfpf-ls/internal/testprovider"
)

const unwired = `
"name": schema.StringAttribute{Required: true},
"endpoint": schema.StringAttribute{Computed: true},

type thingModel struct {
	Name types.String ` + "`tfsdk:\"name\"`" + `
}

func (r *thing) Create(ctx context.Context, req resource.CreateRequest, resp *resource.CreateResponse) {
	var plan thingModel
	resp.Diagnostics.Append(req.Plan.Get(ctx, &plan)...)
	made, err := r.client.Create(ctx, plan.Name.ValueString())
	if err != nil {
		resp.Diagnostics.AddError("Cannot create the thing", err.Error())
		return
	}
	plan.Name = types.StringValue(made.Name)
	resp.Diagnostics.Append(resp.State.Set(ctx, &plan)...)
}

func (r *thing) Update(context.Context, resource.UpdateRequest, *resource.UpdateResponse) {}
`

func TestWireUp(t *testing.T) {
	e := start(t, testprovider.New(t, unwired)).open(thing)
	key := e.locate(thing, "endpoint")
	for _, kind := range []protocol.CodeActionKind{quickFix, rewrite} {
		first := e.actions(key, kind)[0]
		if first.Title != wire.Title || first.Edit != nil || (len(first.Diagnostics) == 1) != (kind == quickFix) {
			t.Errorf("the first %s is %s", kind, rawJSON(&first))
		}
	}
	e.apply(e.action(key, wire.Title).Edit)
	e.locate(thing, "plan.Endpoint = types.StringValue(made.Endpoint)")
	for _, a := range e.actions(key) {
		if a.Title == wire.Title {
			t.Error("it is offered again")
		}
	}
}

func TestWireUpIsACommandWithoutResolve(t *testing.T) {
	plain := object{"capabilities": protocol.LSPAny(`{"workspace": {"applyEdit": true}, "textDocument": {"codeAction": {` + literals + `}}}`)}
	e := connect(t, testprovider.New(t, unwired), nil).initialize(plain).open(thing)
	key := e.locate(thing, "endpoint")
	first := e.actions(key, quickFix)[0]
	if first.Edit != nil || first.Command.Command != wireCommand {
		t.Fatalf("the first quick fix is %s", rawJSON(&first))
	}
	e.call("workspace/executeCommand", object{"command": wireCommand, "arguments": first.Command.Arguments}, nil)

	var stale actionKey
	must(t, protocol.Unmarshal(first.Command.Arguments[0], &stale))
	stale.Version--
	if e.try("workspace/executeCommand", object{"command": wireCommand, "arguments": []any{rawJSON(stale)}}, nil) == nil {
		t.Error("it ran for an earlier version of the document")
	}
	e.mu.Lock()
	defer e.mu.Unlock()
	if e.calls["workspace/applyEdit"] != 1 {
		t.Errorf("the calls are %v", e.calls)
	}
}
