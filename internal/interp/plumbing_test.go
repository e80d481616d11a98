package interp_test

import (
	"slices"
	"testing"

	"github.com/tfpf-ls/tfpf-ls/internal/interp"
	"github.com/tfpf-ls/tfpf-ls/internal/testprovider"
	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
)

const plumber = `package p

import "encoding/xml"

func plumb(_ *xml.Encoder) bool {
	for range 2000 {
	}
	return true
}

func Plumb(times int) (results []bool) {
	for range times {
		results = append(results, plumb(nil))
	}
	return results
}
`

func TestPlumbing(t *testing.T) {
	files := testprovider.Files{"go.mod": "module example.com/p\n\ngo 1.24\n", "p.go": plumber}
	s, err := workspace.Load(t.Context(), files.Write(t), workspace.Options{})
	if err != nil {
		t.Fatal(err)
	}
	m := interp.New(t.Context(), s.NewView())
	// Each run makes as many calls as it has results, of which nil is one that was not followed.
	for run, want := range [][]any{{true}, {true, nil}, {true, nil, nil}, {nil}} {
		var got []any
		m.Run(interp.Budget{Steps: 10_000, Conditions: 10_000}, func() {
			for _, e := range m.Elems(m.Call(m.Lookup("example.com/p", "Plumb"), interp.Int(len(want)))) {
				got = append(got, interp.AsGo(m.Load(e.Cell)))
			}
		})
		if !slices.Equal(got, want) {
			t.Errorf("run %d gives %v, want %v", run, got, want)
		}
	}
}
