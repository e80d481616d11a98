// Package extract builds the model of a provider by evaluating its source.
//
// [Discover] asks each provider for its lists of types, without making the types. [Entry.Read] then evaluates one
// of them on a machine of its own, so types can be read in parallel, and again one by one after an edit.
package extract

import (
	"strings"

	"github.com/tfpf-ls/tfpf-ls/internal/framework"
	"github.com/tfpf-ls/tfpf-ls/internal/interp"
	"github.com/tfpf-ls/tfpf-ls/internal/schemaindex"
)

// The bounds on evaluating one schema, and one of a provider's lists of types.
var (
	Budget     = interp.Budget{Steps: 500_000, Conditions: 1_000_000}
	ListBudget = interp.Budget{Steps: 5_000_000, Conditions: 1_000_000}
)

// MaxDepth is how deep attributes may be nested.
const MaxDepth = 64

// An API is how the framework spells one kind of type.
type API struct {
	Package   string
	Interface string
	lister    string // the provider's method that lists them
	schema    string // the method that gives the schema
}

// APIs has the API of each kind.
var APIs = [...]API{
	schemaindex.Resource:      {framework.ResourcePkg, "Resource", "Resources", "Schema"},
	schemaindex.DataSource:    {framework.Framework + "/datasource", "DataSource", "DataSources", "Schema"},
	schemaindex.Ephemeral:     {framework.Framework + "/ephemeral", "EphemeralResource", "EphemeralResources", "Schema"},
	schemaindex.Action:        {framework.Framework + "/action", "Action", "Actions", "Schema"},
	schemaindex.ListResource:  {framework.Framework + "/list", "ListResource", "ListResources", "ListResourceConfigSchema"},
	schemaindex.ProviderBlock: {framework.Framework + "/provider", "Provider", "", "Schema"},

	schemaindex.ProviderFunction: {framework.FunctionPkg, "Function", "Functions", "Definition"},
}

// kindOf returns the kind whose package declares a type with a name that starts as prefix says.
func kindOf(t *interp.Type, prefix func(API) string) (schemaindex.Kind, bool) {
	for kind, api := range APIs {
		if t.Kind() == interp.Named && t.Pkg == api.Package && strings.HasPrefix(t.Name, prefix(api)) {
			return schemaindex.Kind(kind), true
		}
	}
	return 0, false
}

// kindOfInterface returns the kind that an interface such as resource.ResourceWithConfigure belongs to.
func kindOfInterface(t *interp.Type) (schemaindex.Kind, bool) {
	return kindOf(t, func(api API) string { return api.Interface })
}
