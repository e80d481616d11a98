// Package wire writes the code that a new schema key needs.
//
// It works in two steps. The first declares the attribute wherever its siblings are declared: in models, in maps of
// attribute types, and in the schemas that share those. The second reads the result with Go's type checker, finds the
// passages that carry a sibling between a model and the API's client, and writes one like them for the attribute. A line
// is kept only if it adds no type error to its function. Where one is left out, a TODO comment says why.
package wire

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/tfpf-ls/tfpf-ls/internal/analysis"
	"github.com/tfpf-ls/tfpf-ls/internal/edit"
	"github.com/tfpf-ls/tfpf-ls/internal/schemaindex"
	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
)

const (
	// Title is the name of the action.
	Title = "Wire up this attribute"
	// Rule is the one whose finding at a new key the action cures.
	Rule = "model-mismatch"
)

// A Key is an attribute that no code carries yet.
type Key struct {
	Type      *schemaindex.Type
	Attribute *schemaindex.Attribute
}

// At returns the new key on the line where a selection starts. It is cheap, and builds nothing.
func At(r *analysis.Report, at workspace.Span) (key Key, found bool) {
	line, _ := at.File.Position(int(at.Start))
	for _, t := range r.Involving(at.File) {
		for attr := range t.Attributes() {
			// A resource says more than a data source with the same key about how the attribute is to be treated.
			isBetter := !found || t.Kind < key.Type.Kind
			if isBetter && at.File.Line(line).Contains(attr.Key) && isNew(t, attr) {
				key, found = Key{t, attr}, true
			}
		}
	}
	return key, found
}

// isNew reports whether a model lacks an attribute, or else whether the code that names its siblings passes over it.
func isNew(t *schemaindex.Type, attr *schemaindex.Attribute) bool {
	if !schemaindex.ValidName(attr.Name) || attr.Name[0] == '_' || attr.Type == nil {
		return false
	}
	for _, b := range t.Bindings {
		isHidden := slices.ContainsFunc(b.Model.Unexported, func(f *schemaindex.ModelField) bool { return f.Tag == attr.Name })
		if b.Object == attr.Parent && slices.Contains(b.Missing(), attr) {
			return !isHidden
		}
	}
	used := map[*schemaindex.Attribute]bool{}
	for _, ref := range t.Refs {
		isUse := ref.Kind == schemaindex.FieldUse || ref.Kind == schemaindex.MapKey
		if isUse && ref.Attribute.Parent == attr.Parent {
			used[ref.Attribute] = true
		}
	}
	return !used[attr] && 2*len(used) >= len(attr.Parent.Children)
}

// Up returns the files with the attribute wired up, sorted by path. An error is the reason that it cannot be.
// The analyzer is the one that made the report, and is left as it is.
func (k Key) Up(ctx context.Context, r *analysis.Report, analyzer *analysis.Analyzer, checker *workspace.TypeChecker) ([]edit.FileChange, error) {
	analyzer, options := analyzer.Fork(), r.Options
	options.Focus, options.WantsFixes, options.Progress = "", nil, nil
	snapshot, texts := r.Snapshot, map[string]string{}
	declare := func(f *family) (*edit.Change, error) { return f.declare(), nil }
	carry := func(f *family) (*edit.Change, error) { return f.carry(ctx, checker) }
	for _, step := range []func(*family) (*edit.Change, error){declare, carry} {
		report, err := analyzer.Analyze(ctx, snapshot, options)
		if err != nil {
			return nil, err
		}
		key, found := k.in(report)
		if !found {
			return nil, fmt.Errorf("%s no longer has %q", k.Type.Address(), k.Attribute.Path())
		}
		change, err := step(familyOf(report, key))
		if err != nil {
			return nil, err
		}
		files, err := change.RenderIn(snapshot)
		if err != nil {
			return nil, err
		}
		for _, file := range files {
			snapshot, texts[file.Path] = snapshot.Edit(file.Path, file.New), file.New
		}
	}
	if len(texts) == 0 {
		return nil, errors.New("there is nothing left to write")
	}
	var files []edit.FileChange
	for _, path := range slices.Sorted(maps.Keys(texts)) {
		files = append(files, edit.FileChange{Path: path, Old: r.Snapshot.File(path), New: texts[path]})
	}
	return files, nil
}

// in finds the key again in another report.
func (k Key) in(r *analysis.Report) (Key, bool) {
	for _, t := range r.Types {
		if t.Address() != k.Type.Address() || t.GoPackage != k.Type.GoPackage || t.GoName != k.Type.GoName {
			continue
		}
		for attr := range t.Attributes() {
			if attr.Path() == k.Attribute.Path() {
				return Key{t, attr}, true
			}
		}
	}
	return Key{}, false
}
