package interp_test

import (
	"context"
	"strings"
	"testing"

	"github.com/tfpf-ls/tfpf-ls/internal/interp"
	"github.com/tfpf-ls/tfpf-ls/internal/interp/cond"
	"github.com/tfpf-ls/tfpf-ls/internal/testprovider"
	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
)

var ample = interp.Budget{Steps: 1 << 30, Conditions: 1 << 30}

// cancellable returns a machine for the package m that has some declarations.
func cancellable(t *testing.T, declarations string) (*interp.Machine, context.CancelFunc) {
	t.Helper()
	dir := testprovider.Files{"go.mod": "module m\n\ngo 1.22\n", "m.go": "package m\n\n" + declarations}.Write(t)
	s, err := workspace.Load(t.Context(), dir, workspace.Options{})
	if err != nil {
		t.Fatal(err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	t.Cleanup(cancel)
	return interp.New(ctx, s.NewView()), cancel
}

func wantCancelled(t *testing.T, stop *interp.Stop) {
	t.Helper()
	if stop == nil || stop.Reason != "cancelled" {
		t.Errorf("the run ended with %v, want it cancelled", stop)
	}
}

func TestNoRunStartsAfterCancellation(t *testing.T) {
	m, cancel := cancellable(t, "")
	cancel()
	wantCancelled(t, m.Run(ample, func() { t.Error("it started") }))
}

func TestCancellationStopsTheNextCall(t *testing.T) {
	m, cancel := cancellable(t, "func f() { for { g() } }\nfunc g() {}\n")
	calls := 0
	m.Hooks.Call = func(*interp.Call) (interp.Value, bool) {
		calls++
		if calls == 10 {
			cancel()
		}
		return nil, false
	}
	wantCancelled(t, m.Run(ample, func() { m.Call(m.Lookup("m", "f")) }))
	if calls != 10 {
		t.Errorf("it made %d calls after it was cancelled", calls-10)
	}
}

func TestCancellationStopsWorkThatTakesNoSteps(t *testing.T) {
	const rounds = 2000
	for name, work := range map[string]func(*interp.Machine, cond.Cond){
		"And":     func(m *interp.Machine, c cond.Cond) { m.And(c, cond.True) },
		"Forget":  func(m *interp.Machine, c cond.Cond) { m.Forget(c, cond.Input.Has) },
		"Weight":  func(m *interp.Machine, c cond.Cond) { m.Weight(10, c) },
		"TaintOf": func(m *interp.Machine, _ cond.Cond) { m.TaintOf(interp.Int(1)) },
	} {
		t.Run(name, func(t *testing.T) {
			m, cancel := cancellable(t, "")
			m.ExpectFailures()
			wantCancelled(t, m.Run(ample, func() {
				c := m.Atom(cond.Opaque, nil)
				cancel()
				for range rounds {
					work(m, c)
				}
			}))
		})
	}
}

func TestCancellationDoesNotWaitForTheParser(t *testing.T) {
	m, cancel := cancellable(t, "func f() {\n"+strings.Repeat("f()\n", 100_000)+"}\n")
	m.Follows = func(*workspace.Decl) bool {
		cancel()
		return true
	}
	wantCancelled(t, m.Run(ample, func() { m.Call(m.Lookup("m", "f")) }))
	if m.Reached(m.View.Lookup("m", "", "f")) {
		t.Error("it waited for the syntax")
	}
}

func TestAnAbandonedRunLeavesNoTypeUndetermined(t *testing.T) {
	m, _ := cancellable(t, "type a = b\ntype b struct{ c c }\ntype c struct{ d d }\ntype d struct{}\n")
	resolved := false
	for steps := 0; !resolved; steps++ {
		resolved = nil == m.Run(interp.Budget{Steps: steps}, func() {
			if kind := m.Underlying(m.Type("m", "a")).Kind(); kind != interp.StructKind {
				t.Errorf("after a run of %d steps, the kind is %d", steps-1, kind)
			}
		})
	}
}
