package usage

import (
	"slices"
	"strings"

	"github.com/tfpf-ls/tfpf-ls/internal/schemaindex"
)

// A path leads from the top of a type's value to a part of it.
type path struct {
	kind  UseKind
	steps []step

	optional        bool // the code allows for there being nothing at its end
	isPrefix        bool // it stands for all the paths whose text begins with it, and may stand for none
	wantsZero       bool // it is compared with "0", which is also the size of what does not exist
	isFlat          bool // it is a string with dots, which may also be within a map's keys
	mayStartWithKey bool // its first name may be a key of for_each
}

// A step is a name or an index. One that is neither is undetermined.
type step struct {
	name
	isIndex    bool
	inBrackets bool
	isSplat    bool // it takes what is no collection for one with a single element
}

// flatPath reads a path such as rules.0.name. The % that asks for the size of a map or an object is left out.
func flatPath(key joined) path {
	p, start := path{kind: TestPath, isFlat: true}, 0
	for part := range strings.SplitSeq(key.text, ".") {
		s := step{name: key.name(start, start+len(part))}
		s.isIndex = part == "*" || part == "#" || part != "" && strings.Trim(part, "0123456789") == ""
		if part != "%" {
			p.steps = append(p.steps, s)
		}
		start += len(part) + 1
	}
	return p
}

func (m *matcher) path(p path) {
	at, steps := cursorAt(m.typ.Schema.Root), p.steps
	if p.mayStartWithKey && len(steps) > 1 && at.attr.Child(steps[0].text) == nil && at.attr.Child(steps[1].text) != nil {
		steps = steps[1:]
	}
	for ; len(steps) > 0 && at.kind != ""; steps = steps[1:] {
		s := steps[0]
		mistake := Mistake{Kind: p.kind, Span: s.span, Name: s.text, Holder: at.attr, Ignored: p.isPrefix}
		switch {
		case at.kind == schemaindex.Map && !s.isSplat:
			at = at.element()
			if p.isFlat {
				steps = steps[keyLength(steps, at)-1:]
			}
			continue
		case at.kind == schemaindex.Map:
			continue
		case at.kind.IsCollection() && (s.isIndex || s.inBrackets || s.text == ""):
			at = at.element()
			continue
		case s.isSplat:
			continue
		case s.text == "" || s.text == "*":
			return
		case at.kind.IsCollection():
			mistake.Fault = NoElement
		case s.isIndex:
			mistake.Fault, mistake.Ignored = NoCollection, p.isPrefix || p.wantsZero && s.text == "#"
		case at.kind == schemaindex.Object:
			next, _, exists := at.member(s.text)
			m.use(p.kind, s.span, at, s.text)
			if !exists.IsFalse() {
				at = next
				continue
			}
			mistake.Choices = at.members()
		}
		begins := func(name string) bool { return p.isPrefix && len(steps) == 1 && strings.HasPrefix(name, s.text) }
		if !p.optional && !s.doubtful && !slices.ContainsFunc(mistake.Choices, begins) {
			m.report(mistake)
		}
		return
	}
}

// keyLength returns how many steps of a flat path make up a map's key, which may have dots: those before the first
// that fits the element.
func keyLength(steps []step, element cursor) int {
	for i := 1; i < len(steps); i++ {
		if element.kind == schemaindex.Object && slices.Contains(element.members(), steps[i].text) || element.kind.IsCollection() && steps[i].isIndex {
			return i
		}
	}
	if last := len(steps) - 1; element.kind == schemaindex.Object && last == 1 {
		return last
	}
	return len(steps)
}
