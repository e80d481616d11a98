package analysis_test

import (
	"context"
	"slices"
	"strings"
	"testing"

	"github.com/tfpf-ls/tfpf-ls/internal/analysis"
	"github.com/tfpf-ls/tfpf-ls/internal/hints/rules"
)

// The shelf is large, and Create and Update set its URL.
const (
	shelfFile = "internal/shelves/shelf.go"

	shelf = `-- internal/shelves/shelf.go --
func NewShelf() resource.Resource { return &shelf{} }

type model struct {
	Name types.String "tfsdk:\"name\""
	URL  types.String "tfsdk:\"url\""
}

func (*shelf) Schema(_ context.Context, _ resource.SchemaRequest, resp *resource.SchemaResponse) {
	resp.Schema = schema.Schema{Description: "", Attributes: map[string]schema.Attribute{
		"name": schema.StringAttribute{Required: true},
		"url":  schema.StringAttribute{Computed: true},
	}}
}

func (*shelf) Create(ctx context.Context, req resource.CreateRequest, resp *resource.CreateResponse) {
	var created model
	resp.Diagnostics.Append(req.Plan.Get(ctx, &created)...)
	locate(&created)
	resp.Diagnostics.Append(resp.State.Set(ctx, &created)...)
}

func locate(m *model) { m.URL = types.StringValue("new") }

func (*shelf) Update(ctx context.Context, req resource.UpdateRequest, resp *resource.UpdateResponse) {
	var updated model
	resp.Diagnostics.Append(req.Plan.Get(ctx, &updated)...)
	updated.URL = types.StringValue("moved")
	resp.Diagnostics.Append(resp.State.Set(ctx, &updated)...)
}

func (*shelf) Delete(_ context.Context, _ resource.DeleteRequest, _ *resource.DeleteResponse) {
	var diags diag.Diagnostics
	diags.AddError("Cannot delete", "")
}
`
)

var largeShelf = strings.Replace(shelf, `Description: "`, `Description: "`+longText, 1)

// mistakenIn names the functions that have the findings of two rules.
func mistakenIn(shown analysis.Shown) (functions []string) {
	for _, f := range shown.Findings {
		if f.Rule == "unknown-after-apply" || f.Rule == "dropped-diagnostics" {
			functions = append(functions, f.Span.Decl().Names[0])
		}
	}
	return functions
}

func TestAGlanceAtCreateShowsAMistakeAndItsCure(t *testing.T) {
	m := open(t, largeShelf)
	shown := analysis.Shown{}.Next(m.analyze(analysis.Options{}))
	const inHelper, inUpdate = `m.URL = types.StringValue("new")`, `updated.URL = types.StringValue("moved")`
	for _, step := range []struct{ what, old, text, glanced, whole string }{
		{"a mistake in Create's helper", inHelper, "_ = m", "Create Delete", "Create Delete"},
		{"its cure", "_ = m", inHelper, "Delete", "Delete"},
		{"a mistake in Update", inUpdate, "_ = updated", "no glance", "Update Delete"},
		{"the same in Create, where their one finding belongs", inHelper, "_ = m", "Update Delete", "Create Delete"},
		{"the cure of Create alone", "_ = m", inHelper, "Create Delete", "Update Delete"},
	} {
		m.edit(shelfFile, step.old, step.text)
		glanced := "no glance"
		if glance, _ := m.analyzer.Glance(t.Context(), m.snapshot, analysis.Options{Focus: m.path(shelfFile)}); glance != nil {
			shown = shown.Next(glance)
			glanced = strings.Join(mistakenIn(shown), " ")
		}
		shown = shown.Next(m.analyze(analysis.Options{}))
		if whole := strings.Join(mistakenIn(shown), " "); glanced != step.glanced || whole != step.whole {
			t.Errorf("after %s: got %q and then %q, want %q and then %q", step.what, glanced, whole, step.glanced, step.whole)
		}
	}
}

func TestAGlanceAtCreateRunsNoLaterMethod(t *testing.T) {
	stepsWith := func(statements int) uint64 {
		m := open(t, largeShelf)
		m.edit(shelfFile, "var updated model", "var updated model"+strings.Repeat("\n\tupdated.URL = updated.Name", statements))
		m.analyze(analysis.Options{})
		m.edit(shelfFile, "var created model", "var  created model")
		return measure(t, func(ctx context.Context) {
			_, _ = m.analyzer.Glance(ctx, m.snapshot, analysis.Options{Focus: m.path(shelfFile)}) // the steps tell whether there is one
		}).steps
	}
	if short, long := stepsWith(1), stepsWith(100); long != short || short < 20 {
		t.Errorf("it takes %d steps beside a short Update, and %d beside a long one", short, long)
	}
}

func TestNoFindingFlickersInAGlance(t *testing.T) {
	const (
		dropped  = "var diags diag.Diagnostics\n\tdiags.AddError(\"Failed\", \"\")\n"
		inCreate = "locate(&created)"
		inUpdate = "var updated model"
		helper   = "func locate("
	)
	touchCreate := []string{"var created model", "var  created model"}
	for name, test := range map[string]struct{ setUp, edit []string }{ // each has pairs of old and new text
		"a renamed helper": {
			setUp: []string{inCreate, inCreate + "\n\tcheck()", helper, "func check() {\n" + dropped + "}\n\n" + helper},
			edit:  []string{"check()", "verify()"},
		},
		"code that is moved to a new function": {
			setUp: []string{inCreate, inCreate + "\n" + dropped},
			edit:  []string{dropped, "check()\n", helper, "func check() {\n" + dropped + "}\n\n" + helper},
		},
		"a closure that only Update calls": {
			setUp: []string{
				helper, "type hooks struct{ before, after func() }\n\nvar shared = newHooks()\n\n" +
					"func newHooks() hooks {\n\treturn hooks{before: func() {}, after: func() {\n" + dropped + "}}\n}\n\n" + helper,
				inCreate, inCreate + "\n\tshared.before()", inUpdate, inUpdate + "\n\tshared.after()",
			},
			edit: touchCreate,
		},
		"a path that the constructor hands to Update": {
			setUp: []string{
				"return &shelf{} }", "return &shelf{key: keyPath()} }\n\ntype shelf struct{ key path.Path }\n\nfunc keyPath() path.Path { return path.Root(\"nmae\") }",
				inCreate, inCreate + "\n\t_ = keyPath()", "(*shelf) Update", "(s *shelf) Update",
				inUpdate, inUpdate + "\n\tresp.Diagnostics.Append(req.State.GetAttribute(ctx, s.key, &updated.Name)...)",
			},
			edit: touchCreate,
		},
		"a helper that a data source shares": {
			setUp: []string{inCreate, inCreate + "\n\tcheck(false)", helper, "func check(strict bool) {\nif strict {\n" + dropped + "}\n}\n\n" + shelves + helper},
			edit:  touchCreate,
		},
		"a generic method of an embedded type": {
			setUp: []string{
				helper, "type shelf struct{ base[model] }\n\ntype base[T any] struct{}\n\nfunc (base[T]) check(strict bool) {\nif strict {\n" + dropped + "}\n}\n\n" + helper,
				"(*shelf) Create", "(s *shelf) Create", inCreate, inCreate + "\n\ts.check(false)",
				"(*shelf) Update", "(s *shelf) Update", inUpdate, inUpdate + "\n\ts.check(true)",
			},
			edit: touchCreate,
		},
		"half-typed code": {
			setUp: []string{inCreate, inCreate + "\n" + dropped},
			edit:  []string{inCreate, "if locate(&created"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			m := open(t, strings.NewReplacer(test.setUp...).Replace(largeShelf))
			before := analysis.Shown{}.Next(m.analyze(analysis.Options{}))
			m.edit(shelfFile, "", strings.NewReplacer(test.edit...).Replace(m.snapshot.File(m.path(shelfFile)).Text))
			shown := before
			if glance, _ := m.analyzer.Glance(t.Context(), m.snapshot, analysis.Options{Focus: m.path(shelfFile)}); glance != nil {
				shown = shown.Next(glance)
			}
			want, glanced, whole := rulesOf(before), rulesOf(shown), rulesOf(shown.Next(m.analyze(analysis.Options{})))
			if len(want) < 2 || !slices.Equal(glanced, want) || !slices.Equal(whole, want) {
				t.Errorf("got %q, then %q, and then %q", want, glanced, whole)
			}
		})
	}
}

func TestAGlanceLeavesOutARuleThatTheWholeTypeIsTooMuchFor(t *testing.T) {
	replaceCheck(t, "quoted-value", func(p *rules.Pass) {
		for p.Flow.Update != nil { // until the budget ends it
			p.Flow.Update.Writes()[0].Values()
		}
		p.Report(p.Type.Methods["Create"], nil, "found")
	})
	m := open(t, largeShelf)
	shown := analysis.Shown{}.Next(m.analyze(analysis.Options{}))
	m.edit(shelfFile, "var created model", "var  created model")
	glance, err := m.analyzer.Glance(t.Context(), m.snapshot, analysis.Options{Focus: m.path(shelfFile)})
	if glance == nil {
		t.Fatalf("there is no glance: %v", err)
	}
	if got, want := rulesOf(shown.Next(glance)), rulesOf(shown); !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

const shelves = `func NewShelves() datasource.DataSource { return &shelves{} }

func (*shelves) Schema(_ context.Context, _ datasource.SchemaRequest, resp *datasource.SchemaResponse) {
	resp.Schema = dschema.Schema{Attributes: map[string]dschema.Attribute{"name": dschema.StringAttribute{Required: true}}}
}

func (*shelves) Read(context.Context, datasource.ReadRequest, *datasource.ReadResponse) { check(true) }

`

func rulesOf(shown analysis.Shown) (names []string) {
	for _, f := range shown.Findings {
		names = append(names, f.Rule)
	}
	slices.Sort(names)
	return names
}
