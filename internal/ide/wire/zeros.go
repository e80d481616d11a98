package wire

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tfpf-ls/tfpf-ls/internal/schemaindex"
)

// This file is about an optional argument whose reply has the same zero for "none" as for a configured 0, false, "" or [].

// zeroCaveat is the comment above lines that read every zero as a null.
func (f *family) zeroCaveat() string {
	return fmt.Sprintf("// TODO: keep a configured %s in %q: here it cannot be told from none, and becomes null.\n", zeroName(f.attr.Type.Kind), f.attr.Name)
}

// keepZeros gives a configured zero back to each model that is made anew by lines with the caveat. If that succeeds in
// every function that has such a model, the caveat no longer holds.
func (c *carrier) keepZeros() {
	losesZero := func(s *site) bool {
		return s != nil && slices.ContainsFunc(s.fn.added, func(a addition) bool { return strings.Contains(a.text, c.zeroCaveat()) })
	}
	kept, lost := 0, 0
	for _, fn := range c.functions {
		if roleOf(fn.attr) != optional || !losesZero(fn.siteMaking(fn.decl.Body)) {
			continue
		}
		switch {
		case fn.keepZero(losesZero):
			kept++
		case fn.isStep() || fn.siteMaking(fn.decl.Body).fn != fn: // a helper that only makes the model leaves it to its callers
			lost++
		}
	}
	if kept == 0 || lost > 0 {
		return
	}
	for _, fn := range c.functions {
		for i, a := range fn.added {
			fn.added[i].text = strings.ReplaceAll(a.text, c.zeroCaveat(), "")
		}
	}
}

// keepZero reports whether the function has models that lose a zero, and all have been given it back.
func (fn *function) keepZero(losesZero func(*site) bool) (isKept bool) {
	prior, _ := fn.priorModel()
	if prior == nil {
		return false
	}
	kind := fn.attr.Type.Kind
	restore := func(target, value string) string {
		l := line{guards: []string{target + ".IsNull()", holdsZero(value, kind)}}
		l.caveat = fmt.Sprintf("// The reply does not tell a configured %s from none.\n", zeroName(kind))
		return l.guarded(target + " = " + value)
	}
	for statement, made := range fn.remakings(prior) {
		if !losesZero(made) {
			continue
		}
		isKept = fn.try(fn.handOver(prior, statement, restore))
		if !isKept {
			break
		}
	}
	return isKept
}

// holdsZero spells the test that a framework value is a zero or a null.
func holdsZero(value string, kind schemaindex.TypeKind) string {
	switch {
	case kind == schemaindex.String:
		return value + `.ValueString() == ""`
	case kind == schemaindex.Bool:
		return "!" + value + ".ValueBool()"
	case kind.HasParts():
		return "len(" + value + ".Elements()) == 0"
	}
	return value + ".Value" + string(kind) + "() == 0"
}

func zeroName(kind schemaindex.TypeKind) string {
	switch {
	case kind == schemaindex.Bool:
		return "false"
	case kind.IsNumber():
		return "0"
	}
	return "empty " + kind.Wire()
}

func isNotZero(operand string, kind schemaindex.TypeKind) string {
	switch {
	case kind == schemaindex.String:
		return operand + ` != ""`
	case kind == schemaindex.Bool:
		return operand
	case kind.HasParts():
		return "len(" + operand + ") > 0"
	}
	return operand + " != 0"
}
