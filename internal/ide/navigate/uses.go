package navigate

import (
	"regexp"
	"slices"
	"strings"

	"github.com/tfpf-ls/tfpf-ls/internal/analysis"
	"github.com/tfpf-ls/tfpf-ls/internal/schemaindex"
	"github.com/tfpf-ls/tfpf-ls/internal/usage"
	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
)

// A use is a place outside the build that names an attribute: in an example, a page of the manual or a test.

// usedSymbolAt returns the symbol that a use at a byte offset names in this release, or nil.
func usedSymbolAt(r *analysis.Report, f *workspace.File, offset int) *symbol {
	uses := slices.DeleteFunc(usage.New(r.Snapshot, r.Types).UsesIn(f), func(use usage.Use) bool {
		return use.Outdated || !use.Span.Contains(f.Range(offset, offset))
	})
	if len(uses) == 0 {
		return nil
	}
	index := newNameIndex(r, uses[0].Name)
	return newSymbol(index, uses[0].Span, []Target{index.targetOf(uses[0])})
}

func (x *nameIndex) targetOf(use usage.Use) Target {
	if use.Object == nil {
		return Target{use.Type, use.Attribute}
	}
	x.targetsIn(use.Type)
	return x.members[memberKey{use.Attribute, use.Object}]
}

// gatherUses finds the uses of the name, whichever attribute they are of.
func (s *symbol) gatherUses() {
	s.uses = map[workspace.Span][]usage.Use{}
	for _, use := range usage.New(s.report.Snapshot, s.report.Types).Uses(s.name) {
		s.uses[use.Span] = append(s.uses[use.Span], use)
	}
}

func (s *symbol) owns(use usage.Use) bool { return s.has(s.targetOf(use)) }

func (s *symbol) ownsNow(use usage.Use) bool { return s.owns(use) && !use.Outdated }

// respellUses edits each use that is of the symbol alone, and lists those that are also of something that keeps the name.
func (x *renamer) respellUses() {
	for at, uses := range x.uses {
		other := slices.IndexFunc(uses, func(use usage.Use) bool { return !x.ownsNow(use) })
		switch {
		case !slices.ContainsFunc(uses, x.owns):
		case other < 0:
			x.replace(at, x.newName)
			if uses[0].Kind == usage.Argument {
				x.realign(at)
			}
		case uses[other].Outdated:
			x.note(at, "this is for an older release, so it stays: check that this release does not need it too")
		default:
			x.note(at, "this also names %s, so it stays", x.targetOf(uses[other]))
		}
	}
}

// setting matches a line that gives an argument a value, and ends with it.
var setting = regexp.MustCompile(`^([ \t]*)([\w-]+)( +)= .*[^{\[(\s]\s*$`)

// realign keeps the equals signs around a renamed argument in one column, as terraform fmt has them.
func (x *renamer) realign(name workspace.Span) {
	f := name.File
	own, _ := f.Position(int(name.Start))
	parts := func(line int) []string { return setting.FindStringSubmatch(f.Line(line).Text()) }
	first := parts(own)
	if first == nil || int(f.Line(own).Start)+len(first[1]) != int(name.Start) {
		return
	}
	lines, width, padded := []int{own}, len(x.newName), len(first[3]) > 1
	for _, step := range []int{-1, +1} {
		for line := own + step; ; line += step {
			next := parts(line)
			if next == nil || next[1] != first[1] || len(next[2]+next[3]) != len(first[2]+first[3]) {
				break
			}
			lines, width, padded = append(lines, line), max(width, len(next[2])), padded || len(next[3]) > 1
		}
	}
	if !padded && f.IsGo() { // nothing shows that the author aligns them
		return
	}
	for _, line := range lines {
		p := parts(line)
		start, length := int(f.Line(line).Start)+len(p[1]+p[2]), len(p[2])
		if line == own {
			length = len(x.newName)
		}
		x.change.ReplaceEvenIfGenerated(f.Range(start, start+len(p[3])), strings.Repeat(" ", width-length+1))
	}
}

// fewWords is how many mentions are worth a look, whichever file they are in.
const fewWords = 5

// noteWords lists the old name in prose, and in code that could not be read. Of many mentions of a name that may mean
// something else, it lists those in the files that speak of the symbol.
func (x *renamer) noteWords() {
	isShared := !strings.Contains(x.name, "_") || slices.ContainsFunc(x.report.Types, func(t *schemaindex.Type) bool {
		return slices.ContainsFunc(x.targetsIn(t), func(other Target) bool { return other.IsCurrent() && !x.has(other) })
	})
	concerned := map[*workspace.File]bool{}
	for at := range x.edited {
		concerned[at.File] = true
	}
	var words []workspace.Span
	for _, f := range x.report.Snapshot.Companions() {
		unread := slices.DeleteFunc(slices.Collect(x.codeWordsIn(f)), func(word workspace.Span) bool { return len(x.uses[word]) > 0 })
		concerned[f] = concerned[f] || len(unread) > 0 && x.concerns(f)
		words = append(words, unread...)
	}
	for _, word := range words {
		if concerned[word.File] || !isShared || len(words) <= fewWords {
			x.note(word, "this has the old name, and may mean the attribute")
		}
	}
}
