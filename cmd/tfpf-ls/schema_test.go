package main

import (
	"encoding/json"
	"os"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	tfjson "github.com/hashicorp/terraform-json"

	"github.com/tfpf-ls/tfpf-ls/internal/testprovider"
)

func everyKind(t *testing.T) testprovider.Files {
	t.Helper()
	source, err := os.ReadFile("testdata/every_kind.txtar")
	if err != nil {
		t.Fatal(err)
	}
	return testprovider.Expand(t, string(source))
}

type rawSchemas struct {
	Providers    map[string]map[string]any `json:"provider_schemas"`
	Undetermined []struct {
		Type, Attribute, File, Reason string
		Line, Column                  int
	}
}

func TestSchemaIsWhatOpenTofuPrints(t *testing.T) {
	t.Parallel()
	testprovider.Need(t, "tofu")
	files := everyKind(t)
	status, output := testprovider.Build(t, files).Start(t, files).Run("providers", "schema", "-json")
	var want, got rawSchemas
	if err := json.Unmarshal([]byte(output), &want); status != 0 || err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	execute(t, files.Write(t), "schema", "--format", "json").exits(0).decode(&got)
	for _, unknownToOpenTofu := range []string{"action_schemas", "list_resource_schemas", "resource_identity_schemas"} {
		delete(got.Providers[testprovider.Address], unknownToOpenTofu)
	}
	// OpenTofu prints the empty descriptions of functions, which Terraform leaves out.
	empty := cmpopts.IgnoreMapEntries(func(_ string, v any) bool { return v == "" })
	if diff := cmp.Diff(want.Providers, got.Providers, empty); diff != "" || len(got.Undetermined) > 0 {
		t.Errorf("undetermined: %v\n%s", got.Undetermined, diff)
	}
}

func TestSchemaHasEveryKind(t *testing.T) {
	t.Parallel()
	dir := everyKind(t).Write(t)
	var schemas tfjson.ProviderSchemas
	execute(t, dir, "schema", "--format", "json").exits(0).decode(&schemas)
	p := schemas.Schemas[testprovider.Address]
	if identity := p.ResourceIdentitySchemas["example_thing"]; identity == nil || identity.Version != 1 || !identity.Attributes["id"].RequiredForImport {
		t.Errorf("the identity is %+v", identity)
	}
	if action := p.ActionSchemas["example_reboot"]; action == nil || !action.Block.Attributes["force"].Optional {
		t.Errorf("the action is %+v", action)
	}
	if list := p.ListResourceSchemas["example_thing"]; list == nil || !list.Block.Attributes["filter"].Optional {
		t.Errorf("the list resource is %+v", list)
	}

	execute(t, dir, "schema", "--type", "data.example_thing").exits(0).omits("(resource)").prints("## `data.example_thing` (data source)")
	execute(t, dir, "schema", "--type", "example_thing").exits(0).prints(
		"### Arguments", "### Read-only attributes", "### Identity",
		"| `name` | `string` | required, forces replacement | Plain \\<b> \\| text.<br>Second line. |\n",
		"| `list_nested.port` | `number` | optional |  |\n",
		"| `id` | `string` | computed | The `id`. |\n",
	)
}

func TestSchemaHasFunctions(t *testing.T) {
	t.Parallel()
	files := everyKind(t)
	execute(t, files.Write(t), "schema", "--type", "function.join").exits(0).omits("(resource)").omits("ready").prints(
		"## `function.join` (function)", "| `glue` | `string` | may be null | Between. |\n", "| `parts` | `dynamic` | variadic |", "It returns `list(string)`.")

	const file = "internal/provider/functions.go"
	files[file] = strings.NewReplacer(`"ready"`, "unset()", `"glue",`, "unset(),").Replace(files[file]) + "func unset() string\n"
	var got rawSchemas
	r := execute(t, files.Write(t), "schema", "--format", "json").exits(0).omits(`"functions"`).prints("it may register more functions")
	r.decode(&got)
	if len(got.Undetermined) != 2 || got.Undetermined[0].Type != "function.join" {
		r.fail("want the signature and the list to be undetermined")
	}
}

func TestSchemaLeavesOutWhatIsUndetermined(t *testing.T) {
	t.Parallel()
	dir := testprovider.New(t, clean+`"token": schema.StringAttribute{Optional: true, Sensitive: os.Getenv("X") == ""},`)
	write(t, dir, "internal/provider/draft.go", testprovider.Expand(t, `func NewDraft() resource.Resource { return &draft{} }
type draft struct{ resource.Resource }
func (*draft) Metadata(_ context.Context, _ resource.MetadataRequest, resp *resource.MetadataResponse) { resp.TypeName = "example_draft" }
func (*draft) Schema(_ context.Context, _ resource.SchemaRequest, resp *resource.SchemaResponse) {
	resp.Schema = schema.Schema{Attributes: map[string]schema.Attribute{"id": schema.StringAttribute{Computed: true}}}
}`)[testprovider.File])

	var got rawSchemas
	r := execute(t, dir, "schema", "--format", "json").exits(0).prints(`"title":`).omits(`"token":`).omits("example_draft").says("1 type that no provider registers")
	r.decode(&got)
	if len(got.Undetermined) != 1 {
		r.fail("want one undetermined attribute")
	}
	if u := got.Undetermined[0]; u.Type != "example_thing" || u.Attribute != "token" || u.File != testprovider.File || u.Line == 0 || u.Column == 0 || !strings.Contains(u.Reason, "Getenv") {
		r.fail("it is listed as %+v", u)
	}
	execute(t, dir, "schema").exits(0).prints("### Undetermined\n\n- `example_thing.token`: ")
	execute(t, dir, "schema", "--type", "example_draft").refuses("no provider registers example_draft")
	execute(t, dir, "check", "--format", "json").prints(`"undetermined": 1`)
}
