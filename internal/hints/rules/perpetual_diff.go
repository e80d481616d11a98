package rules

import (
	"fmt"
	"slices"

	"github.com/tfpf-ls/tfpf-ls/internal/flow"
	"github.com/tfpf-ls/tfpf-ls/internal/hints"
	"github.com/tfpf-ls/tfpf-ls/internal/lifecycle"
	"github.com/tfpf-ls/tfpf-ls/internal/schemaindex"
)

var _ = register(Rule{
	Name:     "perpetual-diff",
	Severity: hints.Error,
	Doc: Doc{
		Summary: "What the provider stores in an object that is not configured makes every later plan show a change.",
		Why: `An unset Computed object is normally planned as it is stored. Three things keep that from happening, so that the plan is never empty:

| The stored object has | In every plan |
|---|---|
| A value for an argument that is not Computed | Terraform takes the object to have been removed from the configuration. |
| Another value than a child's Default | The framework applies that Default, even inside a read-only object. |
| Another value than its own Default has for a Computed child | The child was unknown, so Create filled it in. The Default then replaces it. |

It is a hint when that depends on what the API answers, except for a Default on what only the API can set.`,
		Bad:  fmt.Sprintf(perpetualExample, ""),
		Good: fmt.Sprintf(perpetualExample, `, Computed: true, Default: stringdefault.StaticString("fast")`),
		Fix:  "Makes the arguments Computed, with the stored constant as their Default if Create has one, or removes the Default from a read-only attribute.",
	},
	Check: func(p *Pass) {
		for object := range p.Type.Attributes() {
			if object.Nesting == schemaindex.NotNested || !object.Computed.IsTrue() || object.HoldingSet() != nil || object.Parent.Configurable().IsFalse() {
				continue
			}
			if object.HasDefault.IsTrue() {
				checkFilledDefault(p, object)
				continue
			}
			checkStoredArguments(p, object)
			checkDefaultsInStored(p, object)
		}
	},
})

const perpetualExample = `
"options": schema.SingleNestedAttribute{
	Optional: true,
	Computed: true,
	Attributes: map[string]schema.Attribute{
		"mode": schema.StringAttribute{Optional: true%s},
	},
},

func (r *thing) Create(ctx context.Context, req resource.CreateRequest, resp *resource.CreateResponse) {
	var plan thingModel
	resp.Diagnostics.Append(req.Plan.Get(ctx, &plan)...)
	if plan.Options.IsUnknown() {
		plan.Options = types.ObjectValueMust(map[string]attr.Type{"mode": types.StringType}, map[string]attr.Value{"mode": types.StringValue("fast")})
	}
	resp.Diagnostics.Append(resp.State.Set(ctx, &plan)...)
}`

// checkStoredArguments looks for values that core takes to have come from an earlier configuration.
func checkStoredArguments(p *Pass, object *schemaindex.Attribute) {
	if !object.Optional.IsTrue() {
		return
	}
	isArgument := func(attr *schemaindex.Attribute) bool {
		return attr.Computed.IsFalse() && attr.Holder(func(at *schemaindex.Attribute) bool { return !at.Computed.IsTrue() && at.Within(object) }) == nil
	}
	stored, verdict := unsettling(p, object, isArgument, lifecycle.StoredSame, func(s flow.Scenario, v flow.Value) flow.Verdict {
		return s.Forces(v, flow.Not(v.IsNull()))
	})
	if len(stored) > 0 {
		message := fmt.Sprintf("%q is filled in when it is not configured, with a value for the non-Computed %%s, so the plan is never empty", object.Path())
		reportUnsettling(p, verdict, object, stored, message).Offer(p.Fixes.ComputeStored(object, stored))
	}
}

// checkDefaultsInStored looks for defaults that the framework puts into the stored object.
func checkDefaultsInStored(p *Pass, object *schemaindex.Attribute) {
	readOnly := object.Configurable().IsFalse()
	hasDefault := func(attr *schemaindex.Attribute) bool { return attr.DefaultScalar() != nil }
	defaulted, verdict := unsettling(p, object, hasDefault, lifecycle.StoredOther, func(s flow.Scenario, v flow.Value) flow.Verdict {
		return storesOtherThan(s, v, v.Attribute.DefaultScalar()).AssumingIf(!readOnly && !v.IsConstant(), flow.APIDerivesIt)
	})
	if len(defaulted) > 0 {
		message := fmt.Sprintf("the Default of %%s is applied to the stored %q in every plan, so the plan is never empty once that has another value", object.Path())
		if f := reportUnsettling(p, verdict, object, defaulted, message); readOnly {
			f.Offer(p.Fixes.RemoveDefaults(defaulted))
		}
	}
}

// checkFilledDefault looks for the parts of an object's default that are left for Create to fill in.
func checkFilledDefault(p *Pass, object *schemaindex.Attribute) {
	creation := lifecycle.Of(p.Type, p.View.FrameworkVersion()).Plan(lifecycle.Situation{Creating: true}.With(object, lifecycle.Given{Config: lifecycle.Unset}))
	isFilledIn := func(attr *schemaindex.Attribute) bool {
		isKept := func(at *schemaindex.Attribute) bool {
			return at.Within(object) && at.Modifier(schemaindex.Keeping|schemaindex.UnknownIfChanged) != nil
		}
		return attr.Nesting == schemaindex.NotNested && lifecycle.PartOfDefault(attr) != nil && !attr.InLineage(isKept) && creation.Value(attr) == lifecycle.Unknown
	}
	filled, verdict := unsettling(p, object, isFilledIn, lifecycle.StoredOther, func(s flow.Scenario, v flow.Value) flow.Verdict {
		part := lifecycle.PartOfDefault(v.Attribute)
		if part == (schemaindex.Null{}) {
			return s.Forces(v, flow.Not(v.IsNull()))
		}
		return storesOtherThan(s, v, part).AssumingIf(!v.IsConstant(), flow.APIDerivesIt)
	})
	if len(filled) > 0 {
		message := fmt.Sprintf("Create stores another value for %%s than the Default of %q has, so the plan is never empty", object.Path())
		reportUnsettling(p, verdict, object, filled, message)
	}
}

// storesOtherThan tells whether a value is saved, and is not a certain string, number or bool.
func storesOtherThan(s flow.Scenario, v flow.Value, expected any) flow.Verdict {
	switch {
	case v.Kind().HasParts():
	case v.AlwaysNull(), v.Literal() != nil && fmt.Sprint(v.Literal()) != fmt.Sprint(expected):
		return s.Forces(v)
	case v.Origin().HasReply():
		return s.Forces(v).Assuming(flow.APIFillsItIn.Saying(v.Site(), "the API gives %q another value than %#v", v.Attribute.Path(), expected))
	}
	return flow.Verdict{}
}

// unsettling returns the attributes in an unset object that Create stores in a way that the next plan changes, the surest
// first. The judge tells whether one of Create's values is stored in that way.
func unsettling(p *Pass, object *schemaindex.Attribute, suspect func(*schemaindex.Attribute) bool, how lifecycle.Stored,
	judge func(flow.Scenario, flow.Value) flow.Verdict,
) (attrs []*schemaindex.Attribute, surest flow.Verdict) {
	if p.Flow.Create == nil || lifecycle.CodeMayPlan(object) {
		return nil, surest
	}
	for attr := range object.Descendants() {
		if !suspect(attr) || lifecycle.CodeMayPlan(attr) {
			continue
		}
		unset := p.Flow.Create.Given(leftOut(object), flow.Succeeds)
		var ways []flow.Verdict
		for _, v := range unset.Values(attr) {
			if v.IsOwn() && !v.AlwaysUnknown() {
				ways = append(ways, judge(unset, v))
			}
		}
		verdict := flow.Surest(ways...)
		switch {
		case !verdict.Holds() || !changesAgain(p, object, attr, how):
		case verdict.SurerThan(surest):
			attrs, surest = slices.Insert(attrs, 0, attr), verdict
		default:
			attrs = append(attrs, attr)
		}
	}
	return attrs, surest
}

// changesAgain reports whether the same configuration plans a change, once an attribute is stored in an object that it leaves out.
func changesAgain(p *Pass, object, attr *schemaindex.Attribute, how lifecycle.Stored) bool {
	if object.HasDefault.IsTrue() {
		return true // it is not stored as its default, so the child is unknown again, as it was in the creation
	}
	again := lifecycle.Situation{}.With(object, lifecycle.Given{Config: lifecycle.Unset, Stored: lifecycle.StoredSame}).With(attr, lifecycle.Given{Config: lifecycle.Unset, Stored: how})
	return lifecycle.Of(p.Type, p.View.FrameworkVersion()).Plan(again).Changes().IsTrue()
}

func reportUnsettling(p *Pass, verdict flow.Verdict, object *schemaindex.Attribute, attrs []*schemaindex.Attribute, message string) *hints.Finding {
	f := p.ReportEach(verdict, nameSpan(attrs[0]), attrs, message).Relate(object.Key, "the object")
	for _, v := range p.Flow.Create.Given(leftOut(object)).Values(attrs[0]) {
		if v.IsOwn() {
			f.Relate(v.Site(), "Create stores it here")
		}
	}
	return f
}
