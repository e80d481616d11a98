package lsp

import (
	"os"
	"slices"
	"strings"
	"testing"

	"go.lsp.dev/protocol"

	"github.com/tfpf-ls/tfpf-ls/internal/testprovider"
	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
)

const (
	thing = testprovider.File
	// mistake and its correction turn a finding of flagsRule on and off.
	mistake, correction, flagsRule = "Required: true, Computed: true", "Required: true", "invalid-flags"

	sound  = `"name": schema.StringAttribute{Description: "é😀", ` + correction + "},\n"
	faulty = `"name": schema.StringAttribute{Description: "é😀", ` + mistake + "},\n"

	// shared is a resource whose attribute is in another package.
	helper = "internal/common/name.go"
	user   = `func (*thing) Schema(_ context.Context, _ resource.SchemaRequest, resp *resource.SchemaResponse) {
	resp.Schema = schema.Schema{Attributes: common.Attributes()}
}
`
	shared = user + "-- " + helper + ` --
func Attributes() map[string]schema.Attribute {
	return map[string]schema.Attribute{"name": schema.StringAttribute{Required: true}}
}
`
)

func TestDiagnosticsFollowEdits(t *testing.T) {
	e := start(t, testprovider.New(t, sound)).open(thing)
	if got := e.diagnostics(thing); len(got) != 0 {
		t.Fatalf("got %s", rawJSON(got))
	}
	e.replace(thing, correction, mistake)
	got := e.diagnostics(thing)
	if len(got) != 1 {
		t.Fatalf("got %s", rawJSON(got))
	}
	if source, _ := got[0].Source.Get(); source != "tfpf-ls" || got[0].Code != protocol.String(flagsRule) || got[0].Severity != protocol.DiagnosticSeverityError {
		t.Errorf("got %s", rawJSON(got))
	}
	e.close(thing)
	e.awaitRules(thing)
}

func TestBurstOfEditsStaysInOrder(t *testing.T) {
	e := start(t, testprovider.New(t, sound)).open(thing)
	typed := strings.Repeat("abcdefghijklmnopqrstuvwxy_", 40)
	offset := e.index(thing, `name"`)
	for i := range len(typed) {
		e.splice(thing, offset+i, offset+i, typed[i:i+1])
	}
	var symbols []protocol.SymbolInformation
	e.call("workspace/symbol", object{"query": "name"}, &symbols)
	if len(symbols) != 1 || symbols[0].Name != "example_thing."+typed+"name" {
		t.Errorf("got %s", rawJSON(symbols))
	}
	e.diagnostics(thing)
	e.await("versions are in order", true, func() any {
		return slices.IsSortedFunc(e.published[thing], func(a, b protocol.PublishDiagnosticsParams) int {
			earlier, _ := a.Version.Get()
			later, _ := b.Version.Get()
			return int(earlier - later)
		})
	})
}

func TestSeveralChangesInOneMessage(t *testing.T) {
	e := start(t, testprovider.New(t, sound))
	text, flag := e.text(thing), e.locate(thing, correction).Range
	e.openText(thing, "package provider")
	e.notify("textDocument/didChange", object{
		"textDocument":   object{"uri": e.uri(thing), "version": 2},
		"contentChanges": []object{{"text": text}, {"range": flag, "text": mistake}},
	})
	e.awaitRules(thing, flagsRule)
}

func TestClosedFilesArePublishedOnlyWhenTheyChange(t *testing.T) {
	const other = "internal/provider/other.go"
	e := start(t, testprovider.New(t, faulty+"-- "+other+" --\nconst answer = 1\n"))
	e.awaitRules(thing, flagsRule)
	e.open(other)
	for range 3 {
		e.replace(other, "1", "11")
		e.diagnostics(other)
	}
	e.await("publications", 1, func() any { return len(e.published[thing]) })
	e.await("files", 2, func() any { return len(e.published) })
}

func TestEditOfModelUpdatesOtherFiles(t *testing.T) {
	const model = "internal/provider/model.go"
	e := start(t, testprovider.New(t, sound+`
func (r *thing) Create(ctx context.Context, req resource.CreateRequest, resp *resource.CreateResponse) {
	var plan model
	resp.Diagnostics.Append(req.Plan.Get(ctx, &plan)...)
	resp.Diagnostics.Append(resp.State.Set(ctx, &plan)...)
}
-- `+model+` --
type model struct {
	Name types.String `+"`tfsdk:\"name\"`"+`
}`)).open(thing)
	e.awaitStates(ready)
	e.replace(thing, `"name"`, `"title"`)
	e.await("the model has findings", true, func() any { return slices.Contains(rulesOf(e.latest(model).Diagnostics), "model-mismatch") })
	e.open(model).replace(model, `"name"`, `"title"`)
	e.awaitRules(model)
	e.awaitRules(thing)
}

func TestUnsavedNewFile(t *testing.T) {
	files := testprovider.Expand(t, strings.Replace(shared, correction, mistake, 1))
	text := files[helper]
	delete(files, helper)
	e := start(t, files.Write(t))
	e.awaitStates(ready)
	e.openText(helper, text)
	e.awaitRules(helper, flagsRule)
	e.close(helper)
	e.awaitRules(helper)
}

func TestOtherDocumentsAreIgnored(t *testing.T) {
	e := start(t, testprovider.New(t, sound)).open("go.mod").openText("notes/plan.md", "A plan")
	untitled := object{"uri": "untitled:one.go", "languageId": "go", "version": 1, "text": "package one"}
	e.notify("textDocument/didOpen", object{"textDocument": untitled})
	for _, id := range []object{untitled, e.id("go.mod"), e.id("notes/plan.md"), e.id("missing.go")} {
		var h *protocol.Hover
		e.call("textDocument/hover", object{"textDocument": id, "position": protocol.Position{}}, &h)
		if h != nil {
			t.Errorf("%v has a hover", id)
		}
	}
	e.awaitStates(ready)
	e.await("files with diagnostics", 0, func() any { return len(e.published) })
	e.wantMessages()
}

func TestSyntaxErrorIsNamedQuietly(t *testing.T) {
	const other = "internal/provider/other.go"
	e := start(t, testprovider.New(t, faulty)).openText(other, "package provider\n\nfunc half( {")
	e.awaitRules(thing, flagsRule)
	e.await("the status names the file", true, func() any { return len(e.statuses) == 1 && strings.Contains(e.statuses[0].Message, "other.go") })
	e.wantMessages()
}

func TestFileTooLargeIsNamedOnce(t *testing.T) {
	e := connect(t, testprovider.New(t, sound), nil)
	e.write("huge.go", "")
	must(t, os.Truncate(e.path("huge.go"), workspace.MaxFileSize+1))
	e.initialize(nil).open(thing).awaitStates(ready)
	e.replace(thing, correction, mistake)
	e.awaitRules(thing, flagsRule)
	e.wantMessages("huge.go")
}

func TestOpenFileIsAnsweredForFirst(t *testing.T) {
	const other = "internal/other/other.go"
	files := testprovider.Expand(t, faulty+"-- "+other+" --\n"+`
func (*other) Schema(_ context.Context, _ resource.SchemaRequest, resp *resource.SchemaResponse) {
	resp.Schema = schema.Schema{Attributes: map[string]schema.Attribute{`+faulty+`}}
}`)
	e := connect(t, files.Write(t), nil)
	e.call("initialize", object{"capabilities": object{}}, nil)
	if got := e.open(thing).hover(thing, `"name"`); !strings.Contains(got, "example_thing.name") {
		t.Errorf("got hover %q", got)
	}
	e.awaitRules(other, flagsRule)
	e.await("the order of the files", []string{thing, other}, func() any { return e.order })
}

func TestProgress(t *testing.T) {
	e := start(t, testprovider.New(t, sound))
	e.await("progress", "[begin end]", func() any {
		return slices.DeleteFunc(slices.Clone(e.progress), func(kind string) bool { return kind == "report" })
	})
}
