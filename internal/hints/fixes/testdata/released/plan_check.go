package planmodifiers

import (
	"context"
	"fmt"

	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/planmodifier"
	"github.com/hashicorp/terraform-plugin-framework/tfsdk"
)

// A PlanCheck is a plan modifier, for attributes of any type, that changes nothing. It checks a combination of
// arguments during the plan, counting a value that is not known yet as set. Validators such as ExactlyOneOf leave
// that case until apply; keep them beside it, for all the others.
//
// It also objects to an unknown value that would have turned out null. Where that matters, give it
// diag.SeverityWarning.
type PlanCheck struct {
	severity diag.Severity
	others   path.Expressions
	rule     string
	broken   func(isSet bool, set, unset int) bool // given this attribute, and how many others are set and are not
}

// AtMostOneAtPlan checks that no more than one of this attribute and the others is set. See [PlanCheck].
func AtMostOneAtPlan(severity diag.Severity, others ...path.Expression) PlanCheck {
	return PlanCheck{severity, others, "Only one of %s and %s may be set.",
		func(isSet bool, set, _ int) bool { return set > 1 || isSet && set > 0 }}
}

// ConflictsAtPlan checks that none of the others is set when this attribute is. See [PlanCheck].
func ConflictsAtPlan(severity diag.Severity, others ...path.Expression) PlanCheck {
	return PlanCheck{severity, others, "When %s is set, %s may not be.",
		func(isSet bool, set, _ int) bool { return isSet && set > 0 }}
}

// RequiresAtPlan checks that all of the others are set when this attribute is. See [PlanCheck].
func RequiresAtPlan(severity diag.Severity, others ...path.Expression) PlanCheck {
	return PlanCheck{severity, others, "When %s is set, %s must be too.",
		func(isSet bool, _, unset int) bool { return isSet && unset > 0 }}
}

// AllOrNoneAtPlan checks that this attribute and the others are all set, or none is. See [PlanCheck].
func AllOrNoneAtPlan(severity diag.Severity, others ...path.Expression) PlanCheck {
	return PlanCheck{severity, others, "%s and %s must be set together.",
		func(isSet bool, set, unset int) bool { return isSet && unset > 0 || !isSet && set > 0 }}
}

// Description says what is checked.
func (c PlanCheck) Description(context.Context) string {
	return fmt.Sprintf(c.rule, "this attribute", c.others)
}

// MarkdownDescription says what is checked.
func (c PlanCheck) MarkdownDescription(ctx context.Context) string {
	return c.Description(ctx)
}

func (c PlanCheck) check(ctx context.Context, at path.Path, configured attr.Value, config tfsdk.Config) (diags diag.Diagnostics) {
	var set, unset path.Paths
	var others path.Expressions
	for _, expression := range at.Expression().MergeExpressions(c.others...) {
		if !expression.Matches(at) {
			others.Append(expression.Resolve())
		}
		paths, matchDiags := config.PathMatches(ctx, expression)
		diags.Append(matchDiags...)
		for _, p := range paths {
			var value attr.Value
			diags.Append(config.GetAttribute(ctx, p, &value)...)
			switch {
			case value == nil || p.Equal(at):
			case value.IsNull():
				unset.Append(p)
			case expression.Matches(p): // otherwise p is an unknown parent, which may or may not hold the attribute
				set.Append(p)
			}
		}
	}
	if diags.HasError() || !c.broken(!configured.IsNull(), len(set), len(unset)) {
		return diags
	}
	detail := fmt.Sprintf(c.rule, at, others) + " A value that is not known until apply counts as set."
	if c.severity == diag.SeverityWarning {
		diags.AddAttributeWarning(at, "Possibly Invalid Attribute Combination", detail)
	} else {
		diags.AddAttributeError(at, "Invalid Attribute Combination", detail)
	}
	return diags
}

// PlanModifyBool implements [planmodifier.Bool].
func (c PlanCheck) PlanModifyBool(ctx context.Context, req planmodifier.BoolRequest, resp *planmodifier.BoolResponse) {
	resp.Diagnostics.Append(c.check(ctx, req.Path, req.ConfigValue, req.Config)...)
}

// PlanModifyDynamic implements [planmodifier.Dynamic].
func (c PlanCheck) PlanModifyDynamic(ctx context.Context, req planmodifier.DynamicRequest, resp *planmodifier.DynamicResponse) {
	resp.Diagnostics.Append(c.check(ctx, req.Path, req.ConfigValue, req.Config)...)
}

// PlanModifyFloat32 implements [planmodifier.Float32].
func (c PlanCheck) PlanModifyFloat32(ctx context.Context, req planmodifier.Float32Request, resp *planmodifier.Float32Response) {
	resp.Diagnostics.Append(c.check(ctx, req.Path, req.ConfigValue, req.Config)...)
}

// PlanModifyFloat64 implements [planmodifier.Float64].
func (c PlanCheck) PlanModifyFloat64(ctx context.Context, req planmodifier.Float64Request, resp *planmodifier.Float64Response) {
	resp.Diagnostics.Append(c.check(ctx, req.Path, req.ConfigValue, req.Config)...)
}

// PlanModifyInt32 implements [planmodifier.Int32].
func (c PlanCheck) PlanModifyInt32(ctx context.Context, req planmodifier.Int32Request, resp *planmodifier.Int32Response) {
	resp.Diagnostics.Append(c.check(ctx, req.Path, req.ConfigValue, req.Config)...)
}

// PlanModifyInt64 implements [planmodifier.Int64].
func (c PlanCheck) PlanModifyInt64(ctx context.Context, req planmodifier.Int64Request, resp *planmodifier.Int64Response) {
	resp.Diagnostics.Append(c.check(ctx, req.Path, req.ConfigValue, req.Config)...)
}

// PlanModifyList implements [planmodifier.List].
func (c PlanCheck) PlanModifyList(ctx context.Context, req planmodifier.ListRequest, resp *planmodifier.ListResponse) {
	resp.Diagnostics.Append(c.check(ctx, req.Path, req.ConfigValue, req.Config)...)
}

// PlanModifyMap implements [planmodifier.Map].
func (c PlanCheck) PlanModifyMap(ctx context.Context, req planmodifier.MapRequest, resp *planmodifier.MapResponse) {
	resp.Diagnostics.Append(c.check(ctx, req.Path, req.ConfigValue, req.Config)...)
}

// PlanModifyNumber implements [planmodifier.Number].
func (c PlanCheck) PlanModifyNumber(ctx context.Context, req planmodifier.NumberRequest, resp *planmodifier.NumberResponse) {
	resp.Diagnostics.Append(c.check(ctx, req.Path, req.ConfigValue, req.Config)...)
}

// PlanModifyObject implements [planmodifier.Object].
func (c PlanCheck) PlanModifyObject(ctx context.Context, req planmodifier.ObjectRequest, resp *planmodifier.ObjectResponse) {
	resp.Diagnostics.Append(c.check(ctx, req.Path, req.ConfigValue, req.Config)...)
}

// PlanModifySet implements [planmodifier.Set].
func (c PlanCheck) PlanModifySet(ctx context.Context, req planmodifier.SetRequest, resp *planmodifier.SetResponse) {
	resp.Diagnostics.Append(c.check(ctx, req.Path, req.ConfigValue, req.Config)...)
}

// PlanModifyString implements [planmodifier.String].
func (c PlanCheck) PlanModifyString(ctx context.Context, req planmodifier.StringRequest, resp *planmodifier.StringResponse) {
	resp.Diagnostics.Append(c.check(ctx, req.Path, req.ConfigValue, req.Config)...)
}
