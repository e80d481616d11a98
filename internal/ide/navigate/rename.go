package navigate

import (
	"errors"
	"fmt"
	"go/token"
	"path/filepath"
	"strings"

	"github.com/tfpf-ls/tfpf-ls/internal/analysis"
	"github.com/tfpf-ls/tfpf-ls/internal/edit"
	"github.com/tfpf-ls/tfpf-ls/internal/schemaindex"
	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
)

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
func Rename(r *analysis.Report, f *workspace.File, offset int, newName string) (*edit.Change, error) {
	s, err := renamableAt(r, f, offset)
	if s == nil {
		return nil, err
	}
	if err := s.accepts(newName); err != nil {
		return nil, fmt.Errorf("cannot rename %q to %q: %w", s.name, newName, err)
	}
	var spans []workspace.Span
	for _, ref := range s.refs {
		spans = append(spans, unquoted(ref.Span))
	}
	change := &edit.Change{}
	for _, span := range sortSpans(spans) {
		change.Replace(span, newName)
	}
	return change, nil
}

func renamableAt(r *analysis.Report, f *workspace.File, offset int) (*symbol, error) {
	s := symbolAt(r, f, offset)
	// The position just after a closing quote may be the start of something that gopls renames.
	if len(s.targets) == 0 || isQuoted(s.origin.Text()) && offset == int(s.origin.End) {
		return nil, nil
	}
	for _, check := range []func(*analysis.Report) error{checkReport, s.checkRefs, s.checkTargets, s.checkLoops, s.checkStrays} {
		if err := check(r); err != nil {
			return nil, fmt.Errorf("cannot rename %q: %w", s.name, err)
		}
	}
	return s, nil
}

func checkReport(r *analysis.Report) error {
	if r.Partial || r.Options.SchemasOnly {
		return errors.New("the provider is still being indexed")
	}
	return nil
}

// checkRefs makes sure that each place can be edited, and that editing it changes nothing but this name.
func (s *symbol) checkRefs(r *analysis.Report) error {
	uses := s.places()
	for _, ref := range s.refs {
		use := ref.Use.Or(ref.Span)
		switch {
		case unquoted(ref.Span).Text() != s.name:
			return fmt.Errorf("its name is computed at %s", where(r, use))
		case !ref.Span.File.Local:
			return fmt.Errorf("it is named by a dependency, %s", ref.Span.File.PkgPath)
		case ref.Span.File.Generated:
			return fmt.Errorf("it is named in a generated file, at %s", where(r, ref.Span))
		case inConstant(ref.Span):
			return fmt.Errorf("its name is the Go constant %s at %s, which may have other uses", use.Text(), where(r, use))
		case !use.Contains(ref.Span) && !onlyRelayed(ref.Ref, uses):
			return fmt.Errorf("the string at %s names it only through %s at %s, and may have other uses",
				where(r, ref.Span), use.FirstLine().Text(), where(r, use))
		}
	}
	return nil
}

func inConstant(literal workspace.Span) bool {
	decl := literal.File.DeclAt(int(literal.Start))
	return decl != nil && decl.Kind == token.CONST
}

// checkTargets makes sure that all of each attribute's places are known.
func (s *symbol) checkTargets(r *analysis.Report) error {
	keyed := map[Target]bool{}
	for _, ref := range s.refs {
		keyed[ref.target()] = keyed[ref.target()] || ref.Kind == schemaindex.SchemaKey
	}
	for _, t := range s.targets {
		if _, prior := t.PriorVersion(); prior {
			return fmt.Errorf("%s has it in a prior schema, which must go on describing the states that users have stored", t.Type.Address())
		}
		if !keyed[t] {
			return fmt.Errorf("its name is computed at %s", where(r, t.Attribute.Key))
		}
		if t.Attribute.Parent.Open {
			return fmt.Errorf("%s may have attributes that could not be determined", Target{t.Type, t.Attribute.Parent})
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
	for _, ref := range s.refs {
		if ref.Kind == schemaindex.Tag && strings.HasPrefix(name, "_") {
			return errors.New("a tfsdk tag must start with a letter")
		}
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
	name := filepath.Base(s.File.Path)
	if rel, err := filepath.Rel(r.Snapshot.Root, s.File.Path); err == nil && filepath.IsLocal(rel) {
		name = filepath.ToSlash(rel)
	}
	line, _ := s.File.Position(int(s.Start))
	return fmt.Sprintf("%s:%d", name, line)
}
