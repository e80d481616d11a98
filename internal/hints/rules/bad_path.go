package rules

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/tfpf-ls/tfpf-ls/internal/flow"
	"github.com/tfpf-ls/tfpf-ls/internal/hints"
	"github.com/tfpf-ls/tfpf-ls/internal/hints/fixes"
	"github.com/tfpf-ls/tfpf-ls/internal/schemaindex"
)

var _ = register(Rule{
	Name:     "bad-path",
	Severity: hints.Error,
	Doc: Doc{
		Summary: "A path or path expression matches nothing in the schema.",
		Error:   "Invalid Path Expression for Schema",
		Why: `Paths are made of strings that the compiler cannot check. A wrong one fails when it is used: in ´GetAttribute´ and
´SetAttribute´ with a read or write error, and in a validator often only once the attribute is set. It is a warning where the
error is only tested, and a hint if that is in code which other types may share. In ´AddAttributeError´ it just loses the line of the configuration, so there it is a hint.

´MatchRoot´ starts at the top of the schema, even in a nested attribute, and ´MatchRelative´ starts at the attribute itself.
A sibling is ´MatchRelative().AtParent().AtName(...)´. Attributes that several schemas share are judged in each.
In a plan modifier, start from ´req.Path.Expression()´: outside a list, set or map, ´req.PathExpression´ lacks the top-level name.`,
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
		Fix: "Reaches a sibling through `AtParent`, corrects a name to the nearest one that exists, gives each part of a dotted name a step, or starts from `req.Path.Expression()`.",
	},
	Check: func(p *Pass) {
		var lesser []*schemaindex.PathUse
		for _, use := range p.Type.Paths {
			switch {
			case use.Bad == nil || mayBeForOthers(p.Type, use) || namesPriorAttribute(p.Type, use):
			case onlyLocates(use) || flow.IsProbe(use.Call):
				lesser = append(lesser, use)
			default:
				reportBadPath(p, use, isFollowed(p, use), "so "+use.User+" fails")
			}
		}
		for _, use := range lesser {
			switch {
			case slices.ContainsFunc(p.Findings, func(f *hints.Finding) bool { return f.Span == use.Bad.Use.Or(use.Span) }):
			case onlyLocates(use):
				reportBadPath(p, use, isFollowed(p, use).Assuming(flow.LineIsMissed), "so the diagnostic will not point at its line of the configuration")
			default:
				matters := isFollowed(p, use).Assuming(flow.FailureMatters).AssumingIf(!p.Type.WrittenFor(use.Bad.Use.Or(use.Span)), flow.MeantForThisType)
				reportBadPath(p, use, matters, "so "+use.User+" fails unnoticed")
			}
		}
	},
})

// mayBeForOthers reports whether shared code seems to know that not every schema has a path: it uses the path under
// a condition, or tests whether reading it failed, and the name is no slip for another.
func mayBeForOthers(t *schemaindex.Type, use *schemaindex.PathUse) bool {
	at := use.Bad.Use.Or(use.Span)
	if use.Owner != nil || use.Beheaded || !at.IsValid() || t.WrittenFor(at) || use.Bad.Kind == schemaindex.NameStep && fixes.NearestName(t, use) != "" {
		return false
	}
	return flow.IsProbe(use.Call) || onlyLocates(use) || flow.IsConditional(at)
}

// onlyLocates reports whether a path does no more than say what a diagnostic is about.
func onlyLocates(use *schemaindex.PathUse) bool {
	return slices.Contains([]string{
		"AddAttributeError", "AddAttributeWarning", "NewAttributeErrorDiagnostic", "NewAttributeWarningDiagnostic", "WithPath",
	}, use.User)
}

// namesPriorAttribute reports whether a diagnostic is about an attribute that an older schema had, as an upgrader's may be.
func namesPriorAttribute(t *schemaindex.Type, use *schemaindex.PathUse) bool {
	for _, adopter := range t.Adopters {
		if adopter.Schema == nil {
			continue
		}
		trial := schemaindex.PathUse{Steps: slices.Clone(use.Steps)}
		trial.Resolve(adopter.Schema.Root)
		if onlyLocates(use) && trial.Target != nil {
			return true
		}
	}
	return false
}

// isFollowed tells whether Terraform gets to the code that follows a path.
func isFollowed(p *Pass, use *schemaindex.PathUse) flow.Verdict {
	if use.Call.IsValid() {
		return p.Flow.Reaching(use.Call, nil, nil)
	}
	owner, validation := use.Owner, p.Flow.During(flow.Validating)
	switch {
	case owner == nil && use.User == "RequiresReplace":
		return p.Flow.During(flow.Planning).Reaches(flow.Updates)
	case owner == nil:
		return validation.Reaches()
	case slices.ContainsFunc(owner.Modifiers.List, func(m *schemaindex.Call) bool { return m.Span.Contains(use.Span) }):
		return p.Flow.During(flow.Planning).Reaches(flow.Updates, flow.Reached(owner))
	case use.User == "ExactlyOneOf" || use.User == "AtLeastOneOf": // these look at others even when their own attribute is null
		return validation.Reaches(flow.Reached(owner))
	}
	return validation.Reaches(flow.HoldsValue(owner), flow.Set(owner))
}

func reportBadPath(p *Pass, use *schemaindex.PathUse, verdict flow.Verdict, consequence string) *hints.Finding {
	subject := use.Owner
	if subject == nil {
		subject = use.At
	}
	message := describeBadStep(p.Type, use) + ", " + consequence
	if use.Beheaded {
		message = "a plan modifier's PathExpression lacks the name of the top-level attribute, " + consequence + ": start from Path.Expression() instead"
	}
	f := p.ReportIf(verdict, use.Bad.Use.Or(use.Span), subject, "%s", message).Relate(use.Span.FirstLine(), "the path")
	if use.Owner != nil {
		f.Relate(use.Owner.Key, "the attribute that has it")
	}
	if use.Beheaded {
		return f.Offer(fixes.StartFromPath(use))
	}
	if use.Bad.Kind == schemaindex.NameStep {
		f.Offer(p.Fixes.CorrectPath(use))
	}
	return f
}

func describeBadStep(t *schemaindex.Type, use *schemaindex.PathUse) string {
	at := strconv.Quote(use.At.Path())
	if use.At.IsRoot() {
		at = describeSchema(t, use.At)
	}
	switch bad := use.Bad; {
	case bad.Kind == schemaindex.ParentStep:
		return "this path goes above the top of " + at
	case bad.Kind != schemaindex.NameStep:
		kind := map[schemaindex.StepKind]string{schemaindex.ListStep: "list", schemaindex.SetStep: "set", schemaindex.MapStep: "map"}[bad.Kind]
		return fmt.Sprintf("this path steps into %s as a %s, but it is %s", describePosition(at, use), kind, describeKind(use.Found))
	case use.Found.Kind.IsCollection() && use.At.Child(bad.Name) != nil:
		return fmt.Sprintf("%s is %s, and this path names %q without stepping into an element", at, describeKind(use.Found), bad.Name)
	case use.Found.Kind != schemaindex.Object:
		return fmt.Sprintf("%s is %s, which has no attribute %q", describePosition(at, use), describeKind(use.Found), bad.Name)
	case strings.Contains(bad.Name, "."):
		return fmt.Sprintf("%s has no attribute %q (each name in a path needs a step of its own)", at, bad.Name)
	}
	return fmt.Sprintf("%s has no attribute %q", at, use.Bad.Name)
}

// describePosition names the value that a bad step starts from, given the name of its attribute.
func describePosition(attribute string, use *schemaindex.PathUse) string {
	if use.Found != use.At.Type {
		return "a value inside " + attribute
	}
	return attribute
}

// describeKind names a type's kind as Terraform does, with an article.
func describeKind(t *schemaindex.DataType) string {
	if t.Kind == schemaindex.Object {
		return "an object"
	}
	return "a " + t.Kind.Wire()
}
