package analysis_test

import (
	"context"
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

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

func (m *module) glanceAtShelf(ctx context.Context) *analysis.Report {
	m.t.Helper()
	report, err := m.analyzer.Glance(ctx, m.snapshot, analysis.Options{Focus: m.path(shelfFile)})
	if report == nil {
		m.t.Fatalf("there is no glance: %v", err)
	}
	return report
}

func TestAGlanceAtAMethodShowsAMistakeAndItsCure(t *testing.T) {
	m := loadShelf(t)
	shown := analysis.Shown{}.Next(m.analyze(analysis.Options{}))
	const created, updated = `m.URL = types.StringValue("new")`, `updated.URL = types.StringValue("moved")`
	for _, step := range []struct{ what, old, text, want string }{
		{"a mistake in a helper", created, "_ = m", "[Create Delete]"},
		{"the same in Update, which joins that finding", updated, "_ = updated", "[Create Delete]"},
		{"an edit that leaves both", "_ = updated", "_ =  updated", "[Create Delete]"},
		{"the cure of Update", "_ =  updated", updated, "[Create Delete]"},
		{"the cure of the helper", "_ = m", created, "[Delete]"},
	} {
		m.edit(shelfFile, step.old, step.text)
		for _, report := range []*analysis.Report{m.glanceAtShelf(t.Context()), m.analyze(analysis.Options{})} {
			shown = shown.Next(report)
			var methods []string
			for _, f := range shown.Findings {
				if f.Rule == "unknown-after-apply" || f.Rule == "dropped-diagnostics" {
					methods = append(methods, f.Span.Decl().Names[0])
				}
			}
			if diff := cmp.Diff(step.want, fmt.Sprint(methods)); diff != "" {
				t.Errorf("after %s, in a report with focus %q (-want +got):\n%s", step.what, report.Options.Focus, diff)
			}
		}
	}
}

func TestAGlanceAtCreateRunsNoLaterMethod(t *testing.T) {
	stepsWith := func(statements int) uint64 {
		m := loadShelf(t)
		m.edit(shelfFile, "var updated model", "var updated model"+strings.Repeat("\n\tupdated.URL = updated.Name", statements))
		m.analyze(analysis.Options{})
		m.edit(shelfFile, "var created model", "var  created model")
		return measure(t, func(ctx context.Context) { m.glanceAtShelf(ctx) }).steps
	}
	if short, long := stepsWith(1), stepsWith(100); long != short || short < 20 {
		t.Errorf("it takes %d steps beside a short Update, and %d beside a long one", short, long)
	}
}
