package analysis_test

import (
	"context"
	"strings"
	"testing"

	"github.com/tfpf-ls/tfpf-ls/internal/analysis"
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

func loadShelf(t *testing.T) *module {
	t.Helper()
	return open(t, strings.Replace(shelf, `Description: "`, `Description: "`+longText, 1))
}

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
	m := loadShelf(t)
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
		m := loadShelf(t)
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
