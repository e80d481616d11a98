package provider

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework-validators/stringvalidator"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/schema/validator"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"example.com/terraform-provider-example/internal/api"
)

// backupResource checks its arguments too late when one of them comes from another resource.
type backupResource struct{ stateless }

type backupModel struct {
	Schedule   types.String `tfsdk:"schedule"`
	EveryHours types.Int64  `tfsdk:"every_hours"`
}

// NewBackupResource returns example_backup.
func NewBackupResource() resource.Resource { return &backupResource{} }

func (r *backupResource) Metadata(_ context.Context, req resource.MetadataRequest, resp *resource.MetadataResponse) {
	resp.TypeName = req.ProviderTypeName + "_backup"
}

func (r *backupResource) Schema(_ context.Context, _ resource.SchemaRequest, resp *resource.SchemaResponse) {
	resp.Schema = schema.Schema{
		Description: "A recurring backup.",
		Attributes: map[string]schema.Attribute{
			"schedule": schema.StringAttribute{
				Description: "When to run, as a cron expression.",
				Optional:    true,
				Validators: []validator.String{
					stringvalidator.ExactlyOneOf(path.MatchRoot("every_hours")),
				},
			},
			"every_hours": schema.Int64Attribute{
				Description: "How often to run.",
				Optional:    true,
			},
		},
	}
}

func (r *backupResource) Create(ctx context.Context, req resource.CreateRequest, resp *resource.CreateResponse) {
	var plan backupModel
	resp.Diagnostics.Append(req.Plan.Get(ctx, &plan)...)
	if resp.Diagnostics.HasError() {
		return
	}

	api.Put("backup", plan.Schedule.ValueStringPointer(), plan.EveryHours.ValueInt64Pointer())

	resp.Diagnostics.Append(resp.State.Set(ctx, &plan)...)
}

func (r *backupResource) Update(ctx context.Context, req resource.UpdateRequest, resp *resource.UpdateResponse) {
	var plan backupModel
	resp.Diagnostics.Append(req.Plan.Get(ctx, &plan)...)
	if resp.Diagnostics.HasError() {
		return
	}

	api.Put("backup", plan.Schedule.ValueStringPointer(), plan.EveryHours.ValueInt64Pointer())

	resp.Diagnostics.Append(resp.State.Set(ctx, &plan)...)
}
