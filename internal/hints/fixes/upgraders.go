package fixes

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/tfpf-ls/tfpf-ls/internal/edit"
	"github.com/tfpf-ls/tfpf-ls/internal/flow"
	"github.com/tfpf-ls/tfpf-ls/internal/hints"
	"github.com/tfpf-ls/tfpf-ls/internal/schemaindex"
	"github.com/tfpf-ls/tfpf-ls/internal/syntax"
)

// RaiseVersion gives a schema the next version.
func RaiseVersion(schema *schemaindex.Schema) hints.Offer {
	next := strconv.FormatInt(schema.Version+1, 10)
	return unsafe("Raise the version to "+next, func() *edit.Change {
		c, field := new(edit.Change), schema.Root.Field("Version")
		if !field.Span.IsValid() {
			return c.SetField(schema.Root.Literal, "Version", next)
		}
		if field.Value.Text() != strconv.FormatInt(schema.Version, 10) {
			return c.Refuse("the version is not written as a number")
		}
		return c.Replace(field.Value, next)
	})
}

// AddUpgraders gives a resource that has none an upgrader for each older version. It does what the framework does with a
// state of today's version.
func (k Kit) AddUpgraders() hints.Offer {
	return unsafe("Add an upgrader that keeps the attributes which are still there", func() *edit.Change {
		c, t := new(edit.Change), k.Type
		at := t.Methods["Schema"]
		method := methodAround(at)
		if method == nil || at.Decl().Recv != t.GoName || k.View.Lookup(t.GoPackage, t.GoName, "UpgradeState") != nil {
			return nil
		}
		receiver := "r"
		if names := method.Recv.List[0].Names; len(names) == 1 && names[0].Name != "_" {
			receiver = names[0].Name
		}
		var entries []string
		for version := range t.Schema.Version {
			entries = append(entries, fmt.Sprintf("%d: keep", version))
		}
		text := strings.NewReplacer(
			"RECEIVER", receiver, "TYPE", at.File.Span(method.Recv.List[0].Type).Text(), "ENTRIES", strings.Join(entries, ", "),
			"context.", c.Import(at.File, "context")+".", "resource.", c.Framework(at.File, "resource", ""),
		).Replace(upgradeStateMethod)
		return c.Insert(at.File, int(at.File.Span(method).End), text)
	})
}

const upgradeStateMethod = `

// UpgradeState reads an older state with today's schema, which drops the attributes that are gone.
func (RECEIVER TYPE) UpgradeState(ctx context.Context) map[int64]resource.StateUpgrader {
	var current resource.SchemaResponse
	RECEIVER.Schema(ctx, resource.SchemaRequest{}, &current)
	keep := resource.StateUpgrader{
		PriorSchema: &current.Schema,
		StateUpgrader: func(_ context.Context, req resource.UpgradeStateRequest, resp *resource.UpgradeStateResponse) {
			resp.State.Raw = req.State.Raw
		},
	}
	return map[int64]resource.StateUpgrader{ENTRIES}
}`

// AddPriorSchema gives an upgrader or a mover the schema of the model that it reads.
func AddPriorSchema(adopter *schemaindex.Adopter, read flow.UndecodedRead) hints.Offer {
	field := adopter.Kind.Names().Schema
	return unsafe("Add a "+field+" for the model", func() *edit.Change {
		c, file := new(edit.Change), adopter.Literal.File
		if len(read.Fields) == 0 {
			return nil
		}
		pkg, flag := "resource/schema", "Optional"
		if adopter.Kind == schemaindex.IdentityUpgrader {
			pkg, flag = "resource/identityschema", "OptionalForImport"
		}
		var entries strings.Builder
		for _, name := range slices.Sorted(maps.Keys(read.Fields)) {
			if read.Fields[name] == nil {
				return c.Refuse("the model does not show the type of %q", name)
			}
			fmt.Fprintf(&entries, "%q: %s{%s: true},\n", name, c.Framework(file, pkg, string(read.Fields[name].Kind)+"Attribute"), flag)
		}
		schema := fmt.Sprintf("&%s{\nAttributes: map[string]%s{\n%s},\n}", c.Framework(file, pkg, "Schema"), c.Framework(file, pkg, "Attribute"), &entries)
		return c.SetField(adopter.Literal, field, schema)
	})
}

// CarryOver copies an attribute from the model that an adopter reads to the literal of the model that it saves.
func CarryOver(m *flow.Method, old, attr *schemaindex.Attribute) hints.Offer {
	return unsafe(fmt.Sprintf("Copy %q from the older state", attr.Name), func() *edit.Change {
		reads, writes := m.ModelReads(), m.Writes()
		if len(reads) != 1 || len(writes) != 1 || len(writes[0].Values()) == 0 || old.Type == nil || old.Type.Kind != attr.Type.Kind {
			return nil
		}
		from, to, literal := reads[0].Model.Route(old), writes[0].GoType().Route(attr), writes[0].Values()[0].Constructor()
		model := variableIn(lastArgument(reads[0].Site))
		isPlain := func(route []flow.Step) bool { return len(route) == 1 && route[0].IsValue && len(route[0].Base) == 0 }
		if !isPlain(from) || !isPlain(to) || model == "" || !sameVariable(reads[0].Site, literal, model) || syntax.CallAt(literal) != nil {
			return nil
		}
		return new(edit.Change).SetField(literal, to[0].Name, model+"."+from[0].Name)
	})
}
