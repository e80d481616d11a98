package fixes

import (
	"go/ast"
	"go/token"
	"strings"

	"github.com/tfpf-ls/tfpf-ls/internal/edit"
	"github.com/tfpf-ls/tfpf-ls/internal/hints"
	"github.com/tfpf-ls/tfpf-ls/internal/schemaindex"
	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
)

// Register adds a type's constructor to the provider's list, if it has just the signature that the list holds
// and its name is free.
func (k Kit) Register(t *schemaindex.Type, all []*schemaindex.Type) hints.Offer {
	return unsafe("Register it with the provider", func() *edit.Change { return register(k, t, all) })
}

func register(k Kit, t *schemaindex.Type, all []*schemaindex.Type) *edit.Change {
	c, place, constructor := new(edit.Change), t.Provider.Registers[t.Kind], t.Constructor
	if !place.IsValid() || !constructor.IsValid() || !k.canImport(place.File, constructor.File.PkgPath) {
		return c
	}
	for _, other := range all {
		if other != t && other.Address() == t.Address() {
			return c
		}
	}
	decl := constructor.Decl()
	if decl == nil || decl.Kind != token.FUNC || decl.Recv != "" {
		return c
	}
	iface := map[schemaindex.Kind]string{
		schemaindex.Resource: "Resource", schemaindex.DataSource: "DataSource", schemaindex.Ephemeral: "EphemeralResource",
		schemaindex.Action: "Action", schemaindex.ListResource: "ListResource",
	}[t.Kind]
	header := strings.TrimSpace(decl.Header())
	if !strings.HasPrefix(header, "func "+constructor.Text()+"() ") || !strings.HasSuffix(header, "."+iface) {
		return c
	}
	name := c.GoType(place.File, schemaindex.GoType{Package: constructor.File.PkgPath, Name: constructor.Text()})
	for _, list := range []workspace.Span{place, edit.ListOf(place)} {
		switch n := edit.NodeAt(list).(type) {
		case *ast.CompositeLit:
			if n.Type != nil && strings.HasPrefix(list.Text(), "[]func()") {
				return c.AppendElement(list, name)
			}
		case *ast.CallExpr:
			if list != place && strings.HasPrefix(list.Text(), "append(") {
				return c.AppendElement(list, name)
			}
		}
	}
	return c
}
