package hover

import (
	"golang.org/x/mod/semver"

	"github.com/tfpf-ls/tfpf-ls/internal/ide/navigate"
	"github.com/tfpf-ls/tfpf-ls/internal/schemaindex"
)

const (
	unknown = "*known after apply*"
	// keepsNullSince is the first framework in which UseStateForUnknown copies a null prior value.
	keepsNullSince = "v1.15.1"
	keeping        = schemaindex.KeepsState | schemaindex.KeepsNonNullState | schemaindex.UnknownIfChanged
)

// planItems says what the plan holds for an attribute.
func planItems(t navigate.Target, frameworkVersion string) []string {
	a := t.Attribute
	flagsKnown := a.Required != schemaindex.Undetermined && a.Optional != schemaindex.Undetermined && a.Computed != schemaindex.Undetermined
	if !t.IsCurrent() || invalidFlags(t) != "" || !flagsKnown {
		return nil
	}
	if t.Type.Kind != schemaindex.Resource {
		return []string{withoutPlan(t)}
	}
	p := plan{a, frameworkVersion}
	values := item("On create", p.onCreate()) + "\n" + item("On update", p.onUpdate())
	if p.onCreate() == p.onUpdate() {
		values = item("On create and update", p.onCreate())
	}
	return []string{
		values,
		item("Inside a computed parent", p.underOptionalParent()),
		item("Replacement", p.replacement()),
		item("The plan may differ", p.doubts()),
	}
}

// withoutPlan serves the kinds that have no state to compare with.
func withoutPlan(t navigate.Target) string {
	a := t.Attribute
	switch t.Type.Kind {
	case schemaindex.DataSource:
		return item("On read", configuredOr(a, when(a.Computed.IsTrue(), "what `Read` returns"))+
			when(a.Computed.IsTrue(), " ("+unknown+" if the read must wait for apply)"))
	case schemaindex.Ephemeral:
		return item("On open", configuredOr(a, when(a.Computed.IsTrue(), "what `Open` returns"))+"; never stored in a plan or a state")
	}
	return item("Value", configuredOr(a, "")+"; this kind of schema has no planned values or state")
}

// configuredOr completes what an attribute holds when the configuration leaves it out. "" stands for null.
func configuredOr(a *schemaindex.Attribute, unset string) string {
	switch {
	case a.Block:
		return "the configured block" + when(a.IsCollection(), "s")
	case unset != "" && a.Configurable().IsFalse():
		return unset
	case a.Configurable().IsFalse():
		return "its part of " + code(a.Parent.Path())
	case a.Required.IsTrue():
		return "the configured value"
	case unset == "":
		return "the configured value, or null when unset"
	}
	return "the configured value; when unset, " + unset
}

type plan struct {
	*schemaindex.Attribute
	framework string
}

func (p plan) onCreate() string {
	switch {
	case p.WriteOnly.IsTrue():
		return "null: a write-only value is only in the configuration, never in the plan or the state"
	case p.holder() != nil:
		return unknown + ", with all of " + code(p.holder().Path())
	case p.HasDefault.IsTrue():
		return configuredOr(p.Attribute, "its default")
	}
	return configuredOr(p.Attribute, when(p.Computed.IsTrue(), unknown))
}

func (p plan) onUpdate() string {
	switch holder := p.holder(); {
	case p.WriteOnly.IsTrue():
		return "null, so changing it alone plans no update"
	case holder != nil:
		own := when(len(p.Modifiers.List) > 0, "; its own plan modifiers do not run while that is unknown")
		return "it follows " + code(holder.Path()) + ", which plans " + plan{holder, p.framework}.whenUnset() + own
	case p.HasDefault.IsTrue():
		return configuredOr(p.Attribute, "its default"+p.setDefault())
	case p.Computed.IsTrue():
		return configuredOr(p.Attribute, p.whenUnset())
	}
	return configuredOr(p.Attribute, "")
}

// holder returns the outermost parent that is planned as a whole, because nothing configures it.
func (p plan) holder() (outermost *schemaindex.Attribute) {
	for at := range p.Parent.Lineage() {
		if at.Configurable().IsFalse() && at.Computed.IsTrue() && !at.HasDefault.IsTrue() {
			outermost = at
		}
	}
	return outermost
}

func (p plan) underOptionalParent() string {
	for at := range p.Parent.Lineage() {
		if at.Optional.IsTrue() && at.Computed.IsTrue() && at.HasDefault.IsFalse() && p.holder() == nil {
			return "while " + code(at.Path()) + " is unset, that is planned as a whole instead"
		}
	}
	return ""
}

// whenUnset is the planned value, in an update, of a computed attribute that has no default.
func (p plan) whenUnset() string {
	var effects schemaindex.Effect
	var watched []schemaindex.Arg
	for _, c := range p.Modifiers.List {
		// The last one decides: UseStateForUnknown undoes an UnknownIfChanged before it.
		if effects |= c.Effect; c.Effect&schemaindex.UnknownIfChanged != 0 {
			watched = append(watched, c.Args...)
		} else if c.Effect&keeping != 0 {
			watched = nil
		}
	}
	switch {
	case len(watched) > 0:
		return "its prior value, or " + unknown + " if " + enumerate(each(watched, value), "or", maxValues) + " changes"
	case effects&schemaindex.KeepsState != 0:
		return "its prior value" + p.nullPrior() + p.matching()
	case effects&keeping != 0:
		return "its prior value, or " + unknown + " if that is null" + p.matching()
	case p.enclosing(schemaindex.SetNested) != nil:
		return "its prior value in an unchanged element of the set, and " + unknown + " in a new or changed one"
	}
	return unknown + " whenever anything in the resource changes"
}

// nullPrior says what UseStateForUnknown makes of a null.
func (p plan) nullPrior() string {
	switch {
	case !semver.IsValid(p.framework):
		return "; a null one is kept from framework " + keepsNullSince + ", and was " + unknown + " before"
	case semver.Compare(p.framework, keepsNullSince) < 0:
		return ", or " + unknown + " if that is null (from framework " + keepsNullSince + " it stays null)"
	}
	for at := range p.Parent.Lineage() {
		if (at.IsCollection() || !at.Required.IsTrue()) && !at.ForcesReplacement().IsTrue() {
			return ", and so **null** when " + when(at.IsCollection(), "an element of ") + code(at.Path()) + " is added"
		}
	}
	return ", even if that is null"
}

// matching says which element a prior value comes from, where that may be the wrong one.
func (p plan) matching() string {
	if at := p.enclosing(schemaindex.SetNested, schemaindex.ListNested); at != nil && !at.ForcesReplacement().IsTrue() {
		return "; elements are matched by position, so one may get another's value"
	}
	return ""
}

// setDefault warns where the framework cannot find a set's element in the configuration.
func (p plan) setDefault() string {
	if set := p.enclosing(schemaindex.SetNested); set != nil {
		for other := range set.Descendants() {
			if other != p.Attribute && other.Computed.IsTrue() {
				return "; in a set with other computed attributes, the default may also replace a configured value"
			}
		}
	}
	return ""
}

// enclosing returns the nearest parent with one of the nestings, or nil.
func (p plan) enclosing(nestings ...schemaindex.Nesting) *schemaindex.Attribute {
	for at := range p.Parent.Lineage() {
		for _, nesting := range nestings {
			if at.Nesting == nesting {
				return at
			}
		}
	}
	return nil
}

func (p plan) replacement() string {
	may := ""
	for at := range p.Lineage() {
		through := when(at != p.Attribute, ", through "+code(at.Path()))
		for _, calls := range []schemaindex.Calls{at.Modifiers, at.ElementModifiers} {
			switch conditional := calls.With(schemaindex.MayReplace); {
			case at == p.Attribute && p.WriteOnly.IsTrue():
			case calls.With(schemaindex.Replaces) != nil:
				return "a change **forces replacement**" + through + when(at == p.Attribute, p.everyUpdate())
			case calls.With(schemaindex.ReplacesIfConfigured) != nil:
				return "a change **forces replacement** while " + when(through == "", "it") + when(through != "", code(at.Path())) + " is configured"
			case conditional != nil && may == "":
				may = "a change may force replacement" + through + ", as " + reference(conditional) + " decides"
			}
		}
		if at.MayReplace.IsValid() && may == "" {
			may = "a change may force replacement, as `ModifyPlan` decides" + located(at.MayReplace)
		}
	}
	return may
}

// everyUpdate warns that an unknown differs from any prior value.
func (p plan) everyUpdate() string {
	unknownWhenUnset := p.Computed.IsTrue() && p.HasDefault.IsFalse() && p.Modifier(keeping) == nil && p.holder() == nil
	if !unknownWhenUnset || p.PlanUndetermined() || p.enclosing(schemaindex.SetNested) != nil {
		return ""
	}
	return "; so does **any update**" + when(p.Optional.IsTrue(), " while it is unset") + ", since it is then unknown"
}

// doubts names the code that may change the planned value in ways that are not understood.
func (p plan) doubts() string {
	var causes []string
	inModifyPlan := false
	for at := range p.Lineage() {
		of := when(at != p.Attribute, " on "+code(at.Path()))
		for _, calls := range []schemaindex.Calls{at.Modifiers, at.ElementModifiers} {
			for _, c := range calls.List {
				if c.Effect&schemaindex.MayChangePlan != 0 {
					causes = append(causes, reference(c)+of)
				}
			}
			if calls.Open {
				causes = append(causes, "undetermined plan modifiers"+of+fieldLink(at, "PlanModifiers"))
			}
		}
		if at.HasDefault == schemaindex.Undetermined {
			causes = append(causes, "an undetermined default"+of+fieldLink(at, "Default"))
		}
		if at.ModifyPlan.IsValid() && !inModifyPlan {
			causes, inModifyPlan = append(causes, "`ModifyPlan`"+located(at.ModifyPlan)), true
		}
	}
	return when(len(causes) > 0, enumerate(causes, "or", maxSharers)+" may change it")
}

func fieldLink(a *schemaindex.Attribute, field string) string {
	return located(a.Field(field).Value.Or(a.Literal).Or(a.Key))
}
