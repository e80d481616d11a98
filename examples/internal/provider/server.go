package provider

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/planmodifier"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/stringplanmodifier"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"example.com/terraform-provider-example/internal/api"
)

// serverResource rightly saves a server that failed to boot, but saves it with address still unknown.
type serverResource struct{ stateless }

type serverModel struct {
	ID      types.String `tfsdk:"id"`
	Name    types.String `tfsdk:"name"`
	Address types.String `tfsdk:"address"`
}

// NewServerResource returns example_server.
func NewServerResource() resource.Resource { return &serverResource{} }

func (r *serverResource) Metadata(_ context.Context, req resource.MetadataRequest, resp *resource.MetadataResponse) {
	resp.TypeName = req.ProviderTypeName + "_server"
}

func (r *serverResource) Schema(_ context.Context, _ resource.SchemaRequest, resp *resource.SchemaResponse) {
	resp.Schema = schema.Schema{
		Description: "A virtual machine.",
		Attributes: map[string]schema.Attribute{
			"id": schema.StringAttribute{
				Description: "The server's identifier.",
				Computed:    true,
			},
			"name": schema.StringAttribute{
				Description: "The server's host name.",
				Required:    true,
				PlanModifiers: []planmodifier.String{
					stringplanmodifier.RequiresReplace(),
				},
			},
			"address": schema.StringAttribute{
				Description: "The IP address that it got when it booted.",
				Computed:    true,
			},
		},
	}
}

func (r *serverResource) Create(ctx context.Context, req resource.CreateRequest, resp *resource.CreateResponse) {
	var plan serverModel
	resp.Diagnostics.Append(req.Plan.Get(ctx, &plan)...)
	if resp.Diagnostics.HasError() {
		return
	}

	plan.ID = types.StringValue(api.CreateServer(plan.Name.ValueString()))

	address, err := api.WaitForServer(plan.ID.ValueString())
	if err != nil {
		resp.Diagnostics.AddError("The server did not boot", err.Error())
		resp.Diagnostics.Append(resp.State.Set(ctx, &plan)...)
		return
	}
	plan.Address = types.StringValue(address)

	resp.Diagnostics.Append(resp.State.Set(ctx, &plan)...)
}

// Update is never called: the only argument forces replacement.
func (r *serverResource) Update(context.Context, resource.UpdateRequest, *resource.UpdateResponse) {}
