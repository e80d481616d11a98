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

func Few() []bool { return []bool{plumb(nil), plumb(nil), plumb(nil), plumb(nil)} }

func Many() []bool { return []bool{plumb(nil), plumb(nil), plumb(nil), plumb(nil), plumb(nil), plumb(nil)} }

func step() {}

func deep(_ *xml.Encoder) bool {
	for range 2000 {
		step()
	}
	return true
}

func OneDeep() []bool { return []bool{deep(nil)} }

func ManyDeep() []bool { return []bool{deep(nil), deep(nil), deep(nil), deep(nil), deep(nil), deep(nil), true} }

func set(document *xml.Encoder, turns int) (*xml.Encoder, bool) {
	for range turns {
		step()
	}
	return document, true
}

func HandedBack() []bool {
	_, cheap := set(nil, 2)
	_, dear := set(nil, 2000)
	return []bool{cheap, dear}
}

func WithClient(client *xml.Encoder) []bool {
	_, dear := set(client, 2000)
	return []bool{dear}
}
`

func TestPlumbing(t *testing.T) {
	files := testprovider.Files{"go.mod": "module example.com/p\n\ngo 1.24\n", "p.go": plumber}
	s, err := workspace.Load(t.Context(), files.Write(t), workspace.Options{})
	if err != nil {
		t.Fatal(err)
	}
	// A nil is the result of a call that was not followed.
	for caller, want := range map[string][]any{
		"Few":        {true, true, true, nil},
		"Many":       {true, nil, nil, nil, nil, nil},
		"OneDeep":    {true},
		"ManyDeep":   {nil, nil, nil, nil, nil, nil, true},
		"HandedBack": {true, nil},
		"WithClient": {true},
	} {
		m := interp.New(t.Context(), s.NewView())
		var got []any
		m.Run(interp.Budget{Steps: 50_000, Conditions: 50_000}, func() {
			for _, e := range m.Elems(m.Call(m.Lookup("example.com/p", caller), &interp.Undetermined{Client: true})) {
				got = append(got, interp.AsGo(m.Load(e.Cell)))
			}
		})
		if !slices.Equal(got, want) {
			t.Errorf("%s gives %v, want %v", caller, got, want)
		}
	}
}
