package fixes

import (
	"cmp"
	"go/ast"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/agext/levenshtein"

	"github.com/tfpf-ls/tfpf-ls/internal/edit"
	"github.com/tfpf-ls/tfpf-ls/internal/hints"
	"github.com/tfpf-ls/tfpf-ls/internal/schemaindex"
	"github.com/tfpf-ls/tfpf-ls/internal/syntax"
	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
)

// CorrectPath offers the cures for a path whose bad step is a name.
func (k Kit) CorrectPath(use *schemaindex.PathUse) hints.Offer {
	return func(r *hints.Remedies) {
		offerSteps(r, k.Type, use)
		offerParent(r, k.Type, use)
		offerNearestName(r, k.Type, use)
	}
}

// resolvesWith reports whether a path would match with other steps in the place of its bad one.
func resolvesWith(t *schemaindex.Type, use *schemaindex.PathUse, relative bool, steps ...schemaindex.Step) bool {
	i := slices.Index(use.Steps, *use.Bad)
	if i < 0 {
		return false
	}
	trial := schemaindex.PathUse{Steps: slices.Concat(use.Steps[:i], steps, use.Steps[i+1:]), Relative: relative, Owner: use.Owner, Depth: use.Depth}
	trial.Resolve(t.Schema.Root)
	return trial.Target != nil && trial.Target != use.Owner
}

// offerSteps offers to give each name in "a.b" a step of its own.
func offerSteps(r *hints.Remedies, t *schemaindex.Type, use *schemaindex.PathUse) {
	var steps []schemaindex.Step
	var quoted []string
	for name := range strings.SplitSeq(use.Bad.Name, ".") {
		steps, quoted = append(steps, schemaindex.Step{Name: name}), append(quoted, strconv.Quote(name))
	}
	call := syntax.CallAt(edit.ListOf(use.Bad.Use))
	if len(steps) < 2 || use.Bad.Span != use.Bad.Use || call == nil || len(call.Args) != 1 || !resolvesWith(t, use, use.Relative, steps...) {
		return
	}
	if function, ok := call.Fun.(*ast.SelectorExpr); ok && slices.Contains([]string{"Root", "MatchRoot", "AtName"}, function.Sel.Name) {
		r.Add("Give each name a step", hints.Unsafe, new(edit.Change).Replace(use.Bad.Span, strings.Join(quoted, ").AtName(")))
	}
}

// offerParent offers to look for the name among the attributes around the one that has the path.
func offerParent(r *hints.Remedies, t *schemaindex.Type, use *schemaindex.PathUse) {
	function := stepFunction(use.Bad)
	if use.Owner == nil || !function.SameDecl(use.Owner.Literal) {
		return
	}
	start := ""
	if function.Text() == "MatchRoot" {
		start = "MatchRelative()."
	} else if !use.Relative {
		return
	}
	steps := []schemaindex.Step{*use.Bad}
	for up := 1; up <= use.Depth+2*strings.Count(use.Owner.Path(), ".")+1; up++ {
		steps = slices.Insert(steps, 0, schemaindex.Step{Kind: schemaindex.ParentStep})
		if resolvesWith(t, use, true, steps...) {
			r.Add("Reach "+use.Bad.Name+" through AtParent", hints.Unsafe,
				new(edit.Change).Replace(function, start+strings.Repeat("AtParent().", up)+"AtName"))
			return
		}
	}
}

// stepFunction returns the name of the function or method that takes a step's name, or else the zero Span.
func stepFunction(step *schemaindex.Step) workspace.Span {
	call, ok := edit.NodeAt(edit.ListOf(step.Use)).(*ast.CallExpr)
	if !ok {
		return workspace.Span{}
	}
	name := ast.Node(call.Fun)
	if sel, ok := name.(*ast.SelectorExpr); ok {
		name = sel.Sel
	}
	if span := step.Use.File.Span(name); span.Text() == "MatchRoot" || span.Text() == "AtName" {
		return span
	}
	return workspace.Span{}
}

// offerNearestName offers to correct a name. It leaves alone code that other types may share, for which
// the name may be right.
func offerNearestName(r *hints.Remedies, t *schemaindex.Type, use *schemaindex.PathUse) {
	bad := use.Bad
	if name := cmp.Or(NearestName(t, use), onlyCandidate(t, use)); name != "" && bad.Span == bad.Use && t.WrittenFor(bad.Span) {
		r.Add("Change it to "+name, hints.Unsafe, new(edit.Change).Replace(bad.Span, strconv.Quote(name)))
	}
}

// NearestName returns the name with which a path would match, if its bad one is a slip of the keys for that.
func NearestName(t *schemaindex.Type, use *schemaindex.PathUse) string {
	bad := use.Bad
	var names []string
	for _, child := range use.At.Children {
		names = append(names, child.Name)
	}
	if use.At.Type != nil && len(names) == 0 {
		names = slices.Sorted(maps.Keys(use.At.Type.Attrs))
	}
	best, least := "", max(len(bad.Name)/4, 1)+1
	for _, name := range names {
		distance := levenshtein.Distance(snakeCased(bad.Name), name, nil)
		if sameLetters(bad.Name, name) {
			distance = min(distance, 1)
		}
		if distance < least && resolvesWith(t, use, use.Relative, schemaindex.Step{Name: name}) {
			best, least = name, distance
		}
	}
	return best
}

// onlyCandidate returns the one name that is the bad one with words added or left off at an end, or "".
func onlyCandidate(t *schemaindex.Type, use *schemaindex.PathUse) string {
	extends := func(long, short string) bool {
		return strings.HasPrefix(long, short+"_") || strings.HasSuffix(long, "_"+short)
	}
	candidates := slices.DeleteFunc(slices.Clone(use.At.Children), func(child *schemaindex.Attribute) bool {
		return !extends(child.Name, use.Bad.Name) && !extends(use.Bad.Name, child.Name)
	})
	if len(candidates) != 1 || !resolvesWith(t, use, use.Relative, schemaindex.Step{Name: candidates[0].Name}) {
		return ""
	}
	return candidates[0].Name
}

// StartFromPath has a plan modifier build its expressions on Path, which is whole, and not on PathExpression.
func StartFromPath(use *schemaindex.PathUse) hints.Offer {
	return unsafe("Start from Path.Expression()", func() *edit.Change {
		c, fn := new(edit.Change), functionAround(use.Call)
		if fn.Body == nil {
			return nil
		}
		for n := range ast.Preorder(fn.Body) {
			if field, ok := n.(*ast.SelectorExpr); ok && field.Sel.Name == "PathExpression" && syntax.IsName(field.X, fn.Parameter("Request")) {
				c.Replace(fn.File.Span(field.Sel), "Path.Expression()")
			}
		}
		return c
	})
}

func sameLetters(a, b string) bool {
	return slices.Equal(slices.Sorted(slices.Values([]byte(a))), slices.Sorted(slices.Values([]byte(b))))
}
