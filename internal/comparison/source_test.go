package comparison

import (
	"fmt"
	"strings"

	"github.com/tfpf-ls/tfpf-ls/internal/hints/fixes"
	"github.com/tfpf-ls/tfpf-ls/internal/schemaindex"
)

// api stands for a server that returns what it was sent, and makes up the rest.
const api = `
func fresh() string { return fmt.Sprint("api-", rand.Uint64()) }

func echo[T attr.Value](ctx context.Context, v T, name string) T {
	raw, _ := v.ToTerraformValue(ctx)
	reply, _ := v.Type(ctx).ValueFromTerraform(ctx, complete(raw, name))
	return reply.(T)
}

func complete(v tftypes.Value, name string) tftypes.Value {
	v, _ = tftypes.Transform(v, func(at *tftypes.AttributePath, v tftypes.Value) (tftypes.Value, error) {
		switch last, named := at.LastStep().(tftypes.AttributeName); {
		case v.IsKnown():
			return v, nil
		case named:
			return invent(v.Type(), string(last)), nil
		}
		return invent(v.Type(), name), nil
	})
	return v
}

func invent(t tftypes.Type, name string) tftypes.Value {
	if strings.HasSuffix(name, "` + nullFromAPI + `") {
		return tftypes.NewValue(t, nil)
	}
	switch t := t.(type) {
	case tftypes.List:
		return tftypes.NewValue(t, []tftypes.Value{invent(t.ElementType, "")})
	case tftypes.Set:
		return tftypes.NewValue(t, []tftypes.Value{invent(t.ElementType, "")})
	case tftypes.Map:
		return tftypes.NewValue(t, map[string]tftypes.Value{"k0": invent(t.ElementType, "")})
	case tftypes.Object:
		members := map[string]tftypes.Value{}
		for name, member := range t.AttributeTypes {
			members[name] = invent(member, name)
		}
		return tftypes.NewValue(t, members)
	}
	return tftypes.NewValue(t, fresh())
}
`

// fixture returns the text from which testprovider makes a provider with the resources.
func fixture(resources []*resource) string {
	text := "-- internal/provider/api.go --\nimport \"math/rand/v2\"\n" + api
	const helper = fixes.DefaultHelpers + "/unknown_if_changed.go"
	text += "-- " + helper + " --\n" + fixes.HelperFiles(*framework)[helper]
	for _, r := range resources {
		text += "-- internal/provider/" + r.name + ".go --\n" + r.source()
	}
	return text
}

const resourceSource = `
type RESOURCEModel struct {
FIELDS}

func (r *RESOURCE) Schema(_ context.Context, _ resource.SchemaRequest, resp *resource.SchemaResponse) {
resp.Schema = schema.Schema{
SCHEMA}
}

func (r *RESOURCE) Create(ctx context.Context, req resource.CreateRequest, resp *resource.CreateResponse) {
var plan RESOURCEModel
resp.Diagnostics.Append(req.Plan.Get(ctx, &plan)...)
CREATE
resp.Diagnostics.Append(resp.State.Set(ctx, &plan)...)
}

func (r *RESOURCE) Update(ctx context.Context, req resource.UpdateRequest, resp *resource.UpdateResponse) {
var plan, state RESOURCEModel
resp.Diagnostics.Append(req.Plan.Get(ctx, &plan)...)
resp.Diagnostics.Append(req.State.Get(ctx, &state)...)
UPDATE
resp.Diagnostics.Append(resp.State.Set(ctx, &plan)...)
}
`

func (r *resource) source() string {
	var fields, create, update strings.Builder
	for _, a := range r.root.children {
		field := strings.ToUpper(a.name[:1]) + a.name[1:]
		names := strings.NewReplacer(".X", "."+field, "NAME", a.name)
		fmt.Fprintf(&fields, "%s types.%s `tfsdk:%q`\n", field, a.kind, a.name)
		fmt.Fprintln(&create, names.Replace(a.create.code))
		fmt.Fprintln(&update, names.Replace(a.update.code))
	}
	return strings.NewReplacer("RESOURCE", r.name, "FIELDS", fields.String(), "SCHEMA", r.root.childrenSource(),
		"CREATE", create.String(), "UPDATE", update.String()).Replace(resourceSource)
}

// statements shows what Create and Update do besides echoing.
func (r *resource) statements() (text string) {
	for _, a := range r.root.children {
		text += when(a.create != echo || a.update != echo, fmt.Sprintf(" %s: Create has %q, Update has %q\n", a.name, a.create.code, a.update.code))
	}
	return text
}

func (a *attribute) childrenSource() string {
	var attributes, blocks string
	for _, child := range a.children {
		if entry := fmt.Sprintf("%q: %s,\n", child.name, child.source()); child.block {
			blocks += entry
		} else {
			attributes += entry
		}
	}
	return "Attributes: map[string]schema.Attribute{\n" + attributes + "},\n" + when(blocks != "", "Blocks: map[string]schema.Block{\n"+blocks+"},\n")
}

func (a *attribute) source() string {
	pkg := strings.ToLower(string(a.kind))
	fields := when(a.required, "Required: true, ") + when(a.optional, "Optional: true, ") + when(a.computed, "Computed: true, ") +
		when(a.writeOnly, "WriteOnly: true, ") + modifiersSource(a.kind, a.modifiers)
	switch {
	case a.defaultValue == nil:
	case a.kind == schemaindex.String:
		fields += fmt.Sprintf("Default: stringdefault.StaticString(%q), ", a.defaultValue)
	default:
		fields += fmt.Sprintf("Default: %sdefault.StaticValue(%s), ", pkg, a.valueSource(a.defaultValue))
	}
	if a.validated {
		fields += fmt.Sprintf("Validators: []validator.%s{%svalidator.%sAtLeast(1)}, ", a.kind, pkg, either(a.kind == schemaindex.String, "Length", "Size"))
	}
	class := either(a.block, "Block", "Attribute")
	switch {
	case !a.nested:
		return fmt.Sprintf("schema.%sAttribute{%s%s}", a.kind, fields, when(a.kind != schemaindex.String, "ElementType: types.StringType"))
	case a.kind == schemaindex.Object:
		return fmt.Sprintf("schema.SingleNested%s{%s\n%s}", class, fields, a.childrenSource())
	}
	return fmt.Sprintf("schema.%sNested%s{%sNestedObject: schema.Nested%[2]sObject{%[4]s\n%s}}",
		a.kind, class, fields, modifiersSource(schemaindex.Object, a.elementModifiers), a.childrenSource())
}

func modifiersSource(kind schemaindex.TypeKind, names []string) string {
	var calls []string
	for _, name := range names {
		calls = append(calls, either(strings.HasSuffix(name, ")"), name, strings.ToLower(string(kind))+"planmodifier."+name+"()"))
	}
	return when(len(calls) > 0, fmt.Sprintf("PlanModifiers: []planmodifier.%s{%s}, ", kind, strings.Join(calls, ", ")))
}

func (a *attribute) typeSource() string {
	switch a.kind {
	case schemaindex.String:
		return "types.StringType"
	case schemaindex.Object:
		return "types.ObjectType{AttrTypes: " + a.partsSource() + "}"
	}
	return fmt.Sprintf("types.%sType{ElemType: %s}", a.kind, a.partsSource())
}

// partsSource returns the type of a collection's elements, or the types of an object's members.
func (a *attribute) partsSource() string {
	switch {
	case !a.nested:
		return when(a.kind != schemaindex.String, "types.StringType")
	case a.isCollection():
		return a.element().typeSource()
	}
	var members string
	for _, child := range a.children {
		members += fmt.Sprintf("%q: %s, ", child.name, child.typeSource())
	}
	return "map[string]attr.Type{" + members + "}"
}

func (a *attribute) element() *attribute {
	if !a.nested {
		return &attribute{kind: schemaindex.String}
	}
	return &attribute{kind: schemaindex.Object, nested: true, children: a.children}
}

func (a *attribute) valueSource(value any) string {
	var parts string
	switch {
	case value == nil:
		return fmt.Sprintf("types.%sNull(%s)", a.kind, a.partsSource())
	case a.kind == schemaindex.String:
		return fmt.Sprintf("types.StringValue(%q)", value)
	case a.kind == schemaindex.Object:
		for _, child := range a.children {
			parts += fmt.Sprintf("%q: %s, ", child.name, child.valueSource(member(value, child.name)))
		}
	default:
		for i, element := range a.objects(value) {
			parts += when(a.kind == schemaindex.Map, fmt.Sprintf("%q: ", elementKey(i))) + a.element().valueSource(element) + ", "
		}
	}
	keyed := a.kind == schemaindex.Object || a.kind == schemaindex.Map
	return fmt.Sprintf("types.%sValueMust(%s, %sattr.Value{%s})", a.kind, a.partsSource(), either(keyed, "map[string]", "[]"), parts)
}

func when(condition bool, text string) string { return either(condition, text, "") }

func either[T any](condition bool, then, otherwise T) T {
	if condition {
		return then
	}
	return otherwise
}
