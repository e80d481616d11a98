package fixes

import (
	"fmt"
	"go/ast"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tfpf-ls/tfpf-ls/internal/edit"
	"github.com/tfpf-ls/tfpf-ls/internal/flow"
	"github.com/tfpf-ls/tfpf-ls/internal/schemaindex"
	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
)

// This file puts an argument's prior null or empty value back into the state that a method has saved. That goes by
// the argument's path, and so works whatever the model is like.

// keepAfterSaves calls a function that does so after each save of the values.
func keepAfterSaves(k Kit, attr *schemaindex.Attribute, values []flow.Value) *edit.Change {
	// The elements of a set have no path that stays the same when one of their attributes changes.
	if !attr.Optional.IsTrue() || !attr.Computed.IsFalse() || attr.Type.Custom != nil || attr.HoldingSet() != nil {
		return nil
	}
	return atEachSave(values, func(c *edit.Change, v flow.Value) {
		fn, end := functionAround(v.Save), endOfSave(v.Save)
		if !end.IsValid() || !takesRequest(v.Method, fn) || !servesOnly(k, v.Save) {
			c.Abandon()
			return
		}
		file, request := v.Save.File, fn.param(c, v.Method.Name+"Request")
		prior := request + ".State"
		if v.Method.Phase != flow.Reading {
			prior = fmt.Sprintf("%s(%s.Plan)", c.Framework(file, "tfsdk", "State"), request)
		}
		call := fmt.Sprintf("%s(%s, %s, &%s.State, %s)",
			useKeeper(k, c, file, attr.Type.Kind), fn.param(c, "Context"), prior, fn.param(c, "Response"), rootExpression(c, file, attr))
		c.InsertAfter(end, fn.report(c, call))
	})
}

// endOfSave returns the statement of a save, or the next one if that reports the save's diagnostics. It is invalid
// unless the save is a statement of its own.
func endOfSave(save workspace.Span) workspace.Span {
	statements := edit.StatementsFrom(save)
	if len(statements) == 0 {
		return workspace.Span{}
	}
	switch first := statements[0].(type) {
	case *ast.ExprStmt:
		return save.File.Span(first)
	case *ast.AssignStmt:
		if len(statements) > 1 && !jumps(statements[1]) && mentionsAny(statements[1], map[string]bool{save.File.Span(first.Lhs[0]).Text(): true}) {
			return save.File.Span(statements[1])
		}
		return save.File.Span(first)
	}
	return workspace.Span{}
}

// rootExpression spells the path.Expression that matches an attribute in every element of the lists and maps that hold it.
func rootExpression(c *edit.Change, file *workspace.File, attr *schemaindex.Attribute) string {
	if attr.Parent.IsRoot() {
		return fmt.Sprintf("%s(%q)", c.Framework(file, "path", "MatchRoot"), attr.Name)
	}
	anyElement := map[schemaindex.Nesting]string{schemaindex.ListNested: ".AtAnyListIndex()", schemaindex.MapNested: ".AtAnyMapKey()"}
	return fmt.Sprintf("%s%s.AtName(%q)", rootExpression(c, file, attr.Parent), anyElement[attr.Parent.Nesting], attr.Name)
}

// useKeeper names the function for a kind of value, and adds it to a file's package unless an earlier fix has.
func useKeeper(k Kit, c *edit.Change, file *workspace.File, kind schemaindex.TypeKind) string {
	name := "keepEmpty" + string(kind)
	filename := filepath.Join(filepath.Dir(file.Path), "keep_empty_"+strings.ToLower(string(kind))+".go")
	pkg, declared := k.View.Package(file.PkgPath), k.View.Lookup(file.PkgPath, "", name)
	isDeclared := func(imported string) bool { return k.View.Lookup(file.PkgPath, "", imported) != nil }
	switch {
	case declared != nil && declared.File().Path == filename:
	case slices.ContainsFunc([]string{"context", "diag", "path", "tfsdk", "types"}, isDeclared):
		c.Abandon()
	case pkg == nil || declared != nil || slices.ContainsFunc(k.View.Files(file.PkgPath), func(f *workspace.File) bool { return f.Path == filename }):
		c.Abandon()
	case !slices.Contains(c.Paths(), filename):
		blank := "empty"
		if !kind.IsCollection() {
			blank = fmt.Sprintf("%#v", kind.Zero())
		}
		isBlank := func(value string) string { return zeroTest(kind, unwrapped(kind, value), true) }
		c.Create(filename, fmt.Sprintf(keeperSource, pkg.Name, name, kind, blank, isBlank("before"), isBlank("after")))
	}
	return name
}

// keeperSource writes whether or not the value changes. A write under that test would double the states that a later
// analysis must follow, with each call.
const keeperSource = `package %[1]s

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/tfsdk"
	"github.com/hashicorp/terraform-plugin-framework/types"
)

// %[2]s puts an argument's prior value back where both that and the saved one are null or %[4]s.
// Terraform tells the two apart, so it would take the one for a change of the other.
func %[2]s(ctx context.Context, prior tfsdk.State, saved *tfsdk.State, argument path.Expression) diag.Diagnostics {
	paths, diags := saved.PathMatches(ctx, argument)
	for _, at := range paths {
		if !argument.Matches(at) {
			continue // a parent that is null
		}
		var before, after types.%[3]s
		diags.Append(prior.GetAttribute(ctx, at, &before)...)
		diags.Append(saved.GetAttribute(ctx, at, &after)...)
		if diags.HasError() {
			return diags
		}
		if %[5]s && %[6]s {
			after = before
		}
		diags.Append(saved.SetAttribute(ctx, at, after)...)
	}
	return diags
}
`
