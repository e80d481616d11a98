package schemadiff

import (
	"fmt"

	"github.com/tfpf-ls/tfpf-ls/internal/schemaindex"
	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
)

// functions returns those of all of the version's providers.
func (v *version) functions() (all schemaindex.Functions) {
	for _, p := range v.providers {
		all.List, all.Span = append(all.List, p.Functions.List...), all.Span.Or(p.Functions.Span)
		if p.Functions.Open != nil {
			all.Open = p.Functions.Open
		}
	}
	if v.blind != "" && all.Open == nil {
		all.Open = &schemaindex.Gap{Reason: v.blind}
	}
	return all
}

func compareFunctions(before, after *version, changes *[]Change) {
	old, now := before.functions(), after.functions()
	for _, f := range old.List {
		c := comparison{function: now.Named(f.Name), changes: changes}
		if c.function != nil {
			c.compareFunction(f, c.function)
			continue
		}
		c.function = f
		switch at := now.Span.Or(after.registration(schemaindex.ProviderBlock)); {
		case now.Open != nil:
			c.add(Undetermined, nil, at, "was not found in the new version, whose functions are undetermined: %s", now.Open.Reason)
		case !f.Registered.IsTrue():
			c.add(Undetermined, nil, at, "is gone, but may never have been registered")
		default:
			c.add(Breaking, nil, at, "was removed")
		}
	}
	for _, f := range now.List {
		switch c := (comparison{function: f, changes: changes}); {
		case old.Named(f.Name) != nil:
		case old.Open != nil:
			c.add(Undetermined, nil, f.NameSpan, "was not found in the old version, whose functions are undetermined: %s", old.Open.Reason)
		default:
			c.add(Compatible, nil, f.NameSpan, "is a new function")
		}
	}
	for _, p := range after.providers {
		if gap := p.Functions.Open; gap != nil {
			*changes = append(*changes, Change{
				Status: Undetermined, Type: schemaindex.ProviderBlock.Prefix() + p.Name, Span: p.Functions.Span.Or(gap.Span),
				Message: "may have functions that were not compared: " + gap.Reason,
			})
		}
	}
}

func (c comparison) compareFunction(old, now *schemaindex.Function) {
	if old.Registered.IsTrue() && !now.Registered.IsTrue() {
		c.add(Undetermined, nil, now.NameSpan, "may no longer be registered")
	}
	switch {
	case now.Gap != nil:
		c.add(Undetermined, nil, now.Gap.Span, "is undetermined: %s", now.Gap.Reason)
	case old.Gap != nil:
		c.add(Undetermined, nil, workspace.Span{}, "was undetermined in the old version: %s", old.Gap.Reason)
	default:
		c.compareDeprecation(old.Definition, now.Definition)
		c.compareReturns(old.Return, now.Return)
		c.compareParameters(old, now)
	}
}

func (c comparison) compareReturns(old, now *schemaindex.Attribute) {
	switch {
	case old.Shape() == now.Shape():
	case extends(now.Type, old.Type):
		c.add(Compatible, nil, now.Literal, "returns new members")
	case now.Type.Kind == schemaindex.Dynamic || old.Type.Kind == schemaindex.Dynamic:
		c.add(Undetermined, nil, now.Literal, "returns %s instead of %s, which may be the same", now.Shape(), old.Shape())
	default:
		c.add(Breaking, nil, now.Literal, "returns %s instead of %s", now.Shape(), old.Shape())
	}
}

// compareParameters goes by position, as a call does.
func (c comparison) compareParameters(old, now *schemaindex.Function) {
	at := now.Definition.Field("Parameters").Span
	if len(now.Parameters) > len(old.Parameters) || now.Variadic == nil && (old.Variadic != nil || len(now.Parameters) < len(old.Parameters)) {
		c.add(Breaking, nil, at, "now takes %s instead of %s", arity(now), arity(old))
		return
	}
	if arity(old) != arity(now) {
		c.add(Compatible, nil, at, "now takes %s instead of %s", arity(now), arity(old))
	}
	for i, p := range old.Parameters {
		if i >= len(now.Parameters) {
			c.compareParameter(p, now.Variadic)
			continue
		}
		for j, other := range now.Parameters {
			if i != j && other.Name == p.Name && p.Name != "" {
				c.at(Breaking, &other.Attribute, fmt.Sprintf("is now argument %d instead of %d", j+1, i+1))
			}
		}
		c.compareParameter(p, now.Parameters[i])
	}
	if old.Variadic != nil {
		c.compareParameter(old.Variadic, now.Variadic)
	}
}

func arity(f *schemaindex.Function) string {
	switch n := len(f.Parameters); {
	case f.Variadic != nil:
		return fmt.Sprintf("%d or more arguments", n)
	case n == 1:
		return "1 argument"
	default:
		return fmt.Sprintf("%d arguments", n)
	}
}

func (c comparison) compareParameter(old, now *schemaindex.Parameter) {
	a := &now.Attribute
	c.compareShapes(&old.Attribute, a)
	c.flag(a, old.AllowsNull, now.AllowsNull, Compatible, Breaking, "allowed to be null", "AllowNullValue")
	if converts(old.Type, now.Type) {
		c.compareValues(a, domainOf(&old.Attribute), domainOf(a))
	}
}
