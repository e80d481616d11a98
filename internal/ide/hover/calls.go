package hover

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/tfpf-ls/tfpf-ls/internal/lifecycle"
	"github.com/tfpf-ls/tfpf-ls/internal/schemaindex"
)

// describeAll puts a list of validators or plan modifiers into words. Those that are undetermined are only counted, at its end.
func describeAll(calls schemaindex.Calls, describe func(*schemaindex.Call) string) string {
	determined, undetermined := partition(calls.List, func(c *schemaindex.Call) bool { return c.Package != "" })
	words, rest := clauses(each(determined, describe), "; "), ""
	switch {
	case calls.Open:
		rest = when(words != "", "the rest is ") + "undetermined"
	case len(undetermined) == 1:
		rest = reference(undetermined[0])
	case len(undetermined) > 1:
		rest = fmt.Sprintf("%d that are undetermined, the first%s", len(undetermined), located(undetermined[0].Entry))
	}
	return joinSome([]string{words, rest}, "; ")
}

// reference names a call that has no words of its own.
func reference(c *schemaindex.Call) string {
	switch {
	case c.IsFramework():
		return code(c.Name)
	case c.Package != "":
		return code(c.String())
	}
	return "something undetermined" + located(c.Entry.Or(c.Span))
}

func defaultValue(a *schemaindex.Attribute) string {
	switch c := a.Default; {
	case c == nil:
		return ""
	case c.IsFramework() && strings.HasPrefix(c.Name, "Static") && len(c.Args) == 1:
		return value(c.Args[0])
	default:
		return "given by " + reference(c)
	}
}

func ownModifier(a *schemaindex.Attribute, c *schemaindex.Call) string {
	if reason := idleness(a, c); reason != "" {
		return reference(c) + " " + reason
	}
	return modifier(c)
}

// idleness says that an attribute gives its own modifier nothing to do, or returns "".
func idleness(a *schemaindex.Attribute, c *schemaindex.Call) string {
	switch {
	case c.Effect&schemaindex.Keeping != 0 && (a.Computed.IsFalse() || a.HasDefault.IsTrue()) && !lifecycle.CodeMayPlan(a):
		return "does nothing here, since an unset value is never unknown"
	case c.Effect&replacing != 0 && a.WriteOnly.IsTrue():
		return "does nothing here, since a write-only value never differs"
	case c.Effect == schemaindex.ReplacesIfConfigured && a.Configurable().IsFalse():
		return "does nothing here, since a configuration cannot set it"
	}
	return ""
}

func modifier(c *schemaindex.Call) string {
	if does := effect(c); does != "" {
		return reference(c) + " " + does
	}
	return reference(c) + knownArguments(c)
}

// effect says what a modifier does, or returns "" if its code decides that.
func effect(c *schemaindex.Call) string {
	switch {
	case c.Effect&schemaindex.UnknownIfChanged != 0:
		return "keeps the prior value until " + arguments(c, "or") + " changes"
	case c.Effect&schemaindex.KeepsState != 0:
		return "keeps the prior value"
	case c.Effect&schemaindex.KeepsNonNullState != 0:
		return "keeps a prior value that is not null"
	case c.Effect&schemaindex.Replaces != 0:
		return "replaces the resource"
	case c.Effect&schemaindex.ReplacesIfConfigured != 0:
		return "replaces the resource, unless the value is removed"
	case c.Is("RequiresReplaceIf"):
		return "replaces the resource on a condition" + quotation(c, 1)
	}
	return when(onlyChecks(c), "only checks the plan")
}

func onlyChecks(modifier *schemaindex.Call) bool {
	return modifier.Effect == 0 && modifier.Package != ""
}

// quotation gives the author's own words from an argument, if there are any.
func quotation(c *schemaindex.Call, index int) string {
	if index < len(c.Args) {
		if words, _ := c.Args[index].Value.(string); oneLine(words) != "" {
			return " (“" + text(shorten(words, maxDescription)) + "”)"
		}
	}
	return ""
}

// knownArguments continues the name of the provider's own call with its arguments, if all are determined.
func knownArguments(c *schemaindex.Call) string {
	_, undetermined := partition(c.Args, isDetermined)
	return when(len(c.Args) > 0 && !c.Open && len(undetermined) == 0, " with "+arguments(c, "and"))
}

func isDetermined(arg schemaindex.Arg) bool {
	if list, _ := arg.Value.([]schemaindex.Arg); len(list) > 0 {
		return slices.ContainsFunc(list, isDetermined)
	}
	return arg.Value != nil || targetOf(arg) != nil || pointsIntoValue(arg.Path) || arg.Path != nil && arg.Path.Bad != nil
}

func arguments(c *schemaindex.Call, conjunction string) string {
	if words := argumentWords(c); len(words) > 0 {
		return schemaindex.JoinedBy(words, conjunction)
	}
	return "nothing"
}

// argumentWords shows the arguments that fit a line.
func argumentWords(c *schemaindex.Call) []string { return argumentsWithin(c, maxValues, wordsWidth) }

// argumentsWithin folds the arguments that are determined. Several that are not are only counted, at the end.
func argumentsWithin(c *schemaindex.Call, limit, width int) []string {
	determined, undetermined := partition(c.Args, isDetermined)
	words := fold(each(determined, value), limit, width)
	switch {
	case c.Open:
		return append(words, "what "+when(len(words) > 0, "else ")+"is listed"+located(c.Span)+" (undetermined)")
	case len(undetermined) > 1:
		return append(words, fmt.Sprintf("the %d undetermined values%s", len(undetermined), located(c.Span)))
	}
	return append(words, each(undetermined, value)...)
}

// value shows an argument as a configuration would write it. For an undetermined one, it shows the Go source.
func value(arg schemaindex.Arg) string {
	switch p := arg.Path; {
	case targetOf(arg) != nil:
		return nameFrom(p.Owner, p.Target)
	case pointsIntoValue(p) && p.Span.IsValid():
		return code(shorten(p.Span.Text(), maxValue))
	case p != nil && p.Bad != nil:
		return code(p.String()) + " (no such attribute)"
	case !isDetermined(arg) && arg.Span.IsValid():
		return code(shorten(arg.Span.Text(), maxValue)) + " (undetermined)"
	}
	if n, ok := arg.Value.(int64); ok {
		return strconv.FormatInt(n, 10)
	}
	return code(shorten(literal(arg), maxValue))
}

// targetOf returns the attribute that an argument is a path to, or nil.
func targetOf(arg schemaindex.Arg) *schemaindex.Attribute {
	if arg.Path == nil || arg.Path.Target == nil || arg.Path.Target.IsRoot() || pointsIntoValue(arg.Path) {
		return nil
	}
	return arg.Path.Target
}

// pointsIntoValue reports whether a path, which may be nil, goes on past an attribute that has no children, as to one key of a map.
func pointsIntoValue(p *schemaindex.PathUse) bool {
	if p == nil || p.Target == nil || p.Target.Nesting != schemaindex.NotNested || len(p.Steps) == 0 {
		return false
	}
	last := p.Steps[len(p.Steps)-1]
	return last.Kind != schemaindex.ParentStep && last.Attribute == nil
}

// nameFrom names an attribute without the parent that it shares with another, which may be nil.
func nameFrom(from, a *schemaindex.Attribute) string {
	if from != nil && from.Parent != nil && a != from.Parent && a.Within(from.Parent) {
		return code(strings.TrimPrefix(a.Path(), from.Parent.Path()+"."))
	}
	return code(a.Path())
}

func literal(arg schemaindex.Arg) string {
	switch v := arg.Value.(type) {
	case nil:
		return cmp.Or(targetOf(arg).Path(), "?")
	case string:
		return strconv.Quote(v)
	case schemaindex.Null:
		return "null"
	case []schemaindex.Arg:
		return "[" + strings.Join(each(v, literal), ", ") + "]"
	case map[string]schemaindex.Arg:
		return "{" + strings.Join(each(slices.Sorted(maps.Keys(v)), func(key string) string { return key + " = " + literal(v[key]) }), ", ") + "}"
	}
	return fmt.Sprint(arg.Value)
}
