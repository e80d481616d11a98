package explain

import (
	"slices"
	"strings"

	"github.com/tfpf-ls/tfpf-ls/internal/hints"
	"github.com/tfpf-ls/tfpf-ls/internal/hints/rules"
	"github.com/tfpf-ls/tfpf-ls/internal/schemaindex"
	"github.com/tfpf-ls/tfpf-ls/internal/tfoutput"
)

// This file picks the findings whose failure is the one in the output.

var crashRules = []string{"bad-upgrader", "configure-nil", "missing-return", "nil-dereference", "provider-data-mismatch"}

var conversionRules = map[tfoutput.Failure][]string{
	tfoutput.UnhandledUnknown: {"native-type-unknown"},
	tfoutput.UnhandledNull:    {"native-type-unknown"},
	tfoutput.FieldMismatch:    {"model-mismatch", "attr-types-mismatch", "model-type-mismatch"},
	tfoutput.TypeMismatch:     {"attr-types-mismatch", "model-type-mismatch", "untyped-collection"},
	tfoutput.MissingType:      {"untyped-collection", "attr-types-mismatch"},
	tfoutput.BadTag:           {"model-mismatch", "invalid-name"},
	tfoutput.OtherFailure:     {"model-type-mismatch", "model-mismatch", "attr-types-mismatch", "untyped-collection", "invalid-name"},
}

// rulesFor returns the rules whose mistakes end in the problem, and those whose mistakes can if the API plays its part.
func (q *inquiry) rulesFor() (direct, indirect []string) {
	p := q.problem
	switch p.Kind {
	case tfoutput.InconsistentResult:
		direct = []string{"config-overwritten", "null-vs-empty", "update-not-saved", "set-nested-default", "unstable-plan", "bad-custom-type", "stale-computed"}
		if p.Before.Class == tfoutput.Null || p.Change != tfoutput.Replaced {
			direct = append(direct, "nested-state-null")
		}
		if q.isGone() {
			direct = []string{"create-not-saved", "update-not-saved"}
		}
		return direct, []string{"attribute-not-sent", "unknown-used-as-value", "quoted-value", "write-only-misuse"}
	case tfoutput.UnsettledPlan:
		direct = []string{"perpetual-diff", "config-overwritten", "null-vs-empty", "set-nested-default", "unstable-plan"}
		if p.Replaces {
			direct = append(direct, "computed-requires-replace")
		}
		return direct, []string{"attribute-not-sent", "import-incomplete", "quoted-value", "bad-custom-type"}
	case tfoutput.InvalidPlan:
		return []string{"invalid-plan", "bad-custom-type", "set-nested-default", "config-overwritten"}, []string{"unknown-used-as-value", "write-only-misuse"}
	case tfoutput.InconsistentFinalPlan:
		return []string{"unstable-plan", "unknown-used-as-value", "set-nested-default"}, []string{"invalid-plan", "bad-custom-type", "nested-state-null"}
	case tfoutput.InvalidResult:
		if p.After.Class == tfoutput.Unknown {
			return []string{"unknown-after-apply"}, []string{"model-type-mismatch", "dropped-diagnostics"}
		}
		return []string{"config-overwritten", "null-vs-empty"}, nil
	case tfoutput.FailedConversion:
		return conversionRules[p.Conversion.Failure], conversionRules[tfoutput.OtherFailure]
	case tfoutput.Other:
		for _, rule := range rules.All() {
			if rule.Doc.Error != "" && strings.Contains(p.Title, rule.Doc.Error) {
				direct = append(direct, rule.Name)
			}
		}
	}
	return direct, nil
}

func (q *inquiry) blameFindings() {
	direct, indirect := q.rulesFor()
	for _, f := range q.findings(appendNew(slices.Clone(direct), indirect...)...) {
		if !q.hasSymptom(f.Symptom) {
			continue
		}
		w := contributes + nudge
		if slices.Contains(direct, f.Rule) {
			w = reported
		}
		for _, o := range f.AllOccurrences() {
			q.blameOccurrence(w, f, o)
		}
	}
}

func (q *inquiry) blameOccurrence(w weight, f *hints.Finding, o hints.Occurrence) {
	attr, rest := descend(q.root(), strings.FieldsFunc(o.Attribute, func(r rune) bool { return r == '.' }))
	isConversion := q.problem.Kind == tfoutput.FailedConversion
	isRelated := slices.ContainsFunc(f.Related, func(r hints.Related) bool { return r.Span == q.attr.Key })
	switch {
	case !q.runs(o.Via):
		return
	case q.listsFields():
		if !q.listsField(o.Attribute) {
			w = leadsThere
		}
	case attr == q.attr && len(rest) == 0:
	case isConversion && q.attr.IsRoot():
		w -= 9 * nudge // it may be any of the type's, so one whose Go type the error names comes first
	case isConversion && q.concerns(attr), q.problem.Kind == tfoutput.Other, attr.Within(q.attr) && q.problem.Change != tfoutput.Replaced:
		w -= 3 * nudge
	case isRelated, q.attr.Within(attr) && !attr.IsRoot() && f.Symptom == hints.AnySymptom:
		w -= 8 * nudge // it is about what holds the attribute, or has a say in it
	default:
		return
	}
	if o.Severity == hints.Hint && !isConversion {
		w -= 11 * nudge // it takes more assumptions than a statement that can simply give that value
	}
	q.add(lead{at: o.Span, weight: w, attr: attr, message: o.Message, finding: f})
}

// listsFields reports whether the problem is a conversion that lists the fields at fault.
func (q *inquiry) listsFields() bool {
	c := q.problem.Conversion
	return c != nil && c.Failure == tfoutput.FieldMismatch && len(c.OnlyInGo)+len(c.OnlyInObject) > 0
}

// listsField reports whether a path ends with one of those.
func (q *inquiry) listsField(path string) bool {
	c := q.problem.Conversion
	return slices.Contains(slices.Concat(c.OnlyInGo, c.OnlyInObject), path[strings.LastIndex(path, ".")+1:])
}

// runs reports whether a method can have a part in the problem. So can anything that is no method.
func (q *inquiry) runs(method string) bool {
	switch q.problem.Kind {
	case tfoutput.InconsistentResult, tfoutput.InvalidResult:
		return q.Type.Kind != schemaindex.Resource || method != "Read" && method != "ImportState"
	case tfoutput.InvalidPlan:
		return !slices.Contains([]string{"Create", "Read", "Update", "ImportState"}, method)
	}
	return true
}

// hasSymptom reports whether the output allows that a value was spoilt in some way.
func (q *inquiry) hasSymptom(symptom hints.Symptom) bool {
	was, now := q.problem.Before, q.problem.After
	if q.problem.Kind == tfoutput.UnsettledPlan {
		was, now = now, was
	}
	switch {
	case symptom == hints.AnySymptom || symptom == hints.RaisesError || q.problem.Change == tfoutput.Concealed || q.hidesAttribute():
		return true
	case q.problem.Change != tfoutput.Replaced:
		return symptom == hints.ChangesValue
	case symptom == hints.FillsNull:
		return was.Class == tfoutput.Null
	case symptom == hints.LosesBlank:
		return isBlank(was) && isBlank(now)
	case symptom == hints.LosesValue:
		return now.Class == tfoutput.Null
	}
	return now.Class != tfoutput.Null
}
