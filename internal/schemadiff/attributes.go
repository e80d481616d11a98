package schemadiff

import (
	"cmp"
	"slices"

	"github.com/tfpf-ls/tfpf-ls/internal/schemaindex"
)

func (c comparison) compareRoots(old, now *schemaindex.Attribute) {
	if !c.undetermined(old, now) {
		c.compareDeprecation(old, now)
		c.compareChildren(old, now)
	}
}

// undetermined reports an attribute that is not known on both sides. The old one may be nil.
func (c comparison) undetermined(old, now *schemaindex.Attribute) bool {
	switch {
	case now.Gap != nil:
		c.add(Undetermined, now, now.Gap.Span.Or(now.Key), "is undetermined: %s", now.Gap.Reason)
	case old != nil && old.Gap != nil:
		c.at(Undetermined, now, "was undetermined in the old version: "+old.Gap.Reason)
	default:
		return false
	}
	return true
}

func (c comparison) compareChildren(old, now *schemaindex.Attribute) {
	if now.Open {
		c.at(Undetermined, now, "may have attributes that were not compared"+c.whyOpen(c.now, now))
	} else if old.Open {
		c.at(Undetermined, now, "may have had attributes that were not compared"+c.whyOpen(c.old, old))
	}
	for _, a := range old.Children {
		if b := now.Child(a.Name); b == nil {
			c.removed(a, now)
		} else if !c.undetermined(a, b) {
			c.compareAttributes(a, b)
		}
	}
	for _, b := range now.Children {
		if old.Child(b.Name) == nil && !c.undetermined(nil, b) {
			c.added(b, old)
		}
	}
}

func (c comparison) whyOpen(t *schemaindex.Type, a *schemaindex.Attribute) string {
	for _, gap := range t.Schema.Gaps {
		if gap.Attribute == a {
			return ": " + gap.Reason
		}
	}
	return ""
}

func (c comparison) removed(a, parent *schemaindex.Attribute) {
	at := parent.Key.Or(parent.Literal)
	switch successor := renamed(a, parent); {
	case a.Gap != nil:
		c.add(Undetermined, a, at, "is not in the new version, and was undetermined in the old: %s", a.Gap.Reason)
	case parent.Open:
		c.add(Undetermined, a, at, "was not found in the new version, which may have more attributes")
	case successor != nil:
		c.add(Breaking, a, successor.Key, "was removed, or renamed to %s", successor.Name)
	default:
		c.add(Breaking, a, at, "was removed")
	}
}

// renamed returns the one new child of parent that is declared just as a removed attribute was, or nil.
func renamed(a, parent *schemaindex.Attribute) *schemaindex.Attribute {
	twins := slices.DeleteFunc(slices.Clone(parent.Children), func(b *schemaindex.Attribute) bool {
		return a.Parent.Child(b.Name) != nil || b.Gap != nil || a.Shape() != b.Shape() || source(a.Literal) != source(b.Literal)
	})
	if len(twins) != 1 {
		return nil
	}
	return twins[0]
}

func (c comparison) added(a, oldParent *schemaindex.Attribute) {
	switch {
	case oldParent.Open:
		c.at(Undetermined, a, "was not found in the old version, which may have had more attributes")
	case c.identity:
		c.addedToIdentity(a)
	case mandatory(a) && a.Configurable().IsTrue() && c.presence.mayOmit(a).IsFalse():
		c.at(Compatible, a, "is a new required "+noun(a)+", in a parent that could not be set before")
	case demandsChild(a):
		c.at(Breaking, a, "is a new single block with a required argument, which the framework demands even when the block is absent")
	case mandatory(a) && a.Configurable().IsTrue():
		c.at(Breaking, a, "is a new required "+noun(a))
	default:
		c.addedOptional(a, oldParent)
	}
}

func (c comparison) addedOptional(a, oldParent *schemaindex.Attribute) {
	mark, what := c.mark(), "is a new read-only attribute"
	if a.Configurable().IsTrue() {
		what = "is a new optional " + noun(a)
	}
	c.compareNewValidators(a)
	if c.plans() && !oldParent.Configurable().IsFalse() { // or else it is planned with its parent
		c.planAdded(a, what)
	}
	if c.mark() == mark {
		c.at(Compatible, a, what)
	}
}

func noun(a *schemaindex.Attribute) string {
	if a.Block {
		return "block"
	}
	return "argument"
}

func (c comparison) compareAttributes(old, now *schemaindex.Attribute) {
	if c.plans() && old.Parent.IsRoot() {
		c.plannedAlike = declaration(old) == declaration(now)
	}
	mark, settable := c.mark(), old.Configurable().IsTrue() && now.Configurable().IsTrue()
	c.compareShapes(old, now)
	sameShape := !c.reportedSince(mark, Breaking)
	c.compareFlags(old, now)
	c.compareDeprecation(old, now)
	if c.plans() {
		c.compareDefaults(old, now)
	}
	if isNested(old) && isNested(now) {
		c.compareChildren(old, now)
	}
	if c.plans() && !c.plannedAlike && sameShape {
		c.comparePlans(old, now, mark)
	}
	if sameShape && (settable || c.identity) {
		c.compareValues(now, domainOf(old), domainOf(now))
	} else if sameShape && c.plans() && old.Configurable().IsFalse() {
		c.compareValues(now, newDomain(old.Type, nil), newDomain(now.Type, nil))
	}
}

// comparePlans asks what is planned for an attribute. What has been reported since mark, of it or of its children, is not
// reported again by its effects.
func (c comparison) comparePlans(old, now *schemaindex.Attribute, mark int) {
	explained := c.reportedSince(mark, Breaking, Undetermined)
	if !explained {
		c.compareAtRest(old, now)
	}
	mark = c.mark()
	if old.Configurable().IsTrue() && now.Configurable().IsTrue() && (!isNested(now) || !explained || modifiersOf(old) != modifiersOf(now)) {
		c.compareReplacement(old, now)
	}
	if !c.reportedSince(mark, Breaking) {
		c.compareOtherUpdates(old, now)
	}
}

func (c comparison) compareFlags(old, now *schemaindex.Attribute) {
	settable := func(a *schemaindex.Attribute) bool { return a.Block || a.Required.IsTrue() || a.Optional.IsTrue() }
	// Nothing can set the children of a read-only parent, whatever their flags say.
	inUse := old.Parent.Configurable().IsTrue() && now.Parent.Configurable().IsTrue()
	switch {
	case c.identity:
		c.flag(now, old.RequiredForImport, now.RequiredForImport, Breaking, Compatible, "required for import", "RequiredForImport")
	case !inUse:
	case settable(old) && !settable(now):
		c.at(Breaking, now, "is now read-only", "Computed")
	case mandatory(now) && !mandatory(old) && !c.presence.mayOmit(now).IsFalse():
		c.at(Breaking, now, "is now required", "Required", "Validators")
	case old.Computed.IsTrue() && now.Computed.IsFalse() && !mandatory(now):
		c.at(Breaking, now, "is no longer computed, so it is null when not configured")
	case mandatory(old) && !mandatory(now):
		c.at(Compatible, now, "is now optional", "Optional")
	case !settable(old) && settable(now):
		c.at(Compatible, now, "can now be configured", "Optional")
	case old.Computed.IsFalse() && now.Computed.IsTrue() && !now.HasDefault.IsTrue():
		c.at(Compatible, now, "is now computed when not configured", "Computed")
	}
	hidden := Breaking // to an output that refers to it
	if c.inputOnly() {
		hidden = Compatible
	}
	if c.plans() && old.Sensitive.IsTrue() && now.Sensitive.IsFalse() {
		c.at(Undetermined, now, "is no longer sensitive, so existing objects may plan an update that only drops the mark")
	} else {
		c.flag(now, old.Sensitive, now.Sensitive, hidden, Compatible, "sensitive", "Sensitive")
	}
	// Only a write-only argument accepts an ephemeral value, and only another can be read back.
	c.flag(now, old.WriteOnly, now.WriteOnly, hidden, Breaking, "write-only", "WriteOnly")
}

func (c comparison) flag(a *schemaindex.Attribute, old, now schemaindex.Fact, gained, lost Status, word, field string) {
	switch {
	case old.IsFalse() && now.IsTrue():
		c.at(gained, a, "is now "+word, field)
	case old.IsTrue() && now.IsFalse():
		c.at(lost, a, "is no longer "+word, field)
	}
}

func (c comparison) compareDeprecation(old, now *schemaindex.Attribute) {
	none := schemaindex.Text{}
	switch {
	case old.Deprecation == none && now.Deprecation != none:
		c.at(Compatible, now, "is now deprecated: "+cmp.Or(now.Deprecation.Value, "its message is undetermined"), "DeprecationMessage")
	case old.Deprecation.Value != "" && now.Deprecation == none:
		c.at(Compatible, now, "is no longer deprecated")
	}
}
