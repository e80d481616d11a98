package comparison

import (
	"fmt"
	"iter"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/tfpf-ls/tfpf-ls/internal/lifecycle"
	"github.com/tfpf-ls/tfpf-ls/internal/schemaindex"
)

// A resource is a generated one. It is the test's own truth, from which the Go source and the configurations are written.
type resource struct {
	name string
	root *attribute
}

// An attribute is an attribute or a block of a generated resource.
type attribute struct {
	name     string
	parent   *attribute
	children []*attribute

	kind                         schemaindex.TypeKind // of its value; a collection without children holds strings
	nested, block                bool
	required, optional, computed bool
	writeOnly, validated         bool
	defaultValue                 any      // nil without a default
	modifiers, elementModifiers  []string // the names of stock ones, or a call of UnknownIfChanged

	create, update statement // what those methods do with it, if it is at the top level
}

const (
	touch       = "touch" // every resource has this plain argument, for a change that concerns nothing else
	key         = "key"   // every configurable set has this child, by which a test finds an element in a plan
	nullFromAPI = "_null" // the API leaves null an attribute whose name ends so
)

// A statement is one way to treat an attribute in Create or Update. In its code, X is the model's field.
type statement struct {
	code  string
	saves lifecycle.Saved
}

var (
	echo   = statement{"plan.X = echo(ctx, plan.X, \"NAME\")", lifecycle.SavedCompleted}
	idioms = []statement{
		{"if plan.X.IsUnknown() {\nplan.X = types.StringValue(fresh())\n}", lifecycle.SavedCompleted},
		{"if plan.X.IsUnknown() {\nplan.X = types.StringNull()\n}", lifecycle.SavedCompleted},
	}
	// Each of these is a slip for some schemas, and right for others.
	slips = []statement{
		{"", lifecycle.SavedPlanned},
		{"plan.X = types.StringValue(fresh())", lifecycle.SavedNew},
	}
	keepStored = statement{"plan.X = state.X", lifecycle.SavedStored}
)

// A generator makes resources and their trials. Each has its own seed, so it is the same in any run that has it.
type generator struct {
	*rand.Rand
	keepers []string // the modifiers that keep a value, in the version of the framework
	texts   int      // how many distinct values it has made
}

func (g *generator) chance(percent int) bool { return g.IntN(100) < percent }

func pick[T any](g *generator, choices ...T) T { return choices[g.IntN(len(choices))] }

func (g *generator) resource(name string) *resource {
	root := &attribute{nested: true, kind: schemaindex.Object, required: true}
	g.addChildren(root, 0)
	g.addWatchers(root)
	root.children = append(root.children, &attribute{name: touch, parent: root, kind: schemaindex.String, optional: true})
	for _, a := range root.children {
		a.create, a.update = echo, echo
		if a.kind == schemaindex.String && a.name != touch {
			a.create, a.update = g.statement(6), g.statement(30, keepStored)
		}
	}
	return &resource{name, root}
}

func (g *generator) statement(slipPercent int, more ...statement) statement {
	if g.chance(slipPercent) {
		return pick(g, slices.Concat(slips, more)...)
	}
	return pick(g, echo, pick(g, idioms...))
}

func (g *generator) addChildren(parent *attribute, depth int) {
	for i := range 1 + g.IntN(3) {
		parent.children = append(parent.children, g.attribute(parent, fmt.Sprintf("%c%d", 'a'+i, depth), depth))
	}
	if parent.kind == schemaindex.Set && parent.configurable() {
		parent.children = append(parent.children, &attribute{name: key, parent: parent, kind: schemaindex.String, required: true})
	}
}

func (g *generator) attribute(parent *attribute, name string, depth int) *attribute {
	a := &attribute{name: name, parent: parent, kind: schemaindex.String, nested: g.chance([]int{45, 20, 0}[depth])}
	switch {
	case a.nested:
		a.kind = pick(g, schemaindex.Object, schemaindex.Object, schemaindex.List, schemaindex.List, schemaindex.Set, schemaindex.Map)
		a.block = (parent.block || parent.parent == nil) && a.kind != schemaindex.Map && g.chance(25)
	case g.chance(15):
		a.kind = pick(g, schemaindex.List, schemaindex.Set)
	}
	if !a.block {
		g.setFlags(a)
	}
	a.validated = a.kind != schemaindex.Object && !a.writeOnly && g.chance(15)
	a.modifiers = g.modifiers(a)
	if a.nested {
		if a.isCollection() && g.chance(10) {
			a.elementModifiers = []string{pick(g, "RequiresReplace", "RequiresReplaceIfConfigured", "UseStateForUnknown")}
		}
		g.addChildren(a, depth+1)
	}
	if a.computed && g.chance(30) {
		a.defaultValue = g.defaultFor(a, "default")
	}
	return a
}

func (g *generator) setFlags(a *attribute) {
	switch roll := g.IntN(100); {
	case !a.parent.configurable() && roll < 80, roll >= 75:
		a.computed = true
	case roll < 15 && !a.within(func(at *attribute) bool { return at.block && at.kind == schemaindex.Object }):
		a.required = true // not in a single block, which would be refused when it is absent
	case roll < 40:
		a.optional = true
	default:
		a.optional, a.computed = true, true
	}
	forbidsWriteOnly := func(at *attribute) bool { return at.computed || at.kind == schemaindex.Set }
	a.writeOnly = a.optional && !a.nested && !a.within(forbidsWriteOnly) && g.chance(15)
	if !a.required && g.chance(25) {
		a.name += nullFromAPI
	}
}

func (g *generator) modifiers(a *attribute) (names []string) {
	if g.chance(10) || a.computed && g.chance(50) {
		names = append(names, pick(g, g.keepers...))
	}
	if g.chance(18) {
		names = append(names, pick(g, "RequiresReplace", "RequiresReplace", "RequiresReplaceIfConfigured"))
	}
	g.Shuffle(len(names), func(i, j int) { names[i], names[j] = names[j], names[i] })
	return names
}

// addWatchers gives some attributes the modifier that our fixes generate, watching a sibling or a top-level argument.
func (g *generator) addWatchers(root *attribute) {
	for a := range root.descendants() {
		watched := pick(g, pick(g, root, a.parent).children...)
		inSet := a.parent.within(func(at *attribute) bool { return at.kind == schemaindex.Set })
		if !a.computed || inSet || !watched.configurable() || a.within(func(at *attribute) bool { return at == watched }) || !g.chance(25) {
			continue
		}
		start := either(watched.parent == root, "path.MatchRoot", "path.MatchRelative().AtParent().AtName")
		call := fmt.Sprintf("planmodifiers.UnknownIfChanged(%s(%q))", start, watched.name)
		a.modifiers = slices.Insert(a.modifiers, g.IntN(len(a.modifiers)+1), call)
	}
}

// defaultFor returns a value with a text in each string that it has.
func (g *generator) defaultFor(a *attribute, text string) any {
	if !a.nested {
		return a.leaf(text)
	}
	if a.isCollection() && g.chance(40) {
		return a.collect()
	}
	object := map[string]any{}
	for _, child := range a.children {
		object[child.name] = nil
		if child.required || g.chance(70) {
			object[child.name] = g.defaultFor(child, "part")
		}
	}
	return a.collect(object)
}

func (a *attribute) leaf(text string) any {
	if a.kind == schemaindex.String {
		return text
	}
	return []any{text}
}

// collect makes a nested attribute's value out of objects.
func (a *attribute) collect(objects ...any) any {
	switch a.kind {
	case schemaindex.Object:
		return objects[0]
	case schemaindex.Map:
		entries := map[string]any{}
		for i, object := range objects {
			entries[elementKey(i)] = object
		}
		return entries
	}
	return append([]any{}, objects...)
}

// objects is the reverse of collect.
func (a *attribute) objects(value any) (objects []any) {
	entries, isMap := value.(map[string]any)
	switch {
	case isMap && a.kind == schemaindex.Object:
		return []any{value}
	case isMap:
		for _, name := range slices.Sorted(maps.Keys(entries)) {
			objects = append(objects, entries[name])
		}
		return objects
	}
	objects, _ = value.([]any)
	return objects
}

func elementKey(index int) string { return fmt.Sprint("k", index) }

func (a *attribute) isCollection() bool { return a.nested && a.kind != schemaindex.Object }

// within reports whether a test holds of the attribute or of a parent.
func (a *attribute) within(test func(*attribute) bool) bool {
	return a.parent != nil && (test(a) || a.parent.within(test))
}

func (a *attribute) configurable() bool {
	return !a.within(func(at *attribute) bool { return at.computed && !at.optional })
}

func (a *attribute) path() string {
	if a.parent == nil {
		return ""
	}
	return strings.TrimPrefix(a.parent.path()+"."+a.name, ".")
}

// descendants yields the attributes below one, parents first.
func (a *attribute) descendants() iter.Seq[*attribute] {
	return func(yield func(*attribute) bool) {
		for _, child := range a.children {
			if !yield(child) {
				return
			}
			for inner := range child.descendants() {
				if !yield(inner) {
					return
				}
			}
		}
	}
}

// hasBelow reports whether a test holds of any descendant.
func (a *attribute) hasBelow(test func(*attribute) bool) bool {
	return slices.ContainsFunc(slices.Collect(a.descendants()), test)
}

// at returns the attribute with a path, or else the root.
func (r *resource) at(path string) *attribute {
	for a := range r.root.descendants() {
		if a.path() == path {
			return a
		}
	}
	return r.root
}

// valuesIn returns the attribute's value in each object that holds it, in a configuration, a state or a plan.
func (a *attribute) valuesIn(whole any) (values []any) {
	if a.parent == nil {
		return []any{whole}
	}
	for _, above := range a.parent.valuesIn(whole) {
		for _, object := range a.parent.objects(above) {
			values = append(values, member(object, a.name))
		}
	}
	return values
}
