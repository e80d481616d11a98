package schemadiff_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tfpf-ls/tfpf-ls/internal/testprovider"
)

// An upgrade is a change, with a user of the old version who shows what it does.
type upgrade struct {
	change
	config string // the body of the resource, with «applied|next» if the user then edits it
	plans  string // what the new version plans: "nothing", "update", "replace" or "error"
}

const (
	name     = `"name": schema.StringAttribute{Optional: true},` + "\n"
	computed = "Optional: true, Computed: true, "
	basic    = `Default: stringdefault.StaticString("basic"), `
	renamed  = `name = "«a|b»"`
)

func modified(names ...string) string {
	return "PlanModifiers: []planmodifier.String{stringplanmodifier." + strings.Join(names, "(), stringplanmodifier.") + "()}, "
}

func validated(list string) string {
	return "Optional: true, Validators: []validator.String{" + strings.ReplaceAll(list, "v.", "stringvalidator.") + "}"
}

func gained(text string) string { return "«|" + text + "»" }

func method(name, body string) string {
	return fmt.Sprintf("func (r *thing) %s(ctx context.Context, req resource.%[1]sRequest, resp *resource.%[1]sResponse) {\n%s\n}\n", name, body)
}

func sets(attribute, value string) string {
	return fmt.Sprintf("resp.Diagnostics.Append(resp.State.SetAttribute(ctx, path.Root(%q), %s)...)\n", attribute, value)
}

func list(fields, elementFields, children string) string {
	return `"l": schema.ListNestedAttribute{Optional: true, ` + fields + ` NestedObject: schema.NestedAttributeObject{` + elementFields +
		` Attributes: map[string]schema.Attribute{` + strings.ReplaceAll(children, "\n", " ") + "}}},\n"
}

const (
	replacesList   = "PlanModifiers: []planmodifier.List{listplanmodifier.RequiresReplace()},"
	replacesObject = "PlanModifiers: []planmodifier.Object{objectplanmodifier.RequiresReplace()},"
	otherUpdates   = "is unknown in every update that does not configure it"
)

var fillsObject = method("Create", "resp.State.Raw = req.Plan.Raw\n"+sets("n", "struct{ A string `tfsdk:\"a\"` }{\"x\"}"))

var grownDefault = nested(computed+`Default: objectdefault.StaticValue(types.ObjectValueMust(
	map[string]attr.Type{"kept": types.BoolType«|, "a": types.StringType»}, map[string]attr.Value{"kept": types.BoolValue(true)«|, "a": types.StringValue("x")»}))`,
	kept+gained(str("Optional: true, Computed: true")))

var upgrades = map[string]upgrade{
	"new default":           {change{name + gained(str(computed+basic)), `breaking a is a new optional argument that defaults to "basic", so existing objects plan an update`}, "", "update"},
	"new default replaces":  {change{name + gained(str(computed+basic+modified("RequiresReplace"))), `breaking a is a new optional argument that defaults to "basic", so existing objects are replaced`}, "", "replace"},
	"new default spared":    {change{name + gained(str(computed+basic+modified("RequiresReplaceIfConfigured"))), `breaking a is a new optional argument that defaults to "basic", so existing objects plan an update`}, "", "update"},
	"new read-only default": {change{name + gained(str("Computed: true, "+basic)), "breaking a is a new read-only attribute that defaults"}, "", "update"},
	"new default backfilled": {change{name + gained(str(computed+basic)+method("Read", `var a types.String
		resp.Diagnostics.Append(req.State.GetAttribute(ctx, path.Root("a"), &a)...)
		if a.IsNull() {`+sets("a", `"basic"`)+"}")), "compatible a is a new optional argument"}, "", "nothing"},
	"new default misfilled": {change{name + gained(str(computed+basic)+method("Read", sets("a", `"other"`))), "breaking a is a new optional argument that defaults"}, "", "update"},
	"new default read": {change{name + gained(str(computed+basic)+method("Read", sets("a", `os.Getenv("NOT_SET")`))),
		`undetermined a is a new optional argument that defaults to "basic", so existing objects plan an update unless Read fills in`}, "", "update"},
	"new default in element":   {change{list("", "", kept+gained(str(computed+basic))), "breaking l.a is a new optional argument that defaults"}, "l = [{}]", "update"},
	"new default under parent": {change{list(replacesList, "", kept+gained(str(computed+basic))), `breaking l.a is a new optional argument that defaults to "basic", so existing objects are replaced`}, "l = [{}]", "replace"},
	"new default in new":       {change{name + gained(nested("Optional: true", str(computed+basic))), "compatible n is a new optional argument"}, "", "nothing"},
	"new argument filled":      {change{name + gained(str("Optional: true")+method("Read", sets("a", `types.StringValue(os.Getenv("NOT_SET"))`))), "breaking a is a new optional argument that Read always fills in"}, "", "update"},
	"now filled":               {change{str("Optional: true") + gained(method("Read", sets("a", `"x"`))), "breaking a is now always filled in by Read"}, "", "update"},
	"filled as before":         {change{str("Optional: true, "+gained(modified("UseStateForUnknown"))) + method("Read", sets("a", `"x"`)), ""}, `a = "x"`, "nothing"},
	"new argument replaces":    {change{name + gained(str("Optional: true, "+modified("RequiresReplace"))), "compatible a is a new optional argument"}, renamed, "update"},
	"new computed":             {change{name + gained(str(computed)), "compatible a is a new optional argument"}, "", "nothing"},
	"new computed replaces":    {change{name + gained(str(computed+modified("RequiresReplace"))), "breaking a " + otherUpdates}, renamed, "replace"},
	"new computed kept":        {change{name + gained(str(computed+modified("UseStateForUnknown", "RequiresReplace"))), "compatible a is a new"}, renamed, "update"},
	"new computed not kept":    {change{name + gained(str(computed+modified("UseNonNullStateForUnknown", "RequiresReplace"))), "breaking a " + otherUpdates}, renamed, "replace"},
	"new computed child":       {change{name + list(replacesList, "", kept+gained(str("Computed: true"))), "breaking l.a " + otherUpdates}, renamed + "\nl = [{}]", "replace"},

	"default gained":  {change{str("Optional: true, " + gained("Computed: true, "+basic)), `breaking a now defaults to "basic", so existing objects plan an update`}, "", "update"},
	"default imposed": {change{str(computed + gained(basic)), `breaking a now defaults to "basic", so existing objects plan an update if they have another value`}, "", "update"},
	"default changed": {change{str(computed + `Default: stringdefault.StaticString("«x|y»"), ` + modified("RequiresReplace")), `breaking a now defaults to "y" instead of "x", so existing objects are replaced`}, "", "replace"},
	"default grew":    {change{grownDefault, "breaking n has new members in its default\ncompatible n.a is a new"}, "", "update"},
	"default grew and is read": {change{grownDefault + gained(method("Read", `resp.State.SetAttribute(ctx, path.Root("n").AtName("a"), types.StringValue("x"+os.Getenv("NOT_SET")))`)),
		"undetermined n has new members in its default\ncompatible n.a is a new"}, "", "nothing"},
	"default lost":    {change{str(computed + "«" + basic + "|»"), `undetermined a no longer defaults to "basic": existing objects keep that`}, "", "nothing"},
	"computed lost":   {change{str("Optional: true, «Computed: true, " + basic + "|»"), "breaking a is no longer computed"}, "", "update"},
	"computed gained": {change{name + str("Optional: true, "+gained("Computed: true, ")+modified("RequiresReplace")), "breaking a " + otherUpdates + "\ncompatible a is now computed"}, renamed, "replace"},
	"made settable": {change{nested("«|Optional: true, »Computed: true", str("«Computed|Optional»: true")) + fillsObject,
		"breaking n no longer keeps its stored value when it is not configured\ncompatible n can now be configured"}, "", "update"},
	"made settable well": {change{nested("«|Optional: true, »Computed: true", str("«|Optional: true, »Computed: true")) + fillsObject, "compatible n can now be configured"}, "", "nothing"},
	"write-only lost":    {change{str("Optional: true«, WriteOnly: true|»"), "breaking a is no longer write-only"}, `a = "x"`, "update"},
	"sensitive lost":     {change{str("Optional: true«, Sensitive: true|»"), "undetermined a is no longer sensitive"}, `a = "x"`, "update"},

	"keeper lost":      {change{name + str(computed+"«"+modified("UseStateForUnknown", "RequiresReplace")+"|"+modified("RequiresReplace")+"»"), "breaking a " + otherUpdates}, renamed, "replace"},
	"keeper too late":  {change{name + str(computed+"«"+modified("UseStateForUnknown", "RequiresReplace")+"|"+modified("RequiresReplace", "UseStateForUnknown")+"»"), ""}, renamed, "update"},
	"only keeper lost": {change{name + str("Computed: true, «"+modified("UseStateForUnknown")+"|»"), ""}, renamed, "update"},
	"hoisted":          {change{list(gained(replacesList), "«"+replacesObject+"|»", kept), "breaking l now forces replacement when it is removed"}, "l = [{}«, {}|»]", "replace"},
	"lowered":          {change{list("«"+replacesList+"|»", gained(replacesObject), kept), ""}, "l = [{}«, {}|»]", "update"},
	"hoisted in vain": {change{nested("Required: true"+gained(", "+strings.TrimSuffix(replacesObject, ",")), str("Required: true, «"+modified("RequiresReplace")+"|»")), ""},
		`n = { a = "x" }`, "nothing"},
	"write-only replaces": {change{str("Optional: true, WriteOnly: true, " + gained(modified("RequiresReplace"))), ""}, `a = "«x|y»"`, "nothing"},

	"new exactly one":   {change{name + gained(str(validated(`v.ExactlyOneOf(path.MatchRoot("name"))`))), "breaking a now needs exactly one of a, name\ncompatible a is a new"}, "", "error"},
	"new alternative":   {change{`"name": schema.StringAttribute{«Required|Optional»: true},` + "\n" + gained(str(validated(`v.ExactlyOneOf(path.MatchRoot("name"))`))), "compatible a is a new\ncompatible name is now optional"}, `name = "a"`, "nothing"},
	"new companion":     {change{gained(name) + str(validated(gained(`v.AlsoRequires(path.MatchRoot("name"))`))), "breaking a now also requires name\ncompatible name is a new"}, `a = "x"`, "error"},
	"new needs old":     {change{name + gained(str(validated(`v.AlsoRequires(path.MatchRoot("name"))`))), "compatible a is a new"}, "", "nothing"},
	"new conflict":      {change{name + str(validated(gained(`v.ConflictsWith(path.MatchRoot("name"))`))), "breaking a now conflicts with name"}, "a = \"x\"\nname = \"a\"", "error"},
	"weaker relation":   {change{name + str(validated(`v.«ExactlyOneOf|ConflictsWith»(path.MatchRoot("name"))`)), ""}, `a = "x"`, "nothing"},
	"stricter relation": {change{name + str(validated(`v.«AtLeastOneOf|ExactlyOneOf»(path.MatchRoot("name"))`)), "breaking a now needs exactly one"}, "a = \"x\"\nname = \"a\"", "error"},
	"relation in absent block": {change{name + gained(`"b": schema.SingleNestedBlock{Attributes: map[string]schema.Attribute{`+str(validated(`v.AtLeastOneOf(path.MatchRoot("name"))`))+"}},"),
		"breaking b.a now needs at least one of b.a, name\ncompatible b is a new"}, "", "error"},
	"relation in absent object": {change{name + gained(nested("Optional: true", str(validated(`v.AtLeastOneOf(path.MatchRoot("name"))`)))), "compatible n is a new"}, "", "nothing"},
	"demanded by code": {change{name + method("ValidateConfig", gained(`var name types.String
		resp.Diagnostics.Append(req.Config.GetAttribute(ctx, path.Root("name"), &name)...)
		if name.IsNull() { resp.Diagnostics.AddError("No name", "") }`)), "breaking name is now required"}, "", "error"},
	"size of blocks": {change{`"b": schema.ListNestedBlock{Validators: []validator.List{«|listvalidator.SizeAtLeast(1)»}},`, ""}, "", "nothing"},
	"new pattern":    {change{str(validated(gained("v.RegexMatches(regexp.MustCompile(`^x`), \"\")"))), "breaking a has a new or changed validator, RegexMatches, that rejects"}, `a = "a"`, "error"},
	"custom type":    {change{str("Optional: true«|, CustomType: jsontypes.NormalizedType{}»"), "undetermined a has a new custom type, NormalizedType, that may reject"}, `a = "x"`, "error"},

	"smaller float":    {change{`"a": schema.Float«64|32»Attribute{Optional: true},`, "breaking a now accepts only numbers that fit a 32-bit float"}, "a = 1e100", "error"},
	"whole elements":   {change{`"a": schema.ListAttribute{Optional: true, ElementType: types.«Float|Int»64Type},`, "breaking a now accepts only whole numbers in each element"}, "a = [1.5]", "error"},
	"object to nested": {change{`"n": schema.«ObjectAttribute{Optional: true, AttributeTypes: map[string]attr.Type{"a": types.StringType}|SingleNestedAttribute{Optional: true, Attributes: map[string]schema.Attribute{` + str("Optional: true") + `}»},`, "compatible n changed from object({a = string}) to nested object"}, `n = { a = "x" }`, "nothing"},
	"nested to object": {change{`"n": schema.«SingleNestedAttribute{Optional: true, Attributes: map[string]schema.Attribute{` + str("Optional: true") + `}|ObjectAttribute{Optional: true, AttributeTypes: map[string]attr.Type{"a": types.StringType}»},`, "breaking n changed from nested object to"}, `n = {}`, "error"},
	"to dynamic":       {change{`"a": schema.«String|Dynamic»Attribute{Optional: true},`, "breaking a changed from string to dynamic, and its stored type changed"}, `a = "x"`, "error"},
}

func TestUpgrades(t *testing.T) {
	changes := map[string]change{}
	for name, u := range upgrades {
		changes[name] = u.change
	}
	verify(t, changes)
}

// TestUpgradesWithOpenTofu applies each configuration with the old version, and plans it with the new.
func TestUpgradesWithOpenTofu(t *testing.T) {
	t.Parallel()
	testprovider.Need(t, "tofu")
	if testing.Short() {
		t.Skip("it compiles two providers for each case")
	}
	var modules []testprovider.Files
	for _, u := range upgrades {
		old, now := u.sides()
		modules = append(modules, testprovider.Expand(t, old), testprovider.Expand(t, now))
	}
	binary := testprovider.Build(t, modules...)
	for name, u := range upgrades {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			dir := t.TempDir()
			run := func(source, config string, args ...string) (int, string) {
				text := fmt.Sprintf("terraform {\nrequired_providers {\nexample = { source = %q }\n}\n}\nresource \"example_thing\" \"it\" {\n%s\n}\n", testprovider.Address, config)
				if err := os.WriteFile(filepath.Join(dir, "main.tf"), []byte(text), 0o644); err != nil {
					t.Fatal(err)
				}
				return binary.Start(t, testprovider.Expand(t, source)).Run(append([]string{"-chdir=" + dir}, args...)...)
			}
			old, now := u.sides()
			applied, next := change{source: u.config}.sides()
			if status, output := run(old, applied, "apply", "-auto-approve"); status != 0 {
				t.Fatal(output)
			}
			status, output := run(now, next, "plan", "-detailed-exitcode")
			plans := []string{"nothing", "error", "update"}[status]
			if strings.Contains(output, "must be replaced") {
				plans = "replace"
			}
			if plans != u.plans {
				t.Errorf("it plans %s, not %s:\n%s", plans, u.plans, output)
			}
		})
	}
}
