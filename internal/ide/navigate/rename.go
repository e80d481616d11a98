package navigate

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/tfpf-ls/tfpf-ls/internal/analysis"
	"github.com/tfpf-ls/tfpf-ls/internal/edit"
	"github.com/tfpf-ls/tfpf-ls/internal/schemaindex"
	"github.com/tfpf-ls/tfpf-ls/internal/syntax"
	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
)

// A Renaming is the edits of a rename, and what they leave to the user.
type Renaming struct {
	Old    string
	Change *edit.Change
	Notes  []Note // sorted by position
}

// PrepareRename returns the name at a byte offset, without quotes, or an error that tells the user why it cannot be
// renamed. It returns neither for a position that belongs to gopls. It needs a report that is not Partial.
func PrepareRename(r *analysis.Report, f *workspace.File, offset int) (workspace.Span, error) {
	s, err := renamableAt(r, f, offset)
	if s == nil {
		return workspace.Span{}, err
	}
	return unquoted(s.origin), nil
}

// Rename changes the name at a byte offset in every place at once. Its results are like those of [PrepareRename].
func Rename(r *analysis.Report, f *workspace.File, offset int, newName string) (*Renaming, error) {
	s, err := renamableAt(r, f, offset)
	if s == nil {
		return nil, err
	}
	if err := s.accepts(newName); err != nil {
		return nil, fmt.Errorf("cannot rename %q to %q: %w", s.name, newName, err)
	}
	x := &renamer{symbol: s, newName: newName, change: &edit.Change{}, edited: map[workspace.Span]bool{}}
	x.respell()
	x.respellUses()
	x.noteTheRest()
	return &Renaming{Old: s.name, Change: x.change, Notes: x.sortedNotes()}, nil
}

// A renamer makes one Renaming.
type renamer struct {
	*symbol
	newName string
	change  *edit.Change
	edited  map[workspace.Span]bool
	notes   []Note
}

func (x *renamer) replace(at workspace.Span, text string) {
	x.change.ReplaceEvenIfGenerated(at, text)
	x.edited[at] = true
}

// respell edits the Go code. A constant gets the new name if it serves nothing else. Otherwise it keeps its value, and
// a string takes its place where it names the symbol.
func (x *renamer) respell() {
	exclusive := map[goName]bool{}
	for _, at := range x.sortedSpellings() {
		constant, value := x.constantAt(at)
		if !value.IsValid() {
			x.replace(at, x.newName)
			continue
		}
		if _, judged := exclusive[constant]; !judged {
			exclusive[constant] = value.File.Local && isQuoted(value.Text()) && !slices.ContainsFunc(x.mentionsOf(constant), x.servesMore)
			if !exclusive[constant] {
				x.noteConstant(constant, value)
			}
		}
		if exclusive[constant] {
			x.replace(unquoted(value), x.newName)
		} else {
			x.replace(at, strconv.Quote(x.newName))
		}
	}
}

func (x *renamer) servesMore(mention workspace.Span) bool {
	return !x.spellings[mention] && (len(x.targetsAt(mention)) > 0 || !x.mayUse(mention) || !inMessage(syntax.Around(mention)))
}

func renamableAt(r *analysis.Report, f *workspace.File, offset int) (*symbol, error) {
	s := symbolAt(r, f, offset)
	// The position just after a closing quote may be the start of something that gopls renames.
	if s == nil || isQuoted(s.origin.Text()) && offset == int(s.origin.End) {
		return nil, nil
	}
	if err := s.obstacle(); err != nil {
		return nil, fmt.Errorf("cannot rename %q: %w", s.name, err)
	}
	return s, nil
}

// obstacle returns why no edit can give the symbol another name without harm.
func (s *symbol) obstacle() error {
	if s.report.Partial || s.report.Options.SchemasOnly {
		return errors.New("the provider is still being indexed")
	}
	if d := s.brokenDecl(); d != nil {
		return fmt.Errorf("the declaration at %s has a syntax error", where(s.report, d.Span))
	}
	for _, at := range s.sortedSpellings() {
		if !at.File.Local {
			return fmt.Errorf("it is named by a dependency, %s", at.File.PkgPath)
		}
	}
	for _, t := range s.targets {
		if t.isStored() && !s.renamesHeirOf(t) {
			return s.storedObstacle(t)
		}
		if !slices.ContainsFunc(s.refsTo(t), func(ref spelledRef) bool { return ref.Kind == schemaindex.SchemaKey && len(s.sourcesOf(ref)) > 0 }) {
			return fmt.Errorf("its name is computed at %s", where(s.report, t.Attribute.Key))
		}
	}
	return nil
}

// accepts returns why the symbol cannot take a name.
func (s *symbol) accepts(name string) error {
	switch {
	case name == s.name:
		return errors.New("that is its name already")
	case !schemaindex.ValidName(name):
		return errors.New("a name has only lower-case letters, digits and underscores, and does not start with a digit")
	}
	if strings.HasPrefix(name, "_") && slices.ContainsFunc(s.sortedSpellings(), isTag) {
		return errors.New("a tfsdk tag must start with a letter")
	}
	for _, t := range s.targets {
		if err := t.accepts(name); err != nil {
			return err
		}
	}
	return nil
}

func (t Target) accepts(name string) error {
	parent := t.Attribute.Parent
	if other := parent.Child(name); other != nil {
		return fmt.Errorf("%s exists already", Target{t.Type, other})
	}
	if parent.IsRoot() && schemaindex.ReservedName(t.Type.Kind, t.Attribute.Block, name) {
		return fmt.Errorf("that name is reserved at the top level of a %s", t.Type.Kind)
	}
	for _, b := range t.Type.Bindings {
		if field := b.Model.Field(name); field != nil && b.Object == parent && b.Model.Field(t.Attribute.Name) != nil {
			return fmt.Errorf("the model's field %s has that tag already", field.Name)
		}
	}
	return nil
}

// where returns a file and line for a message.
func where(r *analysis.Report, s workspace.Span) string {
	if !s.IsValid() {
		return "a place that could not be determined"
	}
	line, _ := s.File.Position(int(s.Start))
	return fmt.Sprintf("%s:%d", FileName(r, s.File), line)
}

// FileName returns a file's path from the module's root, for a message.
func FileName(r *analysis.Report, f *workspace.File) string {
	if rel, err := filepath.Rel(r.Snapshot.Root, f.Path); err == nil && filepath.IsLocal(rel) {
		return filepath.ToSlash(rel)
	}
	return filepath.Base(f.Path)
}
