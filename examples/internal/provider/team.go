package provider

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"example.com/terraform-provider-example/internal/api"
)

// teamResource keeps members in a set, so a plan shows a change of role as one member leaving and another joining.
type teamResource struct{ stateless }

type teamModel struct {
	Name    types.String `tfsdk:"name"`
	Members types.Set    `tfsdk:"members"`
}

// NewTeamResource returns example_team.
func NewTeamResource() resource.Resource { return &teamResource{} }

func (r *teamResource) Metadata(_ context.Context, req resource.MetadataRequest, resp *resource.MetadataResponse) {
	resp.TypeName = req.ProviderTypeName + "_team"
}

func (r *teamResource) Schema(_ context.Context, _ resource.SchemaRequest, resp *resource.SchemaResponse) {
	resp.Schema = schema.Schema{
		Description: "A group of users.",
		Attributes: map[string]schema.Attribute{
			"name": schema.StringAttribute{
				Description: "The team's name.",
				Required:    true,
			},
			"members": schema.SetNestedAttribute{
				Description: "Who is in the team.",
				Required:    true,
				NestedObject: schema.NestedAttributeObject{
					Attributes: map[string]schema.Attribute{
						"login":     schema.StringAttribute{Required: true},
						"role":      schema.StringAttribute{Required: true},
						"team_lead": schema.BoolAttribute{Optional: true},
					},
				},
			},
		},
	}
}

func (r *teamResource) Create(ctx context.Context, req resource.CreateRequest, resp *resource.CreateResponse) {
	var plan teamModel
	resp.Diagnostics.Append(req.Plan.Get(ctx, &plan)...)
	if resp.Diagnostics.HasError() {
		return
	}

	api.Put("team", plan.Name.ValueString(), plan.Members.Elements())

	resp.Diagnostics.Append(resp.State.Set(ctx, &plan)...)
}

func (r *teamResource) Update(ctx context.Context, req resource.UpdateRequest, resp *resource.UpdateResponse) {
	var plan teamModel
	resp.Diagnostics.Append(req.Plan.Get(ctx, &plan)...)
	if resp.Diagnostics.HasError() {
		return
	}

	api.Put("team", plan.Name.ValueString(), plan.Members.Elements())

	resp.Diagnostics.Append(resp.State.Set(ctx, &plan)...)
}
