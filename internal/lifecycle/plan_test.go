package lifecycle_test

import (
	"cmp"
	"slices"
	"strings"
	"testing"

	"github.com/tfpf-ls/tfpf-ls/internal/lifecycle"
	"github.com/tfpf-ls/tfpf-ls/internal/schemaindex"
	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
)

var effects = map[string]schemaindex.Effect{
	"keep": schemaindex.KeepsState, "keepNonNull": schemaindex.KeepsNonNullState, "replace": schemaindex.Replaces,
	"replaceIfConfigured": schemaindex.ReplacesIfConfigured, "replaceIf": schemaindex.MayReplace, "custom": schemaindex.MayChangePlan,
	"watchName": schemaindex.UnknownIfChanged,
}

var nestings = map[string]schemaindex.Nesting{"object": schemaindex.SingleNested, "list": schemaindex.ListNested, "set": schemaindex.SetNested}

// schema reads attributes such as "rules list optional; rules.id computed keep", parents first.
func schema(text string) map[string]*schemaindex.Attribute {
	all := map[string]*schemaindex.Attribute{"": {Nesting: schemaindex.SingleNested}}
	for line := range strings.SplitSeq(text, ";") {
		words := strings.Fields(line)
		has := func(word string) schemaindex.Fact { return schemaindex.FactOf(slices.Contains(words[1:], word)) }
		dot := strings.LastIndex(words[0], ".")
		a := &schemaindex.Attribute{
			Name: words[0][dot+1:], Parent: all[words[0][:max(dot, 0)]], Nesting: nestings[words[1]], Type: &schemaindex.DataType{Kind: schemaindex.String},
			Required: has("required"), Optional: has("optional"), Computed: has("computed"), WriteOnly: has("writeOnly"), HasDefault: has("default"),
		}
		if a.HasDefault.IsTrue() {
			a.Default = &schemaindex.Call{Package: workspace.FrameworkModule, Name: "Static", Args: []schemaindex.Arg{{}}}
		}
		for _, word := range words {
			if effect, ok := effects[word]; ok {
				c := &schemaindex.Call{Package: workspace.FrameworkModule, Effect: effect}
				if effect == schemaindex.UnknownIfChanged {
					c.Args = []schemaindex.Arg{{Path: &schemaindex.PathUse{Target: all["name"]}}}
				}
				a.Modifiers.List = append(a.Modifiers.List, c)
			}
		}
		all[words[0]], a.Parent.Children = a, append(a.Parent.Children, a)
	}
	return all
}

const (
	yes   = schemaindex.True
	no    = schemaindex.False
	maybe = schemaindex.Undetermined
)

func TestPlans(t *testing.T) {
	type given = map[string]lifecycle.Given
	unsetAndNull := lifecycle.Given{Config: lifecycle.Unset, Stored: lifecycle.StoredNull}
	edit := given{"name": lifecycle.Edit}
	for _, c := range []struct {
		name, schema, framework string
		given                   given
		x                       lifecycle.Value // the plan for the last attribute
		changes, replaces       schemaindex.Fact
	}{
		{"nothing changes", "x computed", "", nil, lifecycle.Prior, no, no},
		{"any change marks", "x computed", "", edit, lifecycle.Unknown, yes, no},
		{"unknown replaces", "x computed replace", "", edit, lifecycle.Unknown, yes, yes},
		{"core drops a demand that was undone", "x computed replace keep", "", edit, lifecycle.Prior, yes, no},
		{"a null is kept", "x computed keep", "v1.15.1", given{"name": lifecycle.Edit, "x": unsetAndNull}, lifecycle.Null, yes, no},
		{"a null was not kept", "x computed keep", "v1.15.0", given{"name": lifecycle.Edit, "x": unsetAndNull}, lifecycle.Unknown, yes, no},
		{"code may plan anything", "x computed keep custom", "", nil, lifecycle.Undetermined, maybe, no},
		{"a condition may replace", "x optional replaceIf", "", given{"x": lifecycle.Edit}, lifecycle.Configured, yes, maybe},
		{"a new default", "x optional computed default replace", "", given{"x": unsetAndNull}, lifecycle.Default, yes, yes},
		{"newly Computed", "x optional computed", "", given{"x": unsetAndNull}, lifecycle.Null, no, no},
		{"no longer Computed", "x optional", "", given{"x": lifecycle.Removal}, lifecycle.Null, yes, no},
		{"removal while configured only", "x optional replaceIfConfigured", "", given{"x": lifecycle.Removal}, lifecycle.Null, yes, no},
		{"write-only", "x optional writeOnly replace", "", given{"x": lifecycle.Edit}, lifecycle.Null, no, no},
		{"a replacing parent", "p object required replace; p.x computed", "", edit, lifecycle.Unknown, yes, yes},
		{"a replacing parent whose child is kept", "p object required replace; p.x computed keep", "", edit, lifecycle.Prior, yes, no},
		{"a removed parent", "p object optional; p.x required replace", "", given{"p": lifecycle.Removal}, lifecycle.Null, yes, no},
		{"a parent's default", "p object computed default; p.x computed", "", edit, lifecycle.Unknown, yes, no},
		{"a default that turns unknown after the demand", "p object optional computed default replace watchName; p.x optional", "",
			given{"name": lifecycle.Edit, "p": {Config: lifecycle.Unset, Stored: lifecycle.StoredSame}}, lifecycle.Unknown, yes, no},
		{"and before it", "p object optional computed default watchName replace; p.x optional", "",
			given{"name": lifecycle.Edit, "p": {Config: lifecycle.Unset, Stored: lifecycle.StoredSame}}, lifecycle.Unknown, yes, yes},
		{"earlier elements may let a default override a value in a set", "p set required; p.q list required; p.q.id computed; p.q.x optional computed default", "",
			given{"p.q": {Stored: lifecycle.ElementAdded}, "p.q.x": lifecycle.Addition}, lifecycle.Undetermined, yes, no},
		{"a new element", "p list required; p.x computed keep", "", given{"p": {Stored: lifecycle.ElementAdded}}, lifecycle.Null, yes, no},
		{"core grants a demand on a path that the state lacks", "p list required; p.x computed replace keep", "",
			given{"p": {Stored: lifecycle.ElementAdded}}, lifecycle.Null, yes, yes},
		{"a demand that was undone stands in a set that changes", "p set required; p.key required; p.x computed replace keep", "",
			given{"p.key": lifecycle.Edit, "p.x": {Stored: lifecycle.StoredSame}}, lifecycle.Undetermined, yes, yes},
		{"so does a parent's", "p set required; p.key required; p.q object required replace; p.q.x computed keep", "",
			given{"p.key": lifecycle.Edit, "p.q.x": {Stored: lifecycle.StoredSame}}, lifecycle.Undetermined, yes, yes},
		{"an unchanged element of a set", "p set required; p.x computed", "",
			given{"name": lifecycle.Edit, "p.x": {Stored: lifecycle.StoredSame}}, lifecycle.Prior, yes, no},
	} {
		t.Run(c.name, func(t *testing.T) {
			all, s := schema("name required;"+c.schema), lifecycle.Situation{}
			for path, g := range c.given {
				s = s.With(all[path], g)
			}
			p := lifecycle.Resource{Root: all[""], Framework: c.framework}.Plan(s)
			x := cmp.Or(all["x"], all["p.x"], all["p.q.x"])
			if p.Value(x) != c.x || p.Changes() != c.changes || p.Replaces() != c.replaces {
				t.Errorf("got %v, changes %v, replaces %v; want %v, %v, %v", p.Value(x), p.Changes(), p.Replaces(), c.x, c.changes, c.replaces)
			}
		})
	}
}

func TestChanges(t *testing.T) {
	for text, want := range map[string][3]schemaindex.Fact{ // x forces replacement, x changes in place, Update is called
		"x required":                                          {no, yes, yes},
		"x optional replace":                                  {yes, no, no},
		"x required replaceIf":                                {maybe, maybe, maybe},
		"x required custom replace":                           {yes, no, no},
		"x optional replaceIfConfigured":                      {yes, yes, yes},
		"x optional computed replaceIfConfigured":             {yes, no, no},
		"x optional writeOnly replace":                        {no, no, no},
		"x list required; x.a required replace":               {no, yes, yes},
		"x object required; x.a required replace":             {no, no, no},
		"x list optional replace; x.a required":               {yes, no, no},
		"x required; y computed replace":                      {no, yes, no},
		"x required; y optional computed replace":             {no, yes, yes},
		"x required; y object required replace; y.a computed": {no, yes, no},
	} {
		all := schema(text)
		got := [3]schemaindex.Fact{lifecycle.ForcesReplacement(all["x"]), lifecycle.InPlace(all["x"]), lifecycle.Resource{Root: all[""]}.Updates()}
		if got != want {
			t.Errorf("%s: got %v, want %v", text, got, want)
		}
	}
}
