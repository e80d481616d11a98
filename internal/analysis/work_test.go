package analysis_test

import (
	"context"
	"fmt"
	"math"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/tfpf-ls/tfpf-ls/internal/analysis"
)

// longText makes a type one of those whose schema gets a report of its own.
var longText = strings.Repeat("word ", 3000)

// fillers returns a fixture of types that each have a finding and a file, with its constructor, in the folder that a format gives.
func fillers(n int, folder string) string {
	var b strings.Builder
	for i := range n {
		fmt.Fprintf(&b, `-- internal/%[2]s/filler%[1]s.go --
func NewFiller%[1]s() resource.Resource { return &filler%[1]s{} }

func (*filler%[1]s) Schema(_ context.Context, _ resource.SchemaRequest, resp *resource.SchemaResponse) {
	resp.Schema = schema.Schema{Description: "", Attributes: map[string]schema.Attribute{"count": schema.StringAttribute{Required: true}}}
}
`, fmt.Sprint(i), strings.ReplaceAll(folder, "N", fmt.Sprint(i)))
	}
	return b.String()
}

// A stepCounter counts the steps of the interpreter, which looks for cancellation at each.
type stepCounter struct {
	context.Context
	steps atomic.Uint64
}

func (c *stepCounter) Err() error {
	c.steps.Add(1)
	return c.Context.Err()
}

// work is counted in steps of the interpreter and, for all other code, in what it allocates.
type work struct{ steps, allocations, bytes uint64 }

func measure(t *testing.T, do func(context.Context)) work {
	t.Helper()
	defer debug.SetGCPercent(debug.SetGCPercent(-1)) // a collection drops syntax, which is then parsed again
	var before, after runtime.MemStats
	ctx := &stepCounter{Context: t.Context()}
	runtime.ReadMemStats(&before)
	do(ctx)
	runtime.ReadMemStats(&after)
	return work{ctx.steps.Load(), after.Mallocs - before.Mallocs, after.TotalAlloc - before.TotalAlloc}
}

// workOfAnEdit returns the least that any of a few edits cost: up to the findings in its file, and then for the whole module.
func workOfAnEdit(t *testing.T, types int, folder string) (early, whole work) {
	t.Helper()
	m, file := open(t, fillers(types, folder)), "internal/"+strings.ReplaceAll(folder, "N", "0")+"/filler0.go"
	m.edit(file, `Description: "`, `Description: "`+longText)
	shown := analysis.Shown{}.Next(m.analyze(analysis.Options{}))
	publish := func(report *analysis.Report, err error) {
		if report == nil {
			t.Fatalf("there is no report: %v", err)
		}
		shown = shown.Next(report)
	}
	least := func(a, b work) work {
		return work{min(a.steps, b.steps), min(a.allocations, b.allocations), min(a.bytes, b.bytes)}
	}
	early = work{math.MaxUint64, math.MaxUint64, math.MaxUint64}
	whole = early
	for range 10 {
		early = least(early, measure(t, func(ctx context.Context) {
			m.edit(file, `Description: "`, `Description: "x`)
			publish(m.analyzer.Glance(ctx, m.snapshot, analysis.Options{Focus: m.path(file)}))
			publish(m.analyzer.Nearby(ctx, m.snapshot, analysis.Options{Focus: m.path(file)}))
		}))
		whole = least(whole, measure(t, func(ctx context.Context) { publish(m.analyzer.Analyze(ctx, m.snapshot, analysis.Options{})) }))
	}
	if len(shown.Findings) != types || early.steps < 20 {
		t.Fatalf("%d types have %d findings, after %d steps", types, len(shown.Findings), early.steps)
	}
	return early, whole
}

// detectsRaces reports whether the race detector is on. A sync.Pool then drops buffers at random, so bytes cannot be compared.
func detectsRaces() bool {
	info, _ := debug.ReadBuildInfo()
	return slices.Contains(info.Settings, debug.BuildSetting{Key: "-race", Value: "true"})
}

func TestTheWorkOfAnEditDoesNotGrowWithTheModule(t *testing.T) {
	const small, large = 50, 250
	for name, folder := range map[string]string{"many packages": "serviceN", "one package": "service"} {
		t.Run(name, func(t *testing.T) {
			few, fewWhole := workOfAnEdit(t, small, folder)
			many, manyWhole := workOfAnEdit(t, large, folder)
			t.Logf("%+v and %+v; then %+v and %+v", few, many, fewWhole, manyWhole)
			if many.steps > few.steps || many.allocations > few.allocations+(large-small)/4 {
				t.Errorf("an edit among %d types takes %+v, and among %d it takes %+v", small, few, large, many)
			}
			// The edited package is indexed again, so its size counts.
			if folder != "service" && !detectsRaces() && many.bytes > few.bytes+(large-small)*8 {
				t.Errorf("an edit among %d packages allocates %d bytes, and among %d it allocates %d", small, few.bytes, large, many.bytes)
			}
			if manyWhole.steps > fewWhole.steps {
				t.Errorf("the whole report then takes %d steps for %d types, and %d for %d", fewWhole.steps, small, manyWhole.steps, large)
			}
		})
	}
}
