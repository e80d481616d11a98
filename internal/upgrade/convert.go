package upgrade

import (
	"fmt"
	"strings"

	"github.com/tfpf-ls/tfpf-ls/internal/edit"
	"github.com/tfpf-ls/tfpf-ls/internal/schemaindex"
)

// A conversion makes a new value from a stored one. It keeps null, and a state has no unknowns.
type conversion struct {
	from, to string // Go types
	function string // "" if the value is carried over as it is
	fails    bool   // the function takes diagnostics, for a value that it cannot convert
	merges   bool   // two values may give the same
	remark   string // a comment for where it is used
}

// of spells the conversion of a value.
func (c conversion) of(value, diags string) string {
	switch {
	case c.function == "":
		return value
	case c.fails:
		return fmt.Sprintf("%s(%s, %s)", c.function, value, diags)
	}
	return fmt.Sprintf("%s(%s)", c.function, value)
}

// convert declares what a conversion needs. If only the author can say how to convert, it declares nothing and returns false.
func (w *writer) convert(old, now slot) (conversion, bool) {
	from, to := old.typ.Kind, now.typ.Kind
	switch {
	case alike(old, now):
		return conversion{from: w.valueType(old), to: w.valueType(old)}, true
	case from.IsNumber() && to.IsNumber():
		remark := w.decide("%q has changed from %s to %s. Round or clamp a stored number that does not fit, or reading it fails.", now.path, from, to)
		return conversion{from: w.valueType(old), to: w.valueType(old), remark: remark}, true
	case formatters[from] != "" && to == schemaindex.String:
		return w.format(old, now), true
	case from == schemaindex.String && parsers[to].call != "":
		return w.parse(now), true
	case from == schemaindex.Object && to == schemaindex.Object:
		return w.convertObject(old, now, ""), true
	case old.isSequence() && now.isSequence():
		return w.withElements(old.element(), now.element(), now, func(element conversion) (conversion, string) { return w.resequence(old, now, element) })
	case from == schemaindex.Map && to == schemaindex.Map:
		return w.withElements(old.element(), now.element(), now, w.remap)
	case old.isSequence() && to == schemaindex.Map:
		return w.index(old, now)
	case old.isSequence():
		return w.withElements(old.element(), asElement(now), now, func(element conversion) (conversion, string) { return w.unwrap(now, element) })
	case now.isSequence():
		return w.withElements(asElement(old), now.element(), now, w.wrap)
	}
	return conversion{}, false
}

func asElement(s slot) slot {
	s.isElement = true
	return s
}

func (w *writer) valueType(s slot) string { return w.change.ValueType(w.file, s.typ) }

// isNative reports whether a Go type is a pointer, a slice or a map, for which nil is null.
func isNative(goType string) bool {
	return strings.HasPrefix(goType, "*") || strings.HasPrefix(goType, "[]") || strings.HasPrefix(goType, "map[")
}

// functionFor names the function that makes the value of a slot.
func (w *writer) functionFor(s slot) string {
	base := "upgrade" + edit.FieldName(w.resource) + s.goName()
	if s.isElement {
		base += "Element"
	}
	return w.name(base + "From")
}

func (w *writer) signature(c conversion) string {
	if c.fails {
		return w.code("%s(prior %s, diags *diag.Diagnostics) %s", c.function, c.from, c.to)
	}
	return fmt.Sprintf("%s(prior %s) %s", c.function, c.from, c.to)
}

// fail spells the error for a stored value. The detail is an expression.
func fail(s slot, detail string) string {
	return fmt.Sprintf("diags.AddError(%q, %s)", "Unable to Upgrade "+s.path, detail)
}
