package interp

import (
	"maps"
	"slices"

	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
)

// The machine goes on through code that does not compile, and remembers where it met some.

// Broken returns the declarations that the machine needed and could not read, because of syntax errors.
func (m *Machine) Broken() (broken []*workspace.Decl) {
	for d, s := range m.syntax {
		if s.Broken && d.File().Local {
			broken = append(broken, d)
		}
	}
	return broken
}

// Undefined returns the places in the main module where the machine met a name that nothing declares, or an entry of
// a map that has no key yet.
func (m *Machine) Undefined() []workspace.Span {
	return slices.SortedFunc(maps.Keys(m.undefined), workspace.Span.Compare)
}

func (m *Machine) noteUndefined(name workspace.Span) {
	if name.IsValid() && name.File.Local {
		m.undefined[name] = true
	}
}

// noteMissing notes a name that a package does not have, if the machine can see all that it has.
func (m *Machine) noteMissing(pkg string, name workspace.Span) {
	if m.View.Package(pkg) != nil {
		m.noteUndefined(name)
	}
}
