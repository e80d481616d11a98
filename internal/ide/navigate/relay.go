package navigate

import (
	"fmt"
	"go/ast"
	"regexp"
	"slices"
	"strings"

	"github.com/tfpf-ls/tfpf-ls/internal/analysis"
	"github.com/tfpf-ls/tfpf-ls/internal/schemaindex"
	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
)

// onlyRelayed reports whether a string that names an attribute through a variable does nothing else: it goes straight
// to a helper, alone or in a list or map, and the helper uses it only at the given places and in messages.
// Any other such string may well double as the API's name for the value.
func onlyRelayed(ref schemaindex.Ref, places map[workspace.Span]bool) bool {
	helper := ref.Use.File.DeclAt(int(ref.Use.Start))
	if helper == nil || !slices.Contains(helper.Names, relayOf(ref)) {
		return false
	}
	declared := false
	for _, mention := range mentions(helper, ref.Use.Text()) {
		nodes := mention.File.Enclosing(mention)
		switch parent := nodes[1].(type) {
		case *ast.Field:
			declared = true
		case *ast.RangeStmt:
			list, ok := parent.X.(*ast.Ident)
			declared = ok && len(mentions(helper, list.Name)) == 2
			if !declared { // as a parameter, and here
				return false
			}
		default:
			if _, known := places[mention]; !known && !inMessage(nodes) {
				return false
			}
		}
	}
	return declared
}

// checkLoops finds a loop over the keys of a package's map of attribute types, which may take them for the API's names.
func (s *symbol) checkLoops(r *analysis.Report) error {
	checked := map[*workspace.Decl]bool{nil: true}
	for _, ref := range s.refs {
		decl := ref.Span.File.DeclAt(int(ref.Span.Start))
		if ref.Kind != schemaindex.MapKey || checked[decl] || decl.Recv != "" || len(decl.Names) == 0 {
			continue
		}
		checked[decl] = true
		loop := regexp.MustCompile(`for \pL\w*(?:, \w+)? := range (` + strings.Join(decl.Names, "|") + `)\b`)
		for _, f := range r.Snapshot.Package(decl.File().PkgPath).Files {
			if at := loop.FindStringSubmatchIndex(f.Text); at != nil {
				name := f.Range(at[2], at[3])
				return fmt.Errorf("the loop at %s reads the keys of %s, which may have other uses", where(r, name), name.Text())
			}
		}
	}
	return nil
}

// relayOf returns the name of the function that a ref's string is passed to, when it names the attribute from there.
func relayOf(ref schemaindex.Ref) string {
	if !ref.Span.IsValid() || ref.Use.Contains(ref.Span) || !isName(ref.Use.Text()) {
		return ""
	}
	return calleeOf(ref.Span)
}

// calleeOf returns the name of the function that takes a literal, or a composite literal that holds it.
func calleeOf(literal workspace.Span) string {
	for _, n := range literal.File.Enclosing(literal) {
		switch n := n.(type) {
		case *ast.BasicLit, *ast.KeyValueExpr, *ast.CompositeLit:
			continue
		case *ast.CallExpr:
			if id, ok := n.Fun.(*ast.Ident); ok {
				return id.Name
			}
			return selected(n.Fun)
		}
		break
	}
	return ""
}

func mentions(d *workspace.Decl, name string) (spans []workspace.Span) {
	if root := d.Syntax().Node; root != nil {
		for n := range ast.Preorder(root) {
			if id, ok := n.(*ast.Ident); ok && id.Name == name {
				spans = append(spans, d.File().Span(id))
			}
		}
	}
	return spans
}

var diagnosticFunc = regexp.MustCompile(`^(Add|New)(Attribute)?(Error|Warning)(Diagnostic)?$`)

// inMessage reports whether the innermost of some nodes goes into a log or a diagnostic.
func inMessage(nodes []ast.Node) bool {
	for _, n := range nodes {
		if call, ok := n.(*ast.CallExpr); ok {
			f, ok := call.Fun.(*ast.SelectorExpr)
			if !ok || !isIdent(f.X, "fmt") {
				return ok && (isIdent(f.X, "tflog") || diagnosticFunc.MatchString(f.Sel.Name))
			}
		}
	}
	return false
}
