package fixes

import (
	"github.com/tfpf-ls/tfpf-ls/internal/edit"
	"github.com/tfpf-ls/tfpf-ls/internal/flow"
	"github.com/tfpf-ls/tfpf-ls/internal/hints"
	"github.com/tfpf-ls/tfpf-ls/internal/schemaindex"
	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
)

// This file corrects the arguments of conversions.

// PassAddress gives a conversion the address of the variable that it was given.
func PassAddress(bad flow.BadArgument) hints.Offer {
	return unsafe("Pass its address", func() *edit.Change {
		variable := bad.Argument.Text()
		declaration := edit.DeclarationOf(bad.Argument, variable)
		if fn := functionAround(bad.Argument); fn.Body == nil || !fn.File.Span(fn.Body).Contains(declaration) {
			return nil // the caller would not see what is read into a parameter
		}
		return new(edit.Change).Replace(bad.Argument, "&"+variable)
	})
}

// NullForNil puts a null of the attribute's type in the place of a bare nil.
func NullForNil(bad flow.BadArgument) hints.Offer {
	return unsafe("Use a typed null", func() *edit.Change {
		var target *schemaindex.Attribute
		for _, w := range bad.Method.Writes() {
			if w.Site != bad.Site {
				continue
			}
			if w.Attribute == nil || w.Attribute.IsRoot() || target != nil && w.Attribute != target {
				return nil
			}
			target = w.Attribute
		}
		if target == nil {
			return nil
		}
		return replaceWithNull(bad.Argument, target.Type)
	})
}

// WrapDynamic makes a Dynamic of the framework value that a call writes to such an attribute.
func (k Kit) WrapDynamic(m flow.TypeMismatch, call workspace.Span) hints.Offer {
	return unsafe("Wrap it in types.DynamicValue", func() *edit.Change {
		if m.GoType.Field != nil || m.Element || m.Want.Kind != schemaindex.Dynamic || m.Want.Custom != nil {
			return nil
		}
		for _, method := range k.Flow.Methods() {
			for _, w := range method.Writes() {
				if c := new(edit.Change); w.Site == call {
					return c.Replace(w.Argument, c.Framework(call.File, "types", "DynamicValue")+"("+w.Argument.Text()+")")
				}
			}
		}
		return nil
	})
}
