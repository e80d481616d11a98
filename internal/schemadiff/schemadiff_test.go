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
		base = s.Remove(filepath.Join(base.Root, sdkFile)).Remove(filepath.Join(base.Root, testprovider.File)) // which keeps the framework's packages that were read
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
		"wider number":     {`"a": schema.«Int64|Float64»Attribute{Optional: true},`, ""},
		"whole numbers":    {`"a": schema.«Float64|Int64»Attribute{Optional: true},`, "breaking a now accepts only whole numbers"},
		"narrower number":  {`"a": schema.«Int64|Int32»Attribute{Optional: true},`, "breaking a now accepts only numbers that fit a 32-bit integer"},
		"bounded number":   {`"a": schema.Int«64|32»Attribute{Optional: true, Validators: []validator.Int«64|32»{int«64|32»validator.Between(1, 9)}},`, ""},
		"read-only number": {`"a": schema.«Float64|Int64»Attribute{Computed: true},`, "undetermined a may have a value that cannot be read"},
		"number in member": {`"a": schema.ObjectAttribute{Optional: true, AttributeTypes: map[string]attr.Type{"x": types.«Number|Int64»Type}},`, "breaking a now accepts only whole numbers in x"},
		"equality lost":    {str("Optional: true«, CustomType: jsontypes.NormalizedType{}|»"), "undetermined a lost the semantic equality of NormalizedType"},
		"same custom type": {str("Optional: true, CustomType: jsontypes.NormalizedType{}"), ""},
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
		"fewer values":     {text(`v.OneOf("x"«, "y"|»)`), `breaking a no longer accepts "y"`},
		"more values":      {text(`v.OneOf("x"«|, "y"»)`), `compatible a now also accepts "y"`},
		"reordered":        {text(`v.OneOf(«"x", "y"|"y", "x"»)`), ""},
		"newly limited":    {text(`«|v.OneOf("x")»`), `breaking a now accepts only "x"`},
		"unlimited":        {text(`«v.OneOf("x")|»`), "compatible a is no longer limited"},
		"case-sensitive":   {text(`v.OneOf«CaseInsensitive|»("x")`), "breaking a is now case-sensitive"},
		"unknown values":   {text(`v.OneOf("x", «"y"|os.Getenv("Y")»)`), "undetermined a has a new or changed validator, OneOf"},
		"higher minimum":   {number("v.Between(«1|2», 9)"), "breaking a now has a minimum of 2 instead of 1"},
		"higher maximum":   {number("v.AtMost(«9|10»)"), "compatible a now has a maximum of 10 instead of 9"},
		"same bounds":      {number("«v.Between(1, 9)|v.All(v.AtLeast(1), v.AtMost(9))»"), ""},
		"list to bounds":   {number("«v.OneOf(1, 2)|v.AtLeast(1)»"), "compatible a is no longer limited"},
		"new length":       {text("«|v.LengthBetween(0, 8)»"), "breaking a now has a maximum length of 8"},
		"stricter pattern": {text("v.RegexMatches(regexp.MustCompile(`^[a-z«A-Z|»]+$`), \"\")"), `breaking a has a new or changed validator, RegexMatches, that rejects "A"`},
		"wider pattern":    {text("v.RegexMatches(regexp.MustCompile(`^[a-z«|A-Z»]+$`), \"\")"), "undetermined a has a new or changed validator, RegexMatches"},
		"other message":    {text("v.Any(v.RegexMatches(regexp.MustCompile(`^x`), \"«a|b»\"))"), ""},
		"list to pattern":  {text(`«v.OneOf("x1", "x2")|` + pattern + "»"), "compatible a is no longer limited"},
		"forbidden value":  {text(`v.NoneOf("x"«|, "y"»)`), `breaking a has a new or changed validator, NoneOf, that rejects "y"`},
		"fewer forbidden":  {text(`v.NoneOf("x"«, "y"|»)`), ""},
		"new alternative":  {text(`«v.OneOf("x")|v.Any(v.OneOf("x"), v.LengthAtLeast(3))»`), "compatible a is no longer limited"},
		"lost alternative": {text(`v.Any(v.LengthAtLeast(3)«, v.OneOf("x")|»)`), `breaking a has a new or changed validator, Any, that rejects "x"`},
		"characters":       {text("v.«|UTF8»LengthAtMost(8)"), "compatible a no longer has a maximum length of 8"},
		"bytes":            {text("v.«UTF8|»LengthAtMost(8)"), "breaking a now has a maximum length of 8\ncompatible a no longer has a maximum length in characters"},
		"own validator":    {text("«|own»") + "var own validator.String = mine{}\ntype mine struct{ validator.String }", "undetermined a has a new or changed validator, mine"},
		"unique":           {`"a": schema.ListAttribute{Optional: true, ElementType: types.StringType, Validators: []validator.List{«|listvalidator.UniqueValues()»}},`, "breaking a no longer accepts duplicate elements"},
		"keys": {`"a": schema.MapAttribute{Optional: true, ElementType: types.StringType, Validators: []validator.Map{mapvalidator.KeysAre(stringvalidator.LengthAtMost(«9|8»))}},`,
			"breaking a now has a maximum length of 8 instead of 9 in each key"},
		"new ValidateConfig": {kept + gained(method("ValidateConfig", "")), "undetermined example_thing has a new ValidateConfig"},
		"moved to the type": {kept + text(`«v.ConflictsWith(path.MatchRoot("kept"))|»`) + `func (r *thing) ConfigValidators(context.Context) []resource.ConfigValidator {
			return []resource.ConfigValidator{«|resourcevalidator.Conflicting(path.MatchRoot("a"), path.MatchRoot("kept"))»} }`, ""},
		"moved from code":   {kept + text(`«|v.ConflictsWith(path.MatchRoot("kept"))»`) + "«" + method("ValidateConfig", "") + "|»", "undetermined a now conflicts with kept, which the old version may have enforced"},
		"pattern to list":   {text("«" + pattern + `|v.OneOf("x")»`), `breaking a now accepts only "x"`},
		"own to list":       {text(`«mine{}|v.OneOf("x")»`) + "type mine struct{ validator.String }", `undetermined a now accepts only "x", which the old version may have enforced through mine`},
		"conflict with new": {"«|" + kept + "»" + text(`«|v.ConflictsWith(path.MatchRoot("kept"))»`), "compatible kept is a new"},
		"elements": {`"a": schema.ListAttribute{Optional: true, ElementType: types.StringType, Validators: []validator.List{
			listvalidator.SizeAtMost(«3|2»), listvalidator.ValueStringsAre(stringvalidator.OneOf("x"«, "y"|»))}},`,
			"breaking a now has a maximum size of 2\nbreaking a no longer accepts \"y\" in each element"},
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
	bumped := func(identity string) string {
		return strings.Replace(identity, "Schema{", "Schema{Version: «0|1», ", 1)
	}
	const zone = `«|"zone": identityschema.StringAttribute{OptionalForImport: true}»`
	identified := method("Read", `resp.Diagnostics.Append(resp.Identity.SetAttribute(ctx, path.Root("zone"), "z")...)`)
	verify(t, map[string]change{
		"upgraded": {resource("thing", `Version: «0|1», Attributes: map[string]schema.Attribute{"a": schema.«String|Bool»Attribute{Optional: true}}`) + upgraders("«|0: {}»"),
			"breaking a changed from string to bool\ncompatible example_thing went from schema version 0 to 1, with"},
		"no upgrader":   {resource("thing", "Version: «1|2»") + upgraders("0: {}"), "breaking example_thing went from schema version 1 to 2 with no state upgrader for 1"},
		"upgrader lost": {resource("thing", "Version: 2") + upgraders("«0: {}, |»1: {}"), "breaking example_thing lost its state upgrader for schema version 0"},
		"went back":     {resource("thing", "Version: «1|0»"), "breaking example_thing went back"},
		"prior schema misreads": {resource("thing", `Version: «0|1», Attributes: map[string]schema.Attribute{`+kept+str("Optional: true")+"}") +
			upgraders(`«|0: {PriorSchema: &schema.Schema{Attributes: map[string]schema.Attribute{"a": schema.ListAttribute{Optional: true, ElementType: types.StringType}}}}»`),
			"breaking a was stored as string, but\nundetermined kept is not in the state upgrader's PriorSchema\ncompatible example_thing went from"},
		"default upgraded": {resource("thing", `Version: «0|1», Attributes: map[string]schema.Attribute{`+kept+gained(str(computed+basic))+"}") + upgraders("«|0: {}»"),
			"undetermined a is a new optional argument that defaults\ncompatible example_thing went from"},
		"import lost":   {kept + "«" + method("ImportState", "") + "|»", "breaking example_thing can no longer be imported"},
		"import gained": {kept + gained(method("ImportState", "")), "compatible example_thing can now be imported"},
		"move lost":     {kept + "«func (r *thing) MoveState(context.Context) []resource.StateMover { return nil }|»", "breaking example_thing can no longer be the target of a move"},

		"identity unread":     {kept + gained(identity("")), "breaking example_thing now has an identity that Read does not set"},
		"identity may change": {kept + identity(zone) + identified, "undetermined zone is new with no version bump and identity upgrader"},
		"identity is mutable": {kept + identity(zone) + identified + method("Metadata", `resp.TypeName, resp.ResourceBehavior.MutableIdentity = "example_thing", true`), "compatible zone is a new optional"},
		"identity bumped":     {kept + bumped(identity("")), "breaking example_thing went from schema version 0 to 1 with no identity upgrader"},
		"identity upgraded": {kept + bumped(identity(zone)) + identified + "func (r *thing) UpgradeIdentity(context.Context) map[int64]resource.IdentityUpgrader { return map[int64]resource.IdentityUpgrader{«|0: {}»} }",
			"compatible example_thing went from schema version 0 to 1, with its identity upgrader\ncompatible zone is a new optional"},
		"new identity":  {kept + gained(identity("")+identified), "compatible example_thing now has an identity"},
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

func TestOtherKinds(t *testing.T) {
	of := func(kind, attributes string) string {
		receiver := map[string]string{"provider": "exampleProvider", "datasource": "thing"}[kind]
		return fmt.Sprintf("func (r *%s) Schema(_ context.Context, _ %s.SchemaRequest, resp *%[2]s.SchemaResponse) { resp.Schema = schema.Schema{Attributes: map[string]schema.Attribute{%s}} }", receiver, kind, attributes)
	}
	verify(t, map[string]change{
		"provider sensitive": {of("provider", str("Optional: true«|, Sensitive: true»")), "compatible provider.example.a is now sensitive"},
		"provider converts":  {of("provider", `"a": schema.«Int64|String»Attribute{Optional: true},`), "compatible provider.example.a changed from number to string, to which"},
		"provider narrows":   {of("provider", `"a": schema.«String|Int64»Attribute{Optional: true},`), "breaking provider.example.a changed from string to number"},
		"provider required":  {of("provider", str("«Optional|Required»: true")), "breaking provider.example.a is now required"},
		"data sensitive":     {of("datasource", str("Computed: true«|, Sensitive: true»")), "breaking data.example_thing.a is now sensitive"},
		"data not sensitive": {of("datasource", str("Computed: true«, Sensitive: true|»")), "compatible data.example_thing.a is no longer sensitive"},
		"data retyped":       {of("datasource", `"a": schema.«Int64|String»Attribute{Computed: true},`), "breaking data.example_thing.a changed from number to string"},
		"data grows":         {of("datasource", kept+gained(str("Computed: true"))), "compatible data.example_thing.a is a new read-only"},
	})
}

func TestFunctions(t *testing.T) {
	declare := func(listed, definition string) string {
		return kept + `-- internal/provider/function.go --
import "github.com/hashicorp/terraform-plugin-framework/function"

type f struct{ function.Function }
func (f) Metadata(_ context.Context, _ function.MetadataRequest, resp *function.MetadataResponse) { resp.Name = "f" }
func (f) Definition(_ context.Context, _ function.DefinitionRequest, resp *function.DefinitionResponse) { resp.Definition = function.Definition{` + definition + `} }
func newF() function.Function { return f{} }
func elsewhere() function.Function
func (*exampleProvider) Functions(context.Context) []func() function.Function { return []func() function.Function{` + listed + "} }\n"
	}
	const returns, a, b = "Return: function.StringReturn{}", `function.StringParameter{Name: "a"},`, `function.StringParameter{Name: "b"},`
	takes := func(parameters, more string) string {
		return declare("newF", "Parameters: []function.Parameter{"+parameters+"}, "+more+returns)
	}
	verify(t, map[string]change{
		"added":          {declare("«|newF»", returns), "compatible function.f is a new function"},
		"removed":        {declare("«newF|»", returns), "breaking function.f was removed"},
		"hidden":         {declare("«newF|elsewhere»", returns), "undetermined function.f was not found\nundetermined provider.example may have functions"},
		"deprecated":     {takes("", `«|DeprecationMessage: "Old.", »`), "compatible function.f is now deprecated"},
		"other result":   {declare("newF", "Return: function.«String|Bool»Return{}"), "breaking function.f returns bool instead of string"},
		"larger result":  {declare("newF", `Return: function.ObjectReturn{AttributeTypes: map[string]attr.Type{«|"x": types.BoolType»}}`), "compatible function.f returns new members"},
		"new parameter":  {takes(a+gained(b), ""), "breaking function.f now takes 2 arguments instead of 1 argument"},
		"lost parameter": {takes(a+"«"+b+"|»", ""), "breaking function.f now takes 1 argument"},
		"new variadic":   {takes(a, gained("VariadicParameter: "+b)), "compatible function.f now takes 1 or more"},
		"made variadic":  {takes("«"+a+"|»", gained("VariadicParameter: "+a)), "compatible function.f now takes 0 or more"},
		"lost variadic":  {takes(a, "«VariadicParameter: "+b+"|»"), "breaking function.f now takes 1 argument"},
		"renamed":        {takes("«"+a+"|"+b+"»", ""), ""},
		"swapped":        {takes("«"+a+b+"|"+b+a+"»", ""), "breaking function.f.a is now argument 2\nbreaking function.f.b is now argument 1"},
		"wider type":     {takes(`function.«Int64|String»Parameter{Name: "a"}`, ""), "compatible function.f.a changed from number to string"},
		"narrower type":  {takes(`function.«String|Bool»Parameter{Name: "a"}`, ""), "breaking function.f.a changed from string to bool"},
		"whole numbers":  {takes(`function.«Number|Int64»Parameter{Name: "a"}`, ""), "breaking function.f.a now accepts only whole numbers"},
		"null refused":   {takes(`function.StringParameter{Name: "a"«, AllowNullValue: true|»}`, ""), "breaking function.f.a is no longer allowed to be null"},
		"new validator":  {takes(`function.StringParameter{Name: "a", Validators: []function.StringParameterValidator{«|stringvalidator.LengthAtLeast(1)»}}`, ""), "breaking function.f.a now has a minimum length of 1"},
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
