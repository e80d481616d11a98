package trigger

import (
	"github.com/tfpf-ls/tfpf-ls/internal/interp/cond"
	"github.com/tfpf-ls/tfpf-ls/internal/schemaindex"
)

// Simplest returns the trigger that uses a type with only its required arguments.
func Simplest(t *schemaindex.Type) Trigger {
	s := NewSearch(t)
	return s.Write(s.build(nil), cond.True, Apply)
}
