package runner

import (
	"slices"

	"github.com/tfpf-ls/tfpf-ls/internal/extract"
	"github.com/tfpf-ls/tfpf-ls/internal/framework"
	"github.com/tfpf-ls/tfpf-ls/internal/interp"
	"github.com/tfpf-ls/tfpf-ls/internal/lifecycle"
	"github.com/tfpf-ls/tfpf-ls/internal/schemaindex"
)

// validate runs ValidateConfig and the provider's own validators.
func (a *Analysis) validate() {
	a.method("ValidateConfig", Validating, nil)
	for _, c := range a.typ.ConfigValidators {
		a.part(c, &Run{Method: "Validate" + extract.APIs[a.typ.Kind].Interface, Phase: Validating})
	}
	for attribute := range a.typ.Attributes() {
		a.validators(attribute.Validators.List, attribute, false)
		a.validators(attribute.ElementValidators.List, attribute, true)
	}
	abandoned := slices.ContainsFunc(a.Abandoned, func(r *Run) bool { return r.Phase == Validating && r.exhausted })
	a.strict = !a.Ask("its validation", a.noteDemands) || abandoned || a.typ.ConfigValidatorsOpen
}

func (a *Analysis) validators(calls []*schemaindex.Call, owner *schemaindex.Attribute, element bool) {
	for _, c := range calls {
		if !c.IsFramework() {
			a.part(c, &Run{Method: "Validate" + interfaceOf(owner, element), Phase: Validating, Owner: owner, element: element, Unreachable: !validated(owner, element)})
			continue
		}
		kind := c.Constraint().Kind
		deeper := kind == schemaindex.EachElement
		for _, arg := range c.Args {
			if arg.Call != nil && (deeper && !element || kind == schemaindex.All) {
				a.validators([]*schemaindex.Call{arg.Call}, owner, element || deeper)
			}
		}
	}
}

// validated reports whether a configuration can have an attribute, if only as null, or an element of it.
func validated(attribute *schemaindex.Attribute, element bool) bool {
	if !element {
		attribute = attribute.Parent
	}
	return !attribute.Configurable().IsFalse()
}

// noteDemands finds the optional attributes that validation may not let a configuration leave out.
func (a *Analysis) noteDemands() {
	a.demanded = map[*schemaindex.Attribute]bool{}
	for _, r := range a.Runs {
		for key, isUnset := range r.facts {
			if key.question == lifecycle.IsUnset && r.Phase == Validating && !a.Possible(isUnset, r.Succeeds(), r.Input(Config, key.attribute).Pending().Not()) {
				a.demanded[key.attribute] = true
			}
		}
	}
}

// interfaceOf returns the name of the interface that a validator or modifier of an attribute has, such as "String".
func interfaceOf(attribute *schemaindex.Attribute, element bool) string {
	t := attribute.Type
	if element && t != nil {
		t = t.Elem
	}
	if t == nil {
		return ""
	}
	return string(t.Kind)
}

// part runs one of the provider's own validators or modifiers.
func (a *Analysis) part(c *schemaindex.Call, r *Run) *Run {
	v := a.instance.Own[c]
	if v == nil {
		return nil
	}
	r.Span = c.Span.FirstLine()
	if _, isFunc := v.(*interp.Func); isFunc {
		r.onChange = r.Phase == Planning
		return a.run(r, func() interp.Value { return v })
	}
	return a.run(r, func() interp.Value { return a.Method(v, r.Method) })
}

// plan runs the provider's own modifiers and ModifyPlan, to learn which planned values they may change.
func (a *Analysis) plan() {
	defer clear(a.inPlace) // what is learnt here may change the answers
	for attribute := range a.typ.Attributes() {
		a.modifiers(attribute.Modifiers.List, attribute, false)
		a.modifiers(attribute.ElementModifiers.List, attribute, true)
	}
	if !a.instance.Has("ModifyPlan") {
		return
	}
	root, at := a.typ.Schema.Root, a.typ.Methods["ModifyPlan"]
	changed, replaced := root.Children, root.Children
	a.ModifyPlan = a.method("ModifyPlan", Planning, nil)
	if a.ModifyPlan != nil {
		a.Ask("ModifyPlan", func() { changed, replaced = a.ModifyPlan.replanned(), a.ModifyPlan.replaced() })
	}
	for _, attribute := range changed {
		attribute.ModifyPlan = at
	}
	for _, attribute := range replaced {
		attribute.MayReplace = at
	}
}

func (a *Analysis) modifiers(calls []*schemaindex.Call, owner *schemaindex.Attribute, element bool) {
	for _, c := range calls {
		if c.Effect&(schemaindex.MayChangePlan|schemaindex.MayReplace) == 0 {
			continue
		}
		r := a.part(c, &Run{Method: "PlanModify" + interfaceOf(owner, element), Phase: Planning, Owner: owner, element: element})
		if r == nil {
			continue
		}
		a.Ask(r.Method, func() {
			a.Path = r.Returns
			if !a.Can(a.Truth(a.Field(r.response, "RequiresReplace"))) {
				c.Effect &^= schemaindex.MayReplace
			}
			if len(r.replanned()) == 0 {
				c.Effect &^= schemaindex.MayChangePlan
			}
		})
	}
}

// replanned returns the attributes whose planned value the run may change.
func (r *Run) replanned() (attributes []*schemaindex.Attribute) {
	for _, o := range r.Planned() {
		switch {
		case r.Echoes(o, Plan):
		case o.Attribute.IsRoot():
			return o.Attribute.Children
		default:
			attributes = append(attributes, o.Attribute)
		}
	}
	return attributes
}

// replaced returns the attributes that ModifyPlan may add to RequiresReplace.
func (r *Run) replaced() (attributes []*schemaindex.Attribute) {
	a, root := r.a, r.a.typ.Schema.Root
	for _, e := range a.Elems(a.Field(r.response, "RequiresReplace")) {
		for _, alt := range a.Alts(a.Load(e.Cell)) {
			path, ok := alt.Value.(*framework.Path)
			if !ok {
				return root.Children
			}
			use := path.Use("RequiresReplace")
			use.Resolve(root)
			if use.Target == nil || use.Target.IsRoot() {
				return root.Children
			}
			r.Paths, attributes = append(r.Paths, use), append(attributes, use.Target)
		}
	}
	return attributes
}

// ChecksAtPlan reports whether ModifyPlan or a plan modifier may raise a diagnostic that depends on all of attributes.
func (a *Analysis) ChecksAtPlan(attributes ...*schemaindex.Attribute) bool {
	if slices.ContainsFunc(a.Abandoned, func(r *Run) bool { return r.Phase == Planning }) {
		return true
	}
	for _, r := range a.Runs {
		for _, d := range r.Diags {
			ignores := func(attribute *schemaindex.Attribute) bool { return !a.DependsOn(d.When, attribute) }
			if r.Phase == Planning && d.Raised && !slices.ContainsFunc(attributes, ignores) {
				return true
			}
		}
	}
	return false
}
