package navigate

import (
	"fmt"
	"go/ast"
	"iter"
	"regexp"
	"slices"
	"strings"

	"github.com/tfpf-ls/tfpf-ls/internal/schemaindex"
	"github.com/tfpf-ls/tfpf-ls/internal/syntax"
	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
)

// A Note is a place that the user has to check after a rename.
type Note struct {
	Span    workspace.Span // in the text before the rename
	Message string
	Loss    bool // users' stored states lose a value there
}

func (x *renamer) note(at workspace.Span, format string, args ...any) {
	if at.IsValid() && at.File.Local {
		x.notes = append(x.notes, Note{Span: at.FirstLine(), Message: fmt.Sprintf(format, args...)})
	}
}

// sortedNotes keeps the first note for each line.
func (x *renamer) sortedNotes() []Note {
	lineOf := func(n Note) workspace.Span {
		line, _ := n.Span.File.Position(int(n.Span.Start))
		return n.Span.File.Line(line)
	}
	slices.SortStableFunc(x.notes, func(a, b Note) int { return lineOf(a).Compare(lineOf(b)) })
	return slices.CompactFunc(x.notes, func(a, b Note) bool { return lineOf(a) == lineOf(b) })
}

// noteTheRest lists all that the edits may have missed or spoilt.
func (x *renamer) noteTheRest() {
	x.noteLosses()
	for _, at := range x.doubts {
		x.note(at, "this may name the attribute too, in code that could not be followed")
	}
	x.noteRefs()
	x.noteLoops()
	for _, t := range x.targets {
		x.noteUpgraders(t)
		if object := t.Attribute.Parent; object.Open {
			x.note(t.Attribute.Key, "%s may have attributes that could not be determined: check that none has the new name", Target{t.Type, object})
		}
	}
	x.noteStrings()
	x.noteWords()
	for at := range x.edited {
		if at.File.Generated {
			header := strings.Index(at.File.Text, "// Code generated")
			x.note(at.File.Range(header, len(at.File.Text)), "this file is generated: change its source too, or generating it again undoes the rename")
		}
	}
}

// noteRefs lists the names that are computed, and the relayed ones that may serve something else too.
func (x *renamer) noteRefs() {
	places, noted := x.places(), map[workspace.Span]bool{}
	for _, ref := range x.refs {
		sources := x.sourcesOf(ref)
		if len(sources) == 0 && !x.edited[unquoted(ref.Span)] {
			x.note(ref.Use, "this computes the old name")
			continue
		}
		if !isRelay(ref.Ref) || slices.Contains(sources, ref.Use) {
			continue
		}
		if !noted[ref.Use] {
			noted[ref.Use] = true
			x.note(x.otherUse(ref, places), "%s now holds the new name: check that nothing here needs the old one, as the API may", ref.Use.FirstLine().Text())
		}
		for _, at := range sources {
			if x.detours(at, ref.Use) {
				x.note(at, "this string goes to other code too: check that nothing there needs the old name, as the API may")
			}
		}
	}
}

// noteLoops lists the loops over a map that has a renamed key, since they may take the keys for the API's names.
func (x *renamer) noteLoops() {
	checked, isKey := map[*workspace.Decl]bool{nil: true}, x.places()
	for _, at := range x.sortedSpellings() {
		if decl := at.Decl(); !checked[decl] && !isKey[at] && x.roleOf(at).kind == schemaindex.MapKey {
			checked[decl] = true
			for _, loop := range x.loopsOver(decl) {
				x.note(loop, "%s now has the new name as a key: check that this loop does not need the old one, as the API may", loop.Text())
			}
		}
	}
}

// noteStrings lists the strings that have the old name in them: those that may be paths, in all the code that the
// symbol's types may use, and messages and descriptions too in the files that spell the name.
func (x *renamer) noteStrings() {
	spells := map[*workspace.File]bool{}
	for at := range x.spellings {
		spells[at.File] = true
	}
	for _, p := range x.report.Snapshot.Packages() {
		for _, f := range p.Files {
			for word := range x.codeWordsIn(f) {
				if !x.spellings[word] && !x.edited[word] && x.mayUse(word) && len(x.targetsAt(word)) == 0 {
					x.noteString(word, spells[f])
				}
			}
		}
	}
}

func (x *renamer) noteString(word workspace.Span, prose bool) {
	nodes := syntax.Around(word)
	if len(nodes) < 2 {
		return
	}
	_, literal := nodes[0].(*ast.BasicLit)
	_, tag := nodes[1].(*ast.Field)
	_, argument := nodes[1].(*ast.CallExpr)
	switch text := unquoted(word.File.Span(nodes[0])); {
	case !literal || tag:
	case dottedPath.MatchString(text.Text()):
		x.note(word, "this may be a path to the attribute, which then needs the new name")
	case prose && (text != word || argument && inMessage(nodes)):
		x.note(word, "this text has the old name")
	}
}

var dottedPath = regexp.MustCompile(`^[\w%*#\[\]]+(\.[\w%*#\[\]]+)+$`)

// noteConstant lists a constant that keeps the old name, and where the tests of the symbol's types mention it.
func (x *renamer) noteConstant(constant goName, value workspace.Span) {
	x.note(value, "%s keeps this value for its other uses, and a string took its place where it named the attribute", constant.name)
	tests := x.report.Snapshot.NewView().MentionsOutsideBuild(constant.pkg, constant.name)
	for _, mention := range mentionsIn(tests, constant) {
		if x.concerns(mention.File) {
			x.note(mention, "%s still has the old name", mention.Text())
		}
	}
}

// concerns reports whether a file outside the build may speak of the symbol: it is the test of a file that spells
// the name, or it names one of the types.
func (x *renamer) concerns(f *workspace.File) bool {
	for at := range x.spellings {
		if f.Path == strings.TrimSuffix(at.File.Path, ".go")+"_test.go" {
			return true
		}
	}
	for _, t := range x.types {
		for word := range occurrences(f, t.Name) {
			if wordAt(f, int(word.End)).End == word.End {
				return true
			}
		}
	}
	return false
}

// codeWordsIn yields the places where a file has the name as a whole word. A name that may be an ordinary word counts
// only where it is quoted, is part of a path, or is being set.
func (x *nameIndex) codeWordsIn(f *workspace.File) iter.Seq[workspace.Span] {
	return func(yield func(workspace.Span) bool) {
		for word := range occurrences(f, x.name) {
			before, after := f.Text[:word.Start], f.Text[word.End:]
			isCode := strings.Contains(x.name, "_") || beforeCode.MatchString(before[max(len(before)-2, 0):]) && !nextWord.MatchString(after) || afterCode.MatchString(after)
			if isCode && wordAt(f, int(word.Start)) == word && !yield(word) {
				return
			}
		}
	}
}

var (
	beforeCode = regexp.MustCompile("(?:[\"'`]|\\S\\.)$")
	nextWord   = regexp.MustCompile(`^ \w`)
	afterCode  = regexp.MustCompile(`^(?:[ \t]*(?:=[^=]|\{)|\.[\w#%*]|\[\d)`)
)
