package wire

import (
	"slices"
	"strings"

	"github.com/tfpf-ls/tfpf-ls/internal/lifecycle"
	"github.com/tfpf-ls/tfpf-ls/internal/schemaindex"
)

// A role is what an attribute's flags ask of the code that carries it.
type role uint8

const (
	required         role = iota
	defaulted             // it is never null or unknown, like a required one
	optional              // it may be null, and must then stay so
	optionalComputed      // it may be unknown
	computed
	writeOnly
)

func roleOf(a *schemaindex.Attribute) role {
	switch {
	case a.WriteOnly.IsTrue():
		return writeOnly
	case a.Configurable().IsFalse():
		return computed
	case a.HasDefault.IsTrue():
		return defaulted
	case a.Computed.IsTrue():
		return optionalComputed
	case a.Required.IsTrue():
		return required
	}
	return optional
}

// needsReply reports whether only the API can tell the value.
func (r role) needsReply() bool { return r == optionalComputed || r == computed }

// triggersWriteOnly reports whether an attribute is named as the version of a write-only sibling, such as
// password_wo_version. By Terraform's convention it only marks that the sibling has changed, and the API never sees it.
func triggersWriteOnly(a *schemaindex.Attribute) bool {
	name, isVersion := strings.CutSuffix(a.Name, "_version")
	return isVersion && a.Parent.Child(name) != nil && roleOf(a.Parent.Child(name)) == writeOnly
}

// changesInPlace reports whether Update may have to send an attribute.
func changesInPlace(a *schemaindex.Attribute) bool {
	return roleOf(a) != computed && !lifecycle.ForcesReplacement(a).IsTrue()
}

// sameType reports whether two attributes without children hold the same values.
func sameType(a, b *schemaindex.Attribute) bool {
	return a.Type != nil && b.Type != nil && len(a.Children)+len(b.Children) == 0 &&
		schemaindex.Differ(a.Type, b.Type, true) == nil && a.Type.ValueTypeName() == b.Type.ValueTypeName()
}

// likeness is the greater the more two attributes have in common. Each trait outweighs all that follow it.
func likeness(a, b *schemaindex.Attribute) (score int) {
	sharesWord := slices.ContainsFunc(strings.Split(a.Name, "_"), func(word string) bool { return slices.Contains(strings.Split(b.Name, "_"), word) })
	for _, shared := range []bool{
		roleOf(a) == roleOf(b),
		a.Sensitive == b.Sensitive,
		sameType(a, b),
		a.DefaultScalar() == b.DefaultScalar(),
		changesInPlace(a) == changesInPlace(b),
		sharesWord,
	} {
		score *= 2
		if shared {
			score++
		}
	}
	return score
}
