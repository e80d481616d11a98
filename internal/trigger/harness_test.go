package trigger_test

import (
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/tfpf-ls/tfpf-ls/internal/analysis"
	"github.com/tfpf-ls/tfpf-ls/internal/interp/cond"
	"github.com/tfpf-ls/tfpf-ls/internal/schemaindex"
	"github.com/tfpf-ls/tfpf-ls/internal/testprovider"
	"github.com/tfpf-ls/tfpf-ls/internal/trigger"
	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
)

// A provider is the one in testdata, as the product reads it.
type provider struct {
	files testprovider.Files
	types []*schemaindex.Type
}

func load(t *testing.T) provider {
	t.Helper()
	text, err := os.ReadFile("testdata/provider.txtar")
	if err != nil {
		t.Fatal(err)
	}
	files := testprovider.Expand(t, string(text))
	snapshot, err := workspace.Load(t.Context(), files.Write(t), workspace.Options{})
	if err != nil {
		t.Fatal(err)
	}
	report, err := new(analysis.Analyzer).Analyze(t.Context(), snapshot, analysis.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return provider{files, report.Types}
}

// typ returns the type whose Go name begins with a word.
func (p provider) typ(t *testing.T, name string) *schemaindex.Type {
	t.Helper()
	i := slices.IndexFunc(p.types, func(typ *schemaindex.Type) bool { return strings.HasPrefix(typ.GoName, name) })
	if i < 0 {
		t.Fatalf("there is no type %s", name)
	}
	return p.types[i]
}

var kinds = map[string]trigger.Kind{
	"set": trigger.IsSet, "empty": trigger.IsEmpty, "pending": trigger.IsPending, "elementPending": trigger.ElementIsPending,
	"elementNull": trigger.ElementIsNull, "compares": trigger.Compares, "edited": trigger.IsEdited, "added": trigger.IsAdded,
	"updates": trigger.Updates, "destroys": trigger.Destroys, "upgrades": trigger.Upgrades,
}

// goal reads facts such as "updates; not was set rule.name; compares port > 7". The attribute is the root unless given.
func goal(s *trigger.Search, typ *schemaindex.Type, text string) cond.Cond {
	all := cond.True
	for clause := range strings.SplitSeq(text, "; ") {
		clause, negated := strings.CutPrefix(clause, "not ")
		clause, before := strings.CutPrefix(clause, "was ")
		words := strings.Fields(clause)
		f := trigger.Fact{Kind: kinds[words[0]], Attribute: typ.Schema.Root}
		if before {
			f.Step = trigger.Before
		}
		if len(words) > 1 {
			for name := range strings.SplitSeq(words[1], ".") {
				f.Attribute = f.Attribute.Child(name)
			}
		}
		switch f.Kind {
		case trigger.Compares:
			f.Op, f.Operand = words[2], operand(words[3])
		case trigger.Upgrades:
			f.Operand = int64(0)
		case trigger.Updates, trigger.Destroys:
			f.Attribute = nil
		}
		holds := s.Where(f)
		if negated {
			holds = holds.Not()
		}
		all = s.And(all, holds)
	}
	return all
}

func operand(word string) any {
	if n, err := strconv.ParseInt(word, 10, 64); err == nil {
		return n
	}
	if word == "true" {
		return true
	}
	return word
}

func newSearch(typ *schemaindex.Type) *trigger.Search {
	s := trigger.NewSearch(typ)
	s.Budget = 1 << 20
	return s
}

// simplest returns the trigger of the first case that has some facts, or nil.
func simplest(typ *schemaindex.Type, facts string, course trigger.Course) *trigger.Trigger {
	s := newSearch(typ)
	wanted := goal(s, typ, facts)
	for c := range s.Cases(wanted, nil) {
		return new(s.Write(c, wanted, course))
	}
	return nil
}

func oneLine(text string) string { return strings.Join(strings.Fields(text), " ") }
