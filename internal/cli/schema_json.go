package cli

import (
	"bufio"
	"cmp"
	"encoding/json"
	"maps"
	"slices"

	tfjson "github.com/hashicorp/terraform-json"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfpf-ls/tfpf-ls/internal/schemaindex"
)

// A section is one member of a provider's object, with a schema for each type of a kind.
type section struct {
	key    string
	kind   schemaindex.Kind
	schema func(*schemaindex.Type) any
}

var (
	sections = []section{
		{"resource_schemas", schemaindex.Resource, schemaOf},
		{"data_source_schemas", schemaindex.DataSource, schemaOf},
		{"ephemeral_resource_schemas", schemaindex.Ephemeral, schemaOf},
		{"action_schemas", schemaindex.Action, actionOf},
		{"list_resource_schemas", schemaindex.ListResource, schemaOf},
	}
	nestingModes = map[schemaindex.Nesting]tfjson.SchemaNestingMode{
		schemaindex.SingleNested: tfjson.SchemaNestingModeSingle,
		schemaindex.ListNested:   tfjson.SchemaNestingModeList,
		schemaindex.SetNested:    tfjson.SchemaNestingModeSet,
		schemaindex.MapNested:    tfjson.SchemaNestingModeMap,
	}
)

// schemaJSON writes what `terraform providers schema -json` would. It converts one type at a time, because
// the whole document can take hundreds of megabytes.
func (e *Env) schemaJSON(l listing) error {
	byProvider, undetermined := map[string][]*schemaindex.Type{}, []omission{}
	for _, t := range l.types {
		byProvider[providerKey(t.Provider)] = append(byProvider[providerKey(t.Provider)], t)
		undetermined = append(undetermined, e.omissions(t)...)
	}
	functions := map[string]object{}
	for _, f := range l.functions {
		undetermined = append(undetermined, e.functionOmissions(f)...)
		if key := providerKey(f.provider); f.Gap == nil {
			if functions[key] == nil {
				functions[key] = object{}
			}
			functions[key][f.Name] = signatureOf(f)
		}
	}
	for _, p := range l.providers {
		undetermined = append(undetermined, e.openLists(p)...)
	}
	providers := object{}
	for key, types := range byProvider {
		providers[key] = providerObject(types)
	}
	for key, signatures := range functions {
		provider := providerObject(byProvider[key])
		provider["functions"], providers[key] = signatures, provider
	}
	w := bufio.NewWriter(e.Stdout)
	if err := (object{"format_version": "1.0", "provider_schemas": providers, "undetermined": undetermined}).write(w); err != nil {
		return err
	}
	_ = w.WriteByte('\n')
	return w.Flush()
}

func providerKey(p *schemaindex.Provider) string {
	const unnamed = "unknown"
	if p == nil {
		return unnamed
	}
	return cmp.Or(p.Address, p.Name, unnamed)
}

func providerObject(types []*schemaindex.Type) object {
	provider := object{}
	add := func(key string, t *schemaindex.Type, schema func(*schemaindex.Type) any) {
		if provider[key] == nil {
			provider[key] = object{}
		}
		provider[key].(object)[t.Name] = func() any { return schema(t) }
	}
	for _, t := range types {
		if t.Kind == schemaindex.ProviderBlock {
			provider["provider"] = schemaOf(t)
			continue
		}
		if t.Name == "" {
			continue
		}
		s := sections[slices.IndexFunc(sections, func(s section) bool { return s.kind == t.Kind })]
		add(s.key, t, s.schema)
		if t.Kind == schemaindex.Resource && t.Identity != nil {
			add("resource_identity_schemas", t, identityOf)
		}
	}
	return provider
}

// An object is a JSON object that is written member by member. A member that is a func() any is made at its turn.
type object map[string]any

// write leaves errors of w to its Flush.
func (o object) write(w *bufio.Writer) error {
	_ = w.WriteByte('{')
	for i, key := range slices.Sorted(maps.Keys(o)) {
		if i > 0 {
			_ = w.WriteByte(',')
		}
		if err := cmp.Or(writeValue(w, key), w.WriteByte(':'), writeValue(w, o[key])); err != nil {
			return err
		}
	}
	return w.WriteByte('}')
}

func writeValue(w *bufio.Writer, v any) error {
	switch v := v.(type) {
	case object:
		return v.write(w)
	case func() any:
		return writeValue(w, v())
	}
	data, err := json.Marshal(v)
	if err == nil {
		_, err = w.WriteString(printableJSON(string(data)))
	}
	return err
}

func schemaOf(t *schemaindex.Type) any {
	return &tfjson.Schema{Version: uint64(max(t.Schema.Version, 0)), Block: blockOf(t.Schema.Root)}
}

func actionOf(t *schemaindex.Type) any { return &tfjson.ActionSchema{Block: blockOf(t.Schema.Root)} }

func identityOf(t *schemaindex.Type) any {
	identity := &tfjson.IdentitySchema{Version: uint64(max(t.Identity.Version, 0)), Attributes: map[string]*tfjson.IdentityAttribute{}}
	for _, a := range t.Identity.Root.Children {
		if printed(a) && a.Type.Complete() {
			text, _ := description(a)
			identity.Attributes[a.Name] = &tfjson.IdentityAttribute{
				IdentityType: ctyOf(a.Type), Description: text,
				RequiredForImport: a.RequiredForImport.IsTrue(), OptionalForImport: a.OptionalForImport.IsTrue(),
			}
		}
	}
	return identity
}

func blockOf(a *schemaindex.Attribute) *tfjson.SchemaBlock {
	block := &tfjson.SchemaBlock{Attributes: attributesOf(a), NestedBlocks: map[string]*tfjson.SchemaBlockType{}, Deprecated: a.Deprecation.Value != ""}
	block.Description, block.DescriptionKind = describe(a)
	for _, child := range a.Children {
		if child.Block && printed(child) {
			block.NestedBlocks[child.Name] = &tfjson.SchemaBlockType{NestingMode: nestingModes[child.Nesting], Block: blockOf(child)}
		}
	}
	return block
}

func attributesOf(parent *schemaindex.Attribute) map[string]*tfjson.SchemaAttribute {
	attributes := map[string]*tfjson.SchemaAttribute{}
	for _, a := range parent.Children {
		if a.Block || !printed(a) {
			continue
		}
		j := &tfjson.SchemaAttribute{
			Required: a.Required.IsTrue(), Optional: a.Optional.IsTrue(), Computed: a.Computed.IsTrue(),
			Sensitive: a.Sensitive.IsTrue(), WriteOnly: a.WriteOnly.IsTrue(), Deprecated: a.Deprecation.Value != "",
		}
		j.Description, j.DescriptionKind = describe(a)
		if a.Nesting == schemaindex.NotNested {
			j.AttributeType = ctyOf(a.Type)
		} else {
			j.AttributeNestedType = &tfjson.SchemaNestedAttributeType{NestingMode: nestingModes[a.Nesting], Attributes: attributesOf(a)}
		}
		attributes[a.Name] = j
	}
	return attributes
}

func describe(a *schemaindex.Attribute) (string, tfjson.SchemaDescriptionKind) {
	text, markdown := description(a)
	if markdown {
		return text, tfjson.SchemaDescriptionKindMarkdown
	}
	return text, tfjson.SchemaDescriptionKindPlain
}

// ctyOf converts a type that is complete.
func ctyOf(t *schemaindex.DataType) cty.Type {
	switch t.Kind {
	case schemaindex.String:
		return cty.String
	case schemaindex.Bool:
		return cty.Bool
	case schemaindex.Dynamic:
		return cty.DynamicPseudoType
	case schemaindex.List:
		return cty.List(ctyOf(t.Elem))
	case schemaindex.Set:
		return cty.Set(ctyOf(t.Elem))
	case schemaindex.Map:
		return cty.Map(ctyOf(t.Elem))
	case schemaindex.Object:
		attrs := map[string]cty.Type{}
		for name, attr := range t.Attrs {
			attrs[name] = ctyOf(attr)
		}
		return cty.Object(attrs)
	case schemaindex.Tuple:
		elems := make([]cty.Type, len(t.Elems))
		for i, elem := range t.Elems {
			elems[i] = ctyOf(elem)
		}
		return cty.Tuple(elems)
	}
	return cty.Number
}
