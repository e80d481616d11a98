package runner

import (
	"maps"
	"slices"

	"github.com/tfpf-ls/tfpf-ls/internal/framework"
	"github.com/tfpf-ls/tfpf-ls/internal/interp"
	"github.com/tfpf-ls/tfpf-ls/internal/schemaindex"
	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
)

// refs gathers the places that name attributes, each once.
type refs struct {
	list      []schemaindex.Ref
	seen      map[schemaindex.Ref]bool
	fieldUses map[workspace.Span][]workspace.Span // by the field's name in its declaration
	typed     map[typedKey]bool
}

type typedKey struct {
	t         *schemaindex.DataType
	attribute *schemaindex.Attribute
}

func (r *refs) add(kind schemaindex.RefKind, attribute *schemaindex.Attribute, span, use workspace.Span) {
	ref := schemaindex.Ref{Kind: kind, Attribute: attribute, Span: span, Use: use}
	if attribute != nil && use.IsValid() && use.File.Local && !r.seen[ref] {
		r.seen[ref], r.list = true, append(r.list, ref)
	}
}

func (a *Analysis) watchRefs() {
	a.refs = refs{seen: map[schemaindex.Ref]bool{}, fieldUses: map[workspace.Span][]workspace.Span{}, typed: map[typedKey]bool{}}
	a.Selected = func(field *interp.Field, use workspace.Span) {
		if uses := a.refs.fieldUses; field.Tag != "" && !slices.Contains(uses[field.NameSpan], use) {
			uses[field.NameSpan] = append(uses[field.NameSpan], use)
		}
	}
	a.Indexed = func(e *interp.Elem, key interp.Value, use workspace.Span) {
		attribute, _ := e.Tag.(*schemaindex.Attribute)
		a.refs.add(schemaindex.MapKey, attribute, framework.LiteralOf(key), use)
	}
}

// outcome records the keys of the maps from which a value was made.
func (r *refs) outcome(o Outcome) {
	if o.Key != nil && !o.Element {
		r.add(schemaindex.MapKey, o.Attribute, framework.LiteralOf(o.Key.Key), o.Key.KeyUse)
	}
	if o.IsOwn() {
		r.dataType(o.Value.Type, o.Attribute)
	}
}

func (r *refs) path(use *schemaindex.PathUse) {
	for _, step := range use.Steps {
		r.add(schemaindex.PathName, step.Attribute, step.Span, step.Use)
	}
}

// argument records the keys in the value of a Default.
func (r *refs) argument(arg schemaindex.Arg, attribute *schemaindex.Attribute) {
	r.dataType(arg.Type, attribute)
	switch value := arg.Value.(type) {
	case []schemaindex.Arg:
		for _, element := range value {
			r.argument(element, attribute)
		}
	case map[string]schemaindex.Arg:
		for _, name := range slices.Sorted(maps.Keys(value)) {
			member := value[name]
			if child := attribute.Child(name); arg.Type != nil && arg.Type.Kind == schemaindex.Map {
				r.argument(member, attribute)
			} else if child != nil && member.Key != nil {
				r.add(schemaindex.MapKey, child, member.Key.Literal, member.Key.Use)
				r.argument(member, child)
			}
		}
	}
}

func (r *refs) dataType(t *schemaindex.DataType, attribute *schemaindex.Attribute) {
	if t == nil || attribute == nil || attribute.Nesting == schemaindex.NotNested || r.typed[typedKey{t, attribute}] {
		return
	}
	r.typed[typedKey{t, attribute}] = true
	r.dataType(t.Elem, attribute)
	for _, child := range attribute.Children {
		if key, ok := t.Keys[child.Name]; ok {
			r.add(schemaindex.MapKey, child, key.Literal, key.Use)
			r.dataType(t.Attrs[child.Name], child)
		}
	}
}

// collectRefs completes the type's paths and refs.
func (a *Analysis) collectRefs() {
	type pathKey struct {
		span       workspace.Span
		text, user string
		bad        bool
	}
	for _, use := range a.typ.Paths {
		a.refs.path(use)
	}
	seen := map[pathKey]bool{}
	for _, r := range slices.Concat(a.Runs, a.Abandoned) {
		for _, use := range r.Paths {
			if r.Unreachable {
				use.Bad = nil
			}
			a.refs.path(use)
			if key := (pathKey{use.Span, use.String(), use.User, use.Bad != nil}); !seen[key] {
				seen[key], a.typ.Paths = true, append(a.typ.Paths, use)
			}
		}
	}
	for attribute := range a.typ.Attributes() {
		if d := attribute.Default; d != nil && len(d.Args) == 1 {
			a.refs.argument(d.Args[0], attribute)
		}
	}
	for _, binding := range a.typ.Bindings {
		for _, field := range binding.Model.Fields {
			attribute := binding.Object.Child(field.Tag)
			a.refs.add(schemaindex.Tag, attribute, field.TagSpan, field.TagSpan)
			a.refs.add(schemaindex.FieldName, attribute, field.NameSpan, field.NameSpan)
			for _, use := range a.refs.fieldUses[field.NameSpan] {
				a.refs.add(schemaindex.FieldUse, attribute, use, use)
			}
		}
	}
	a.typ.Refs = slices.Concat(a.typ.Refs, a.refs.list)
}

// IsUsed reports whether any code that the type reaches names a field, given by its name in its declaration.
func (a *Analysis) IsUsed(field workspace.Span) bool { return len(a.refs.fieldUses[field]) > 0 }
