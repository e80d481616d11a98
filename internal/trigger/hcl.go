package trigger

import (
	"cmp"
	"strings"

	"github.com/hashicorp/hcl/v2/hclwrite"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfpf-ls/tfpf-ls/internal/schemaindex"
)

// label is the name that a trigger gives its one instance of the type.
const label = "example"

// A writer writes one configuration.
type writer struct {
	config Config
	file   *hclwrite.Body
	// byVariable says that a pending value is unknown only in validation, and not in the plan too.
	byVariable bool
	names      map[string]bool
}

// writeStep returns one of a case's configurations as HCL.
func writeStep(t *schemaindex.Type, config Config, course Course) string {
	file := hclwrite.NewEmptyFile()
	w := writer{config, file.Body(), course == Validate, map[string]bool{}}
	if t.Function != nil {
		w.call(t.Function)
		return string(file.Bytes())
	}
	name := cmp.Or(t.Name, t.GoName)
	block := hclwrite.NewBlock(cmp.Or(strings.TrimSuffix(t.Kind.Prefix(), "."), "resource"), []string{name, label})
	body := block.Body()
	switch t.Kind {
	case schemaindex.ProviderBlock:
		block.SetLabels([]string{name})
	case schemaindex.ListResource:
		body.SetAttributeRaw("provider", reference(providerName(t)))
		fallthrough
	case schemaindex.Action:
		body = body.AppendNewBlock("config", nil).Body()
	}
	w.body(body, t.Schema.Root, 0)
	if course == Import {
		imports := w.before("import")
		imports.SetAttributeRaw("to", reference(name, label))
		imports.SetAttributeValue("id", cty.StringVal(label))
	}
	if t.Kind == schemaindex.Action {
		invokes := w.before("resource", "terraform_data", label).AppendNewBlock("lifecycle", nil).Body().AppendNewBlock("action_trigger", nil).Body()
		invokes.SetAttributeRaw("events", hclwrite.TokensForTuple([]hclwrite.Tokens{reference("after_create")}))
		invokes.SetAttributeRaw("actions", hclwrite.TokensForTuple([]hclwrite.Tokens{reference("action", name, label)}))
	}
	w.file.AppendBlock(block)
	return string(file.Bytes())
}

func providerName(t *schemaindex.Type) string {
	prefix, _, _ := strings.Cut(t.Name, "_")
	return prefix
}

// before adds a block ahead of the type's own.
func (w writer) before(kind string, labels ...string) *hclwrite.Body {
	defer w.file.AppendNewline()
	return w.file.AppendNewBlock(kind, labels).Body()
}

func reference(names ...string) hclwrite.Tokens {
	return hclwrite.TokensForIdentifier(strings.Join(names, "."))
}

// body writes the children of an object, for one element of the collection that it is in.
func (w writer) body(body *hclwrite.Body, object *schemaindex.Attribute, element int) {
	for _, a := range object.Children {
		if w.config.Has(a) && !a.Block {
			body.SetAttributeRaw(a.Name, w.expression(a, element))
		}
	}
	for _, a := range object.Children {
		if !a.Block {
			continue
		}
		for i := range w.config[a].Values {
			w.body(w.block(body, a, i == 0 && w.config[a].Pending), a, element+i)
		}
	}
}

// block adds a block, and returns its body. One that is pending makes all those of its name unknown.
func (w writer) block(parent *hclwrite.Body, a *schemaindex.Attribute, pending bool) *hclwrite.Body {
	if !pending {
		return parent.AppendNewBlock(a.Name, nil).Body()
	}
	dynamic := parent.AppendNewBlock("dynamic", []string{a.Name}).Body()
	dynamic.SetAttributeRaw("for_each", w.pending(a, hclwrite.TokensForValue(cty.TupleVal([]cty.Value{cty.True}))))
	return dynamic.AppendNewBlock("content", nil).Body()
}

func (w writer) expression(a *schemaindex.Attribute, element int) hclwrite.Tokens {
	setting := w.config[a]
	inner := w
	if setting.Pending { // the value is written where nothing more may be referred to
		inner.names = nil
	}
	t, _ := scalarOf(a)
	var parts []hclwrite.Tokens
	for i := range setting.Values {
		if a.Nesting != schemaindex.NotNested {
			parts = append(parts, inner.object(a, element+i))
			continue
		}
		parts = append(parts, hclwrite.TokensForValue(valueOf(t, setting.at(element+i))))
	}
	switch {
	case len(parts) > 0 && setting.ElementNull:
		parts[0] = reference("null")
	case len(parts) > 0 && setting.ElementPending:
		parts[0] = inner.pending(a, parts[0])
	}
	tokens := collect(a, parts)
	if setting.Pending {
		return w.pending(a, tokens)
	}
	return tokens
}

func (w writer) object(a *schemaindex.Attribute, element int) hclwrite.Tokens {
	var members []hclwrite.ObjectAttrTokens
	for _, child := range a.Children {
		if w.config.Has(child) {
			members = append(members, hclwrite.ObjectAttrTokens{Name: memberName(child.Name), Value: w.expression(child, element)})
		}
	}
	return hclwrite.TokensForObject(members)
}

func memberName(name string) hclwrite.Tokens {
	if name == "for" { // it would begin an expression
		return hclwrite.TokensForValue(cty.StringVal(name))
	}
	return reference(name)
}

// collect makes an attribute's value of its elements, or returns the only part of one that is not a collection.
func collect(a *schemaindex.Attribute, parts []hclwrite.Tokens) hclwrite.Tokens {
	switch {
	case !isCollection(a):
		return parts[0]
	case a.Nesting != schemaindex.MapNested && (a.Type == nil || a.Type.Kind != schemaindex.Map):
		return hclwrite.TokensForTuple(parts)
	}
	var entries []hclwrite.ObjectAttrTokens
	for i, key := range keysOf(a, len(parts)) {
		entries = append(entries, hclwrite.ObjectAttrTokens{Name: hclwrite.TokensForValue(cty.StringVal(key)), Value: parts[i]})
	}
	return hclwrite.TokensForObject(entries)
}

// pending returns an expression that has a value only later.
func (w writer) pending(a *schemaindex.Attribute, value hclwrite.Tokens) hclwrite.Tokens {
	if w.names == nil {
		return value
	}
	name := strings.ReplaceAll(a.Path(), ".", "_") + "_value" // some names are reserved
	for w.names[name] {
		name += "_too"
	}
	w.names[name] = true
	if w.byVariable {
		w.before("variable", name).SetAttributeRaw("default", value)
		return reference("var", name)
	}
	w.before("resource", "terraform_data", name).SetAttributeRaw("input", value)
	return reference("terraform_data", name, "output")
}

// valueOf returns one of the Values of a Setting, for a type.
func valueOf(t *schemaindex.DataType, value any) cty.Value {
	switch value := value.(type) {
	case string:
		return cty.StringVal(value)
	case bool:
		return cty.BoolVal(value)
	case int64:
		return cty.NumberIntVal(value)
	case float64:
		return cty.NumberFloatVal(value)
	}
	n, _ := value.(Shape)
	part := func(t *schemaindex.DataType) cty.Value { return valueOf(t, n.Part(t)) }
	members := map[string]cty.Value{}
	var elements []cty.Value
	switch t.Kind {
	case schemaindex.Map:
		members["a"] = part(t.Elem)
	case schemaindex.Object:
		for name, member := range t.Attrs {
			members[name] = part(member)
		}
	case schemaindex.Tuple:
		for _, element := range t.Elems {
			elements = append(elements, part(element))
		}
		return cty.TupleVal(elements)
	default:
		return cty.TupleVal([]cty.Value{part(t.Elem)})
	}
	return cty.ObjectVal(members)
}
