package lsp

import (
	"errors"
	"flag"
	"fmt"
	"go/parser"
	"go/token"
	"maps"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"

	"github.com/tfpf-ls/tfpf-ls/internal/analysis"
	"github.com/tfpf-ls/tfpf-ls/internal/testprovider"
	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
)

var seeds = flag.Int("seeds", 4, "how many seeds the tests with random edits try")

var keystrokes = []string{
	"{", "}", "(", ")", `"`, "`", ",", ".", ":", "\n", "/*", "//", "é😀", "func ", "if ", "for {", "return\n", "nil", "&", "*",
	`path.Root("`, "`tfsdk:\"", "Computed: true,\n", "//tfpf:ignore ", "type x struct{ x }\n",
}

// TestRandomEdits types at random while asking for every feature. Nothing may panic or hang, and the findings at the
// end, both of the damaged text and after undoing it, must be those of a fresh start.
func TestRandomEdits(t *testing.T) {
	fixtures := []testprovider.Files{testprovider.Read(t, "../../examples"), fixture(t, "testdata/names.txtar")}
	for seed := range *seeds {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			random, files := rand.New(rand.NewPCG(uint64(seed), 0)), fixtures[seed%len(fixtures)]
			names := slices.DeleteFunc(files.GoFiles(), func(name string) bool { return !strings.HasPrefix(name, "internal/") })
			e := start(t, files.Write(t))
			for step := 1; step <= 60; step++ {
				name := names[random.IntN(len(names))]
				if e.buffers[name] == nil {
					e.open(name)
				}
				start, end, inserted := randomEdit(e.text(name), random)
				e.splice(name, start, end, inserted)
				e.askEverything(name, start+len(inserted))
				if step%20 == 0 {
					e.wantFindingsOfFreshStart(files)
				}
				// Without repairs there would soon be no provider left to ask about.
				if random.IntN(3) > 0 {
					e.splice(name, 0, len(e.text(name)), files[name])
				}
			}
			for name := range e.buffers {
				e.close(name)
			}
			e.wantFindingsOfFreshStart(files)
			e.mu.Lock()
			e.messages = slices.DeleteFunc(e.messages, func(m string) bool { return strings.Contains(m, "to check by hand") })
			e.mu.Unlock()
			e.wantMessages()
		})
	}
}

// TestTypingKeyByKey types names and declarations one key at a time. A name on its way to being a longer one may be
// that of the type which it is typed into, so the types pass through every kind of cycle.
func TestTypingKeyByKey(t *testing.T) {
	const name = "internal/provider/site.go"
	files := testprovider.Read(t, "../../examples")
	e := start(t, files.Write(t)).open(name)
	scripts := [][]typing{
		{{"type siteModel struct {", "\n\tsiteModelBase"}},
		{{"type siteResource struct{ stateless", "; siteResources"}},
		{{"type siteModel struct {", "\n\tb"}, {endOfModel, "type b struct{ siteModels }"}},
		{{"\tName ", "a `tfsdk:\"name\"` //\t"}, {endOfModel, "type a *ab"}},
	}
	for seed := range *seeds {
		scripts = append(scripts, randomTypes(rand.New(rand.NewPCG(uint64(seed), 0))))
	}
	for _, script := range scripts {
		for _, step := range script {
			cursor := e.index(name, step.after) + len(step.after)
			for _, key := range step.keys() {
				e.splice(name, cursor, cursor, key)
				cursor += len(key)
				e.hover(name, `"url"`) // waits for the type to be examined
			}
			e.askEverything(name, cursor)
		}
		e.wantFindingsOfFreshStart(files)
		e.splice(name, 0, len(e.text(name)), files[name])
	}
	e.wantMessages()
}

const endOfModel = "`tfsdk:\"url\"`\n}\n"

// A typing is text that is typed after a snippet.
type typing struct{ after, text string }

// keys splits the text into keys. To save time, all up to its last tab is pasted at once.
func (t typing) keys() []string {
	pasted := strings.LastIndex(t.text, "\t") + 1
	return append([]string{t.text[:pasted]}, strings.Split(t.text[pasted:], "")...)
}

// randomTypes declares types in terms of each other, makes cyclic values of them, and puts them in the model.
func randomTypes(random *rand.Rand) []typing {
	pick := func(choices ...string) string { return choices[random.IntN(len(choices))] }
	name := func() string { return pick("a", "ab", "abc", "siteModel", "g[a]", "g[ab]") }
	spell := func(inner func() string) string {
		form := pick("_", "= _", "*_", "[]_", "[2]_", "map[string]_", "func(_) _", "interface{ _; _ }",
			"struct{ _ }", "struct{ *_ }", "struct{ _; types.String }", "struct{ _; X _ `tfsdk:\"url\"` }", "struct{ X *_ `tfsdk:\"url\"` }")
		for strings.Contains(form, "_") {
			form = strings.Replace(form, "_", inner(), 1)
		}
		return form
	}
	declarations := "type g[T any] " + spell(func() string { return pick("T", "g[T]", "g[[]T]", "g[g[T]]", "g[map[T]T]") }) + "\n"
	for _, declared := range []string{"a", "ab", "abc"} {
		declarations += "type " + declared + " " + spell(name) + "\n"
	}
	statements := "\nvar x " + name() + "\n"
	for range 4 {
		statements += pick("x = &x", "x.X = x", "x.X = &x", "x = append(x, x); x[0] = x", `x = a{}; x["k"] = x`, "x = **x", "x = x.X.X", "x.M()",
			"if x == x.X { x = &x }", "api.CreateSite(&x)", "plan.URL = x", "req.Plan.Get(ctx, &x)", "resp.State.Set(ctx, x)",
			"_ = types.ListNull(x)", "_, _ = any(x).(ab)", "for _, y := range x { x = y }") + "\n"
	}
	return []typing{
		{endOfModel, declarations + "\t"},
		{"api.CreateSite(plan.Name.ValueString()))", statements + "\t"},
		{"type siteModel struct {", pick("\n\t", "\n*\t", "\nX \t") + name() + pick("", " `tfsdk:\"url\"`")},
	}
}

// TestSyntaxErrors checks that a file which does not parse brings no finding, and hides none in other files.
func TestSyntaxErrors(t *testing.T) {
	snapshot, err := workspace.Load(t.Context(), examples(t), workspace.Options{})
	must(t, err)
	intact := &view{analyzer: new(analysis.Analyzer), snapshot: snapshot, docs: &documents{}}
	findings := func(v *view) (paths map[string]string) {
		report, err := v.whole(t.Context(), nil)
		must(t, err)
		paths = map[string]string{}
		for _, f := range report.Findings {
			paths[fmt.Sprint(filepath.Base(f.Span.File.Path), " ", f.Rule, " ", f.Attribute)] = f.Span.File.Path
		}
		return paths
	}
	before := findings(intact)
	paths := slices.Sorted(maps.Values(before))
	for seed := range 50 * *seeds {
		random := rand.New(rand.NewPCG(uint64(seed), 0))
		file := snapshot.File(paths[random.IntN(len(paths))])
		start, end, inserted := randomEdit(file.Text, random)
		text := file.Text[:start] + inserted + file.Text[end:]
		if _, err := parser.ParseFile(token.NewFileSet(), "", text, 0); err == nil || strings.Contains(inserted, "tfpf:ignore") {
			continue // an idle suppression is a true finding
		}
		after := findings(intact.with(intact.docs.with(file.Path, &document{text: text})))
		edit := fmt.Sprintf("%s: %.40q to %q", file.Range(start, end), file.Text[start:end], inserted)
		for finding := range after {
			if before[finding] == "" {
				t.Errorf("%s brings %s", edit, finding)
			}
		}
		for finding, path := range before {
			if after[finding] == "" && path != file.Path {
				t.Errorf("%s hides %s", edit, finding)
			}
		}
	}
}

// randomEdit truncates, deletes, pastes or types.
func randomEdit(text string, random *rand.Rand) (start, end int, inserted string) {
	boundary := func(i int) int {
		for i = min(i, len(text)); i < len(text) && !utf8.RuneStart(text[i]); {
			i++
		}
		return i
	}
	start = boundary(random.IntN(len(text) + 1))
	end = start
	switch kind := random.IntN(10); {
	case kind == 0:
		end = len(text)
	case kind < 5:
		end = boundary(start + 1 + random.IntN(60))
	case kind < 7:
		from := boundary(random.IntN(len(text) + 1))
		inserted = text[from:boundary(from+random.IntN(120))]
	default:
		inserted = keystrokes[random.IntN(len(keystrokes))]
	}
	return start, end, inserted
}

// askEverything asks about the cursor and about the next string, where most features have something to say.
func (e *editor) askEverything(name string, cursor int) {
	e.t.Helper()
	text := e.text(name)
	ask := func(method string, params, result any) {
		e.t.Helper()
		err := e.try(method, params, result)
		if wire, ok := errors.AsType[*jsonrpc2.Error](err); err != nil && (!ok || wire.Code != jsonrpc2.Code(protocol.LSPErrorCodesRequestFailed)) {
			e.t.Fatalf("%s with %s: %v\n%s", method, rawJSON(params), err, text)
		}
	}
	all := rangeIn(text, 0, len(text))
	for _, offset := range []int{cursor, cursor + strings.Index(text[cursor:], `"`) + 1} {
		place := protocol.Location{URI: e.uri(name), Range: rangeIn(text, offset, offset)}
		params := e.at(place, object{"newName": "renamed", "range": all, "context": object{}})
		for _, method := range strings.Fields("hover definition references documentHighlight prepareRename rename completion inlayHint documentSymbol") {
			ask("textDocument/"+method, params, nil)
		}
		ask("workspace/executeCommand", object{"command": schemaCommand, "arguments": []object{params}}, nil)
		for _, action := range e.actions(place) {
			ask("codeAction/resolve", &action, nil)
		}
	}
	for _, action := range e.actions(protocol.Location{URI: e.uri(name), Range: all}) {
		ask("codeAction/resolve", &action, nil)
	}
	ask("workspace/symbol", object{"query": "name"}, nil)
}

// wantFindingsOfFreshStart compares with a new server, to which the buffers are files on disk.
func (e *editor) wantFindingsOfFreshStart(saved testprovider.Files) {
	e.t.Helper()
	files := maps.Clone(saved)
	for name, b := range e.buffers {
		files[name] = b.text
	}
	fresh := start(e.t, files.Write(e.t))
	fresh.awaitStates(ready)
	fresh.mu.Lock()
	want := fresh.findings()
	fresh.mu.Unlock()
	fresh.call("shutdown", nil, nil)
	if maps.Equal(files, saved) {
		e.await("the findings", want, func() any { return e.findings() })
		return
	}
	// Half-typed code keeps the last good findings too.
	e.await("the findings that are missing", []string{}, func() any {
		return slices.DeleteFunc(slices.Collect(strings.Lines(want)), func(line string) bool { return strings.Contains(e.findings(), line) })
	})
}

// findings needs the lock.
func (e *editor) findings() string {
	var b strings.Builder
	for _, name := range slices.Sorted(maps.Keys(e.published)) {
		for _, d := range e.latest(name).Diagnostics {
			d.Severity = min(d.Severity, asInformation) // a hint is the same finding whether or not its file is open
			fmt.Fprintf(&b, "%s: %s\n", name, strings.ReplaceAll(string(rawJSON(&d)), string(e.uri(".")), ""))
		}
	}
	return b.String()
}
