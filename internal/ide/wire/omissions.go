package wire

import (
	"fmt"
	"go/types"
	"slices"
	"strings"

	"github.com/tfpf-ls/tfpf-ls/internal/edit"
	"github.com/tfpf-ls/tfpf-ls/internal/hints/fixes"
	"github.com/tfpf-ls/tfpf-ls/internal/schemaindex"
)

// noteOmissions leaves a TODO in each function that should send or read the attribute and does not. If there is no such
// function, the note goes above the attribute's key.
func (c *carrier) noteOmissions(change *edit.Change, purpose purpose) {
	todo := fmt.Sprintf("// TODO: %s %q: ", [...]string{sends: "send", reads: "read"}[purpose], c.attr.Name)
	if role := roleOf(c.attr); purpose == sends && role == computed || purpose == reads && role == writeOnly || triggersWriteOnly(c.attr) {
		return
	}
	sites := slices.DeleteFunc(c.all(purpose), func(s *site) bool { return !s.isDone() && !s.isWanted() })
	slices.SortStableFunc(sites, func(a, b *site) int { return b.count(anySibling) - a.count(anySibling) })
	settled := map[*function]bool{}
	for _, fn := range c.functions {
		if fn.carries(purpose) {
			settled[fn] = true
		}
	}
	isCarried := len(settled) > 0
	for _, s := range sites {
		reason, hasField := s.obstacle()
		// If the client has the attribute nowhere, one note is enough.
		isMissed := len(settled) == 0 || isCarried && s.isMain(sites[0])
		if settled[s.fn] || reason == "" || !hasField && !isMissed {
			continue
		}
		settled[s.fn] = true
		if (hasField || !s.needsNoReading()) && !strings.Contains(s.fn.text(s.fn.decl), todo) {
			s.note(change, todo+reason+".")
		}
	}
	if len(settled) == 0 && c.needsNote(todo) {
		reason := "no sibling's code shows which field of the client is meant"
		if c.unchecked != nil {
			reason = c.unchecked.Error()
		}
		c.noteAtKey(change, todo+reason+".")
	}
}

func (c *carrier) noteAtKey(change *edit.Change, comment string) {
	file := c.attr.Key.File
	if line, _ := file.Position(int(c.attr.Key.Start)); file.Editable() {
		change.Insert(file, int(file.Line(line).Start), comment+"\n")
	}
}

// needsNoReading reports whether the attribute is an argument that keeps its value at a site which reads its siblings.
func (s *site) needsNoReading() bool {
	return s.purpose == reads && !roleOf(s.fn.attr).needsReply() && (!s.makesModel() || s.isKept)
}

// isMain reports whether the attribute is missed at a site although others carry it, given the site with most siblings.
func (s *site) isMain(largest *site) bool {
	if s.purpose == sends {
		isForOneSibling := s.count(anySibling) == 1 && largest.count(changesInPlace) > 2
		return changesInPlace(s.fn.attr) && s.count(changesInPlace) > 0 && !isForOneSibling && !s.fn.isOptionOfOneChange()
	}
	return s.count(anySibling) > 1 && 2*s.count(anySibling) > largest.count(anySibling)
}

// isOptionOfOneChange reports whether only Update sends the attribute, and only in a request that is made for one
// sibling. It is then an option of that call, as a grace period is of the rotation of a key.
func (c *carrier) isOptionOfOneChange() bool {
	isSentElsewhere := slices.ContainsFunc(c.functions, func(fn *function) bool { return fn.carries(sends) && !fn.isMethod("Update") })
	return !isSentElsewhere && !slices.ContainsFunc(c.all(sends), func(s *site) bool { return s.isDone() && s.count(anySibling) > 1 })
}

// needsNote reports whether the key has no note yet, and no encoder carries the attribute by the tags of its field.
func (c *carrier) needsNote(todo string) bool {
	isEncoded := slices.ContainsFunc(c.homes, func(h home) bool { return strings.Count(fixes.TagsFor(h.model, c.attr), `:"`) > 1 })
	return !isEncoded && !strings.Contains(c.attr.Key.File.Text, todo)
}

// obstacle says why a site has no line for the attribute. It is "" if the siblings come from another model, such as an older one.
func (s *site) obstacle() (reason string, hasField bool) {
	fn := s.fn
	var holders []string
	for _, p := range s.passages {
		client := s.client(p)
		if isModel(fn.typeOf(client.holder)) {
			continue
		}
		holder := schemaindex.Unqualified(types.TypeString(pointee(fn.typeOf(client.holder)), types.RelativeTo(fn.file.Package)))
		member := fn.memberLike(client, [...]accessor{sends: setter, reads: getter}[s.purpose])
		switch {
		case member == nil && client.member == nil:
			return "no sibling in this map has its type and its flags", true
		case member == nil:
			holders = append(holders, holder)
		case roleOf(fn.attr) == writeOnly:
			return "it belongs in " + holder + "." + member.Name() + ", but only the configuration has a write-only value", true
		case s.mayBeWithheld():
			return "it is sensitive, so read " + holder + "." + member.Name() + " only if the API returns it", true
		case fn.fits(valueOf(member)):
			return holder + "." + member.Name() + " fits, but no sibling shows a safe place for the line", true
		default:
			goType := schemaindex.Unqualified(valueOf(member).String())
			return fmt.Sprintf("%s.%s has the type %s, and no sibling shows how to convert that here", holder, member.Name(), goType), true
		}
	}
	if len(holders) == 0 {
		return "", false
	}
	return commonest(holders) + " has no field of that name", false
}

func commonest(names []string) string {
	count := map[string]int{}
	for _, name := range names {
		count[name]++
	}
	return slices.MaxFunc(names, func(a, b string) int { return count[a] - count[b] })
}

// note puts a comment after the site's last passage, or above the statement that has its literal.
func (s *site) note(change *edit.Change, comment string) {
	last := s.passages[0].units[0]
	for _, p := range s.passages {
		if end := p.units[len(p.units)-1]; end.Index() > last.Index() {
			last = end
		}
	}
	if span := s.fn.file.Span(last.Node()); isStatement(last) {
		change.InsertAfter(span, comment)
	} else {
		change.InsertBefore(span, comment)
	}
}
