package wire

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"github.com/tfpf-ls/tfpf-ls/internal/edit"
	"github.com/tfpf-ls/tfpf-ls/internal/schemaindex"
	"github.com/tfpf-ls/tfpf-ls/internal/syntax"
)

// This file has the usual lines for a collection of scalars. They use the framework's conversions where a function can
// report their diagnostics, and else a loop, which cannot fail.

// holdsScalars reports whether a type is the slice or the map for a collection of scalars, or points at one.
func holdsScalars(t types.Type, attr *schemaindex.DataType) bool {
	switch t := pointee(t).Underlying().(type) {
	case *types.Slice:
		return (attr.Kind == schemaindex.List || attr.Kind == schemaindex.Set) && fitOf(t.Elem(), attr.Elem).holds
	case *types.Map:
		return attr.Kind == schemaindex.Map && fitOf(t.Elem(), attr.Elem).holds
	}
	return false
}

// loopElement returns the type of a collection's elements, if a loop can convert them one by one.
func (fn *function) loopElement(t types.Type) (element types.Type, ok bool) {
	element = pointee(t).Underlying().(interface{ Elem() types.Type }).Elem()
	return element, !isPointer(element) && fn.attr.Type.Elem.Custom == nil
}

// unwrapElements returns the statements that fill a new variable of the client's type from a field of the model.
func (fn *function) unwrapElements(source string, t types.Type, name string, at token.Pos) (statements []string, ok bool) {
	if ctx, diags := fn.contextAndDiagnostics(at); diags != "" {
		return []string{
			fmt.Sprintf("var %s %s", name, fn.spell(pointee(t))),
			fmt.Sprintf("%s.Append(%s.ElementsAs(%s, &%s, false)...)", diags, source, ctx, name),
		}, true
	}
	element, ok := fn.loopElement(t)
	kind := string(fn.attr.Type.Elem.Kind)
	value := "scalar.Value" + kind + "()"
	if fitOf(element, fn.attr.Type.Elem).converts {
		value = fn.spell(element) + "(" + value + ")"
	}
	key, store := fn.storing(name, value)
	return []string{
		fmt.Sprintf("%s := %s{}", name, fn.spell(pointee(t))),
		fmt.Sprintf("for %s, element := range %s.Elements() {\nif scalar, ok := element.(%s); ok {\n%s\n}\n}", key, source, fn.framework(kind), store),
	}, ok
}

// wrapElements returns the framework value for a field of the reply, and the statements that it needs.
func (fn *function) wrapElements(source string, t types.Type, name string, at token.Pos) (l line, ok bool) {
	attr := fn.attr.Type
	elementType := edit.Spelled(func(c *edit.Change) string { return c.AttrType(fn.file.Source, attr.Elem) })
	if ctx, diags := fn.contextAndDiagnostics(at); diags != "" {
		problems := fn.newName(name + "Diags")
		return line{value: name, prelude: []string{
			fmt.Sprintf("%s, %s := %s(%s, %s, %s)", name, problems, fn.framework(string(attr.Kind)+"ValueFrom"), ctx, elementType, source),
			fmt.Sprintf("%s.Append(%s...)", diags, problems),
		}}, true
	}
	element, ok := fn.loopElement(t)
	value, container, elements := "element", "[]", fn.newName("elements")
	if fitOf(element, attr.Elem).converts {
		value = goScalars[attr.Elem.Kind].Name() + "(element)"
	}
	if attr.Kind == schemaindex.Map {
		container = "map[string]"
	}
	if isPointer(t) {
		l.guards, l.mustReset, source = []string{source + " != nil"}, true, "*"+source
	}
	key, store := fn.storing(elements, fn.framework(string(attr.Elem.Kind)+"Value")+"("+value+")")
	l.prelude = []string{
		fmt.Sprintf("%s := %s%s{}", elements, container, new(edit.Change).Framework(fn.file.Source, "attr", "Value")),
		fmt.Sprintf("for %s, element := range %s {\n%s\n}", key, source, store),
	}
	l.value = fmt.Sprintf("%s(%s, %s)", fn.framework(string(attr.Kind)+"ValueMust"), elementType, elements)
	return l, ok
}

// storing returns the first variable of a loop over the collection, and the statement that stores a value in another.
func (fn *function) storing(collection, value string) (key, statement string) {
	if fn.attr.Type.Kind == schemaindex.Map {
		return "key", collection + "[key] = " + value
	}
	return "_", fmt.Sprintf("%s = append(%[1]s, %s)", collection, value)
}

// contextAndDiagnostics spells a context that is in scope, and diagnostics that the caller will see. Both are "" unless there are both.
func (fn *function) contextAndDiagnostics(at token.Pos) (ctx, diags string) {
	signature := fn.file.Info.Defs[fn.decl.Name].(*types.Func).Signature()
	for v := range signature.Params().Variables() {
		isResponse := slices.ContainsFunc(fieldsOf(v.Type()), func(f field) bool { return f.Name() == "Diagnostics" && isDiagnostics(f.Type()) })
		switch {
		case v.Name() == "_":
		case isFrom(v.Type(), "context", "Context"):
			ctx = v.Name()
		case isPointer(v.Type()) && isDiagnostics(v.Type()):
			diags = v.Name()
		case isPointer(v.Type()) && isResponse:
			diags = v.Name() + ".Diagnostics"
		}
	}
	if diags == "" {
		diags = fn.returnedDiagnostics(at)
	}
	if ctx == "" || diags == "" {
		return "", ""
	}
	return ctx, diags
}

// returnedDiagnostics returns the variable that the function's last statement returns, if nothing overwrites it after a position.
func (fn *function) returnedDiagnostics(from token.Pos) string {
	last, _ := fn.decl.Body.List[len(fn.decl.Body.List)-1].(*ast.ReturnStmt)
	if last == nil {
		return ""
	}
	for _, result := range last.Results {
		id, isVariable := result.(*ast.Ident)
		if !isVariable || !isDiagnostics(fn.typeOf(id)) {
			continue
		}
		for c := range fn.body.Preorder((*ast.Ident)(nil)) {
			if c.Node().Pos() > from && syntax.IsName(c.Node(), id.Name) && isWritten(c) {
				return ""
			}
		}
		return id.Name
	}
	return ""
}
