package analysis_test

import (
	"context"
	"fmt"
	"strings"
	"testing"

	"github.com/tfpf-ls/tfpf-ls/internal/analysis"
)

// variants returns a resource whose Read appends up to n elements, each of which sets one argument and leaves the others null.
func variants(n int) string {
	var entries, fields, cases strings.Builder
	for i := range n {
		fmt.Fprintf(&entries, "\"kind%d\": schema.StringAttribute{Optional: true},\n", i)
		fmt.Fprintf(&fields, "Kind%[1]d types.String `tfsdk:\"kind%[1]d\"`\n", i)
		fmt.Fprintf(&cases, "if reply.Endpoint == \"%[1]d\" {\nsinks = append(sinks, sink{Kind%[1]d: types.StringPointerValue(reply.Note)})\n}\n", i)
	}
	return fmt.Sprintf(`"sinks": schema.ListNestedAttribute{Required: true, NestedObject: schema.NestedAttributeObject{Attributes: map[string]schema.Attribute{
%s}}},

type thingModel struct{ Sinks []sink %s }

type sink struct {
%s}

func (r *thing) Read(ctx context.Context, req resource.ReadRequest, resp *resource.ReadResponse) {
	reply, _ := r.client.Get(ctx, "")
	var sinks []sink
%s
	resp.Diagnostics.Append(resp.State.Set(ctx, thingModel{Sinks: sinks})...)
}
`, &entries, "`tfsdk:\"sinks\"`", &fields, &cases)
}

func TestWorkIsInProportionToTheValuesThatAMethodLeaves(t *testing.T) {
	bytesFor := func(n int) uint64 {
		m := open(t, variants(n))
		m.analyze(analysis.Options{}) // it loads the libraries
		done := measure(t, func(ctx context.Context) {
			report, err := new(analysis.Analyzer).Analyze(ctx, m.snapshot, analysis.Options{})
			if err != nil || len(unfollowed(report)) > 0 {
				t.Fatalf("the analysis of %d variants does not finish: %v", n, err)
			}
		})
		return done.bytes
	}
	fixed := bytesFor(1)
	few, many := (bytesFor(15)-fixed)/(15*15), (bytesFor(30)-fixed)/(30*30)
	if many > few+few/8 {
		t.Errorf("each value costs %d bytes among 15 variants, and %d among 30", few, many)
	}
}
