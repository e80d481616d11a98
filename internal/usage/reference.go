package usage

import (
	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfpf-ls/tfpf-ls/internal/schemaindex"
)

// A reference is an expression that leads into a resource, a data source or the like.
type reference struct {
	typeKey
	path path
}

// findReferences collects those of a body. self is the type of the block that holds it, or nil.
func (r *configReader) findReferences(body *hclsyntax.Body, self *typeKey) {
	for _, a := range attributesOf(body) {
		_ = hclsyntax.Walk(a.Expr, &referenceWalker{configReader: r, self: self, followed: map[hclsyntax.Node]bool{}}) // it raises nothing
	}
	for _, b := range body.Blocks {
		switch key, ok := typeOf(b); {
		case b.Type == "moved" || b.Type == "removed" || b.Type == "import": // these hold addresses
		case ok && self == nil:
			r.findReferences(b.Body, &key)
		default:
			r.findReferences(b.Body, self)
		}
	}
}

// A referenceWalker finds the references in one expression.
type referenceWalker struct {
	*configReader
	self     *typeKey
	followed map[hclsyntax.Node]bool // the beginnings of a longer reference
	attempts int                     // how many calls of try and can are open
}

func isAttempt(n hclsyntax.Node) bool {
	call, ok := n.(*hclsyntax.FunctionCallExpr)
	return ok && (call.Name == "try" || call.Name == "can")
}

func (w *referenceWalker) Enter(n hclsyntax.Node) hcl.Diagnostics {
	if isAttempt(n) {
		w.attempts++
	}
	if expr, ok := n.(hclsyntax.Expression); ok && !w.followed[n] {
		w.add(w.steps(expr))
	}
	return nil
}

func (w *referenceWalker) Exit(n hclsyntax.Node) hcl.Diagnostics {
	if isAttempt(n) {
		w.attempts--
	}
	return nil
}

// steps returns the way from a variable to the value of an expression. It is empty for any other expression.
func (w *referenceWalker) steps(expr hclsyntax.Expression) []step {
	after := func(source hclsyntax.Expression, more ...step) []step {
		w.followed[source] = true
		first := w.steps(source)
		if _, isSplat := source.(*hclsyntax.SplatExpr); isSplat || len(first) == 0 {
			return first // what follows a splat picks from its results
		}
		return append(first, more...)
	}
	switch e := expr.(type) {
	case *hclsyntax.ScopeTraversalExpr:
		return w.traversal(e.Traversal)
	case *hclsyntax.RelativeTraversalExpr:
		return after(e.Source, w.traversal(e.Traversal)...)
	case *hclsyntax.IndexExpr:
		return after(e.Collection, step{isIndex: true})
	case *hclsyntax.AnonSymbolExpr:
		return []step{{isIndex: true, isSplat: true}}
	case *hclsyntax.SplatExpr:
		w.followed[e.Each] = true
		return after(e.Source, w.steps(e.Each)...)
	}
	return nil
}

func (r *configReader) traversal(t hcl.Traversal) (steps []step) {
	for _, traverser := range t {
		at := traverser.SourceRange()
		switch traverser := traverser.(type) {
		case hcl.TraverseRoot:
			steps = append(steps, step{name: r.nameAt(at)})
		case hcl.TraverseAttr:
			at.Start.Byte = at.End.Byte - len(traverser.Name)
			steps = append(steps, step{name: r.nameAt(at)})
		case hcl.TraverseIndex:
			at.Start.Byte, at.End.Byte = at.Start.Byte+len("["), at.End.Byte-len("]")
			key := r.unquoted(at)
			if traverser.Key.Type() == cty.String && traverser.Key.IsKnown() && traverser.Key.AsString() != key.text {
				key = name{} // it has spaces around it, or escapes
			}
			steps = append(steps, step{name: key, isIndex: traverser.Key.Type() == cty.Number, inBrackets: true})
		}
	}
	return steps
}

// add keeps the steps that follow an address such as data.lab_group.a[0].
func (w *referenceWalker) add(steps []step) {
	if len(steps) < 2 {
		return
	}
	p := path{kind: Reference, optional: w.attempts > 0}
	if steps[0].text == "self" && w.self != nil {
		p.steps = steps[1:]
		w.references = append(w.references, reference{*w.self, p})
		return
	}
	key := typeKey{kind: schemaindex.Resource}
	if first := steps[0].text; first == "data" || first == "ephemeral" {
		key.kind, steps = kinds[first], steps[1:]
	}
	if len(steps) < 3 {
		return
	}
	key.name, p.steps = steps[0].text, steps[2:]
	hasForEach, isDeclared := w.hasForEach[key.kind.Prefix()+key.name+"."+steps[1].text]
	if p.steps[0].isIndex || p.steps[0].inBrackets || hasForEach {
		p.steps = p.steps[1:]
	} else {
		p.mayStartWithKey = !isDeclared
	}
	w.references = append(w.references, reference{key, p})
}

// ignoredChanges collects the paths in the ignore_changes of a block.
func (r *configReader) ignoredChanges(key typeKey, body *hclsyntax.Body) {
	for _, b := range body.Blocks {
		ignored := b.Body.Attributes["ignore_changes"]
		if b.Type != "lifecycle" || ignored == nil {
			continue
		}
		exprs, _ := hcl.ExprList(ignored.Expr) // the keyword all is no list
		for _, expr := range exprs {
			traversal, _ := hcl.AbsTraversalForExpr(expr)
			r.references = append(r.references, reference{key, path{kind: Reference, steps: r.traversal(traversal)}})
		}
	}
}
