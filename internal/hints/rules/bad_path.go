package rules

import (
	"fmt"
	"go/ast"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/agext/levenshtein"

	"github.com/tfpf-ls/tfpf-ls/internal/hints"
	"github.com/tfpf-ls/tfpf-ls/internal/hints/edit"
	"github.com/tfpf-ls/tfpf-ls/internal/schemaindex"
	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
)

var _ = register(Rule{
	Name:     "bad-path",
	Severity: hints.Error,
	Doc: Doc{
		Summary: "A path or path expression matches nothing in the schema.",
		Error:   "Invalid Path Expression for Schema",
		Why: `Paths are made of strings that the compiler cannot check. A wrong one fails when it is used: in ´GetAttribute´ and
´SetAttribute´ with a read or write error, and in a validator often only once the attribute is set. In ´AddAttributeError´ it
just loses the line of the configuration, so there it is a warning.

´MatchRoot´ starts at the top of the schema, even in a nested attribute, and ´MatchRelative´ starts at the attribute itself.
A sibling is ´MatchRelative().AtParent().AtName(...)´. Attributes that several schemas share are judged in each.`,
		Bad: `
"disk_size": schema.Int64Attribute{Optional: true},
"snapshot": schema.StringAttribute{
	Optional:   true,
	Validators: []validator.String{stringvalidator.ConflictsWith(path.MatchRoot("disksize"))},
},`,
		Good: `
"disk_size": schema.Int64Attribute{Optional: true},
"snapshot": schema.StringAttribute{
	Optional:   true,
	Validators: []validator.String{stringvalidator.ConflictsWith(path.MatchRoot("disk_size"))},
},`,
		Fix: "Reaches a sibling through `AtParent`, or corrects a name to the nearest one that exists.",
	},
	Check: func(p *Pass) {
		for _, use := range p.Type.Paths {
			if use.Bad != nil && !onlyLocates(use) && !neverFollowed(use) {
				reportBadPath(p, use, "so "+use.User+" fails")
			}
		}
		for _, use := range p.Type.Paths {
			reported := func(f *hints.Finding) bool { return f.Span == use.Bad.Use.Or(use.Span) }
			if use.Bad != nil && onlyLocates(use) && !slices.ContainsFunc(p.Findings, reported) {
				reportBadPath(p, use, "so the diagnostic will not point at its line of the configuration").AtMost(hints.Warning)
			}
		}
	},
})

// onlyLocates reports whether a path does no more than say what a diagnostic is about.
func onlyLocates(use *schemaindex.PathUse) bool {
	return slices.Contains([]string{
		"AddAttributeError", "AddAttributeWarning", "NewAttributeErrorDiagnostic", "NewAttributeWarningDiagnostic", "WithPath",
	}, use.User)
}

// neverFollowed reports whether a path belongs to a validator that has nothing to validate, as when shared attributes
// are mounted in a read-only list. Some validators look at others even when their own attribute is null.
func neverFollowed(use *schemaindex.PathUse) bool {
	owner := use.Owner
	if owner == nil || slices.ContainsFunc(owner.Modifiers.List, func(m *schemaindex.Call) bool { return m.Span.Contains(use.Span) }) {
		return false
	}
	return owner.Parent.Configurable().IsFalse() || owner.Configurable().IsFalse() && use.User != "ExactlyOneOf" && use.User != "AtLeastOneOf"
}

func reportBadPath(p *Pass, use *schemaindex.PathUse, consequence string) *hints.Finding {
	subject := use.Owner
	if subject == nil {
		subject = use.At
	}
	f := p.Report(use.Bad.Use.Or(use.Span), subject, "%s, %s", describeBadStep(p.Type, use), consequence).
		Relate(use.Span.FirstLine(), "the path")
	if use.Owner != nil {
		f.Relate(use.Owner.Key, "the attribute that has it")
	}
	if use.Bad.Kind == schemaindex.NameStep {
		offerParent(f, p.Type, use)
		offerNearestName(f, p.Type, use)
	}
	return f
}

func describeBadStep(t *schemaindex.Type, use *schemaindex.PathUse) string {
	at := strconv.Quote(use.At.Path())
	if use.At.IsRoot() {
		at = t.Address()
	}
	switch bad := use.Bad; {
	case bad.Kind == schemaindex.ParentStep:
		return "this path goes above the top of " + at
	case bad.Kind != schemaindex.NameStep:
		kind := map[schemaindex.StepKind]string{schemaindex.ListStep: "list", schemaindex.SetStep: "set", schemaindex.MapStep: "map"}[bad.Kind]
		return fmt.Sprintf("%s has no %s here for this path to step into", at, kind)
	case use.At.IsCollection() && use.At.Child(bad.Name) != nil:
		return fmt.Sprintf("%s is a collection, and this path names %q without stepping into an element", at, bad.Name)
	}
	return fmt.Sprintf("%s has no attribute %q", at, use.Bad.Name)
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

// offerParent offers to look for the name among the attributes around the one that has the path.
func offerParent(f *hints.Finding, t *schemaindex.Type, use *schemaindex.PathUse) {
	function := stepFunction(use.Bad)
	if use.Owner == nil || !sameDecl(function, use.Owner.Literal) {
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
			f.Fix("Reach "+use.Bad.Name+" through AtParent", hints.Unsafe,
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

// offerNearestName offers to correct a slip of the keys. It leaves alone code that other types may share, for which
// the name may be right.
func offerNearestName(f *hints.Finding, t *schemaindex.Type, use *schemaindex.PathUse) {
	bad := use.Bad
	if !bad.Span.IsValid() || bad.Span != bad.Use || bad.Span.File != t.Decl.File && !sameDecl(bad.Span, t.Schema.Root.Literal) {
		return
	}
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
	if best != "" {
		f.Fix("Change it to "+best, hints.Unsafe, new(edit.Change).Replace(bad.Span, strconv.Quote(best)))
	}
}

func sameLetters(a, b string) bool {
	return slices.Equal(slices.Sorted(slices.Values([]byte(a))), slices.Sorted(slices.Values([]byte(b))))
}
