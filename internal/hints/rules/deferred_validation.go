package rules

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/tfpf-ls/tfpf-ls/internal/hints"
	"github.com/tfpf-ls/tfpf-ls/internal/hints/fixes"
	"github.com/tfpf-ls/tfpf-ls/internal/schemaindex"
	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
)

var _ = register(Rule{
	Name:     "deferred-validation",
	Severity: hints.Hint,
	Doc: Doc{
		Summary: "A check on a combination of arguments is put off until apply when one of them is unknown.",
		Error:   "Invalid Attribute Combination",
		Why: `´ExactlyOneOf´, ´ConflictsWith´, ´AlsoRequires´ and their resource-level relatives say nothing while a value is unknown, as one
that comes from another resource is. The plan passes, and the error comes halfway through the apply, after other resources have
changed. A stricter validator is no cure, because validation also runs with every input variable unknown, and would reject a
variable that is null. Data sources and provider blocks have no plan of their own, and are not reported.`,
		Bad: `
"hours": schema.Int64Attribute{Optional: true},
"schedule": schema.StringAttribute{
	Optional:   true,
	Validators: []validator.String{stringvalidator.ExactlyOneOf(path.MatchRoot("hours"))},
},`,
		Good: `
"hours": schema.Int64Attribute{Optional: true},
"schedule": schema.StringAttribute{
	Optional:      true,
	Validators:    []validator.String{stringvalidator.ExactlyOneOf(path.MatchRoot("hours"))},
	PlanModifiers: []planmodifier.String{planmodifiers.AtMostOneAtPlan(diag.SeverityError, path.MatchRoot("hours"))},
},`,
		Fix: `Adds a plan modifier that counts an unknown value as set, and leaves the validator in place. The modifier is generated once, as
´plan_check.go´ in the helpers folder. It speaks only while a value is unknown. It also rejects one that would have turned out
null, and one beside a value that only ´ignore_changes´ keeps, so a second fix adds it as a warning, with which such a configuration still applies.`,
	},
	Check: func(p *Pass) {
		if p.Type.Kind != schemaindex.Resource {
			return
		}
		var reported []combination
		for _, c := range combinations(p.Type) {
			if i := slices.IndexFunc(reported, c.same); i >= 0 {
				p.Findings[i].Occurs(hints.Occurrence{Span: c.span, Attribute: c.members[0].Path()}).Relate(c.span, "the same check")
			} else if !c.checked(p) {
				reported = append(reported, c)
				p.Report(c.span, c.members[0], "%s passes the plan while one of %s is unknown, and then fails during apply", c.validator.Name, c.names()).
					Occurs(hints.Occurrence{Span: c.span}).Relate(c.validator.Span.FirstLine(), "the validator").
					Offer(p.Fixes.CheckAtPlan(c.check, c.validator, c.members))
			}
		}
	},
})

// planChecks names the generated check for each validator. AtLeastOneOf has none: counting an unknown value as set
// gains nothing there.
var planChecks = map[schemaindex.ConstraintKind]string{
	schemaindex.ExactlyOneOf: "AtMostOneAtPlan", schemaindex.AtMostOneOf: "AtMostOneAtPlan", schemaindex.ConflictsWith: "ConflictsAtPlan",
	schemaindex.AlsoRequires: "RequiresAtPlan", schemaindex.AllOrNoneOf: "AllOrNoneAtPlan",
}

// A combination is a validator that relates several attributes.
type combination struct {
	validator *schemaindex.Call
	check     string                   // the generated one that does the same at plan time
	members   []*schemaindex.Attribute // first the one that has the validator, or can have the check
	span      workspace.Span
}

func combinations(t *schemaindex.Type) (all []combination) {
	add := func(owner *schemaindex.Attribute, validators []*schemaindex.Call) {
		for _, v := range validators {
			members, known := targetsOf(owner, v)
			if check := planChecks[v.Constraint().Kind]; known && check != "" && len(members) > 1 {
				all = append(all, combination{v, check, members, validatorSpan(owner, v)})
			}
		}
	}
	for attr := range t.Attributes() {
		add(attr, attr.Validators.List)
	}
	add(nil, t.ConfigValidators)
	return all
}

// validatorSpan returns where an attribute gets a validator: not inside a helper that makes them for many.
func validatorSpan(owner *schemaindex.Attribute, v *schemaindex.Call) workspace.Span {
	switch {
	case owner == nil || owner.Literal.Contains(v.Entry) && owner.Key.SameDecl(owner.Literal):
		return v.Entry.FirstLine()
	case owner.Key.SameDecl(owner.Field("Validators").Span):
		return fieldSpan(owner, "Validators")
	}
	return nameSpan(owner)
}

// targetsOf returns the attribute that has a call, unless that is nil, and those that the call's paths name.
func targetsOf(owner *schemaindex.Attribute, call *schemaindex.Call) (targets []*schemaindex.Attribute, known bool) {
	known = !call.Open
	if owner != nil {
		targets = append(targets, owner)
	}
	for _, arg := range call.Args {
		if arg.Path == nil || arg.Path.Target == nil || arg.Path.Target.IsRoot() {
			known = false
		} else if !slices.Contains(targets, arg.Path.Target) {
			targets = append(targets, arg.Path.Target)
		}
	}
	if owner == nil { // a modifier runs only under a parent that is set, so the shallowest is the best host
		slices.SortStableFunc(targets, func(a, b *schemaindex.Attribute) int {
			return strings.Count(a.Path(), ".") - strings.Count(b.Path(), ".")
		})
	}
	return targets, known
}

// same reports whether one check serves both, as when each of two attributes conflicts with the other.
func (c combination) same(other combination) bool {
	return c.servedBy(other.check, other.members)
}

// servedBy reports whether a generated check on members, the first of which has it, does all that c needs.
func (c combination) servedBy(check string, members []*schemaindex.Attribute) bool {
	if slices.ContainsFunc(c.members, func(a *schemaindex.Attribute) bool { return !slices.Contains(members, a) }) {
		return false
	}
	need := c.check
	switch check {
	case "AtMostOneAtPlan":
		return need == check || need == "ConflictsAtPlan"
	case "AllOrNoneAtPlan":
		return need == check || need == "RequiresAtPlan"
	case "ConflictsAtPlan":
		return need == check && (members[0] == c.members[0] || len(c.members) == 2 && members[0] == c.members[1])
	}
	return need == check && members[0] == c.members[0]
}

func (c combination) checked(p *Pass) bool {
	generated := false
	for attr := range p.Type.Attributes() {
		for _, m := range attr.Modifiers.List {
			if fixes.IsPlanCheck(m) {
				members, _ := targetsOf(attr, m)
				if c.servedBy(m.Name, members) {
					return true
				}
				generated = generated || slices.Contains(c.members, attr)
			}
		}
	}
	// What a generated check covers is known exactly, where the flow analysis sees only that it reads the attributes.
	return !generated && p.Flow.ChecksAtPlan(c.members...)
}

func (c combination) names() string {
	var names []string
	for i, attr := range c.members {
		if i == 2 && len(c.members) > 3 {
			return fmt.Sprintf("%s and %d more", strings.Join(names, ", "), len(c.members)-i)
		}
		names = append(names, strconv.Quote(attr.Path()))
	}
	return strings.Join(names, ", ")
}
