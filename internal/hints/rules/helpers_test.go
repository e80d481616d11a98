package rules_test

import (
	"fmt"
	"go/format"
	"maps"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/tfpf-ls/tfpf-ls/internal/hints/fixes"
	"github.com/tfpf-ls/tfpf-ls/internal/testprovider"
)

func TestHelpersFitTheFramework(t *testing.T) {
	for version, lacks := range map[string][]string{
		"v1.6.1":  {"Dynamic", "Int32", "Float32"},
		"v1.9.0":  {"Int32", "Float32"},
		"v1.19.0": nil,
	} {
		for name, text := range fixes.HelperFiles(version) {
			if formatted, err := format.Source([]byte(text)); err != nil || string(formatted) != text {
				t.Errorf("%s for %s is not formatted: %v", name, version, err)
			}
			if got, want := strings.Count(text, ") PlanModify"), 12-len(lacks); got != want {
				t.Errorf("%s for %s serves %d types, want %d", name, version, got, want)
			}
			for _, kind := range lacks {
				if strings.Contains(text, kind) {
					t.Errorf("%s for %s uses %s", name, version, kind)
				}
			}
		}
	}
}

// everyType is a resource with a Computed attribute of each type, all of which follow "input".
func everyType() (source string) {
	classes := map[string]string{
		"Bool": "", "Dynamic": "", "Float32": "", "Float64": "", "Int32": "", "Int64": "", "Number": "", "String": "",
		"List": "ElementType: types.StringType,", "Map": "ElementType: types.StringType,", "Set": "ElementType: types.StringType,",
		"Object": `AttributeTypes: map[string]attr.Type{"a": types.StringType},`,
	}
	source = `"input": schema.StringAttribute{Optional: true},
"other": schema.StringAttribute{Optional: true},
`
	for _, class := range slices.Sorted(maps.Keys(classes)) {
		source += fmt.Sprintf(`"a_%s": schema.%sAttribute{Computed: true, %s PlanModifiers: []planmodifier.%[2]s{
	planmodifiers.ConflictsAtPlan(diag.SeverityError, path.MatchRoot("input")),
	planmodifiers.UnknownIfChanged(path.MatchRoot("input")),
}},
`, strings.ToLower(class), class, classes[class])
	}
	return source
}

const watcher = `
"other":  schema.StringAttribute{Optional: true},
"server": schema.StringAttribute{Optional: true, Computed: true},
"label": schema.StringAttribute{Optional: true, Computed: true, PlanModifiers: []planmodifier.String{
	planmodifiers.UnknownIfChanged(path.MatchRoot("server"), path.MatchRoot("list").AtAnyListIndex().AtName("port")),
}},
"list": schema.ListNestedAttribute{Optional: true, NestedObject: rule},
"set":  schema.SetNestedAttribute{Optional: true, NestedObject: rule},

var rule = schema.NestedAttributeObject{Attributes: map[string]schema.Attribute{
	"port": schema.StringAttribute{Required: true},
	"id": schema.StringAttribute{Computed: true, PlanModifiers: []planmodifier.String{
		planmodifiers.UnknownIfChanged(path.MatchRelative().AtParent().AtName("port")),
	}},
	"tag": schema.StringAttribute{Computed: true, PlanModifiers: []planmodifier.String{
		planmodifiers.UnknownIfChanged(path.MatchRoot("server")),
	}},
}}
`

// anyCase suppresses a difference of letter case, in a string or in a whole object.
const anyCase = `
type anyCase struct{}

func (anyCase) Description(context.Context) string         { return "" }
func (anyCase) MarkdownDescription(context.Context) string { return "" }

func (anyCase) PlanModifyString(_ context.Context, req planmodifier.StringRequest, resp *planmodifier.StringResponse) {
	if strings.EqualFold(req.ConfigValue.String(), req.StateValue.String()) {
		resp.PlanValue = req.StateValue
	}
}

func (anyCase) PlanModifyObject(_ context.Context, req planmodifier.ObjectRequest, resp *planmodifier.ObjectResponse) {
	if strings.EqualFold(req.ConfigValue.String(), req.StateValue.String()) {
		resp.PlanValue = req.StateValue
	}
}
`

// suppressor has a modifier on the watched value itself, on what holds it, and on what it holds.
const suppressor = `
"name":   folded,
"object": schema.SingleNestedAttribute{Optional: true, PlanModifiers: []planmodifier.Object{anyCase{}}, Attributes: map[string]schema.Attribute{"s": schema.StringAttribute{Optional: true}}},
"map":    schema.MapNestedAttribute{Optional: true, NestedObject: schema.NestedAttributeObject{Attributes: map[string]schema.Attribute{"s": folded}}},
"set":    schema.SetNestedAttribute{Optional: true, NestedObject: schema.NestedAttributeObject{Attributes: map[string]schema.Attribute{"s": folded}}},
"list": schema.ListNestedAttribute{Optional: true, NestedObject: schema.NestedAttributeObject{Attributes: map[string]schema.Attribute{
	"s": folded, "of_s": follows(path.MatchRelative().AtParent().AtName("s")),
}}},
"of_name":   follows(path.MatchRoot("name"), path.MatchRoot("of_object")),
"of_object": follows(path.MatchRoot("object").AtName("s"), path.MatchRoot("of_name")),
"of_map":    follows(path.MatchRoot("map")),
"of_set":    follows(path.MatchRoot("set")),

var folded = schema.StringAttribute{Optional: true, PlanModifiers: []planmodifier.String{anyCase{}}}

func follows(watched ...path.Expression) schema.Attribute {
	return schema.StringAttribute{Computed: true, PlanModifiers: []planmodifier.String{planmodifiers.UnknownIfChanged(watched...)}}
}
` + anyCase

func everywhere(s string) string {
	return strings.ReplaceAll(`name = "S"; object = { s = "S" }; map = { k = { s = "S" } }; set = [{ s = "S" }]; list = [{ s = "S" }]`, "S", s)
}

// TestUnknownIfChanged applies a series of changes, and checks which attributes each plan leaves unknown.
func TestUnknownIfChanged(t *testing.T) {
	if testing.Short() {
		t.Skip("it compiles a provider")
	}
	typed, nested, suppressing := expand(t, everyType()), expand(t, watcher), expand(t, suppressor)
	binary := testprovider.Build(t, typed, nested, suppressing)
	const all = "a_bool a_dynamic a_float32 a_float64 a_int32 a_int64 a_list a_map a_number a_object a_set a_string"
	type change struct{ why, arguments, unknown string }
	for name, series := range map[string]struct {
		module  testprovider.Files
		changes []change
	}{
		"every type": {typed, []change{
			{"create", `input = "a"`, all},
			{"unrelated update", `input = "a"; other = "x"`, ""},
			{"watched update", `input = "b"; other = "x"`, all},
			{"unknown input", `input = terraform_data.late.id; other = "x"`, all + " input"},
			{"input removed", `other = "x"`, all},
		}},
		"suppressed": {suppressing, []change{
			{"create", everywhere("one"), "of_map of_name of_object of_s of_set"},
			{"only the case differs", everywhere("ONE"), ""},
			{"one change beside those", strings.Replace(everywhere("ONE"), "ONE", "two", 1), "of_name"},
			{"all change", everywhere("three"), "of_map of_name of_object of_s of_set"},
			{"all removed", "", "of_map of_name of_object of_set"},
			{"all added", everywhere("four"), "of_map of_name of_object of_s of_set"},
		}},
		"nested": {nested, []change{
			{"create", `list = [{ port = 1 }]; set = [{ port = 1 }]`, "id id label server tag tag"},
			{"a watched Computed attribute is only marked unknown", `list = [{ port = 1 }]; set = [{ port = 1 }]; other = 1`, "server"},
			{"elements added", `list = [{ port = 1 }, { port = 2 }]; set = [{ port = 1 }, { port = 2 }]`, "id id label server tag tag"},
			{"one element changed", `list = [{ port = 1 }, { port = 3 }]; set = [{ port = 1 }, { port = 2 }]`, "id label server"},
			{"element removed", `list = [{ port = 1 }]; set = [{ port = 1 }, { port = 2 }]`, "label server"},
			{"itself configured", `label = "mine"; server = "new"`, ""},
		}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			session := binary.Start(t, series.module)
			for _, c := range series.changes {
				config := "resource \"example_thing\" \"a\" {\n" + strings.ReplaceAll(c.arguments, ";", "\n") + "\n}\n"
				if strings.Contains(config, "terraform_data") {
					config += `resource "terraform_data" "late" {}`
				}
				output := session.Apply(testprovider.Step{Config: config, Outcome: testprovider.Passes})
				if got := unknownsIn(output); got != c.unknown {
					t.Errorf("%s: unknown are %q, want %q\n%s", c.why, got, c.unknown, output)
				}
			}
		})
	}
}

var (
	thingPlan   = regexp.MustCompile(`(?s)resource "example_thing" "a" \{.*?\n    \}`)
	unknownLine = regexp.MustCompile(`(\w+) += .*\(known after apply\)`)
)

// unknownsIn returns the sorted names of the thing's attributes that a plan shows as unknown.
func unknownsIn(plan string) string {
	var names []string
	for _, m := range unknownLine.FindAllStringSubmatch(thingPlan.FindString(plan), -1) {
		names = append(names, m[1])
	}
	slices.Sort(names)
	return strings.Join(names, " ")
}
