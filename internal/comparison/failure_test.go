package comparison

import (
	"fmt"
	"reflect"
	"slices"

	"github.com/tfpf-ls/tfpf-ls/internal/hints"
	"github.com/tfpf-ls/tfpf-ls/internal/schemaindex"
)

// This file checks that each failure in a trial has a finding, or a reason to have none.

// claims has the failures that each rule foretells, for the rules that a generated resource can break.
var claims = map[string][]string{
	"computed-requires-replace": {replaced},
	"config-overwritten":        {inconsistent},
	"nested-state-null":         {inconsistent},
	"perpetual-diff":            {unsettled},
	"set-nested-default":        {inconsistent, unsettled},
	"stale-computed":            {inconsistent},
	"unknown-after-apply":       {leftUnknown},
	"update-not-saved":          {inconsistent},
}

// foretells reports whether a finding is about a failure.
func (r *resource) foretells(finding *hints.Finding, f failure) bool {
	isBlamed := func(o hints.Occurrence) bool {
		a := r.at(o.Attribute)
		replacesForIt := func(at *attribute) bool { return at.replaces() && slices.ContainsFunc(f.attributes, at.isShownAs) }
		return slices.ContainsFunc(f.attributes, a.isShownAs) || f.title == replaced && a.within(replacesForIt)
	}
	return slices.Contains(claims[finding.Rule], f.title) && slices.ContainsFunc(finding.AllOccurrences(), isBlamed)
}

// isShownAs reports whether OpenTofu may give a path for a failure of the attribute. It cannot name what is in a set.
func (a *attribute) isShownAs(path string) bool {
	return a.path() == path || a.within(func(at *attribute) bool { return at.kind == schemaindex.Set && at.path() == path })
}

// failuresIn returns the errors of a step, and each attribute that forced a replacement. When the configuration is
// the same as before, any plan is a failure, and what it forces is only a consequence.
func (r *resource) failuresIn(step *result, isAgain bool) []failure {
	failures := step.errors()
	if isAgain && !step.actions.NoOp() {
		changed := slices.Concat(r.root.differences(step.stored, step.planned), step.replacePaths, r.hiddenDifferences(step))
		return append(failures, failure{title: unsettled, attributes: changed})
	}
	for _, path := range step.replacePaths {
		failures = append(failures, failure{title: replaced, attributes: []string{path}})
	}
	return failures
}

// hiddenDifferences returns the sets in which a default may have overridden a configured value unseen. A replacement
// shows only its second plan, that of a creation, where none does.
func (r *resource) hiddenDifferences(step *result) (paths []string) {
	isOverridable := func(a *attribute) bool {
		return a.defaultValue != nil && slices.ContainsFunc(a.valuesIn(step.planned), func(v any) bool { return !reflect.DeepEqual(v, a.defaultValue) })
	}
	for a := range r.root.descendants() {
		if step.actions.Replace() && a.isSet() && a.hasBelow(isOverridable) {
			paths = append(paths, a.path())
		}
	}
	return paths
}

// differences returns the innermost attributes that a plan is known to change.
func (a *attribute) differences(stored, planned any) (paths []string) {
	if planned == (unknown{}) || reflect.DeepEqual(stored, planned) {
		return nil
	}
	before, after := a.objects(stored), a.objects(planned)
	if !a.nested || a.kind == schemaindex.Set || len(before) != len(after) {
		return []string{a.path()}
	}
	for i := range after {
		for _, child := range a.children {
			paths = append(paths, child.differences(member(before[i], child.name), member(after[i], child.name))...)
		}
	}
	return paths
}

// accountFor notes each failure that has neither a finding nor a reason.
func (j *judge) accountFor(failures []failure) {
	t := j.trial
	for _, f := range failures {
		if i := slices.IndexFunc(j.findings, func(finding *hints.Finding) bool { return t.foretells(finding, f) }); i >= 0 {
			j.census[fmt.Sprintf("failures with a finding: %s, %s", j.findings[i].Rule, j.findings[i].Severity)]++
		} else if reason := (incident{t.resource, j.result, f}).reason(); reason != "" {
			j.census["failures without a finding: "+reason]++
		} else {
			j.differences = append(j.differences, fmt.Sprintf("no finding is about %q", f))
		}
	}
}
