package framework

import (
	"slices"
	"strings"

	"github.com/tfpf-ls/tfpf-ls/internal/interp"
	"github.com/tfpf-ls/tfpf-ls/internal/interp/cond"
	"github.com/tfpf-ls/tfpf-ls/internal/schemaindex"
	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
)

// A Path is a path.Path or a path.Expression. It is immutable.
type Path struct {
	Steps    []schemaindex.Step
	Relative bool
	Site     workspace.Span

	typ      *interp.Type
	beheaded bool // it is built on a ModifierExpression that lacks its first name
	// inElements says that PathMatches gave it, and that it stands for a place in each element of a collection.
	inElements bool
}

var (
	pathType       = interp.NamedType(pathPkg, "Path")
	expressionType = interp.NamedType(pathPkg, "Expression")

	stepKinds = map[string]schemaindex.StepKind{
		"Root": schemaindex.NameStep, "MatchRoot": schemaindex.NameStep, "AtName": schemaindex.NameStep,
		"AtListIndex": schemaindex.ListStep, "AtAnyListIndex": schemaindex.ListStep, "AtTupleIndex": schemaindex.ListStep,
		"AtSetValue": schemaindex.SetStep, "AtAnySetValue": schemaindex.SetStep,
		"AtMapKey": schemaindex.MapStep, "AtAnyMapKey": schemaindex.MapStep,
		"AtParent": schemaindex.ParentStep, "ParentPath": schemaindex.ParentStep,
	}
	elementSteps = map[schemaindex.Nesting]schemaindex.StepKind{
		schemaindex.ListNested: schemaindex.ListStep, schemaindex.SetNested: schemaindex.SetStep, schemaindex.MapNested: schemaindex.MapStep,
	}
)

// GoType implements interp.Value.
func (p *Path) GoType() *interp.Type { return p.typ }

// Parts implements interp.Native.
func (*Path) Parts() (interp.Taint, []interp.Value) { return nil, nil }

// Copy implements interp.Portable.
func (p *Path) Copy(value func(interp.Value) interp.Value, _ func(*interp.Call) *interp.Call) interp.Value {
	for _, step := range p.Steps {
		name := interp.String(step.Name)
		name.Site = step.Use
		value(name) // so that it counts in the key
	}
	return p
}

// PathTo returns the path of an attribute, or of its elements, and the same as an expression.
func PathTo(a *schemaindex.Attribute, element bool) (path, expression *Path) {
	var steps []schemaindex.Step
	for at := range a.Lineage() {
		if at.IsCollection() && (at != a || element) {
			steps = append(steps, schemaindex.Step{Kind: elementSteps[at.Nesting]})
		}
		steps = append(steps, schemaindex.Step{Name: at.Name})
	}
	slices.Reverse(steps)
	return &Path{Steps: steps, typ: pathType}, &Path{Steps: steps, typ: expressionType}
}

// ModifierExpression returns the PathExpression of a plan modifier's request. The framework starts it empty, and
// gives it the whole path only on entering an element. So until then it lacks its first name.
func ModifierExpression(a *schemaindex.Attribute, element bool) *Path {
	_, expression := PathTo(a, element)
	if !slices.ContainsFunc(expression.Steps, func(s schemaindex.Step) bool { return s.Kind != schemaindex.NameStep }) {
		expression.Steps, expression.beheaded = expression.Steps[1:], true
	}
	return expression
}

// isExact reports whether the path is made of known names alone. Which element a step picks is never known.
func (p *Path) isExact() bool {
	return !p.Relative && !slices.ContainsFunc(p.Steps, func(s schemaindex.Step) bool { return s.Kind != schemaindex.NameStep || s.Name == "" })
}

// text spells an exact path as the framework does.
func (p *Path) text() string {
	names := make([]string, len(p.Steps))
	for i, step := range p.Steps {
		names[i] = step.Name
	}
	return strings.Join(names, ".")
}

// Use returns an unresolved use of the path.
func (p *Path) Use(user string) *schemaindex.PathUse {
	return &schemaindex.PathUse{Span: p.Site, Steps: slices.Clone(p.Steps), Relative: p.Relative, Beheaded: p.beheaded, User: user}
}

// usePath resolves the path that a call takes, and records it. It returns nil when the path is undetermined.
func (h *Host) usePath(c *interp.Call, v interp.Value, root *schemaindex.Attribute) *schemaindex.PathUse {
	p, ok := v.(*Path)
	if !ok || root == nil {
		return nil
	}
	use := p.Use(c.Name)
	use.Call = c.Site
	use.Resolve(root)
	if use.Bad != nil {
		h.Log.BadPaths = append(h.Log.BadPaths, Event{c.Site, h.Path, h.Now()})
	}
	if slices.ContainsFunc(p.Steps, func(s schemaindex.Step) bool { return s.Use.IsValid() && s.Use.File.Local }) {
		h.Log.Paths = append(h.Log.Paths, use)
	}
	return use
}

func (h *Host) pathCall(c *interp.Call) interp.Value {
	switch c.Name {
	case "Root", "Empty":
		return h.extend(c, &Path{typ: pathType})
	case "MatchRoot", "MatchRelative":
		return h.extend(c, &Path{typ: expressionType, Relative: c.Name == "MatchRelative"})
	case "Append":
		joined := h.Append(h.Deref(c.Receiver), h.Rest(c, 0, nil), c.Site)
		h.StoreThrough(c.Receiver, joined, c.Site)
		return joined
	}
	return h.Each(c.Receiver, func(receiver interp.Value) interp.Value {
		p, ok := receiver.(*Path)
		if _, isStep := stepKinds[c.Name]; ok && isStep {
			return h.extend(c, p)
		}
		switch {
		case !ok:
		case c.Name == "Copy" || c.Name == "Resolve":
			return p
		case c.Name == "Expression":
			return &Path{Steps: p.Steps, Site: p.Site, typ: expressionType}
		case c.Name == "Merge":
			return h.merge(p, c.Arg(0))
		case c.Name == "MergeExpressions":
			return h.mergeAll(c, p)
		case c.Name == "String" && p.isExact():
			return interp.String(p.text())
		case c.Name == "Matches" && p.foundInElements(c.Arg(0)):
			return interp.Bool{Cond: cond.True} // a write to it passes over the null parents, which do not match
		case c.Name == "Equal":
			if other, ok := c.Arg(0).(*Path); ok && p.isExact() && other.isExact() {
				return interp.Bool{Cond: cond.Of(p.text() == other.text())}
			}
		}
		return h.Derive(nil, c.Site)
	})
}

func (h *Host) extend(c *interp.Call, p *Path) interp.Value {
	kind, isStep := stepKinds[c.Name]
	if !isStep {
		return &Path{Relative: p.Relative, Site: c.Site, typ: p.typ}
	}
	add := func(step schemaindex.Step) interp.Value {
		return &Path{Steps: append(slices.Clip(p.Steps), step), Relative: p.Relative, Site: c.Site, typ: p.typ, beheaded: p.beheaded}
	}
	if kind != schemaindex.NameStep {
		return add(schemaindex.Step{Kind: kind, Use: c.NameSite()})
	}
	return h.Each(h.Resolve(c.Arg(0)), func(name interp.Value) interp.Value {
		step := schemaindex.Step{Use: c.ArgSite(0), Span: LiteralOf(name)}
		step.Name, _ = interp.AsString(name)
		return add(step)
	})
}

// LiteralOf returns the literal that a string was written as, unless it was computed.
func LiteralOf(v interp.Value) workspace.Span {
	if c, ok := v.(*interp.Const); ok && !c.Computed {
		return c.Site
	}
	return workspace.Span{}
}

func (h *Host) merge(base *Path, other interp.Value) interp.Value {
	return h.Each(other, func(other interp.Value) interp.Value {
		if p, ok := other.(*Path); ok && p.Relative {
			return &Path{Steps: slices.Concat(base.Steps, p.Steps), Relative: base.Relative, Site: p.Site, typ: expressionType, beheaded: base.beheaded}
		}
		return other
	})
}

func (h *Host) mergeAll(c *interp.Call, base *Path) interp.Value {
	merged := &interp.Slice{Type: h.Type(pathPkg, "Expressions"), Site: c.Site}
	for _, e := range h.Elems(h.Rest(c, 0, nil)) {
		elem := h.NewElem(expressionType, h.merge(base, h.Load(e.Cell)), c.Site)
		elem.When, elem.Many = e.When, e.Many
		merged.Elems = append(merged.Elems, elem)
	}
	if len(merged.Elems) == 0 {
		merged.Elems = append(merged.Elems, h.NewElem(expressionType, base, c.Site))
	}
	return merged
}
