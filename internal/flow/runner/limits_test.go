package runner_test

import (
	"fmt"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"
	"testing"

	"github.com/tfpf-ls/tfpf-ls/internal/analysis"
	"github.com/tfpf-ls/tfpf-ls/internal/hints"
	"github.com/tfpf-ls/tfpf-ls/internal/testprovider"
	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
)

// resource has places for an attribute, fields of the model, statements and declarations. Its Create ends with a
// mistake, which is found only if all before it was followed.
const resource = `
func (r *thing) Schema(_ context.Context, _ resource.SchemaRequest, resp *resource.SchemaResponse) {
	resp.Schema = schema.Schema{Attributes: map[string]schema.Attribute{
		"name": schema.StringAttribute{Required: true},
		"extra": placeholder,
	}}
}

type model struct {
	Name types.String "tfsdk:\"name\""
	/*fields*/
}

func (r *thing) Create(ctx context.Context, req resource.CreateRequest, resp *resource.CreateResponse) {
	var plan model
	resp.Diagnostics.Append(req.Plan.Get(ctx, &plan)...)
	/*statements*/
	resp.State.Set(ctx, &plan)
}

var _ = []any{attr.Value(nil), path.Root, strings.Join, fmt.Sprint, validator.String(nil), http.Get, os.Getenv}

/*declarations*/
`

// A program fills in the places of resource.
type program struct{ name, attribute, fields, statements, declarations string }

type module struct{ *workspace.Snapshot }

func newModule(t *testing.T) module {
	t.Helper()
	s, err := workspace.Load(t.Context(), testprovider.New(t, resource), workspace.Options{})
	if err != nil {
		t.Fatal(err)
	}
	// With a smaller stack, a recursion that lacks a bound fails at once.
	before := debug.SetMaxStack(256 << 20)
	t.Cleanup(func() { debug.SetMaxStack(before) })
	return module{s}
}

func (m module) with(p program) *workspace.Snapshot {
	if p.attribute == "" {
		p.attribute = "schema.StringAttribute{Optional: true}"
	}
	path := filepath.Join(m.Root, testprovider.File)
	places := strings.NewReplacer("placeholder", p.attribute, "/*fields*/", p.fields, "/*statements*/", p.statements, "/*declarations*/", p.declarations)
	return m.Edit(path, places.Replace(m.File(path).Text))
}

// checksCreate analyzes a program, and reports whether Create was followed to its end or else named as unfollowed.
func checksCreate(t *testing.T, s *workspace.Snapshot) bool {
	t.Helper()
	report, err := new(analysis.Analyzer).Analyze(t.Context(), s, analysis.Options{})
	if err != nil {
		t.Fatal(err)
	}
	for _, problem := range report.Problems {
		if strings.Contains(problem, "bug in tfpf-ls") || strings.Contains(problem, "syntax error") {
			t.Error(problem)
		}
	}
	found := slices.ContainsFunc(report.Findings, func(f *hints.Finding) bool { return f.Rule == "dropped-diagnostics" })
	named := false
	for _, typ := range report.Types {
		named = named || slices.Contains(typ.Unfollowed, "Create")
	}
	if found == named {
		t.Errorf("the mistake in Create was found: %t; Create was named as unfollowed: %t", found, named)
	}
	return found
}

const (
	extraOfTypeA = `Extra a "tfsdk:\"extra\""`
	cyclicType   = "func cyclic() attr.Type { t := &types.ListType{}; t.ElemType = t; return t }\n"
	cyclicSlice  = "func loop() []any { s := []any{nil, nil}; s[0], s[1] = s, s; return s }\n"
)

func TestCyclesCostNothingElse(t *testing.T) {
	m := newModule(t)
	for _, p := range []program{
		{name: "a model that embeds itself", fields: "model"},
		{name: "structs that embed each other", fields: "a", declarations: "type a struct{ b }\ntype b struct{ a }"},
		{name: "a struct that holds itself", declarations: "type a struct{ x struct{ y a } }", statements: "var x a; r.client.Send(ctx, &x, x == x)"},
		{name: "a local struct that holds itself", statements: "type a struct{ a }; var x a; r.client.Send(ctx, &x, x == a{})"},
		{name: "a generic struct that grows", declarations: "type g[T any] struct{ g[[]T] }", fields: "g[int]"},
		{name: "a pointer to itself", declarations: "type a *a", fields: extraOfTypeA},
		{name: "a slice of itself", declarations: "type a []a", fields: extraOfTypeA},
		{name: "a map of itself", declarations: "type a map[string]*a", fields: extraOfTypeA},
		{name: "an alias of itself", declarations: "type a = []b\ntype b = *a", fields: extraOfTypeA},
		{
			name: "structs that embed pointers to each other", statements: "r.client.Send(ctx, a{}.missing)",
			declarations: "type a struct{ *a; *b; *c; *d; *e; *f }\ntype b a\ntype c a\ntype d a\ntype e a\ntype f a",
		},
		{
			name: "an interface that embeds itself", statements: "_, ok := any(plan).(a); r.client.Send(ctx, ok)",
			declarations: "type a interface{" + strings.Repeat("a;", 20) + "M() }",
		},
		{
			name: "type arguments that double", statements: "grow[int](100)",
			declarations: "func grow[T any](n int) { if n > 0 { grow[map[T]T](n - 1) } else { _, _ = any(n).(g[T]) } }\ntype g[T any] struct{}",
		},
		{name: "a slice that holds itself, sent", declarations: cyclicSlice, statements: "r.client.Send(ctx, loop())"},
		{name: "a slice that holds itself, saved", declarations: cyclicSlice, fields: `Extra any "tfsdk:\"extra\""`, statements: "plan.Extra = loop()"},
		{name: "a map that holds itself, saved", fields: `Extra any "tfsdk:\"extra\""`, statements: `x := map[string]any{}; x["x"] = x; plan.Extra = x`},
		{
			name: "a tree with parents, saved", fields: `Extra *node "tfsdk:\"extra\""`,
			declarations: `type node struct{ Parent *node "tfsdk:\"parent\""; Children []*node "tfsdk:\"children\"" }`,
			statements:   "root := &node{}; root.Children = []*node{{Parent: root}}; plan.Extra = root",
		},
		{name: "a variable that may point at itself", statements: `p := any(plan); if plan.Name.ValueString() == "" { p = &p }; r.client.Send(ctx, &p == nil)`},
		{name: "an attr.Type that holds itself", declarations: cyclicType, attribute: "schema.ListAttribute{Optional: true, ElementType: cyclic()}", statements: "_ = types.ListNull(cyclic())"},
		{
			name: "a validator's argument that holds itself", attribute: "schema.StringAttribute{Optional: true, Validators: []validator.String{check(loop())}}",
			declarations: cyclicSlice + "type checker struct{}\nfunc check(any) validator.String { return checker{} }",
		},
		{
			name: "a tuple type that holds itself twice", attribute: "schema.ListAttribute{Optional: true, ElementType: twice()}",
			declarations: `func twice() attr.Type {
				ts := []attr.Type{nil, nil}
				t := types.TupleType{ElemTypes: ts}
				ts[0], ts[1] = t, t
				return t
			}`,
		},
		{name: "a string that squares", statements: `s := "ab"; for range 19 { s += s }; r.client.Send(ctx, strings.ReplaceAll(s, "", s))`},
	} {
		t.Run(p.name, func(t *testing.T) {
			if !checksCreate(t, m.with(p)) {
				t.Error("Create was not checked")
			}
		})
	}
}

func TestWhatIsTooDeepOrWideCostsOneMethod(t *testing.T) {
	m := newModule(t)
	recursive := func(body string) string { return "func deep(n int) int { " + body + " }" }
	for _, p := range []program{
		{name: "a long sum in a recursion", statements: "deep(0)", declarations: recursive("return deep(n)" + strings.Repeat(" + 1", 10_000))},
		{name: "a long selector in a recursion", statements: "deep(0)", declarations: recursive("return deep(n)" + strings.Repeat(".x", 10_000))},
		{name: "blocks in a recursion", statements: "deep(0)", declarations: recursive(strings.Repeat("if true {", 10_000) + "deep(n)" + strings.Repeat("}", 10_000))},
		{name: "a long list", statements: "var x any; for range 25_000 { x = []any{x} }; r.client.Send(ctx, x)"},
		{name: "a value that doubles", statements: doubling},
	} {
		t.Run(p.name, func(t *testing.T) {
			if checksCreate(t, m.with(p)) {
				t.Error("Create was followed, so this no longer tests a limit")
			}
		})
	}
}

// doubling builds in a few steps a value that has 2^60 ways through it.
const doubling = `
	v := types.DynamicValue(plan.Name)
	for range 60 {
		w := types.DynamicValue(v)
		if r.client.Send(ctx) != nil {
			w = types.DynamicValue(v)
		}
		v = types.DynamicValue(w)
	}
	r.client.Send(ctx, v)`

func TestTablesAreCheap(t *testing.T) {
	const size = 2 << 20
	rows := func(row string) string { return strings.Repeat(row, size/len(row)) }
	const use = "\nif len(table) > 0 { r.client.Send(ctx, table, table[1]) }"
	m := newModule(t)
	checksCreate(t, m.with(program{})) // reads the framework, which is not to be counted
	for name, table := range map[string]string{
		"bytes":   "[]byte{\n" + rows("0x00, 0x1f, 'a', 0x8b, // a comment\n") + "}",
		"array":   "[...]int{" + rows("-1,") + "}",
		"map":     "map[int]string{" + rows(`1: "}",`) + "}",
		"structs": "[]struct{ A float64; B bool }{" + rows("{A: 1.5e3, B: true},\n") + "}",
		"string":  `"` + rows(`\x00`) + `"`,
		"sum":     `[]byte("" +` + rows(`"\x1f\x8b" +`+"\n") + `"")`,
	} {
		for _, p := range []program{
			{name: "global", declarations: "var table = " + table, statements: use},
			{name: "group", declarations: "var (\ntable = " + table + "\n)", statements: use},
			{name: "local", statements: "table := " + table + use},
		} {
			t.Run(fmt.Sprint(name, " ", p.name), func(t *testing.T) {
				var before, after runtime.MemStats
				runtime.ReadMemStats(&before)
				if !checksCreate(t, m.with(p)) {
					t.Error("Create was not checked")
				}
				runtime.ReadMemStats(&after)
				// Copies of the text are allowed for, and the race detector doubles them. Syntax and values take far more.
				if allocated := after.TotalAlloc - before.TotalAlloc; allocated > 24*size {
					t.Errorf("it allocated %d times the size of the table", allocated/size)
				}
			})
		}
	}
	t.Run("named constants", func(t *testing.T) {
		p := program{declarations: "const c = 1\nvar table = []int{" + strings.Repeat("c,", 400_000) + "}", statements: use}
		if !checksCreate(t, m.with(p)) {
			t.Error("Create was not checked")
		}
	})
}
