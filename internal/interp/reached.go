package interp

import (
	"iter"
	"maps"

	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
)

// AllReached yields the declarations that are [Machine.Reached], in no particular order.
func (m *Machine) AllReached() iter.Seq[*workspace.Decl] { return maps.Keys(m.syntax) }
