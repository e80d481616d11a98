package planmodifiers

import (
	"context"
	"fmt"

	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/planmodifier"
	"github.com/hashicorp/terraform-plugin-framework/tfsdk"
	"github.com/hashicorp/terraform-plugin-framework/types"
	"github.com/hashicorp/terraform-plugin-go/tftypes"
)

// UnknownIfChanged returns a plan modifier for a Computed attribute whose value follows from others. It keeps the
// prior value while those are unchanged, and plans "known after apply" when one of them changes. Update must then
// assign the attribute.
//
// Watch attributes that a configuration can set. Use it in place of UseStateForUnknown, or beside RequiresReplace
// keep UseStateForUnknown and put this one last.
func UnknownIfChanged(watched ...path.Expression) UnknownIfChangedModifier {
	return UnknownIfChangedModifier{watched: watched}
}

// UnknownIfChangedModifier is a plan modifier for attributes of any type. See [UnknownIfChanged].
type UnknownIfChangedModifier struct {
	watched path.Expressions
}

// Description says what the modifier does.
func (m UnknownIfChangedModifier) Description(context.Context) string {
	return fmt.Sprintf("The value stays the same until one of %s changes.", m.watched)
}

// MarkdownDescription says what the modifier does.
func (m UnknownIfChangedModifier) MarkdownDescription(ctx context.Context) string {
	return m.Description(ctx)
}

// decide reports whether to plan the attribute at a path as unknown, or else to keep its prior value.
func (m UnknownIfChangedModifier) decide(ctx context.Context, at path.Path, configured attr.Value, config tfsdk.Config, plan tfsdk.Plan, state tfsdk.State, diags *diag.Diagnostics) (unknown, keep bool) {
	if state.Raw.IsNull() || !configured.IsNull() {
		return false, false
	}
	planned := m.withoutUnknowns(plan, state)
	for _, expression := range at.Expression().MergeExpressions(m.watched...) {
		for _, value := range m.values(ctx, tfsdk.State(config), expression, diags) {
			if raw, err := value.ToTerraformValue(ctx); err != nil || !raw.IsFullyKnown() {
				return true, false
			}
		}
		before, after := m.values(ctx, state, expression, diags), m.values(ctx, planned, expression, diags)
		if len(before) != len(after) {
			return true, false
		}
		for name, value := range after {
			if before[name] == nil || !value.Equal(before[name]) {
				return true, false
			}
		}
	}
	// An attribute of an object that is being added has no prior value, not even null.
	return false, len(at.Steps()) == 1 || len(m.values(ctx, state, at.ParentPath().Expression(), diags)) > 0
}

// values returns the values that match an expression and are not null, by path.
func (m UnknownIfChangedModifier) values(ctx context.Context, data tfsdk.State, expression path.Expression, diags *diag.Diagnostics) map[string]attr.Value {
	paths, matchDiags := data.PathMatches(ctx, expression)
	diags.Append(matchDiags...)
	values := map[string]attr.Value{}
	for _, p := range paths {
		var value attr.Value
		diags.Append(data.GetAttribute(ctx, p, &value)...)
		if value != nil && !value.IsNull() {
			values[p.String()] = value
		}
	}
	return values
}

// withoutUnknowns returns the plan with prior values in place of unknown ones. Any update makes unconfigured
// Computed values unknown, which is no sign that they change.
func (m UnknownIfChangedModifier) withoutUnknowns(plan tfsdk.Plan, state tfsdk.State) tfsdk.State {
	raw, err := tftypes.Transform(plan.Raw, func(at *tftypes.AttributePath, value tftypes.Value) (tftypes.Value, error) {
		if value.IsKnown() {
			return value, nil
		}
		found, _, err := tftypes.WalkAttributePath(state.Raw, at)
		if prior, ok := found.(tftypes.Value); ok && err == nil {
			return prior, nil
		}
		return tftypes.NewValue(value.Type(), nil), nil
	})
	if err != nil {
		raw = plan.Raw
	}
	return tfsdk.State{Schema: plan.Schema, Raw: raw}
}

// PlanModifyBool implements [planmodifier.Bool].
func (m UnknownIfChangedModifier) PlanModifyBool(ctx context.Context, req planmodifier.BoolRequest, resp *planmodifier.BoolResponse) {
	if unknown, keep := m.decide(ctx, req.Path, req.ConfigValue, req.Config, req.Plan, req.State, &resp.Diagnostics); unknown {
		resp.PlanValue = types.BoolUnknown()
	} else if keep && req.PlanValue.IsUnknown() {
		resp.PlanValue = req.StateValue
	}
}

// PlanModifyDynamic implements [planmodifier.Dynamic].
func (m UnknownIfChangedModifier) PlanModifyDynamic(ctx context.Context, req planmodifier.DynamicRequest, resp *planmodifier.DynamicResponse) {
	if unknown, keep := m.decide(ctx, req.Path, req.ConfigValue, req.Config, req.Plan, req.State, &resp.Diagnostics); unknown {
		resp.PlanValue = types.DynamicUnknown()
	} else if keep && req.PlanValue.IsUnknown() {
		resp.PlanValue = req.StateValue
	}
}

// PlanModifyFloat32 implements [planmodifier.Float32].
func (m UnknownIfChangedModifier) PlanModifyFloat32(ctx context.Context, req planmodifier.Float32Request, resp *planmodifier.Float32Response) {
	if unknown, keep := m.decide(ctx, req.Path, req.ConfigValue, req.Config, req.Plan, req.State, &resp.Diagnostics); unknown {
		resp.PlanValue = types.Float32Unknown()
	} else if keep && req.PlanValue.IsUnknown() {
		resp.PlanValue = req.StateValue
	}
}

// PlanModifyFloat64 implements [planmodifier.Float64].
func (m UnknownIfChangedModifier) PlanModifyFloat64(ctx context.Context, req planmodifier.Float64Request, resp *planmodifier.Float64Response) {
	if unknown, keep := m.decide(ctx, req.Path, req.ConfigValue, req.Config, req.Plan, req.State, &resp.Diagnostics); unknown {
		resp.PlanValue = types.Float64Unknown()
	} else if keep && req.PlanValue.IsUnknown() {
		resp.PlanValue = req.StateValue
	}
}

// PlanModifyInt32 implements [planmodifier.Int32].
func (m UnknownIfChangedModifier) PlanModifyInt32(ctx context.Context, req planmodifier.Int32Request, resp *planmodifier.Int32Response) {
	if unknown, keep := m.decide(ctx, req.Path, req.ConfigValue, req.Config, req.Plan, req.State, &resp.Diagnostics); unknown {
		resp.PlanValue = types.Int32Unknown()
	} else if keep && req.PlanValue.IsUnknown() {
		resp.PlanValue = req.StateValue
	}
}

// PlanModifyInt64 implements [planmodifier.Int64].
func (m UnknownIfChangedModifier) PlanModifyInt64(ctx context.Context, req planmodifier.Int64Request, resp *planmodifier.Int64Response) {
	if unknown, keep := m.decide(ctx, req.Path, req.ConfigValue, req.Config, req.Plan, req.State, &resp.Diagnostics); unknown {
		resp.PlanValue = types.Int64Unknown()
	} else if keep && req.PlanValue.IsUnknown() {
		resp.PlanValue = req.StateValue
	}
}

// PlanModifyList implements [planmodifier.List].
func (m UnknownIfChangedModifier) PlanModifyList(ctx context.Context, req planmodifier.ListRequest, resp *planmodifier.ListResponse) {
	if unknown, keep := m.decide(ctx, req.Path, req.ConfigValue, req.Config, req.Plan, req.State, &resp.Diagnostics); unknown {
		resp.PlanValue = types.ListUnknown(req.PlanValue.ElementType(ctx))
	} else if keep && req.PlanValue.IsUnknown() {
		resp.PlanValue = req.StateValue
	}
}

// PlanModifyMap implements [planmodifier.Map].
func (m UnknownIfChangedModifier) PlanModifyMap(ctx context.Context, req planmodifier.MapRequest, resp *planmodifier.MapResponse) {
	if unknown, keep := m.decide(ctx, req.Path, req.ConfigValue, req.Config, req.Plan, req.State, &resp.Diagnostics); unknown {
		resp.PlanValue = types.MapUnknown(req.PlanValue.ElementType(ctx))
	} else if keep && req.PlanValue.IsUnknown() {
		resp.PlanValue = req.StateValue
	}
}

// PlanModifyNumber implements [planmodifier.Number].
func (m UnknownIfChangedModifier) PlanModifyNumber(ctx context.Context, req planmodifier.NumberRequest, resp *planmodifier.NumberResponse) {
	if unknown, keep := m.decide(ctx, req.Path, req.ConfigValue, req.Config, req.Plan, req.State, &resp.Diagnostics); unknown {
		resp.PlanValue = types.NumberUnknown()
	} else if keep && req.PlanValue.IsUnknown() {
		resp.PlanValue = req.StateValue
	}
}

// PlanModifyObject implements [planmodifier.Object].
func (m UnknownIfChangedModifier) PlanModifyObject(ctx context.Context, req planmodifier.ObjectRequest, resp *planmodifier.ObjectResponse) {
	if unknown, keep := m.decide(ctx, req.Path, req.ConfigValue, req.Config, req.Plan, req.State, &resp.Diagnostics); unknown {
		resp.PlanValue = types.ObjectUnknown(req.PlanValue.AttributeTypes(ctx))
	} else if keep && req.PlanValue.IsUnknown() {
		resp.PlanValue = req.StateValue
	}
}

// PlanModifySet implements [planmodifier.Set].
func (m UnknownIfChangedModifier) PlanModifySet(ctx context.Context, req planmodifier.SetRequest, resp *planmodifier.SetResponse) {
	if unknown, keep := m.decide(ctx, req.Path, req.ConfigValue, req.Config, req.Plan, req.State, &resp.Diagnostics); unknown {
		resp.PlanValue = types.SetUnknown(req.PlanValue.ElementType(ctx))
	} else if keep && req.PlanValue.IsUnknown() {
		resp.PlanValue = req.StateValue
	}
}

// PlanModifyString implements [planmodifier.String].
func (m UnknownIfChangedModifier) PlanModifyString(ctx context.Context, req planmodifier.StringRequest, resp *planmodifier.StringResponse) {
	if unknown, keep := m.decide(ctx, req.Path, req.ConfigValue, req.Config, req.Plan, req.State, &resp.Diagnostics); unknown {
		resp.PlanValue = types.StringUnknown()
	} else if keep && req.PlanValue.IsUnknown() {
		resp.PlanValue = req.StateValue
	}
}
