package extract_test

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	tfjson "github.com/hashicorp/terraform-json"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfpf-ls/tfpf-ls/internal/schemaindex"
	"github.com/tfpf-ls/tfpf-ls/internal/testprovider"
)

// outlines has the sorted shapes of each type's attributes, by its address.
type outlines map[string][]string

func (o outlines) add(address string, root *schemaindex.Attribute) {
	o[address] = []string{}
	for a := range root.Descendants() {
		o[address] = append(o[address], strings.Join(shape(a), " "))
	}
	slices.Sort(o[address])
}

// OpenTofu prints neither actions nor list resources, so for those the fixtures' listings are the only check.
func TestIdiomsAreWhatOpenTofuPrints(t *testing.T) {
	t.Parallel()
	if testing.Short() {
		t.Skip("it compiles providers")
	}
	testprovider.Need(t, "tofu")
	modules := map[string]testprovider.Files{}
	for _, f := range fixtures(t, "idioms") {
		modules[f.name] = testprovider.Expand(t, f.source)
	}
	binary, empty := testprovider.Build(t, slices.Collect(maps.Values(modules))...), emptyModule(t)
	for name, files := range modules {
		t.Run(name, func(t *testing.T) {
			got := outlines{}
			for _, typ := range read(t, empty, files) {
				if typ.Registered.IsTrue() && typ.Kind != schemaindex.Action && typ.Kind != schemaindex.ListResource {
					got.add(typ.Address(), typ.Schema.Root)
				}
			}
			if diff := cmp.Diff(printed(t, binary.Start(t, files)), got); diff != "" {
				t.Errorf("-OpenTofu +evaluated:\n%s", diff)
			}
		})
	}
}

func printed(t *testing.T, tofu *testprovider.Session) outlines {
	t.Helper()
	var schemas tfjson.ProviderSchemas
	status, output := tofu.Run("providers", "schema", "-json")
	if err := json.Unmarshal([]byte(output), &schemas); status != 0 || err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	p, all := schemas.Schemas[testprovider.Address], outlines{}
	for kind, types := range map[schemaindex.Kind]map[string]*tfjson.Schema{
		schemaindex.ProviderBlock: {"example": p.ConfigSchema},
		schemaindex.Resource:      p.ResourceSchemas,
		schemaindex.DataSource:    p.DataSourceSchemas,
		schemaindex.Ephemeral:     p.EphemeralResourceSchemas,
	} {
		for name, s := range types {
			root := &schemaindex.Attribute{}
			addChildren(root, s.Block)
			all.add(kind.Prefix()+name, root)
		}
	}
	return all
}

func addChildren(parent *schemaindex.Attribute, block *tfjson.SchemaBlock) {
	add := func(name string, j *tfjson.SchemaAttribute) *schemaindex.Attribute {
		is := schemaindex.FactOf
		a := &schemaindex.Attribute{
			Name: name, Parent: parent, Description: schemaindex.Text{Value: j.Description}, RequiredForImport: schemaindex.False,
			Required: is(j.Required), Optional: is(j.Optional), Computed: is(j.Computed), Sensitive: is(j.Sensitive), WriteOnly: is(j.WriteOnly),
		}
		parent.Children = append(parent.Children, a)
		return a
	}
	nest := func(a *schemaindex.Attribute, mode tfjson.SchemaNestingMode, children *tfjson.SchemaBlock) {
		a.Nesting = schemaindex.Nesting(slices.Index(nestings[:], string(mode)))
		addChildren(a, children)
	}
	for name, j := range block.Attributes {
		if a, nested := add(name, j), j.AttributeNestedType; nested != nil {
			nest(a, nested.NestingMode, &tfjson.SchemaBlock{Attributes: nested.Attributes})
		} else {
			a.Type = dataType(j.AttributeType)
		}
	}
	for name, j := range block.NestedBlocks {
		a := add(name, &tfjson.SchemaAttribute{Description: j.Block.Description})
		a.Block = true
		nest(a, j.NestingMode, j.Block)
	}
}

// dataType converts a type well enough to print it.
func dataType(t cty.Type) *schemaindex.DataType {
	kind, _, _ := strings.Cut(t.FriendlyName(), " ")
	d := &schemaindex.DataType{Kind: schemaindex.TypeKind(strings.ToUpper(kind[:1]) + kind[1:]), Attrs: map[string]*schemaindex.DataType{}}
	if t.IsCollectionType() {
		d.Elem = dataType(t.ElementType())
	} else if t.IsObjectType() {
		for name, member := range t.AttributeTypes() {
			d.Attrs[name] = dataType(member)
		}
	}
	return d
}
