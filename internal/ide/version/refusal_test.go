package version_test

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tfpf-ls/tfpf-ls/internal/ide/version"
	"github.com/tfpf-ls/tfpf-ls/internal/testprovider"
)

const named = `"name": schema.StringAttribute{Required: true},` + "\n"

func wantError(t *testing.T, p *project, revision, want string) {
	t.Helper()
	if _, err := p.start(revision); err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("from %q, the error is %v, want %q", revision, err, want)
	}
}

func TestRevisionsThatWillNotDo(t *testing.T) {
	p := newProject(t, named)
	t.Setenv("GIT_CEILING_DIRECTORIES", filepath.Dir(p.dir))
	wantError(t, p, "HEAD", "is not in a git repository")
	p.git("init", "--quiet")
	wantError(t, p, "HEAD", "no commit yet")
	wantError(t, p, version.LastRelease, "no commit yet")
	p.git("commit", "--quiet", "--allow-empty", "--message", "Start")
	wantError(t, p, "HEAD", "HEAD has no go.mod")
	p.commit()
	p.git("tag", "nightly")
	wantError(t, p, version.LastRelease, "no tag like v1.2.0")
	wantError(t, p, "v9", `unknown revision "v9"`)
	wantError(t, p, "--all", `unknown revision "--all"`)

	result, err := p.start("nightly")
	must(t, err)
	p.write(result.Files[0].Path, result.Files[0].New)
	wantError(t, p, "HEAD", "the version was 0 then, which has its upgrader")
	p.commit()
	p.edit("Version: 1 => Version: 0")
	wantError(t, p, "HEAD", "the version was 1 then, which is above today's 0")
	wantError(t, p, "nightly", "version 0 has an upgrader already")
	p.edit(`"_thing" => "_other"`)
	wantError(t, p, "HEAD", "HEAD has no framework resource example_other")

	t.Setenv("PATH", t.TempDir())
	wantError(t, p, "HEAD", "git is not on PATH")
}

const schemaMethod = "func (r *thing) Schema(_ context.Context, _ resource.SchemaRequest, resp *resource.SchemaResponse) {\n"

func TestResourcesThatWillNotDo(t *testing.T) {
	for want, source := range map[string]string{
		"only a resource has a state": `func (d *thingDataSource) Schema(_ context.Context, _ datasource.SchemaRequest, resp *datasource.SchemaResponse) {}`,
		"not all of the schema's attributes can be determined": schemaMethod +
			`resp.Schema.Attributes = map[string]schema.Attribute{os.Getenv("NAME"): schema.StringAttribute{Required: true}} }`,
		"may serve resources with other schemas": schemaMethod + `resp.Schema = r.schema }
			type thing struct{ schema schema.Schema }
			func generic(s schema.Schema) resource.Resource { return &thing{s} }
			func NewThing() resource.Resource { return generic(schema.Schema{Attributes: map[string]schema.Attribute{` + named + `}}) }`,
		"a wrapper that has no UpgradeState": schemaMethod + `resp.Schema.Attributes = map[string]schema.Attribute{` + named + `} }
			type logged struct{ resource.Resource }
			func NewThing() resource.Resource { return &logged{Resource: &thing{}} }`,
		"example_widget shares its Version, and would get no upgrader": schemaMethod + `resp.Schema.Attributes = map[string]schema.Attribute{` + named + `} }
			func (r *widget) Schema(ctx context.Context, req resource.SchemaRequest, resp *resource.SchemaResponse) { new(thing).Schema(ctx, req, resp) }`,
		"example_widget would inherit the upgrader": schemaMethod + `resp.Schema.Attributes = map[string]schema.Attribute{` + named + `} }
			type thing struct{}
			type widget struct{ thing }
			func (r *widget) Metadata(_ context.Context, _ resource.MetadataRequest, resp *resource.MetadataResponse) { resp.TypeName = "example_widget" }
			func (r *thing) Metadata(_ context.Context, _ resource.MetadataRequest, resp *resource.MetadataResponse) { resp.TypeName = "example_thing" }
			func (p *exampleProvider) Resources(context.Context) []func() resource.Resource {
				return []func() resource.Resource{func() resource.Resource { return &thing{} }, func() resource.Resource { return &widget{} }}
			}
			func (r *widget) Schema(_ context.Context, _ resource.SchemaRequest, resp *resource.SchemaResponse) { resp.Schema.Version = 1 }`,
	} {
		t.Run(want, func(t *testing.T) {
			p := newProject(t, source)
			p.git("init", "--quiet")
			p.commit()
			wantError(t, p, "HEAD", want)
		})
	}
}

func TestSetToMapSaysWhyNot(t *testing.T) {
	const members = `Attributes: map[string]schema.Attribute{"name": schema.StringAttribute{Required: true}, "size": schema.StringAttribute{Optional: true}}`
	const object = `Optional: true, NestedObject: schema.NestedAttributeObject{` + members + `}`
	const objectType = `types.ObjectType{AttrTypes: map[string]attr.Type{"name": types.StringType, "size": types.StringType}}`
	sets := []struct{ name, literal, reason string }{
		{"block", `SetNestedBlock{NestedObject: schema.NestedBlockObject{` + members + `}}`, "no map blocks"},
		{"typed", `SetAttribute{Optional: true, ElementType: ` + objectType + `}`, "an object type"},
		{"keyless", `SetNestedAttribute{` + strings.Replace(object, "Required", "Optional", 1) + `}`, "no Required string or number"},
		{"defaulted", `SetNestedAttribute{Computed: true, Default: nothing, ` + object + `}`, "a default"},
		{"single", `SetNestedAttribute{Validators: []validator.Set{setvalidator.SizeAtMost(1)}, ` + object + `}`, "at most one element"},
		{"checked", `SetNestedAttribute{Validators: checks, ` + object + `}`, "its Validators are listed elsewhere"},
		{"replaced", `SetNestedAttribute{PlanModifiers: []planmodifier.Set{setplanmodifier.RequiresReplaceIf(nil, "", "")}, ` + object + `}`, "written for a set"},
	}
	var source string
	for _, set := range sets {
		source += `"` + set.name + `": schema.` + set.literal + ",\n"
	}
	p := newProject(t, source+"\nvar checks = []validator.Set{setvalidator.SizeAtLeast(1)}\nvar nothing = setdefault.StaticValue(types.SetNull("+objectType+"))\n")
	for _, set := range sets {
		refusals := p.mapOffers(set.name).Refusals
		if len(refusals) == 0 || !strings.Contains(refusals[len(refusals)-1].Reason, set.reason) {
			t.Errorf("%s is refused with %q, want %q", set.name, refusals, set.reason)
		}
	}
}

func TestHalfTypedSchemaGetsNoVersion(t *testing.T) {
	p := newProject(t, schemaMethod+`resp.Schema = schema.Schema{Attributes: attributes()} }
-- internal/provider/attributes.go --
func attributes() map[string]schema.Attribute {
	return map[string]schema.Attribute{
		`+named+`"size": schema.Int64Attribute{Optional: true},
	}
}
`)
	p.git("init", "--quiet")
	p.commit()
	p.edit(`"size": schema => "zone": schema.StringAttribute{Optional: true\n"size": schema`)
	wantError(t, p, "HEAD", "can get no new version")
}

func TestSetToMapLeavesABorrowedSchema(t *testing.T) {
	p := newProject(t, schemaMethod+`resp.Schema = schema.Schema{Attributes: map[string]schema.Attribute{
			"users": schema.SetNestedAttribute{Optional: true, NestedObject: schema.NestedAttributeObject{Attributes: map[string]schema.Attribute{
				`+named+`"size": schema.StringAttribute{Optional: true},
			}}},
		}} }
		func (r *widget) Schema(ctx context.Context, req resource.SchemaRequest, resp *resource.SchemaResponse) { new(thing).Schema(ctx, req, resp) }`)
	for _, fix := range p.mapOffers("users").Fixes {
		if strings.Contains(fix.Title, "to a map") {
			t.Errorf("%q is offered, which leaves example_widget without an upgrader", fix.Title)
		}
	}
}

func TestSetToMapNamesAUseThatItCannotRewrite(t *testing.T) {
	const source = `"roles": schema.SetNestedAttribute{Optional: true, NestedObject: schema.NestedAttributeObject{Attributes: map[string]schema.Attribute{
			` + named + `"size": schema.StringAttribute{Optional: true},
		}}},

type thingModel struct{ Roles []role 'tfsdk:"roles"' }
type role struct {
	Name types.String 'tfsdk:"name"'
	Size types.String 'tfsdk:"size"'
}
func shrink(roles []role) bool { roles[0].Size = types.StringNull(); return true }
func load() thingModel { return thingModel{} }
func (r *thing) Read(ctx context.Context, req resource.ReadRequest, resp *resource.ReadResponse) {
	var state thingModel
	resp.Diagnostics.Append(req.State.Get(ctx, &state)...)
	_, _ = load(), shrink(nil)
	%s
}
`
	for use, reason := range map[string]string{
		`state.Roles[0].Size = types.StringNull()`:                      "changes the set in place",
		`_ = shrink(state.Roles)`:                                       "changes the set in place",
		"all := make([]role, 1)\nstate.Roles = all; all[0] = role{}":    "changes the set in place",
		`all := state.Roles; all[0] = role{}`:                           "changes the set in place",
		`resp.State.SetAttribute(ctx, path.Root("roles"), state.Roles)`: "through a path",
		"}\n\nfunc (r *thing) unused() {\n_ = load().Roles[0]":          "no method of the resource leads there",
	} {
		p := newProject(t, strings.ReplaceAll(fmt.Sprintf(source, use), "'", "`"))
		before, _, _ := strings.Cut(p.files[testprovider.File], "shrink(nil)\n")
		line := strings.Count(before, "\n") + 2 + strings.Count(use, "\n")
		place := fmt.Sprintf("%s:%d ", filepath.Base(testprovider.File), line)
		refusals := p.mapOffers("roles").Refusals
		if len(refusals) != 1 || !strings.Contains(refusals[0].Reason, reason) || !strings.Contains(refusals[0].Reason, place) {
			t.Errorf("with %s, the refusals are %q, want %q at %s", use, refusals, reason, place)
		}
	}
}

func TestSetToMapRefusesAFieldThatNoConverterFits(t *testing.T) {
	const source = `"roles": schema.SetNestedAttribute{Optional: true, NestedObject: schema.NestedAttributeObject{Attributes: map[string]schema.Attribute{
			` + named + `"size": schema.StringAttribute{Optional: true},
		}}},

func (r *thing) Read(ctx context.Context, req resource.ReadRequest, resp *resource.ReadResponse) {
	type role struct {
		Name types.String 'tfsdk:"name"'
		Size types.String 'tfsdk:"size"'
	}
	type roles []role
	type thingModel struct {
		Roles %s 'tfsdk:"roles"'
	}
	var state thingModel
	resp.Diagnostics.Append(req.State.Get(ctx, &state)...)
	for range %s {
	}
}
`
	for _, field := range []struct{ goType, use, reason string }{
		{"*[]role", "*state.Roles", "neither a types.Set nor a plain slice"},
		{"roles", "state.Roles", "neither a types.Set nor a plain slice"},
		{"[]role", "state.Roles", "has no name at the top level"},
	} {
		p := newProject(t, strings.ReplaceAll(fmt.Sprintf(source, field.goType, field.use), "'", "`"))
		refusals := p.mapOffers("roles").Refusals
		if len(refusals) != 1 || !strings.Contains(refusals[0].Reason, field.reason) {
			t.Errorf("with %s, the refusals are %q, want %q", field.goType, refusals, field.reason)
		}
	}
}
