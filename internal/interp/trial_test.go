package interp_test

import (
	"testing"

	"github.com/tfpf-ls/tfpf-ls/internal/interp"
	"github.com/tfpf-ls/tfpf-ls/internal/testprovider"
	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
)

// The encoder has the signature of a function that writes nothing, so what it does write shows whether it was followed.
func TestATrialThatFailsLeavesNoTrace(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		ending   string
		followed bool
	}{
		"all is known":          {"_ = v.Kind()", true},
		"a type without source": {"_ = reflect.TypeFor[elsewhere.Thing]().NumField()", false},
		"a mirror escapes":      {"elsewhere.Walk(v)", false},
		"too long":              {"for range 50_000 { _ = v.Kind() }", false},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			dir := testprovider.Files{"go.mod": "module m\n\ngo 1.22\n", "m.go": `package m

import ("reflect"; "example.com/elsewhere")

type T struct { N int; Seen map[string]bool }

func encode(t *T) ([]byte, error) {
	v := reflect.ValueOf(t).Elem()
	v.Field(0).SetInt(1)
	t.Seen["N"] = true
	elsewhere.Note()
	` + c.ending + `
	return nil, nil
}

func Main() int {
	t := T{Seen: map[string]bool{}}
	encode(&t)
	return t.N + len(t.Seen)
}
`}.Write(t)
			m, calls := machineFor(t, dir), ""
			m.External = func(x *interp.External) { calls += x.Name }
			m.Checkpoint = func() func() {
				before := calls
				return func() { calls = before }
			}
			var got any
			stop := m.Run(interp.Budget{Steps: 100_000, Conditions: 100_000}, func() { got = interp.AsGo(m.Call(m.Lookup("m", "Main"))) })
			want, wantCalls := int64(0), "encode"
			if c.followed {
				want, wantCalls = 2, "Note"
			}
			if stop != nil || m.GaveUp > 0 || got != want || calls != wantCalls {
				t.Errorf("got %v after the calls %q, stop %v and %d given up; want %v after %q", got, calls, stop, m.GaveUp, want, wantCalls)
			}
		})
	}
}

func TestATrialWithinAnotherLosesOnlyItsField(t *testing.T) {
	t.Parallel()
	m := machineFor(t, testprovider.Files{"go.mod": "module m\n\ngo 1.22\n", "m.go": `package m

import ("reflect"; "example.com/elsewhere")

type T struct { Before int; Odd elsewhere.Thing; After int }

func fill(field reflect.Value) {
	if field.Kind() == reflect.Int {
		field.SetInt(1)
	}
}

func fillAll(t any) {
	v := reflect.ValueOf(t).Elem()
	for i := 0; i < v.NumField(); i++ {
		fill(v.Field(i))
		if elsewhere.Failed() {
			panic("")
		}
	}
}

func Main() int {
	var t T
	fillAll(&t)
	return t.Before + t.After
}
`}.Write(t))
	var got any
	stop := m.Run(interp.Budget{Steps: 100_000, Conditions: 100_000}, func() { got = interp.AsGo(m.Call(m.Lookup("m", "Main"))) })
	if stop != nil || got != int64(2) {
		t.Errorf("got %v and the stop %v, want 2", got, stop)
	}
}

// What a replay shows must not depend on which others came before it.
func TestATrialThatFailsAsideIsTriedAgain(t *testing.T) {
	t.Parallel()
	dir := testprovider.Files{"go.mod": "module m\n\ngo 1.22\n", "m.go": `package m

import ("reflect"; "example.com/elsewhere")

type T struct{ N int }

func field(name string) int64 { return reflect.ValueOf(T{1}).FieldByName(name).Int() }

func FailTrial() { field(string(elsewhere.Name())) }

func Reflect() int64 { return field("N") }
`}.Write(t)
	var got any
	m, budget := machineFor(t, dir), interp.Budget{Steps: 100_000, Conditions: 100_000}
	m.Run(budget, func() {
		m.Aside(budget, func() { m.Call(m.Lookup("m", "FailTrial")) })
		m.Aside(budget, func() { got = interp.AsGo(m.Call(m.Lookup("m", "Reflect"))) })
	})
	if got != int64(1) {
		t.Errorf("got %v, want 1", got)
	}
}

func machineFor(t *testing.T, dir string) *interp.Machine {
	t.Helper()
	s, err := workspace.Load(t.Context(), dir, workspace.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return interp.New(t.Context(), s.NewView())
}
