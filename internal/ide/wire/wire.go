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
	d := draft{analyzer: analyzer.Fork(), checker: checker, options: r.Options, snapshot: r.Snapshot}
	d.options.Focus, d.options.WantsFixes, d.options.Progress = "", nil, nil
	d, isRead, err := d.wire(ctx, k)
	if err != nil {
		return nil, err
	}
	if isRead {
		d = d.withNamesake(ctx, k)
	}
	if len(d.paths) == 0 {
		return nil, errors.New("there is nothing left to write")
	}
	var files []edit.FileChange
	for _, path := range slices.Compact(slices.Sorted(slices.Values(d.paths))) {
		files = append(files, edit.FileChange{Path: path, Old: r.Snapshot.File(path), New: d.snapshot.File(path).Text})
	}
	return files, ctx.Err()
}

// A draft is the provider with the steps that have been taken so far. A step returns another, so it can be taken back.
type draft struct {
	analyzer *analysis.Analyzer
	checker  *workspace.TypeChecker
	options  analysis.Options

	snapshot *workspace.Snapshot
	paths    []string         // of the files that have changed
	report   *analysis.Report // from before the last step
}

// wire takes both steps. isRead reports whether a reply gives the attribute its value.
func (d draft) wire(ctx context.Context, k Key) (_ draft, isRead bool, err error) {
	d, err = d.step(ctx, k, func(r *analysis.Report, k Key) (*edit.Change, error) { return familyOf(r, k).declare(), nil })
	if err != nil {
		return d, false, err
	}
	d, err = d.step(ctx, k, func(r *analysis.Report, k Key) (change *edit.Change, err error) {
		change, isRead, err = familyOf(r, k).carry(ctx, d.checker)
		return change, err
	})
	return d, isRead, err
}

// withNamesake wires the attribute up in the resource's data source too, provided that it can be read there.
func (d draft) withNamesake(ctx context.Context, k Key) draft {
	own, _ := k.in(d.report)
	o, found := own.namesake(d.report)
	if !found {
		return d
	}
	next, err := d.step(ctx, Key{o.typ, o.Attribute}, func(r *analysis.Report, parent Key) (*edit.Change, error) {
		own, _ := k.in(r)
		change := new(edit.Change)
		familyOf(r, own).addTwin(change, object{parent.Type, parent.Attribute})
		return change, nil
	})
	if err != nil {
		return d
	}
	next, isRead, err := next.wire(ctx, Key{o.typ, &schemaindex.Attribute{Name: k.Attribute.Name, Parent: o.Attribute}})
	if err != nil || !isRead || k.isMissedByModel(next.report) {
		return d
	}
	return next
}

// step analyzes the draft, finds a key in it again, and makes a change.
func (d draft) step(ctx context.Context, k Key, write func(*analysis.Report, Key) (*edit.Change, error)) (_ draft, err error) {
	d.report, err = d.analyzer.Analyze(ctx, d.snapshot, d.options)
	if err != nil {
		return d, err
	}
	key, found := k.in(d.report)
	if !found {
		return d, fmt.Errorf("%s no longer has %q", k.Type.Address(), k.Attribute.Path())
	}
	change, err := write(d.report, key)
	if err != nil {
		return d, err
	}
	files, err := change.RenderIn(d.snapshot)
	for _, file := range files {
		d.snapshot, d.paths = d.snapshot.Edit(file.Path, file.New), append(slices.Clip(d.paths), file.Path)
	}
	return d, err
}

// in finds the key again in another report.
func (k Key) in(r *analysis.Report) (Key, bool) {
	for _, t := range r.Types {
		if t.Address() != k.Type.Address() || t.GoPackage != k.Type.GoPackage || t.GoName != k.Type.GoName {
			continue
		}
		if attr := twinUnder(t.Schema.Root, k.Attribute); attr != nil {
			return Key{t, attr}, true
		}
	}
	return Key{}, false
}
