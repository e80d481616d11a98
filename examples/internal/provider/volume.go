package provider

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"example.com/terraform-provider-example/internal/api"
)

// volumeResource says that size_gb is both the user's to set and the provider's, so the provider does not load.
type volumeResource struct{ stateless }

type volumeModel struct {
	Name   types.String `tfsdk:"name"`
	SizeGB types.Int64  `tfsdk:"size_gb"`
}

// NewVolumeResource returns example_volume.
func NewVolumeResource() resource.Resource { return &volumeResource{} }

func (r *volumeResource) Metadata(_ context.Context, req resource.MetadataRequest, resp *resource.MetadataResponse) {
	resp.TypeName = req.ProviderTypeName + "_volume"
}

func (r *volumeResource) Schema(_ context.Context, _ resource.SchemaRequest, resp *resource.SchemaResponse) {
	resp.Schema = schema.Schema{
		Description: "A disk.",
		Attributes: map[string]schema.Attribute{
			"name": schema.StringAttribute{
				Description: "The volume's name.",
				Required:    true,
			},
			"size_gb": schema.Int64Attribute{
				Description: "The capacity in gigabytes.",
				Required:    true,
				Computed:    true,
			},
		},
	}
}

func (r *volumeResource) Create(ctx context.Context, req resource.CreateRequest, resp *resource.CreateResponse) {
	var plan volumeModel
	resp.Diagnostics.Append(req.Plan.Get(ctx, &plan)...)
	if resp.Diagnostics.HasError() {
		return
	}

	api.Put("volume", plan.Name.ValueString(), plan.SizeGB.ValueInt64())

	resp.Diagnostics.Append(resp.State.Set(ctx, &plan)...)
}

func (r *volumeResource) Update(ctx context.Context, req resource.UpdateRequest, resp *resource.UpdateResponse) {
	var plan volumeModel
	resp.Diagnostics.Append(req.Plan.Get(ctx, &plan)...)
	if resp.Diagnostics.HasError() {
		return
	}

	api.Put("volume", plan.Name.ValueString(), plan.SizeGB.ValueInt64())

	resp.Diagnostics.Append(resp.State.Set(ctx, &plan)...)
}
