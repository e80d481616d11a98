package fixes

import (
	"fmt"
	"go/ast"
	"slices"
	"strings"

	"github.com/tfpf-ls/tfpf-ls/internal/edit"
	"github.com/tfpf-ls/tfpf-ls/internal/hints"
	"github.com/tfpf-ls/tfpf-ls/internal/schemaindex"
	"github.com/tfpf-ls/tfpf-ls/internal/syntax"
	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
)

// ImportBy makes an ImportState that only passes its ID through set the attributes that Read needs.
func (k Kit) ImportBy(missing []*schemaindex.Attribute) hints.Offer {
	return func(r *hints.Remedies) {
		writes := k.Flow.Import.Writes()
		if len(writes) != 1 || writes[0].Attribute == nil {
			return
		}
		keys := missing
		if k.Flow.ReadAfterImport.Observed().Meets(k.Flow.Import.ImportID()) {
			keys = append(slices.Clip(keys), writes[0].Attribute)
		}
		names := make([]string, len(keys))
		for i, key := range keys {
			if !key.Parent.IsRoot() || key.Type == nil || key.Type.Kind != schemaindex.String {
				return
			}
			names[i] = key.Name
		}
		c := importBy(functionAround(k.Flow.Import.Span), names)
		if read := k.Flow.Read; c != nil && read != nil && read.FirstFromReply().IsValid() && len(read.Writes()) == len(read.Removals()) {
			c.Refuse("Read never saves what it finds, so the import would still be empty")
		}
		r.Add("Import by "+strings.Join(names, "/"), hints.Unsafe, c)
	}
}

func importBy(fn function, names []string) *edit.Change {
	call := passthroughIn(fn)
	if call == nil {
		return nil
	}
	c, file := new(edit.Change), fn.File
	root := func(name string) string { return fmt.Sprintf("%s(%q)", c.Framework(file, "path", "Root"), name) }
	if len(names) == 1 {
		return c.ReplaceExpression(file.Span(call.Args[1]), root(names[0]))
	}
	if fn.mentions("parts") {
		return nil
	}
	ctx, req, resp := file.Span(call.Args[0]).Text(), file.Span(call.Args[2]).Text(), file.Span(call.Args[3]).Text()
	lines := []string{
		fmt.Sprintf(`parts := %s.SplitN(%s.ID, "/", %d)`, c.Import(file, "strings"), req, len(names)),
		fmt.Sprintf("if len(parts) != %d {", len(names)),
		fmt.Sprintf(`%s.Diagnostics.AddError("Unexpected import ID", %s.Sprintf("Expected %s, got %%q.", %s.ID))`, resp, c.Import(file, "fmt"), strings.Join(names, "/"), req),
		"return\n}",
	}
	for i, name := range names {
		lines = append(lines, fmt.Sprintf("%s.Diagnostics.Append(%[1]s.State.SetAttribute(%s, %s, parts[%d])...)", resp, ctx, root(name), i))
	}
	return c.Replace(file.Span(call), strings.Join(lines, "\n"))
}

// passthroughIn returns the call of ImportStatePassthroughID with which a function ends, or nil.
func passthroughIn(fn function) *ast.CallExpr {
	if fn.Body == nil || len(fn.Body.List) == 0 {
		return nil
	}
	last, isExpression := fn.Body.List[len(fn.Body.List)-1].(*ast.ExprStmt)
	if !isExpression {
		return nil
	}
	call, isCall := last.X.(*ast.CallExpr)
	if !isCall || len(call.Args) != 4 {
		return nil
	}
	if pkg, name := syntax.Imported(fn.File, call.Fun); name != "ImportStatePassthroughID" || pkg != workspace.FrameworkModule+"/resource" {
		return nil
	}
	return call
}
