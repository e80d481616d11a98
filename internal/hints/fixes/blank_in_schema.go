package fixes

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tfpf-ls/tfpf-ls/internal/edit"
	"github.com/tfpf-ls/tfpf-ls/internal/flow"
	"github.com/tfpf-ls/tfpf-ls/internal/schemaindex"
	"github.com/tfpf-ls/tfpf-ls/internal/syntax"
	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
)

// This file changes a schema so that an argument has only one way to say "nothing", and the methods need not tell two apart.

// editDeclaration starts a change to an attribute's literal that suits the code which gives it some values. Others may
// share the literal if they share that code too.
func editDeclaration(k Kit, attr *schemaindex.Attribute, values []flow.Value) *edit.Change {
	c := editOwnLiteral(attr)
	if hasOwnHelper(k, attr) {
		c = new(edit.Change)
	}
	for _, v := range values {
		site := v.Assigned.Or(v.Constructor())
		for other := range k.Type.Schema.Root.Descendants() {
			sameCode := func(w flow.Value) bool { return w.Assigned.Or(w.Constructor()) == site }
			if other.Literal == attr.Literal && other != attr && v.Attribute == attr && !slices.ContainsFunc(v.Method.Values(other), sameCode) {
				return unlessShared(k, attr, c)
			}
		}
		if servesOnly(k, site) && !servesOnly(k, attr.Literal) {
			return unlessShared(k, attr, c)
		}
	}
	return c
}

// storeEmpty makes an empty collection of each null that is written out in an assignment. A Computed one may be that
// when it is left out, too.
func storeEmpty(k Kit, attr *schemaindex.Attribute, values []flow.Value) *edit.Change {
	c := new(edit.Change)
	if !attr.Computed.IsTrue() || !attr.HasDefault.IsFalse() || !attr.Type.Kind.IsCollection() {
		return nil
	}
	for _, v := range values {
		null := v.Constructor()
		call := syntax.CallAt(null)
		switch {
		case call == nil || len(call.Args) != 1 || !v.Assigned.Contains(null) || v.IsCustom():
			return nil
		case !servesOnly(k, null):
			return c.Refuse("other types use this code, and may need the null")
		}
		c.Replace(null, emptyCollection(c, null.File, attr.Type.Kind, null.File.Span(call.Args[0]).Text()))
	}
	return c
}

func emptyCollection(c *edit.Change, file *workspace.File, kind schemaindex.TypeKind, elementType string) string {
	container := "[]"
	if kind == schemaindex.Map {
		container = "map[string]"
	}
	return fmt.Sprintf("%s(%s, %s%s{})", c.Framework(file, "types", string(kind)+"ValueMust"), elementType, container, c.Framework(file, "attr", "Value"))
}

// forbidEmpty gives a string or a collection a validator that refuses the empty one.
func forbidEmpty(k Kit, attr *schemaindex.Attribute, values []flow.Value) *edit.Change {
	kind, name := attr.Type.Kind, "SizeAtLeast"
	if kind == schemaindex.String {
		name = "LengthAtLeast"
	} else if !kind.IsCollection() {
		return nil
	}
	c, pkg := editDeclaration(k, attr, values), workspace.FrameworkModule+"-validators/"+strings.ToLower(string(kind))+"validator"
	switch {
	case !attr.Computed.IsFalse():
		return c.Refuse("%q is Computed, so the empty value may be the only way to clear it", attr.Path())
	case flow.SeemsMeantEmpty(attr):
		return c.Refuse("the name or the description of %q suggests that it may be empty", attr.Path())
	case isValidatedAlready(k, attr):
		return c.Refuse("validation looks at %q, and lets the empty value pass", attr.Path())
	case !slices.ContainsFunc(values, func(v flow.Value) bool { return v.Method == k.Flow.Create }):
		return c.Refuse("Create accepts an empty %q, so configurations that are in use may have one", attr.Path())
	case k.View.LookupAnywhere(pkg, name) == nil:
		return c.Refuse("the module does not have terraform-plugin-framework-validators")
	}
	return appendToList(c, attr, "Validators", "schema/validator", c.Import(attr.Literal.File, pkg)+"."+name+"(1)")
}

// isValidatedAlready reports whether the author has chosen a least size for an argument, or has written validation that
// looks into it.
func isValidatedAlready(k Kit, attr *schemaindex.Attribute) bool {
	constraints := attr.Constraints()
	startsAtZero := func(measure schemaindex.Measure) bool {
		least, _ := constraints.Range(measure)
		return least == 0
	}
	if startsAtZero(schemaindex.Size) || startsAtZero(schemaindex.Bytes) || startsAtZero(schemaindex.Characters) || constraints.Has(schemaindex.OneOf) {
		return true
	}
	isOwn := func(c *schemaindex.Call) bool { return !c.IsFramework() }
	return slices.ContainsFunc(attr.Parent.Validators.List, isOwn) ||
		slices.ContainsFunc(k.Flow.Methods(flow.Validating), func(m *flow.Method) bool { return slices.ContainsFunc(m.UsesOf(attr), flow.Use.Unwraps) })
}

// makeComputed lets the provider fill in an argument. If the value that it fills in is evident, that becomes the
// Default, so that taking the argument out of a configuration still resets it. What the API chooses once is kept
// from the state, provided that Read puts it there: an unknown would replace the resource.
func makeComputed(k Kit, attr *schemaindex.Attribute, values []flow.Value) (title string, c *edit.Change) {
	title, c = "Make it Optional and Computed", editDeclaration(k, attr, values)
	replaces := func(at *schemaindex.Attribute) bool { return at.Modifier(schemaindex.Replacing) != nil }
	isRead := slices.ContainsFunc(values, func(v flow.Value) bool { return v.Method == k.Flow.Read })
	chosenOnce := isRead && apiChooses(k, attr, values) && k.Flow.IsSettledByCreate(attr)
	switch {
	case attr.HoldingSet() != nil:
		return title, c.Refuse("a Computed attribute makes the elements of a set hard to match")
	case attr.InLineage(replaces) && !chosenOnce:
		return title, c.Refuse("a change to the planned value of %q would replace the resource", attr.Path())
	case (attr.Sensitive.IsTrue() || flow.SeemsSecret(attr)) && slices.ContainsFunc(values, flow.Value.IsMadeUp):
		return title, c.Refuse("the API would be sent a placeholder as the secret")
	case attr.HoldsWriteOnly():
		return title, c.Abandon()
	}
	c.Include(setFlags(attr, "Optional", "Computed"))
	if value := evidentDefault(k, c, attr, values); value != "" {
		return title + ", with a Default", c.SetField(attr.Literal, "Default", value, "Optional", "Computed")
	}
	meetUnknown := flow.Present(k.Flow.Create, k.Flow.Update)
	if chosenOnce {
		meetUnknown = flow.Present(k.Flow.Create)
		if attr.Modifier(schemaindex.Keeping) == nil {
			c.Include(addModifier(attr, "UseStateForUnknown"))
		}
	}
	for _, m := range meetUnknown {
		if !takesUnknownForNull(k, m, attr) {
			return title, c.Refuse("%s is not written for an unknown %q", m.Name, attr.Path())
		}
	}
	return title, c
}

// evidentDefault spells the Default that has the value which an argument gets when it is left out, or returns "". That
// is a constant in the code, or else the zero that the API is sent. For a number, an API often takes 0 for "you choose".
func evidentDefault(k Kit, c *edit.Change, attr *schemaindex.Attribute, values []flow.Value) string {
	kind, value := attr.Type.Kind, values[0].Constant()
	sendsZero := k.Flow.Create != nil && !slices.ContainsFunc(k.Flow.Create.UsesOf(attr), flow.Use.SeesNull)
	switch {
	case attr.Type.Custom != nil || kind == schemaindex.Number || value != nil && values[0].Kind() != kind:
		return ""
	case value != nil && !slices.ContainsFunc(values, func(v flow.Value) bool { return v.Constant() != value }):
	case !sendsZero || kind.IsNumber() || apiChooses(k, attr, values) || slices.ContainsFunc(values, flow.Value.IsMadeUp):
		return ""
	case kind.IsCollection() && attr.Nesting == schemaindex.NotNested && attr.MayBeEmpty().IsTrue():
		file := attr.Literal.File
		return staticDefault(c, attr, "StaticValue", emptyCollection(c, file, kind, c.AttrType(file, attr.Type.Elem)))
	default:
		value = kind.Zero()
	}
	if value == nil || !attr.Constraints().Accepts(value).IsTrue() {
		return ""
	}
	return staticDefault(c, attr, "Static"+string(kind), fmt.Sprintf("%#v", value))
}

func staticDefault(c *edit.Change, attr *schemaindex.Attribute, function, value string) string {
	return c.Framework(attr.Literal.File, "resource/schema/"+strings.ToLower(string(attr.Type.Kind))+"default", function) + "(" + value + ")"
}

// takesUnknownForNull reports whether a method would send the same for an unknown argument as for a null one, and
// would not save the unknown.
func takesUnknownForNull(k Kit, m *flow.Method, attr *schemaindex.Attribute) bool {
	uses := m.UsesOf(attr)
	testsForUnknown := slices.ContainsFunc(uses, func(u flow.Use) bool { return u.Name == "IsUnknown" })
	tellsThemApart := slices.ContainsFunc(uses, func(u flow.Use) bool { return u.SeesNull() || u.Name == "ElementsAs" })
	isNative := slices.ContainsFunc(m.ModelReads(), func(read flow.ModelRead) bool {
		steps := read.Model.Route(attr)
		return len(steps) > 0 && !steps[len(steps)-1].IsValue
	})
	values := m.Given(flow.Unset(attr)).Values(attr)
	isPlanned := func(v flow.Value) bool { return v.From(flow.Plan) }
	// A planned object stays only if the reply lacks it, which an API that returns what it was sent does not let happen.
	savesUnknown := slices.ContainsFunc(values, isPlanned) && (attr.Parent.IsRoot() || !slices.ContainsFunc(values, flow.Value.IsOwn))
	return (testsForUnknown || !tellsThemApart) && !isNative && !savesUnknown
}
