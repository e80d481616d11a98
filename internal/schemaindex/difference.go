package schemaindex

import (
	"slices"

	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
)

// A Difference is the first place where two types disagree.
type Difference struct {
	Path       []string // the names of the members that lead there
	Element    bool     // it is in the elements of what they lead to
	Have, Want *DataType
	Lacks      bool           // the member is missing; with neither this nor Want, it is one too many
	Site       workspace.Span // where Have is written
}

// Differ returns nil unless the types certainly disagree. Unless exact, all numbers are one type.
func Differ(have, want *DataType, exact bool) *Difference {
	switch {
	case have == nil || want == nil || have == want || have.Missing || want.Missing || have.Kind == Dynamic || want.Kind == Dynamic:
		return nil
	case have.Kind != want.Kind && (exact || have.Kind.Wire() != want.Kind.Wire()):
		return &Difference{Have: have, Want: want}
	}
	if d := Differ(have.Elem, want.Elem, exact); d != nil {
		d.Site, d.Element = d.Site.Or(have.Span), d.Element || len(d.Path) == 0
		return d
	}
	var first *Difference // by name. Most types have none, so the names are not sorted.
	note := func(d *Difference) {
		if first == nil || d.Path[0] < first.Path[0] {
			first = d
		}
	}
	for name, wanted := range want.Attrs {
		member, ok := have.Attrs[name]
		if !ok && !have.Open {
			note(&Difference{Path: []string{name}, Lacks: true, Site: have.Span})
		} else if d := Differ(member, wanted, exact); d != nil {
			d.Path, d.Site = slices.Insert(d.Path, 0, name), d.Site.Or(have.Keys[name].Value)
			note(d)
		}
	}
	if first != nil || want.Open {
		return first
	}
	for name := range have.Attrs {
		if _, ok := want.Attrs[name]; !ok {
			note(&Difference{Path: []string{name}, Site: have.Keys[name].Use})
		}
	}
	return first
}
