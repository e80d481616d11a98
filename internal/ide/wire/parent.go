package wire

import (
	"context"
	"fmt"
	"go/types"
	"slices"

	"github.com/tfpf-ls/tfpf-ls/internal/edit"
	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
)

// This file writes the first reading of a nested object. One that has only had arguments stays as it was planned, so no
// sibling shows the way. The object's own siblings do.

// readIntoParent reads a result into its single nested object, wherever most of the object's siblings are read.
func (c *carrier) readIntoParent(ctx context.Context, checker *workspace.TypeChecker) {
	parent := c.objects[0]
	if parent.IsRoot() || parent.IsCollection() || !roleOf(c.attr).needsReply() || c.attr.Type.Custom != nil || len(c.all(reads)) > 0 {
		return
	}
	outer := newCarrier(familyOf(c.report, Key{parent.typ, parent.Attribute}))
	if outer.load(ctx, checker) != nil || slices.ContainsFunc(outer.all(reads), (*site).isDone) {
		return
	}
	for _, s := range outer.mainReads() {
		fn := &function{carrier: c, file: s.fn.file, decl: s.fn.decl, body: s.fn.body, object: parent, attr: c.attr}
		if !s.isCovered() && slices.ContainsFunc(s.ranked(), func(p *passage) bool { return fn.try(fn.readingBeside(s, p)) }) {
			s.modelledOn, fn.readsAlone = parent.Attribute, true
			c.functions = append(c.functions, fn)
		}
	}
}

// readingBeside returns the lines for the place where a sibling of the parent is read, or nil. They leave a null object null.
func (fn *function) readingBeside(s *site, p *passage) []addition {
	write, client := s.write(p), s.client(p)
	if write.isKey() || write.member == nil || !s.hasRoomBeside(p) {
		return nil
	}
	field, part := s.fn.counterpart(write, accessor{}), s.fn.counterpart(client, accessor{})
	if field == nil || part == nil {
		return nil
	}
	member := memberFor(part.Type(), fn.attr.Name, accessor{}, fn.file.Package)
	if member == nil {
		return nil
	}
	source, parent := fn.text(client.holder)+"."+part.Name(), fn.text(write.holder)+"."+field.Name()
	// The lines that send the attribute are checked apart from these, and may have a variable with its plain name.
	name := fn.newName(variableName(fn.object.Name + "_" + fn.attr.Name))
	l, ok := fn.wrapping(originOf(source, member), name, write, "")
	if !ok {
		return nil
	}
	if isPointer(part.Type()) {
		l.guards = slices.Insert(l.guards, 0, source+" != nil")
	}
	assign := func(target string) string {
		if len(l.guards) == 0 {
			return l.guarded(target + " = " + l.value)
		}
		return fmt.Sprintf("%s else {\n%s = %s\n}", l.guarded(target+" = "+l.value), target, fn.nullIn(fn.file.Source))
	}
	var around line
	var statements []string
	if own := taggedField(field.Type(), fn.attr.Name); own != nil {
		statements = []string{assign(parent + "." + own.Name())}
		if isPointer(field.Type()) {
			around.guards = []string{parent + " != nil"}
		}
	} else {
		attributes := fn.newName("attributes")
		around.guards = []string{"!" + parent + ".IsNull()", "!" + parent + ".IsUnknown()"}
		statements = []string{
			attributes + " := " + parent + ".Attributes()",
			assign(attributes + "[" + fn.keyIn(fn.file.Source) + "]"),
			fmt.Sprintf("%s = %s(%[1]s.AttributeTypes(%[3]s), %[4]s)", parent, fn.framework("ObjectValueMust"), fn.contextName(), attributes),
		}
	}
	return []addition{fn.after(p.runWith(write), around.guarded(statements...))}
}

// contextName spells the function's context, or an empty one if it has none.
func (fn *function) contextName() string {
	for v := range fn.file.Info.Defs[fn.decl.Name].(*types.Func).Signature().Params().Variables() {
		if v.Name() != "_" && isFrom(v.Type(), "context", "Context") {
			return v.Name()
		}
	}
	return new(edit.Change).Import(fn.file.Source, "context") + ".Background()"
}
