package usage

import (
	"cmp"
	"maps"
	"slices"

	"github.com/tfpf-ls/tfpf-ls/internal/schemaindex"
	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
)

// A Fault is a way in which code does not fit a schema.
type Fault uint8

// The faults.
const (
	Nonexistent   Fault = iota // the object has no such member
	ReadOnly                   // a configuration may not set it
	Missing                    // required arguments are not set
	NotABlock                  // an attribute is written as a block
	NotAnArgument              // a block is written as an argument
	NoElement                  // a path names a member of a collection, and not of one of its elements
	NoCollection               // a path asks for an element of what has none
)

// A Mistake is a place that does not fit a type's schema.
type Mistake struct {
	Fault Fault
	Kind  UseKind
	Span  workspace.Span
	Type  *schemaindex.Type

	Name   string                 // as it is written; "" for Missing
	Holder *schemaindex.Attribute // the root, or the attribute in whose value the mistake is
	// Attributes are those at fault: all that are Missing, or the one that is written wrongly.
	Attributes []*schemaindex.Attribute
	// Choices are the names that could stand in the place of a Nonexistent one.
	Choices []string
	// Ignored says that nothing fails: the name just has no effect.
	Ignored bool
}

// A matcher holds one block or path against one type.
type matcher struct {
	typ      *schemaindex.Type
	place    place
	uses     []Use
	mistakes []Mistake
	excerpt  bool // it has let something pass for being on a page
}

// use records a name in the object at a cursor, if the object has it.
func (m *matcher) use(kind UseKind, span workspace.Span, at cursor, name string) {
	if _, attr, exists := at.member(name); span.IsValid() && exists.IsTrue() {
		m.uses = append(m.uses, Use{Kind: kind, Span: span, Name: name, Type: m.typ, Attribute: cmp.Or(attr, at.attr), Object: at.plain})
	}
}

func (m *matcher) report(mistake Mistake) {
	if mistake.Span.IsValid() {
		mistake.Type = m.typ
		m.mistakes = append(m.mistakes, mistake)
	}
}

// A cursor is a position in a value of a type.
type cursor struct {
	attr  *schemaindex.Attribute
	kind  schemaindex.TypeKind  // "" when it is undetermined
	plain *schemaindex.DataType // its type, unless it is made of the attribute's children
}

func cursorAt(a *schemaindex.Attribute) cursor {
	switch {
	case a.IsRoot():
		return cursor{attr: a, kind: schemaindex.Object}
	case a.Nesting == schemaindex.NotNested:
		return cursor{attr: a}.inside(a.Type)
	}
	kinds := [...]schemaindex.TypeKind{"", schemaindex.Object, schemaindex.List, schemaindex.Set, schemaindex.Map}
	return cursor{attr: a, kind: kinds[a.Nesting]}
}

func (c cursor) inside(t *schemaindex.DataType) cursor {
	if t == nil || t.Kind == schemaindex.Dynamic || t.Kind == schemaindex.Tuple {
		return cursor{attr: c.attr}
	}
	return cursor{c.attr, t.Kind, t}
}

// element steps into a collection.
func (c cursor) element() cursor {
	if c.plain != nil {
		return c.inside(c.plain.Elem)
	}
	return cursor{attr: c.attr, kind: schemaindex.Object}
}

// member steps into an object. The attribute is nil for the member of a plain object, and for one that is not found.
func (c cursor) member(name string) (next cursor, attr *schemaindex.Attribute, exists schemaindex.Fact) {
	open := c.attr.Open
	if c.plain != nil {
		if t, ok := c.plain.Attrs[name]; ok {
			return c.inside(t), nil, schemaindex.True
		}
		open = c.plain.Open || c.plain.Missing
	} else if child := c.attr.Child(name); child != nil {
		return cursorAt(child), child, schemaindex.True
	}
	if open || name == "" {
		return cursor{}, nil, schemaindex.Undetermined
	}
	return cursor{}, nil, schemaindex.False
}

// members returns the names in an object.
func (c cursor) members() (names []string) {
	if c.plain != nil {
		return slices.Sorted(maps.Keys(c.plain.Attrs))
	}
	for _, child := range c.attr.Children {
		names = append(names, child.Name)
	}
	return names
}

func (m *matcher) value(v *value, at cursor) {
	if at.kind == schemaindex.Object && v.isObject {
		for _, e := range v.entries {
			m.entry(e, v, at)
		}
		m.required(v, at)
	}
	if !at.kind.IsCollection() {
		return
	}
	for _, element := range v.elements {
		m.value(element, at.element())
	}
	for _, e := range v.entries {
		for _, element := range e.values {
			if at.kind == schemaindex.Map {
				m.value(element, at.element())
			}
		}
	}
}

func (m *matcher) entry(e entry, in *value, at cursor) {
	next, attr, exists := at.member(e.text)
	mistake := Mistake{Kind: Argument, Span: e.span, Name: e.text, Holder: at.attr}
	if e.isBlock {
		mistake.Kind = Block
	}
	if e.doubtful {
		mistake.Span = workspace.Span{} // so that nothing is reported
	}
	if exists.IsFalse() {
		// Terraform converts an object to the type that it wants, and drops the keys which that lacks.
		mistake.Fault, mistake.Choices, mistake.Ignored = Nonexistent, unusedNames(e, in, at), !at.attr.IsRoot() && !at.attr.Block && !e.isBlock
		m.report(mistake)
	}
	m.use(mistake.Kind, e.span, at, e.text)
	for _, span := range e.echoes {
		m.use(Reference, span, at, e.text)
	}
	if e.isBlock && next.kind.IsCollection() {
		next = next.element()
	}
	before := len(m.mistakes)
	for _, v := range e.values {
		m.value(v, next)
	}
	if fault, found := faultOf(e, attr); found {
		mistake.Fault, mistake.Attributes = fault, []*schemaindex.Attribute{attr}
		if fault == ReadOnly {
			m.mistakes = m.mistakes[:before] // all that is in it is read-only too
		}
		m.report(mistake)
	}
}

// faultOf judges how an entry writes its attribute, which may be nil.
func faultOf(e entry, attr *schemaindex.Attribute) (fault Fault, found bool) {
	switch {
	case attr == nil || attr.Gap != nil:
		return 0, false
	case attr.Block:
		return NotAnArgument, !e.isBlock
	case attr.Required.IsFalse() && attr.Optional.IsFalse() && !e.isNull:
		return ReadOnly, true
	}
	return NotABlock, e.isBlock && !takesBlocks(attr)
}

// takesBlocks reports whether Terraform may accept blocks for an attribute, as it does for those of SDKv2 that are
// a plain list or set of objects.
func takesBlocks(attr *schemaindex.Attribute) bool {
	at := cursorAt(attr)
	return attr.Nesting == schemaindex.NotNested && (at.kind == schemaindex.List || at.kind == schemaindex.Set) &&
		(at.element().kind == schemaindex.Object || at.element().kind == "")
}

// unusedNames returns the members of an object that could be written as an entry is, and are not set yet.
func unusedNames(e entry, in *value, at cursor) []string {
	return slices.DeleteFunc(at.members(), func(name string) bool {
		_, attr, _ := at.member(name)
		_, unfit := faultOf(e, attr)
		return unfit || in.has(name) && (attr == nil || !attr.IsCollection() || !attr.Block)
	})
}

func (v *value) has(name string) bool {
	return slices.ContainsFunc(v.entries, func(e entry) bool { return e.text == name })
}

// required reports the arguments that an object lacks, unless it has as many wrong names, which may be meant for them.
func (m *matcher) required(v *value, at cursor) {
	if v.open || at.plain != nil || slices.ContainsFunc(v.entries, func(e entry) bool { return e.text == "" }) {
		return
	}
	var missing []*schemaindex.Attribute
	for _, child := range at.attr.Children {
		if child.Required.IsTrue() && child.Gap == nil && !v.has(child.Name) {
			missing = append(missing, child)
		}
	}
	strays := 0
	for _, e := range v.entries {
		if _, _, exists := at.member(e.text); exists.IsFalse() {
			strays++
		}
	}
	// Beside prose, a block that has none of several required arguments is an excerpt.
	setsRequired := slices.ContainsFunc(at.attr.Children, func(a *schemaindex.Attribute) bool { return a.Required.IsTrue() && v.has(a.Name) })
	isExcerpt := at.attr.IsRoot() && workspace.IsMarkdown(m.place.span.File.Path) && len(missing) > 1 && !setsRequired
	m.excerpt = m.excerpt || isExcerpt
	if len(missing) > strays && !isExcerpt {
		m.report(Mistake{Fault: Missing, Span: v.span, Holder: at.attr, Attributes: missing})
	}
}
