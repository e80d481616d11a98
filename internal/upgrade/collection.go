package upgrade

import (
	"fmt"
	"slices"

	"github.com/tfpf-ls/tfpf-ls/internal/schemaindex"
)

// This file converts from and to lists, sets and maps.

// withElements converts the elements, and then declares the function for the whole, whose types and body are given by finish.
func (w *writer) withElements(old, now, whole slot, finish func(element conversion) (conversion, string)) (c conversion, ok bool) {
	w.declare(func() string {
		var element conversion
		element, ok = w.convert(old, now)
		if !ok {
			return ""
		}
		var body string
		c, body = finish(element)
		c.function, c.remark = w.functionFor(whole), element.remark
		c.fails, c.merges = c.fails || element.fails, c.merges || element.merges
		return fmt.Sprintf("func %s {\n%s\n}", w.signature(c), body)
	})
	return c, ok
}

// nullCheck spells the start of a function whose result is null if the collection is, or has no blocks.
func nullCheck(old, now slot) string {
	if leavesBlock(old, now) {
		return "if len(prior) == 0 {\nreturn nil // no blocks\n}\n"
	}
	return "if prior == nil {\nreturn nil\n}\n"
}

const resequenceFormat = `upgraded := make([]%s, 0, len(prior))
for _, element := range prior {
	%s
}
return upgraded`

const appendOnceFormat = `// A set may not have an element twice.
if !slices.ContainsFunc(upgraded, func(other %s) bool { return reflect.DeepEqual(other, %s) }) {
	upgraded = append(upgraded, %[2]s)
}`

// resequence makes a list or a set from either.
func (w *writer) resequence(old, now slot, element conversion) (c conversion, body string) {
	c = conversion{from: "[]" + element.from, to: "[]" + element.to}
	c.merges = now.typ.Kind == schemaindex.Set && (old.typ.Kind == schemaindex.List || element.merges)
	switch value := element.of("element", "diags"); {
	case c.merges && element.function == "":
		body = fmt.Sprintf(resequenceFormat, element.to, w.code(appendOnceFormat, element.to, value))
	case c.merges:
		body = fmt.Sprintf(resequenceFormat, element.to, "value := "+value+"\n"+w.code(appendOnceFormat, element.to, "value"))
	case element.function != "":
		body = fmt.Sprintf(resequenceFormat, element.to, "upgraded = append(upgraded, "+value+")")
	case leavesBlock(old, now):
		body = "return prior"
	default:
		return c, "return prior // in the order in which the set was stored"
	}
	return c, nullCheck(old, now) + body
}

const remapFormat = `if prior == nil {
	return nil
}
upgraded := make(map[string]%s, len(prior))
for key, element := range prior {
	upgraded[key] = %s
}
return upgraded`

func (w *writer) remap(element conversion) (c conversion, body string) {
	c = conversion{from: "map[string]" + element.from, to: "map[string]" + element.to}
	return c, fmt.Sprintf(remapFormat, element.to, element.of("element", "diags"))
}

// wrap makes a list or a set of one element.
func (w *writer) wrap(element conversion) (c conversion, body string) {
	isNull := "prior.IsNull()"
	if isNative(element.from) {
		isNull = "prior == nil"
	}
	c = conversion{from: element.from, to: "[]" + element.to}
	return c, fmt.Sprintf("if %s {\nreturn nil\n}\nreturn %s{%s}", isNull, c.to, element.of("prior", "diags"))
}

const unwrapFormat = `if len(prior) > 1 {
	%s
}
if len(prior) != 1 {
	return %s
}
return %s`

// unwrap takes the only element of a list or a set.
func (w *writer) unwrap(now slot, element conversion) (c conversion, body string) {
	null := "nil"
	if !isNative(element.to) {
		null = w.change.Null(w.file, now.typ)
	}
	if element.function == "" && now.typ.Kind.IsNumber() {
		null = element.to + "{}" // the number keeps its stored Go type
	}
	failure := fail(now, w.code(`fmt.Sprintf("The state has %%d elements, and there is now room for one.", len(prior))`))
	return conversion{from: "[]" + element.from, to: element.to, fails: true}, fmt.Sprintf(unwrapFormat, failure, null, element.of("prior[0]", "diags"))
}

const indexFormat = `func %[1]s {
	%[2]supgraded := make(%[3]s, len(prior))
	for _, element := range prior {
		if element == nil || element.%[4]s.IsNull() {
			%[5]s
			continue
		}
		key := %[6]s
		if upgraded[key] != nil {
			%[7]s
		}
		upgraded[key] = %[8]s
	}
	return upgraded
}`

// index makes a map from a list or a set of objects.
func (w *writer) index(old, now slot) (c conversion, ok bool) {
	key, isEvident := w.keyOf(old, now)
	if key.typ == nil {
		return c, false
	}
	c = conversion{function: w.functionFor(now), fails: true, merges: true}
	if !isEvident {
		c.remark = w.decide("%q is now a map. Check that %q is what its keys are.", now.path, key.name)
	}
	w.declare(func() string {
		element := w.convertObject(old.element(), now.element(), key.name)
		c.from, c.to = "[]"+element.from, "map[string]"+element.to
		field := fieldNames(w.prior.Type, old.element().members())[key.name]
		missing := fail(now, fmt.Sprintf("%q", "A stored element has no "+key.name+", which is now its key."))
		repeated := w.code("fmt.Sprintf(%q, key)", "Several stored elements have the "+key.name+" %q, which is now their key.")
		if key.sensitive {
			repeated = fmt.Sprintf("%q", "Several stored elements have the same "+key.name+", which is now their key.")
		}
		return fmt.Sprintf(indexFormat, w.signature(c), nullCheck(old, now), c.to, field, missing,
			w.code(formatters[key.typ.Kind], "element."+field), fail(now, repeated), element.of("element", "diags"))
	})
	return c, true
}

// keyOf returns the member of the old elements that the map's keys stand for, or the zero slot. It is evident if it is
// the chosen or the likeliest key, the elements have lost no other, and they have gained nothing that it may live on in.
func (w *writer) keyOf(old, now slot) (key slot, isEvident bool) {
	if old.typ.Elem.Kind != schemaindex.Object || now.typ.Elem.Kind != schemaindex.Object {
		return key, false
	}
	added := now.element().lacking(old.element())
	gone := slices.DeleteFunc(old.element().lacking(now.element()), func(m slot) bool {
		return !canBeKey(m.typ) || slices.ContainsFunc(added, func(a slot) bool { return w.isRenamed(m, a) })
	})
	var likely []*schemaindex.Attribute
	if old.attr != nil {
		likely = LikelyKeys(old.attr)
	}
	if len(gone) == 1 {
		lost := gone[0].attr // nil in an object type, which does not tell what is likely
		isLikeliest := lost == nil || lost == w.key || slices.Index(likely, lost) == 0
		return gone[0], isLikeliest && len(added) == 0
	}
	for _, a := range likely {
		if len(gone) == 0 || slices.ContainsFunc(gone, func(m slot) bool { return m.attr == a }) {
			return old.element().member(a.Name), false
		}
	}
	return key, false
}
