package schemadiff_test

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tfpf-ls/tfpf-ls/internal/analysis"
	"github.com/tfpf-ls/tfpf-ls/internal/schemadiff"
	"github.com/tfpf-ls/tfpf-ls/internal/testprovider"
	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
)

// A change is two fixtures in one, with «old|new» where they differ, and the start of each line that it gives.
type change struct{ source, want string }

func (c change) sides() (old, now string) {
	for rest := c.source; rest != ""; {
		var shared, choice string
		shared, rest, _ = strings.Cut(rest, "«")
		choice, rest, _ = strings.Cut(rest, "»")
		before, after, _ := strings.Cut(choice, "|")
		old, now = old+shared+before, now+shared+after
	}
	return old, now
}

const sdkFile = "internal/sdk/sdk.go"

func verify(t *testing.T, changes map[string]change) {
	t.Parallel()
	base, err := workspace.Load(t.Context(), testprovider.New(t, `"a": schema.StringAttribute{Optional: true},`), workspace.Options{})
	if err != nil {
		t.Fatal(err)
	}
	analyze := func(t *testing.T, source string) *analysis.Report {
		s, files := base, testprovider.Expand(t, source)
		for _, name := range files.GoFiles() {
			s = s.Edit(filepath.Join(base.Root, name), files[name])
		}
		report, err := new(analysis.Analyzer).Analyze(t.Context(), s, analysis.Options{})
		if err != nil {
			t.Fatal(err)
		}
		base = s.Remove(filepath.Join(base.Root, sdkFile)) // which keeps the framework's packages that were read
		return report
	}
	for name, c := range changes {
		t.Run(name, func(t *testing.T) {
			old, now := c.sides()
			var got []string
			after := analyze(t, now)
			for _, d := range schemadiff.Compare(analyze(t, old), after) {
				got = append(got, fmt.Sprintf("%s %s %s", d.Status, strings.TrimPrefix(strings.TrimSuffix(d.Type+"."+d.Attribute, "."), "example_thing."), d.Message))
				if !d.Span.IsValid() || after.Snapshot.File(d.Span.File.Path) != d.Span.File {
					t.Errorf("%q has no place in the new version", d.Message)
				}
			}
			want := strings.FieldsFunc(c.want, func(r rune) bool { return r == '\n' })
			same := len(got) == len(want)
			for i := 0; same && i < len(got); i++ {
				same = strings.HasPrefix(got[i], want[i])
			}
			if !same {
				t.Errorf("got:\n%s\nwant:\n%s", strings.Join(got, "\n"), c.want)
			}
		})
	}
}

const kept = `"kept": schema.BoolAttribute{Optional: true},` + "\n"

func str(fields string) string { return `"a": schema.StringAttribute{` + fields + "},\n" }

func nested(fields, children string) string {
	return `"n": schema.SingleNestedAttribute{` + fields + `, Attributes: map[string]schema.Attribute{` + strings.ReplaceAll(children, "\n", " ") + "}},\n"
}

// resource wraps the fields of a schema.
func resource(name, fields string) string {
	return "func (r *" + name + ") Schema(_ context.Context, _ resource.SchemaRequest, resp *resource.SchemaResponse) { resp.Schema = schema.Schema{" + fields + "} }\n"
}

func TestAttributes(t *testing.T) {
	verify(t, map[string]change{
		"description":         {str(`Optional: true, Description: "«a|b»"`), ""},
		"removed":             {kept + "«" + str("Computed: true") + "|»", "breaking a was removed"},
		"parent removed":      {kept + "«" + nested("Optional: true", str("Required: true")) + "|»", "breaking n was removed"},
		"renamed":             {`"«a|b»": schema.StringAttribute{Optional: true},`, "breaking a was removed, or renamed to b\ncompatible b is a new optional argument"},
		"new required":        {kept + "«|" + str("Required: true") + "»", "breaking a is a new required argument"},
		"new read-only":       {kept + "«|" + str("Computed: true") + "»", "compatible a is a new read-only attribute"},
		"new optional parent": {kept + "«|" + nested("Optional: true", str("Required: true")) + "»", "compatible n is a new optional argument"},
		"new required child":  {nested("Optional: true", kept+"«|"+str("Required: true")+"»"), "breaking n.a is a new required argument"},
		"under read-only":     {nested("Computed: true", kept+"«|"+str("Required: true")+"»"), "compatible n.a is a new read-only attribute"},
		"new required block":  {kept + `«|"b": schema.ListNestedBlock{Validators: []validator.List{listvalidator.IsRequired()}},»`, "breaking b is a new required block"},
		"new single block":    {kept + `«|"b": schema.SingleNestedBlock{Attributes: map[string]schema.Attribute{` + str("Required: true") + "}},»", "breaking b is a new single block"},
		"new list block":      {kept + `«|"b": schema.ListNestedBlock{NestedObject: schema.NestedBlockObject{Attributes: map[string]schema.Attribute{` + str("Required: true") + "}}},»", "compatible b is a new optional block"},
		"made required":       {str("«Optional|Required»: true"), "breaking a is now required"},
		"made optional":       {str("«Required|Optional»: true"), "compatible a is now optional"},
		"made read-only":      {str("«Optional: true, |»Computed: true"), "breaking a is now read-only"},
		"made settable":       {str("«|Optional: true, »Computed: true"), "compatible a can now be configured"},
		"computed lost":       {str("Optional: true«, Computed: true|»"), "breaking a is no longer computed"},
		"computed gained":     {str("Optional: true«|, Computed: true»"), "compatible a is now computed"},
		"sensitive":           {str("Computed: true«|, Sensitive: true»"), "breaking a is now sensitive"},
		"not sensitive":       {str("Computed: true«, Sensitive: true|»"), "compatible a is no longer sensitive"},
		"write-only":          {str("Optional: true«|, WriteOnly: true»"), "breaking a is now write-only"},
		"deprecated":          {str(`Optional: true«|, DeprecationMessage: "Use b."»`), "compatible a is now deprecated: Use b."},
	})
}

func TestShapes(t *testing.T) {
	const object = `AttributeTypes: map[string]attr.Type{"x": types.StringType«|, "y": types.BoolType»}`
	verify(t, map[string]change{
		"type":             {`"a": schema.«String|Bool»Attribute{Optional: true},`, "breaking a changed from string to bool, and its stored type changed with no version bump"},
		"element type":     {`"a": schema.ListAttribute{Optional: true, ElementType: types.«String|Int64»Type},`, "breaking a changed from list(string) to list(number)"},
		"nesting":          {`"a": schema.«List|Set»NestedAttribute{Optional: true},`, "breaking a changed from nested list to nested set"},
		"block":            {`"a": schema.ListNested«Block{|Attribute{Optional: true»},`, "breaking a changed from list block to nested list"},
		"custom type":      {str("Optional: true«|, CustomType: jsontypes.NormalizedType{}»"), ""},
		"wider number":     {`"a": schema.«Int64|Float64»Attribute{Optional: true},`, ""},
		"whole numbers":    {`"a": schema.«Float64|Int64»Attribute{Optional: true},`, "breaking a now accepts only whole numbers"},
		"narrower number":  {`"a": schema.«Int64|Int32»Attribute{Optional: true},`, "breaking a now has a minimum of -2147483648\nbreaking a now has a maximum"},
		"argument member":  {`"a": schema.ObjectAttribute{Optional: true, ` + object + `},`, "breaking a changed from object({x = string}) to"},
		"read-only member": {`"a": schema.ObjectAttribute{Computed: true, ` + object + `},`, "compatible a has new read-only members"},
	})
}

func TestDefaultsAndReplacement(t *testing.T) {
	const both = "Optional: true, Computed: true, "
	modifiers := func(list string) string {
		return str("Optional: true, PlanModifiers: []planmodifier.String{" + list + "}")
	}
	verify(t, map[string]change{
		"default added":     {str(both + `«|Default: stringdefault.StaticString("x")»`), `breaking a now defaults to "x"`},
		"default changed":   {str(both + `Default: stringdefault.StaticString("«x|y»")`), `breaking a now defaults to "y" instead of "x"`},
		"default removed":   {str(both + `«Default: stringdefault.StaticString("x")|»`), `breaking a no longer defaults to "x"`},
		"default respelled": {str(both+`Default: stringdefault.StaticString(«"x"|x»)`) + `const x = "x"`, ""},
		"default unknown":   {str(both + `Default: stringdefault.StaticString(«"x"|os.Getenv("X")»)`), "undetermined a now defaults to os.Getenv"},
		"was required":      {str(`«Required: true|` + both + `Default: stringdefault.StaticString("x")»`), "compatible a is now optional\ncompatible a now defaults"},
		"set reordered": {`"a": schema.SetAttribute{` + both + `ElementType: types.Int64Type, Default: setdefault.StaticValue(types.SetValueMust(types.Int64Type,
			[]attr.Value{types.Int64Value(«1|2»), types.Int64Value(«2|1»)}))},`, ""},

		"replaces":           {modifiers("«|stringplanmodifier.RequiresReplace()»"), "breaking a now forces replacement"},
		"no longer replaces": {modifiers("«stringplanmodifier.RequiresReplace()|»"), "compatible a no longer forces replacement"},
		"replaces always":    {modifiers("stringplanmodifier.RequiresReplace«IfConfigured|»()"), "breaking a now forces replacement when it is removed"},
		"may replace":        {modifiers(`«|stringplanmodifier.RequiresReplaceIf(decide, "", "")»`) + "var decide stringplanmodifier.RequiresReplaceIfFunc", "undetermined a may now force replacement"},
		"keeps state":        {modifiers("«|stringplanmodifier.UseStateForUnknown()»"), ""},
		"parent replaces":    {nested("Optional: true«|, PlanModifiers: []planmodifier.Object{objectplanmodifier.RequiresReplace()}»", kept), "breaking n now forces replacement"},
		"parent did already": {nested("Optional: true, PlanModifiers: []planmodifier.Object{objectplanmodifier.RequiresReplace()}", modifiers("«|stringplanmodifier.RequiresReplace()»")), ""},
	})
}

func TestValidators(t *testing.T) {
	text := func(list string) string {
		return str("Optional: true, Validators: []validator.String{" + strings.ReplaceAll(list, "v.", "stringvalidator.") + "}")
	}
	number := func(list string) string {
		return `"a": schema.Int64Attribute{Optional: true, Validators: []validator.Int64{` + strings.ReplaceAll(list, "v.", "int64validator.") + "}},"
	}
	const pattern = "v.RegexMatches(regexp.MustCompile(`^x`), \"\")"
	verify(t, map[string]change{
		"fewer values":      {text(`v.OneOf("x"«, "y"|»)`), `breaking a no longer accepts "y"`},
		"more values":       {text(`v.OneOf("x"«|, "y"»)`), `compatible a now also accepts "y"`},
		"reordered":         {text(`v.OneOf(«"x", "y"|"y", "x"»)`), ""},
		"newly limited":     {text(`«|v.OneOf("x")»`), `breaking a now accepts only "x"`},
		"unlimited":         {text(`«v.OneOf("x")|»`), "compatible a is no longer limited"},
		"case-sensitive":    {text(`v.OneOf«CaseInsensitive|»("x")`), "breaking a is now case-sensitive"},
		"unknown values":    {text(`v.OneOf("x", «"y"|os.Getenv("Y")»)`), "undetermined a has a new or changed validator, OneOf"},
		"higher minimum":    {number("v.Between(«1|2», 9)"), "breaking a now has a minimum of 2 instead of 1"},
		"higher maximum":    {number("v.AtMost(«9|10»)"), "compatible a now has a maximum of 10 instead of 9"},
		"same bounds":       {number("«v.Between(1, 9)|v.All(v.AtLeast(1), v.AtMost(9))»"), ""},
		"list to bounds":    {number("«v.OneOf(1, 2)|v.AtLeast(1)»"), "compatible a is no longer limited\ncompatible a now has a minimum"},
		"new length":        {text("«|v.LengthBetween(0, 8)»"), "breaking a now has a maximum length of 8"},
		"new pattern":       {text("«|" + pattern + "»"), "undetermined a has a new or changed validator, RegexMatches"},
		"pattern to list":   {text("«" + pattern + `|v.OneOf("x")»`), `undetermined a now accepts only "x"`},
		"conflict with old": {kept + text(`«|v.ConflictsWith(path.MatchRoot("kept"))»`), "undetermined a has a new or changed validator, ConflictsWith"},
		"conflict with new": {"«|" + kept + "»" + text(`«|v.ConflictsWith(path.MatchRoot("kept"))»`), "compatible kept is a new"},
		"elements": {`"a": schema.ListAttribute{Optional: true, ElementType: types.StringType, Validators: []validator.List{
			listvalidator.SizeAtMost(«3|2»), listvalidator.ValueStringsAre(stringvalidator.OneOf("x"«, "y"|»))}},`,
			"breaking a no longer accepts \"y\" in each element\nbreaking a now has a maximum size of 2"},
	})
}

func TestVersionsAndIdentity(t *testing.T) {
	upgraders := func(list string) string {
		return "func (r *thing) UpgradeState(context.Context) map[int64]resource.StateUpgrader { return map[int64]resource.StateUpgrader{" + list + "} }\n"
	}
	identity := func(attributes string) string {
		return `func (r *thing) IdentitySchema(_ context.Context, _ resource.IdentitySchemaRequest, resp *resource.IdentitySchemaResponse) {
			resp.IdentitySchema = identityschema.Schema{Attributes: map[string]identityschema.Attribute{` + attributes + "}} }\n"
	}
	verify(t, map[string]change{
		"upgraded": {resource("thing", `Version: «0|1», Attributes: map[string]schema.Attribute{"a": schema.«String|Bool»Attribute{Optional: true}}`) + upgraders("«|0: {}»"),
			"breaking a changed from string to bool\ncompatible example_thing went from schema version 0 to 1, with"},
		"no upgrader":   {resource("thing", "Version: «1|2»") + upgraders("0: {}"), "breaking example_thing went from schema version 1 to 2 with no state upgrader for 1"},
		"upgrader lost": {resource("thing", "Version: 2") + upgraders("«0: {}, |»1: {}"), "breaking example_thing lost its state upgrader for schema version 0"},
		"went back":     {resource("thing", "Version: «1|0»"), "breaking example_thing went back"},
		"new identity":  {kept + "«|" + identity("") + "»", "compatible example_thing now has an identity"},
		"identity lost": {kept + "«" + identity("") + "|»", "breaking example_thing no longer has an identity"},
		"identity grew": {kept + identity(`«|"zone": identityschema.StringAttribute{RequiredForImport: true}»`), "breaking zone is a new required argument (in the identity)"},
	})
}

func TestTypes(t *testing.T) {
	thing, other := resource("thing", ""), resource("other", "")
	named := func(name string) string {
		return "func (r *thing) Metadata(_ context.Context, _ resource.MetadataRequest, resp *resource.MetadataResponse) { resp.TypeName = " + name + " }\n"
	}
	sdk := func(entries string) string {
		return "-- " + sdkFile + ` --
package sdk

import "github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"

var Provider = &schema.Provider{ResourcesMap: map[string]*schema.Resource{` + entries + "}}\n"
	}
	verify(t, map[string]change{
		"added":        {thing + "«|" + other + "»", "compatible example_other is a new resource"},
		"removed":      {thing + "«" + other + "|»", "breaking example_other was removed"},
		"renamed":      {thing + named(`"example_«thing|item»"`), "breaking example_thing was renamed to example_item\ncompatible example_item is a new resource"},
		"deprecated":   {resource("thing", `«|DeprecationMessage: "Old."»`), "compatible example_thing is now deprecated"},
		"unregistered": {thing + "func (*exampleProvider) Resources(context.Context) []func() resource.Resource { return []func() resource.Resource{«func() resource.Resource { return &thing{} }|»} }", "breaking example_thing was removed"},
		"name unknown": {thing + named(`«"example_thing"|os.Getenv("N")»`), "undetermined example_thing was not found in the new version\nundetermined thing was not found in the old"},

		"to the SDK":         {thing + "«" + other + "|»" + sdk(`"example_old": nil, «|"example_other": nil»`), "undetermined example_other is no longer a framework type"},
		"from the SDK":       {thing + "«|" + other + "»" + sdk(`"example_old": nil, «"example_other": nil|»`), "undetermined example_other is new as a framework type"},
		"beside the SDK":     {thing + "«" + other + "|»" + sdk(`"example_old": nil`), "breaking example_other was removed"},
		"computed SDK names": {thing + "«" + other + "|»" + sdk(`name(): nil`), "undetermined example_other is no longer a framework type"},
	})
}

func TestUndeterminedIsNeverRemoved(t *testing.T) {
	const unknown = "var elsewhere = func() (v any) { _ = json.Unmarshal([]byte(os.Args[0]), &v); return }()\n"
	verify(t, map[string]change{
		"flag now":    {str(`Optional: true, Sensitive: «false|os.Getenv("X") == ""»`), "undetermined a is undetermined"},
		"flag before": {str(`Optional: true, Sensitive: «os.Getenv("X") == ""|true»`), "undetermined a was undetermined"},
		"open now": {resource("thing", `Attributes: map[string]schema.Attribute{«"a"|os.Getenv("X")»: schema.StringAttribute{Required: true}}`),
			"undetermined example_thing may have attributes\nundetermined a was not found in the new version"},
		"open before": {resource("thing", `Attributes: map[string]schema.Attribute{«os.Getenv("X")|"a"»: schema.StringAttribute{Required: true}}`),
			"undetermined example_thing may have had attributes\nundetermined a was not found in the old version"},
		"open list": {resource("thing", "") + "«" + resource("other", "") + "|" + unknown +
			"func (*exampleProvider) Resources(context.Context) []func() resource.Resource { return append(elsewhere.([]func() resource.Resource), func() resource.Resource { return &thing{} }) }»",
			"undetermined example_other was not found in the new version\nundetermined provider.example may have resources"},
	})
}
