package navigate

import (
	"go/ast"
	"go/token"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/tfpf-ls/tfpf-ls/internal/schemaindex"
	"github.com/tfpf-ls/tfpf-ls/internal/syntax"
	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
)

// A name is relayed when it reaches the place that needs it through a variable, such as a helper's parameter.

func isRelay(ref schemaindex.Ref) bool {
	return ref.Span.IsValid() && ref.Use.IsValid() && !ref.Use.Contains(ref.Span)
}

// takers returns the Go types of the composite literals that hold a spelling, and then the function that takes them.
func takers(at workspace.Span) (names []goName, called bool) {
	nodes := syntax.Around(at)
	for i := 1; i < len(nodes); i++ {
		switch n := nodes[i].(type) {
		case *ast.KeyValueExpr, *ast.UnaryExpr:
		case *ast.CompositeLit:
			typ := n.Type
			if list, ok := typ.(*ast.ArrayType); ok {
				typ = list.Elt
			}
			names = append(names, globalName(at.File, typ))
		case *ast.CallExpr:
			return append(names, calleeOf(at.File, n)), true
		default:
			return names, false
		}
	}
	return names, false
}

// calleeOf returns the function that is called. A method or a closure has a name, and no package.
func calleeOf(f *workspace.File, call *ast.CallExpr) goName {
	if name := globalName(f, call.Fun); name != (goName{}) {
		return name
	}
	if id, ok := call.Fun.(*ast.Ident); ok {
		return goName{name: id.Name}
	}
	return goName{name: selected(call.Fun)}
}

// An inlet is where a helper takes a string. One helper may take an attribute's name by one, and the API's by another.
type inlet struct {
	helper   goName
	argument int
	part     string // of the composite literal that holds the string, if one does
}

// inletOf returns the inlet that a spelling is handed to, or else the zero one.
func inletOf(at workspace.Span) inlet {
	names, called := takers(at)
	if !called {
		return inlet{}
	}
	nodes := syntax.Around(at)
	call := slices.IndexFunc(nodes[1:], func(n ast.Node) bool { _, ok := n.(*ast.CallExpr); return ok }) + 1
	indexIn := func(list []ast.Expr, n ast.Node) int {
		return slices.IndexFunc(list, func(e ast.Expr) bool { return e == n })
	}
	in := inlet{helper: names[len(names)-1], argument: indexIn(nodes[call].(*ast.CallExpr).Args, nodes[call-1])}
	switch holder := nodes[1].(type) {
	case *ast.KeyValueExpr:
		if holder.Key == nodes[0] {
			in.part = "a key"
		} else if field, ok := holder.Key.(*ast.Ident); ok {
			in.part = field.Name
		}
	case *ast.CompositeLit:
		if _, list := holder.Type.(*ast.ArrayType); !list {
			in.part = strconv.Itoa(indexIn(holder.Elts, nodes[0]))
		}
	}
	return in
}

// isRelayed reports whether a spelling goes to an inlet that is known to take the names of attributes.
func (x *nameIndex) isRelayed(at workspace.Span) bool {
	in := inletOf(at)
	return in != inlet{} && slices.ContainsFunc(x.report.Involving(at.File), func(t *schemaindex.Type) bool { return x.relaysOf(t)[in] })
}

// relaysOf returns the inlets by which helpers take the names of a type's attributes.
func (x *nameIndex) relaysOf(t *schemaindex.Type) map[inlet]bool {
	if x.relays[t] == nil {
		x.relays[t] = map[inlet]bool{}
		for ref := range refsOf(t) {
			if !isRelay(ref) {
				continue
			}
			if in := inletOf(ref.Span); in != (inlet{}) && x.feeds(ref.Span, ref.Use) {
				x.relays[t][in] = true
			}
		}
	}
	return x.relays[t]
}

// feeds reports whether a spelling is handed to the code that has a use.
func (x *nameIndex) feeds(at, use workspace.Span) bool {
	names, called := takers(at)
	if at.SameDecl(use) {
		return called && names[len(names)-1].pkg == "" || !called && len(names) > 0
	}
	user := use.Decl()
	return user != nil && slices.ContainsFunc(names, func(name goName) bool {
		if name.pkg == "" {
			return slices.Contains(user.Names, name.name)
		}
		isRead := !called && slices.Contains(x.reach.mentionsIn(user).names, name) // a row of a table
		return isRead || x.reach.packages[name.pkg] && x.reach.leadsTo(name, use)
	})
}

// fedBy returns the attributes whose name is relayed from the mention of a constant.
func (x *nameIndex) fedBy(mention workspace.Span) (targets []Target) {
	_, value := x.constantAt(mention)
	if !value.IsValid() || x.roleOf(mention).names.IsFalse() {
		return nil
	}
	for _, t := range x.report.Involving(mention.File) {
		for _, target := range x.targetsIn(t) {
			if slices.ContainsFunc(x.refsTo(target), func(ref spelledRef) bool {
				return len(ref.spellings) == 0 && ref.Span == value && x.reach.uses(t, mention) && x.feeds(mention, ref.Use)
			}) {
				targets = append(targets, target)
			}
		}
	}
	return targets
}

// sourcesOf returns the spellings from which a ref gets its name. There are none when that is computed.
func (s *symbol) sourcesOf(ref spelledRef) []workspace.Span {
	if len(ref.spellings) > 0 {
		return ref.spellings
	}
	return slices.DeleteFunc(s.sortedSpellings(), func(at workspace.Span) bool {
		_, value := s.constantAt(at)
		return !value.IsValid() || value != ref.Span || len(s.targetsAt(at)) > 0 || !s.feeds(at, ref.Use)
	})
}

// otherUse returns a place that may take a relayed name for something else, such as the API's name for the value.
func (s *symbol) otherUse(ref spelledRef, places map[workspace.Span]bool) workspace.Span {
	nodes := syntax.Around(ref.Use)
	if !isName(ref.Use.Text()) || len(nodes) == 0 {
		return ref.Use
	}
	f, decl := ref.Use.File, nodes[len(nodes)-1]
	carrier, _ := nodes[0].(ast.Expr)
	var other workspace.Span
	ast.PreorderStack(decl, nil, func(n ast.Node, stack []ast.Node) bool {
		e, ok := n.(ast.Expr)
		if !ok || other.IsValid() || f.Span(e).Text() != ref.Use.Text() || !syntax.Same(f, e, carrier) {
			return !other.IsValid()
		}
		_, known := places[f.Span(e)]
		id, _ := e.(*ast.Ident)
		if parent := stack[len(stack)-1]; !known && !declares(parent, id) && !isComparison(parent) && s.carriesMore(f.Span(e)) {
			other = f.Span(e)
		}
		return false
	})
	return other
}

// detours reports whether a relayed string passes more than the code of its use: another helper, or a variable that
// has other readers. The constructor of the struct whose method has the use does not count.
func (x *nameIndex) detours(at, use workspace.Span) bool {
	names, called := takers(at)
	user := use.Decl()
	if user == nil {
		return true
	}
	if !called {
		var outermost ast.Node
		for _, n := range syntax.Around(at) {
			if _, ok := n.(*ast.CompositeLit); ok {
				outermost = n
			}
		}
		return outermost != nil && len(x.mentionsOfValue(at.File.Span(outermost))) > 1
	}
	callee := names[len(names)-1]
	if slices.Contains(user.Names, callee.name) || callee.pkg == "" && at.SameDecl(use) {
		return false
	}
	if !x.reach.packages[callee.pkg] {
		return true
	}
	helper := x.report.Snapshot.Package(callee.pkg).Lookup("", callee.name)
	return helper == nil || !slices.Contains(x.reach.mentionsIn(helper).names, goName{user.File().PkgPath, user.Recv})
}

func isComparison(n ast.Node) bool {
	e, ok := n.(*ast.BinaryExpr)
	return ok && e.Op.Precedence() == token.EQL.Precedence()
}

// carriesMore reports whether the mention of a variable takes its string to more than an attribute or a message.
func (x *nameIndex) carriesMore(mention workspace.Span) bool {
	return !x.directRole(mention).names.IsTrue() && !inMessage(syntax.Around(mention))
}

// loopsOver returns the loops over the keys of the package-level map, or the function's, that has a spelling.
func (x *nameIndex) loopsOver(decl *workspace.Decl) (loops []workspace.Span) {
	if decl.Recv != "" || len(decl.Names) == 0 {
		return nil
	}
	loop := regexp.MustCompile(`for \pL\w*(?:, \w+)? := range (` + strings.Join(decl.Names, "|") + `)\b`)
	for _, f := range x.report.Snapshot.Package(decl.File().PkgPath).Files {
		for _, at := range loop.FindAllStringSubmatchIndex(f.Text, -1) {
			loops = append(loops, f.Range(at[2], at[3]))
		}
	}
	return loops
}

var diagnosticFunc = regexp.MustCompile(`^(Add|New)(Attribute)?(Error|Warning)(Diagnostic)?$|^Errorf$`)

// inMessage reports whether the innermost of some nodes goes into a log, a diagnostic, an error or a description.
func inMessage(nodes []ast.Node) bool {
	for _, n := range nodes {
		switch n := n.(type) {
		case *ast.KeyValueExpr:
			if syntax.IsName(n.Key, "Description") || syntax.IsName(n.Key, "MarkdownDescription") {
				return true
			}
		case *ast.CallExpr:
			f, ok := n.Fun.(*ast.SelectorExpr)
			if ok && (syntax.IsName(f.X, "tflog") || diagnosticFunc.MatchString(f.Sel.Name)) {
				return true
			}
			if !ok || !syntax.IsName(f.X, "fmt") {
				return false
			}
		}
	}
	return false
}
