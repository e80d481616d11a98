package fixes

import (
	"go/ast"
	"go/token"
	"slices"

	"github.com/tfpf-ls/tfpf-ls/internal/edit"
	"github.com/tfpf-ls/tfpf-ls/internal/schemaindex"
	"github.com/tfpf-ls/tfpf-ls/internal/syntax"
	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
)

// When a set becomes a map, the code that was written for the set stays as it is. This file puts a converter at its
// edges: wherever it takes the value from a model or an object, and wherever it puts one there.

// convertUses converts at the uses of the model's field, in the maps that describe or fill the object that holds the
// set, and in its default. The settled code is that of older upgraders, which go on writing a set.
func (s *setConverter) convertUses(fieldUses []workspace.Span, isSettled func(workspace.Span) bool) {
	for _, use := range slices.SortedFunc(slices.Values(fieldUses), workspace.Span.Compare) {
		if !isSettled(use) {
			s.convertField(use, fieldUses)
		}
	}
	t, set := s.kit.Type, s.key.Parent
	entries := refsTo(t, set, schemaindex.MapKey)
	slices.SortFunc(entries, workspace.Span.Compare)
	for _, use := range slices.Compact(entries) {
		namesAnother := func(ref schemaindex.Ref) bool { return ref.Use == use && ref.Attribute != set }
		switch {
		case use == set.Key: // the type is taken from the schema
		case isSettled(use) || slices.ContainsFunc(t.Refs, namesAnother) || !servesOnly(s.kit, use):
			s.change.Refuse("the map at %s also serves another attribute, type or version", placeOf(use))
		default:
			s.convertEntry(use)
		}
	}
	if set.Default != nil {
		call := set.Default.Span
		s.change.ReplaceHead(call, s.change.Framework(call.File, "resource/schema/mapdefault", "StaticValue"))
		s.wrap(call.File.Span(syntax.CallAt(call).Args[0]), valueToMap)
	}
	s.declare()
}

// convertPaths converts where code reads the set through a path, and refuses the paths that only fit a set.
func (s *setConverter) convertPaths(isSettled func(workspace.Span) bool) {
	paths, set := s.kit.Type.Paths, s.key.Parent
	var reads []workspace.Span
	for _, use := range paths {
		i := slices.IndexFunc(use.Steps, func(step schemaindex.Step) bool { return step.Attribute == set })
		servesAnother := func(other *schemaindex.PathUse) bool { return other.Call == use.Call && other.Target != set }
		switch {
		case isSettled(use.Call):
		case use.Target == s.key || use.Owner == s.key || i >= 0 && i+1 < len(use.Steps):
			s.change.Refuse("the path at %s leads to a part of the set that a map does not have", placeOf(use.Span))
		case use.Target != set || slices.Contains(reads, use.Call):
		case use.User == "GetAttribute" && !slices.ContainsFunc(paths, servesAnother) && servesOnly(s.kit, use.Call):
			reads = append(reads, use.Call)
			s.convertVariable(use.Call)
		case use.Lenient || use.User == "GetAttribute" || use.User == "SetAttribute":
			s.change.Refuse(throughPath, placeOf(use.Span))
		}
	}
}

const throughPath = "the code at %s reads or writes the set through a path, and not through a model"

// convertVariable makes a map of the `var name types.Set` that a call of GetAttribute fills, and converts at its other uses.
func (s *setConverter) convertVariable(get workspace.Span) {
	file := get.File
	target, declaration := setVariableIn(get)
	if target == nil || s.element != "" {
		s.change.Refuse(throughPath, placeOf(get))
		return
	}
	s.change.Replace(file.Span(declaration.Type), s.change.Framework(file, "types", "Map"))
	ast.PreorderStack(functionAround(file.Span(declaration)).Body, nil, func(n ast.Node, stack []ast.Node) bool {
		if n == target || n == declaration.Names[0] || !syntax.IsName(n, target.Name) {
			return true
		}
		selector, isSelected := stack[len(stack)-1].(*ast.SelectorExpr)
		if (!isSelected || selector.X == n) && edit.DeclarationOf(file.Span(n), target.Name) == file.Span(declaration) {
			s.convertField(file.Span(n), []workspace.Span{file.Span(n)})
		}
		return true
	})
}

// setVariableIn returns the name in a call's last argument `&name`, if that is declared alone as `var name types.Set`.
func setVariableIn(get workspace.Span) (*ast.Ident, *ast.ValueSpec) {
	call := syntax.CallAt(get)
	if call == nil {
		return nil, nil
	}
	target, isName := edit.NodeAt(get.File.Span(call.Args[len(call.Args)-1])).(*ast.Ident)
	if !isName {
		return nil, nil
	}
	declaration, ok := edit.NodeAt(edit.DeclarationOf(get, target.Name)).(*ast.ValueSpec)
	if !ok || len(declaration.Names) > 1 || len(declaration.Values) > 0 {
		return nil, nil
	}
	if !isSetType(get.File, declaration.Type) {
		return nil, nil
	}
	return target, declaration
}

// convertField converts at one use of a field or a variable that holds the set, given by its name.
func (s *setConverter) convertField(name workspace.Span, all []workspace.Span) {
	file, field := name.File, name
	if selector, ok := parentOf(name).(*ast.SelectorExpr); ok && file.Span(selector.Sel) == name {
		field = file.Span(selector)
	}
	isUse := func(e ast.Expr) bool {
		if selector, ok := e.(*ast.SelectorExpr); ok {
			e = selector.Sel
		}
		return slices.Contains(all, file.Span(e))
	}
	toMap, fromMap := valueToMap, valueFromMap
	if s.element != "" {
		toMap, fromMap = sliceToMap, sliceFromMap
	}
	switch target, stored := storeAround(field); {
	case target != nil && isUse(target) && (isUse(stored) || syntax.IsName(stored, "nil")), fitsMapToo(field):
	case target != nil && file.Span(target) == field && (s.element == "" || !isFilledLater(file.Span(stored))):
		s.wrap(file.Span(stored), toMap)
	case s.element == "" && callThatFills(field).IsValid():
		s.wrap(callThatFills(field), resultsToMap)
	case isChangedInPlace(field) || s.element != "" && s.mayChangeElements(field):
		s.change.Refuse("the code at %s changes the set in place, or counts on the order of its elements", placeOf(field))
	default:
		s.wrap(field, fromMap)
	}
}

// fitsMapToo reports whether code only asks a collection how long it is, or whether it is null, unknown or nil.
func fitsMapToo(collection workspace.Span) bool {
	around := syntax.Around(collection)
	isLen := func(n ast.Node) bool {
		call, ok := n.(*ast.CallExpr)
		return ok && syntax.IsName(call.Fun, "len")
	}
	switch parent := around[1].(type) {
	case *ast.SelectorExpr:
		return parent.Sel.Name == "IsNull" || parent.Sel.Name == "IsUnknown" || parent.Sel.Name == "Elements" && isLen(around[3])
	case *ast.BinaryExpr:
		return syntax.IsName(parent.X, "nil") || syntax.IsName(parent.Y, "nil")
	}
	return isLen(around[1])
}

// callThatFills returns the call in `field, other = call()`, or the zero Span.
func callThatFills(field workspace.Span) workspace.Span {
	assignment, ok := parentOf(field).(*ast.AssignStmt)
	if !ok || len(assignment.Lhs) != 2 || len(assignment.Rhs) != 1 || field.File.Span(assignment.Lhs[0]) != field {
		return workspace.Span{}
	}
	if _, isCall := assignment.Rhs[0].(*ast.CallExpr); !isCall {
		return workspace.Span{}
	}
	return field.File.Span(assignment.Rhs[0])
}

// mayChangeElements reports whether code may need a slice itself, so that a sorted copy would not do.
func (s *setConverter) mayChangeElements(slice workspace.Span) bool {
	file, around := slice.File, syntax.Around(slice)
	switch parent := around[1].(type) {
	case *ast.RangeStmt:
		return false
	case *ast.AssignStmt:
		local, ok := parent.Lhs[0].(*ast.Ident)
		return !ok || len(parent.Lhs) > 1 || writesElements(functionAround(slice).Body, local.Name)
	case *ast.CallExpr:
		if _, isForEffect := around[2].(*ast.ExprStmt); isForEffect || syntax.IsName(parent.Fun, "copy") {
			return true
		}
		position := slices.IndexFunc(parent.Args, func(arg ast.Expr) bool { return file.Span(arg) == slice })
		return slices.ContainsFunc(callees(s.kit, file, parent), func(d *workspace.Decl) bool {
			fn := d.Syntax().Node.(*ast.FuncDecl)
			var names []*ast.Ident
			for _, parameter := range fn.Type.Params.List {
				names = append(names, parameter.Names...)
			}
			return position < len(names) && writesElements(fn.Body, names[position].Name)
		})
	}
	return true
}

// isFilledLater reports whether the statements after a store change the elements of the stored variable, which a map
// made at the store would miss.
func isFilledLater(stored workspace.Span) bool {
	variable, ok := edit.NodeAt(stored).(*ast.Ident)
	return ok && writesElements(&ast.BlockStmt{List: syntax.StatementsFrom(stored)}, variable.Name)
}

// writesElements reports whether a function stores into an element of a slice variable, or takes the address of one.
func writesElements(body *ast.BlockStmt, slice string) bool {
	isElement := func(e ast.Expr) bool { return !syntax.IsName(e, slice) && syntax.IsName(syntax.RootOf(e), slice) }
	return body == nil || syntax.Has(body, func(n ast.Node) bool {
		switch n := n.(type) {
		case *ast.AssignStmt:
			return slices.ContainsFunc(n.Lhs, isElement)
		case *ast.UnaryExpr:
			return n.Op == token.AND && isElement(n.X)
		case *ast.ExprStmt:
			receiver, _ := syntax.MethodCall(n.X)
			return receiver != nil && isElement(receiver)
		}
		return false
	})
}

// convertEntry converts where the set's name is a key in a map of attr.Type or attr.Value.
func (s *setConverter) convertEntry(key workspace.Span) {
	file, around := key.File, syntax.Around(key)
	switch parent := around[1].(type) {
	case *ast.KeyValueExpr:
		if table, ok := around[2].(*ast.CompositeLit).Type.(*ast.MapType); ok {
			pkg, name := syntax.Imported(file, table.Value)
			with, fits := map[string]converter{"Type": typeToMap, "Value": valueToMap}[name]
			if pkg == workspace.FrameworkModule+"/attr" && fits {
				s.wrap(file.Span(parent.Value), with)
				return
			}
		}
	case *ast.IndexExpr:
		if assertion, ok := around[2].(*ast.TypeAssertExpr); ok && assertion.Type != nil && !isCommaOK(around[3]) {
			if isSetType(file, assertion.Type) {
				s.wrap(file.Span(parent), valueFromMap)
				s.change.Delete(file.Range(int(file.Span(parent).End), int(file.Span(assertion).End)))
				return
			}
		}
	}
	s.change.Refuse("the code at %s handles the set in a way that cannot be rewritten", placeOf(key))
}

// isCommaOK reports whether a statement or a declaration takes two results from one expression.
func isCommaOK(n ast.Node) bool {
	switch n := n.(type) {
	case *ast.AssignStmt:
		return len(n.Lhs) > len(n.Rhs)
	case *ast.ValueSpec:
		return len(n.Names) > len(n.Values)
	}
	return false
}
