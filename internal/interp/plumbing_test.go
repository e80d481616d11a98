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

func work(turns int) {
	for range turns {
		step()
	}
}

var _ xml.Marshaler

func set(document xml.Name, _ *xml.Encoder, turns int) xml.Name {
	_ = document
	work(turns)
	return xml.Name{Local: "set"}
}

func HandedBack() []string { return []string{set(xml.Name{}, nil, 2).Local, set(xml.Name{}, nil, 2000).Local} }

func WithClient(client *xml.Encoder) []string {
	return []string{set(xml.Name{}, client, 2000).Local, set(xml.Name{}, client, 2000).Local}
}

func check(document xml.Name) (xml.Name, bool) {
	work(2000)
	return document, true
}

func orNil(*xml.Name) *xml.Name {
	work(2000)
	return nil
}

func MayRefuse() []bool {
	_, ok := check(xml.Name{})
	return []bool{ok, orNil(nil) == nil}
}

var noted bool

func note() { noted = true }

func setAndNote(document xml.Name) xml.Name {
	work(2000)
	note()
	return document
}

func WritesVariable() []bool {
	setAndNote(xml.Name{})
	return []bool{noted}
}

var table = makeTable()

func makeTable() []bool {
	work(2000)
	return []bool{true}
}

func setFromTable(document xml.Name) xml.Name {
	_ = table[0]
	return document
}

func InitializesVariable() []bool {
	setFromTable(xml.Name{})
	return []bool{table[0]}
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
		"Few":                 {true, true, true, nil},
		"Many":                {true, nil, nil, nil, nil, nil},
		"OneDeep":             {true},
		"ManyDeep":            {nil, nil, nil, nil, nil, nil, true},
		"HandedBack":          {"set", nil},
		"WithClient":          {"set", "set"},
		"MayRefuse":           {true, true},
		"WritesVariable":      {true},
		"InitializesVariable": {true},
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
