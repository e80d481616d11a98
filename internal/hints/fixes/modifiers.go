package fixes

import (
	"slices"
	"strings"

	"github.com/tfpf-ls/tfpf-ls/internal/edit"
	"github.com/tfpf-ls/tfpf-ls/internal/flow"
	"github.com/tfpf-ls/tfpf-ls/internal/hints"
	"github.com/tfpf-ls/tfpf-ls/internal/schemaindex"
)

// AddModifier gives an attribute one of the framework's modifiers that is right for every type that shares it.
func AddModifier(attr *schemaindex.Attribute, name string) hints.Offer {
	return unsafe("Add "+name, func() *edit.Change { return addModifier(attr, name) })
}

// AddOwnModifier is like AddModifier for one that is right only for what this type's methods do.
func (k Kit) AddOwnModifier(attr *schemaindex.Attribute, name string) hints.Offer {
	return unsafe("Add "+name, func() *edit.Change { return unlessShared(k, attr, addModifier(attr, name)) })
}

// KeepNonNull turns an attribute's UseStateForUnknown into the variant that keeps no null. So it does, where it can,
// for those of some others that only the provider sets.
func KeepNonNull(attr *schemaindex.Attribute, others []*schemaindex.Attribute) hints.Offer {
	return unsafe("Replace UseStateForUnknown with UseNonNullStateForUnknown", func() *edit.Change {
		c := keepNonNull(attr)
		for _, other := range others {
			if more := keepNonNull(other); more.Applicable() && c.Applicable() && other.Optional.IsFalse() {
				c.Include(more)
			}
		}
		return c
	})
}

func keepNonNull(attr *schemaindex.Attribute) *edit.Change {
	c := editOwnLiteral(attr)
	return replaceModifier(c, attr, attr.Modifier(schemaindex.KeepsState), frameworkModifier(c, attr, "UseNonNullStateForUnknown"))
}

// ReplaceOnChange adds RequiresReplace to all of the attributes, or to none. A change that Update refuses must not turn
// into a destroy and a create.
func (k Kit) ReplaceOnChange(attrs ...*schemaindex.Attribute) hints.Offer {
	return unsafe("Add RequiresReplace", func() *edit.Change { return replaceOnChange(k, attrs...) })
}

func replaceOnChange(k Kit, attrs ...*schemaindex.Attribute) *edit.Change {
	var changes []*edit.Change
	for _, attr := range attrs {
		if k.Flow.RefusesChange(attr) {
			return new(edit.Change).Refuse("a change to %q is refused on purpose, and replacing would destroy the resource instead", attr.Path())
		}
		if update := k.Flow.Update; update != nil && update.May(flow.Succeeds) && update.Sends(attr) && !flow.SeemsIdentifier(attr) {
			return new(edit.Change).Refuse("Update sends %q, so the API can change it in place", attr.Path())
		}
		if k.steersProvider(attr) || k.isNeverSent(attr) {
			return new(edit.Change).Refuse("Create does not send %q, so a change to it is no reason to destroy the resource", attr.Path())
		}
		if (attr.MustBeSet() || attr.HasDefault.IsTrue()) && (k.staysNullAfterImport(attr) || k.isSecretAfterImport(attr)) {
			return new(edit.Change).Refuse("an import leaves %q null, so the next apply would destroy the imported object", attr.Path())
		}
		change := unlessShared(k, attr, addReplacer(attr)).Include(keepChildren(k, attr))
		if !change.Applicable() {
			return change
		}
		changes = append(changes, change)
	}
	if merged, taken := edit.Merge(changes...); !slices.Contains(taken, false) {
		return merged
	}
	return nil
}

// isSecretAfterImport reports whether a resource can be imported, and nothing is seen to give it a secret then.
func (k Kit) isSecretAfterImport(attr *schemaindex.Attribute) bool {
	isFilled := func(v flow.Value) bool { return !v.Undetermined() && v.Origin().HasReply() && len(v.ReadFrom()) > 0 }
	read := k.Flow.ReadAfterImport
	return read != nil && attr.Sensitive.IsTrue() && !slices.ContainsFunc(read.Values(attr), isFilled)
}

// steersProvider reports whether an argument is a flag that Create leaves out of what it sends, such as one for waiting.
func (k Kit) steersProvider(attr *schemaindex.Attribute) bool {
	create := k.Flow.Create
	if create == nil || attr.Type == nil || attr.Type.Kind != schemaindex.Bool {
		return false
	}
	sent := create.Sent()
	if len(sent.Inputs()) == 0 { // no call is known to be the API's, so any may be
		sent = create.Observed()
	}
	return len(sent.Inputs()) > 0 && !sent.Has(attr)
}

// isNeverSent reports whether Create has no use for an argument of a resource that can be updated in place.
func (k Kit) isNeverSent(attr *schemaindex.Attribute) bool {
	create, update := k.Flow.Create, k.Flow.Update
	return create != nil && update != nil && !create.Approximate && len(update.Sent().Inputs()) > 0 && !create.Sent().Has(attr) && !create.Observed().Has(attr)
}

// addReplacer makes every change to an argument force replacement.
func addReplacer(attr *schemaindex.Attribute) *edit.Change {
	switch weaker := attr.Modifier(schemaindex.ReplacesIfConfigured); {
	case isUnknownInUpdates(attr):
		return addModifier(attr, "RequiresReplaceIfConfigured")
	case (attr.Computed.IsFalse() || attr.HasDefault.IsTrue()) && listsModifier(attr, weaker):
		c := editOwnLiteral(attr)
		return replaceModifier(c, attr, weaker, frameworkModifier(c, attr, "RequiresReplace"))
	}
	return addModifier(attr, "RequiresReplace")
}

func isUnknownInUpdates(attr *schemaindex.Attribute) bool {
	return !attr.Computed.IsFalse() && !attr.HasDefault.IsTrue() && attr.Modifier(schemaindex.Keeping) == nil
}

// keepChildren gives UseStateForUnknown to what would make a replacing parent differ in every update. Update must leave them alone.
func keepChildren(k Kit, parent *schemaindex.Attribute) *edit.Change {
	c := new(edit.Change)
	for _, child := range parent.Children {
		isAssigned := func(v flow.Value) bool { return !v.From(flow.State, flow.Plan) }
		switch {
		case !isUnknownInUpdates(child):
			c.Include(keepChildren(k, child))
		case !child.Computed.IsTrue() || child.HoldingSet() != nil || child.Nesting != schemaindex.NotNested || slices.ContainsFunc(k.Flow.Update.Values(child), isAssigned):
			c.Refuse("%q is unknown in every update, so each would become a replacement", child.Path())
		default:
			c.Include(unlessShared(k, child, addModifier(child, "UseStateForUnknown")))
		}
	}
	return c
}

// modifierKind returns the name of the attribute's interface in package planmodifier, such as "String".
func modifierKind(attr *schemaindex.Attribute) string {
	if attr.Nesting == schemaindex.SingleNested {
		return "Object"
	}
	return strings.TrimSuffix(attr.Class, "Nested")
}

// frameworkModifier spells a call of one of the framework's modifiers for the attribute's type.
func frameworkModifier(c *edit.Change, attr *schemaindex.Attribute, name string) string {
	return c.Framework(attr.Literal.File, "resource/schema/"+strings.ToLower(modifierKind(attr))+"planmodifier", name) + "()"
}

// addModifier gives an attribute one of the framework's modifiers, such as "RequiresReplace", in its right place:
// what keeps the state goes before what replaces, and UnknownIfChanged stays last.
func addModifier(attr *schemaindex.Attribute, name string) *edit.Change {
	c := editOwnLiteral(attr)
	follows := schemaindex.UnknownIfChanged
	if !strings.HasPrefix(name, "RequiresReplace") {
		follows |= schemaindex.Replacing
	}
	if next := attr.Modifier(follows); next != nil && attr.Literal.Contains(next.Entry) {
		return c.InsertElementBefore(next.Entry, frameworkModifier(c, attr, name))
	}
	return appendModifier(c, attr, frameworkModifier(c, attr, name))
}

// appendModifier adds a modifier to the end of an attribute's list.
func appendModifier(c *edit.Change, attr *schemaindex.Attribute, modifier string) *edit.Change {
	return appendToList(c, attr, "PlanModifiers", "resource/schema/planmodifier", modifier)
}

// appendToList adds an entry to an attribute's modifiers or validators, whose interfaces are in a package of the framework.
func appendToList(c *edit.Change, attr *schemaindex.Attribute, name, pkg, entry string) *edit.Change {
	field := attr.Field(name)
	switch {
	case field.Span.IsValid() && !attr.Literal.Contains(field.Span):
		// Other code sets the list later, and would undo the change.
	case !field.Span.IsValid() || field.Value.Text() == "nil":
		list := "[]" + c.Framework(attr.Literal.File, pkg, modifierKind(attr))
		if attr.Literal == attr.Literal.FirstLine() {
			return c.SetField(attr.Literal, name, list+"{"+entry+"}")
		}
		return c.SetField(attr.Literal, name, list+"{\n"+entry+",\n}")
	case edit.IsLiteral(field.Value):
		return c.AppendElement(field.Value, entry)
	}
	return c.Abandon()
}

// replaceModifier puts another modifier in the place of one that the attribute's literal lists.
func replaceModifier(c *edit.Change, attr *schemaindex.Attribute, call *schemaindex.Call, modifier string) *edit.Change {
	if !listsModifier(attr, call) {
		return c.Abandon()
	}
	return c.ReplaceElement(call.Entry, modifier)
}

// removeModifier takes a modifier off an attribute, and the list too if that leaves it empty.
func removeModifier(attr *schemaindex.Attribute, call *schemaindex.Call) *edit.Change {
	c := editOwnLiteral(attr)
	if !listsModifier(attr, call) {
		return c.Abandon()
	}
	field := attr.Field("PlanModifiers")
	rest := strings.Replace(field.Value.Text(), call.Entry.Text(), "", 1)
	if len(attr.Modifiers.List) == 1 && !attr.Modifiers.Open && !strings.Contains(rest, "/") { // a comment stays
		return c.RemoveElement(field.Span)
	}
	return c.RemoveElement(call.Entry)
}

func listsModifier(attr *schemaindex.Attribute, call *schemaindex.Call) bool {
	list := attr.Field("PlanModifiers").Value
	return call != nil && attr.Literal.Contains(list) && edit.IsLiteral(list) && edit.ListOf(call.Entry) == list
}
