package comparison

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"

	"github.com/tfpf-ls/tfpf-ls/internal/schemaindex"
)

// Values are what encoding/json decodes to, and these two.
type (
	pending struct{ value any } // in a configuration: known only at apply
	unknown struct{}            // in a plan
)

// MarshalJSON writes an expression whose condition is not known before a resource has been created.
func (p pending) MarshalJSON() ([]byte, error) {
	literal, err := json.Marshal(p.value)
	if err != nil {
		return nil, err
	}
	return json.Marshal(fmt.Sprintf(`${terraform_data.later.id == "" ? null : %s}`, literal))
}

// resolved returns a configuration as it is at apply.
func resolved(value any) any {
	switch value := value.(type) {
	case pending:
		return value.value
	case []any:
		elements := make([]any, len(value))
		for i, element := range value {
			elements[i] = resolved(element)
		}
		return elements
	case map[string]any:
		members := map[string]any{}
		for name, v := range value {
			members[name] = resolved(v)
		}
		return members
	}
	return value
}

func member(object any, name string) any {
	members, _ := object.(map[string]any)
	return members[name]
}

// A trial is one instance of a resource, which is created with one configuration and then given another.
type trial struct {
	*resource
	instance      string
	first, second map[string]any
	change        change
	changed       *attribute // nil when the change is none
	touched       bool       // touch changes too
}

func (t *trial) address() string { return "example_" + t.name + "." + t.instance }

// A change is what the second configuration does to one attribute. In a collection, it is done in the last element.
type change string

const (
	none          change = "nothing"
	edit          change = "edit"
	makePending   change = "make pending"
	add           change = "add"
	remove        change = "remove"
	addElement    change = "add an element to"
	removeElement change = "remove an element of"
)

func (g *generator) trials(r *resource, count int) (trials []*trial) {
	type option struct {
		change change
		of     *attribute
	}
	var options []option
	for a := range r.root.descendants() {
		for _, c := range a.changes() {
			options = append(options, option{c, a})
		}
	}
	g.Shuffle(len(options), func(i, j int) { options[i], options[j] = options[j], options[i] })
	options = slices.Insert(options, 0, option{change: none}, option{change: none}, option{change: none}, option{change: none})
	for i, o := range options[:min(count, len(options))] {
		t := &trial{resource: r, instance: fmt.Sprint("t", i), change: o.change, changed: o.of, touched: o.change == none && i > 0}
		t.first, t.second = g.objects(t, r.root, 0)
		if t.touched {
			t.second[touch] = "touched"
		}
		trials = append(trials, t)
	}
	return trials
}

func (a *attribute) changes() (changes []change) {
	if !a.configurable() || a.name == key || a.name == touch {
		return nil
	}
	if !a.required {
		changes = append(changes, add, remove)
	}
	if !a.nested {
		changes = append(changes, edit)
	}
	if a.isCollection() {
		changes = append(changes, addElement, removeElement)
	}
	if !a.block {
		changes = append(changes, makePending)
	}
	return changes
}

// objects returns an object of a nested attribute, as the two configurations of a trial have it.
func (g *generator) objects(t *trial, parent *attribute, index int) (first, second map[string]any) {
	first, second = map[string]any{}, map[string]any{}
	for _, a := range parent.children {
		first[a.name], second[a.name] = g.values(t, a)
	}
	if _, keyed := first[key]; keyed {
		first[key], second[key] = elementKey(index), elementKey(index)
	}
	for _, object := range []map[string]any{first, second} {
		maps.DeleteFunc(object, func(_ string, v any) bool { return v == nil })
	}
	return first, second
}

// values returns an attribute's value in the two configurations of a trial.
func (g *generator) values(t *trial, a *attribute) (first, second any) {
	holdsChange := t.changed != nil && t.changed.within(func(at *attribute) bool { return at == a })
	switch {
	case !a.configurable() || a.name == touch || !holdsChange && !a.required && g.chance(either(a.nested, 30, 55)):
		return nil, nil
	case a.nested:
		before, after := g.objects(t, a, 0)
		first, second = a.collect(before), a.collect(after)
		if longer := a.collect(before, g.alike(a, before)); a == t.changed && t.change == addElement {
			second = longer
		} else if a == t.changed && t.change == removeElement {
			first = longer
		} else if a.isCollection() && !holdsChange && g.chance(30) {
			first, second = longer, longer
		}
	default:
		first = a.leaf(g.text())
		second = first
	}
	if a == t.changed {
		switch t.change {
		case edit:
			second = a.leaf(g.text())
		case makePending:
			second = pending{g.alikeValue(a, second)}
		case add:
			first = nil
		case remove:
			second = nil
		}
	}
	return first, second
}

// alike returns a second element for a collection, which sets the same attributes as the first to other values.
func (g *generator) alike(a *attribute, object any) any {
	other := g.alikeObject(a, object)
	if _, keyed := other[key]; keyed {
		other[key] = elementKey(1)
	}
	return other
}

func (g *generator) alikeObject(a *attribute, object any) map[string]any {
	other := map[string]any{}
	for _, child := range a.children {
		if v := member(object, child.name); v != nil {
			other[child.name] = either(child.name == key, v, g.alikeValue(child, v))
		}
	}
	return other
}

func (g *generator) alikeValue(a *attribute, value any) any {
	if !a.nested {
		return a.leaf(g.text())
	}
	var objects []any
	for _, object := range a.objects(value) {
		objects = append(objects, g.alikeObject(a, object))
	}
	return a.collect(objects...)
}

func (g *generator) text() string {
	g.texts++
	return fmt.Sprint("v", g.texts)
}

// A place is what an attribute has in the last configured element of each collection that holds it.
type place struct {
	config, stored, planned any
	byDefault               any // its own default, or its part of the one that an unset parent takes
	partOfDefault           any // its part of the outermost default above it, which in a set may override a configured parent
}

// places follows a configuration, a state and a plan down to each attribute.
func (r *resource) places(config, stored, planned any) map[*attribute]place {
	places := map[*attribute]place{r.root: {config: config, stored: stored, planned: planned}}
	for a := range r.root.descendants() {
		above := places[a.parent]
		index := max(len(a.parent.objects(above.config))-1, 0)
		child := func(value any) any {
			if value == (unknown{}) {
				return value
			}
			v := member(a.parent.objectAt(value, index, above.config != nil), a.name)
			if a.block && a.isCollection() && len(a.objects(v)) == 0 && v != (unknown{}) {
				return nil // as the framework has it
			}
			return v
		}
		p := place{child(above.config), child(above.stored), child(above.planned), a.defaultValue, child(above.partOfDefault)}
		if above.partOfDefault == nil {
			p.partOfDefault = child(above.byDefault)
		}
		if above.config == nil && above.byDefault != nil {
			p.byDefault = child(above.byDefault)
		}
		places[a] = p
	}
	return places
}

func (a *attribute) objectAt(value any, index int, configured bool) any {
	objects := a.objects(value)
	if a.kind == schemaindex.Set && configured {
		index = slices.IndexFunc(objects, func(object any) bool { return member(object, key) == elementKey(index) })
	}
	if index < 0 || index >= len(objects) {
		return nil
	}
	return objects[index]
}
