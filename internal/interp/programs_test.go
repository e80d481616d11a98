package interp_test

import (
	"fmt"
	"maps"
	"slices"
	"testing"

	"github.com/tfpf-ls/tfpf-ls/internal/interp"
	"github.com/tfpf-ls/tfpf-ls/internal/interp/testdata/programs"
	"github.com/tfpf-ls/tfpf-ls/internal/testprovider"
	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
)

// beyond names the programs whose results may be undetermined. They still may not be wrong.
var beyond = []string{
	"array literals", "map with struct keys", "method expression", "goroutine", "goto", "recover",
	"bytes and runes", "durations", "type switch on functions",
	"bytes.Buffer", "json.Unmarshal", "printing a Stringer as a number", "printing a slice of numbers",
	"slices queries", "slices.Compact", "slices.Delete", "slices.Insert", "sort.Sort", "sort.StringSlice",
	"strings.Builder", "strings.Builder with Fprintln", "strings.Repeat", "strings.Replacer",
	"reflection on a type without source", "a field of undetermined name", "the zero Value compares",
}

// The machine must allow for what Go gives.
func TestPrograms(t *testing.T) {
	files, template := testprovider.Read(t, "testdata/programs"), testprovider.Expand(t, "")
	files["go.mod"], files["go.sum"] = template["go.mod"], template["go.sum"]
	s, err := workspace.Load(t.Context(), files.Write(t), workspace.Options{})
	if err != nil {
		t.Fatal(err)
	}
	for group, members := range programs.Groups {
		for _, name := range slices.Sorted(maps.Keys(members)) {
			t.Run(group+"/"+name, func(t *testing.T) {
				got := interpret(interp.New(t.Context(), s.NewView()), group, name)
				var missed []programs.Results
				for _, setting := range []string{"", "a", "a b"} {
					t.Setenv(programs.Setting, setting)
					if want := members[name](); !got.allows(want) {
						missed = append(missed, want)
					}
				}
				switch {
				case group == "Differences" && missed == nil:
					t.Error("this is no longer wrong: move it to another group, and take it out of docs/schemas.md")
				case group == "Differences":
				case missed != nil:
					t.Errorf("wrong: got %v, want %v", got, missed[0])
				case group != "Branches" && group != "Turns" && !got.determined() && !slices.Contains(beyond, name):
					t.Errorf("undetermined: got %v", got)
				}
			})
		}
	}
}

// An answer has the values that each result may have, with nil for one that may be anything.
// It is nil when even the number of results is undetermined.
type answer [][]any

func (a answer) allows(results []any) bool {
	return a == nil || slices.EqualFunc(a, results, func(values []any, result any) bool {
		return slices.ContainsFunc(values, func(v any) bool { return v == nil || fmt.Sprint(v) == fmt.Sprint(result) })
	})
}

func (a answer) determined() bool {
	return a != nil && !slices.ContainsFunc(a, func(values []any) bool { return len(values) != 1 || values[0] == nil })
}

func interpret(m *interp.Machine, group, name string) (results answer) {
	m.Run(interp.Budget{Steps: 100_000, Conditions: 100_000}, func() {
		all := m.Elems(m.Lookup(testprovider.Module, group))
		program := all[slices.IndexFunc(all, func(e *interp.Elem) bool { return interp.AsGo(e.Key) == name })]
		elems := m.Elems(m.Call(m.Load(program.Cell)))
		if !m.Exact(elems) {
			return
		}
		for _, e := range elems {
			var values []any
			for _, alt := range m.Alts(m.Load(e.Cell)) {
				values = append(values, interp.AsGo(alt.Value))
			}
			results = append(results, values)
		}
	})
	return results
}
