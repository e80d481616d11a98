package hover

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/tfpf-ls/tfpf-ls/internal/lifecycle"
	"github.com/tfpf-ls/tfpf-ls/internal/schemaindex"
)

// describeAll puts a list of validators or plan modifiers into words.
func describeAll(calls schemaindex.Calls, describe func(*schemaindex.Call) string) string {
	words := each(calls.List, describe)
	if len(words) > maxValues {
		words = append(words[:maxValues], fmt.Sprintf("and %d more", len(words)-maxValues))
	}
	if calls.Open {
		words = append(words, when(len(words) > 0, "the rest is ")+"undetermined")
	}
	return strings.Join(words, "; ")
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

// ownModifier is like modifier, but knows when an attribute gives it nothing to do.
func ownModifier(a *schemaindex.Attribute, c *schemaindex.Call) string {
	keeps := c.Effect&(schemaindex.KeepsState|schemaindex.KeepsNonNullState) != 0
	if keeps && (a.Computed.IsFalse() || a.HasDefault.IsTrue()) && !lifecycle.CodeMayPlan(a) {
		return reference(c) + " does nothing here, since an unset value is never unknown"
	}
	if a.WriteOnly.IsTrue() && c.Effect&replacing != 0 {
		return reference(c) + " does nothing here, since a write-only value never differs"
	}
	return modifier(c)
}

func modifier(c *schemaindex.Call) string {
	name := reference(c)
	switch {
	case c.Effect&schemaindex.UnknownIfChanged != 0:
		return name + " keeps the prior value until " + arguments(c, "or") + " changes"
	case c.Effect&schemaindex.KeepsState != 0:
		return name + " keeps the prior value"
	case c.Effect&schemaindex.KeepsNonNullState != 0:
		return name + " keeps a prior value that is not null"
	case c.Effect&schemaindex.Replaces != 0:
		return name + " replaces the resource"
	case c.Effect&schemaindex.ReplacesIfConfigured != 0:
		return name + " replaces the resource, unless the value is removed"
	case c.Is("RequiresReplaceIf"):
		return name + " replaces the resource on a condition" + quotation(c, 1)
	case c.Effect == 0 && c.Package != "":
		return name + " only checks the plan"
	}
	return name + knownArguments(c)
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
	undetermined := func(arg schemaindex.Arg) bool { return arg.Value == nil && (arg.Path == nil || arg.Path.Target == nil) }
	return when(len(c.Args) > 0 && !c.Open && !slices.ContainsFunc(c.Args, undetermined), " with "+arguments(c, "and"))
}

func arguments(c *schemaindex.Call, conjunction string) string {
	words := each(c.Args, value)
	if c.Open {
		words = append(words, "what "+when(len(words) > 0, "else ")+"is listed"+located(c.Span)+" (undetermined)")
	}
	if len(words) == 0 {
		return "nothing"
	}
	return enumerate(words, conjunction, maxValues)
}

// value shows an argument as a configuration would write it. For an undetermined one, it shows the Go source.
func value(arg schemaindex.Arg) string {
	switch p := arg.Path; {
	case p != nil && p.Target != nil && !p.Target.IsRoot():
		return code(relativeName(p))
	case p != nil && p.Bad != nil:
		return code(p.String()) + " (no such attribute)"
	case arg.Value == nil && arg.Span.IsValid():
		return code(shorten(arg.Span.Text(), maxValue)) + " (undetermined)"
	}
	if n, ok := arg.Value.(int64); ok {
		return strconv.FormatInt(n, 10)
	}
	return code(shorten(literal(arg), maxValue))
}

// relativeName leaves out the parent that a path's target shares with the attribute that has the path.
func relativeName(p *schemaindex.PathUse) string {
	if p.Owner != nil && p.Owner.Parent != nil && p.Target != p.Owner.Parent && p.Target.Within(p.Owner.Parent) {
		return strings.TrimPrefix(p.Target.Path(), p.Owner.Parent.Path()+".")
	}
	return p.Target.Path()
}

func literal(arg schemaindex.Arg) string {
	switch v := arg.Value.(type) {
	case nil:
		return "?"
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
