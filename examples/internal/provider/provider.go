// Package provider is a provider that compiles and passes go vet, yet has a mistake in every resource.
package provider

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework/datasource"
	"github.com/hashicorp/terraform-plugin-framework/provider"
	"github.com/hashicorp/terraform-plugin-framework/provider/schema"
	"github.com/hashicorp/terraform-plugin-framework/resource"
)

// New returns the provider.
func New() provider.Provider { return &exampleProvider{} }

type exampleProvider struct{}

func (p *exampleProvider) Metadata(_ context.Context, _ provider.MetadataRequest, resp *provider.MetadataResponse) {
	resp.TypeName = "example"
}

func (p *exampleProvider) Schema(_ context.Context, _ provider.SchemaRequest, resp *provider.SchemaResponse) {
	resp.Schema = schema.Schema{}
}

func (p *exampleProvider) Configure(context.Context, provider.ConfigureRequest, *provider.ConfigureResponse) {
}

func (p *exampleProvider) DataSources(context.Context) []func() datasource.DataSource { return nil }

func (p *exampleProvider) Resources(context.Context) []func() resource.Resource {
	return []func() resource.Resource{
		NewBackupResource,
		NewServerResource,
		NewSiteResource,
		NewTeamResource,
		NewVolumeResource,
	}
}

// stateless has the methods that the pretend service leaves nothing to do.
type stateless struct{}

func (stateless) Read(context.Context, resource.ReadRequest, *resource.ReadResponse)       {}
func (stateless) Delete(context.Context, resource.DeleteRequest, *resource.DeleteResponse) {}
