// Package version starts a new version of a resource's schema, with an upgrader from the schema that a git revision has.
package version

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/tfpf-ls/tfpf-ls/internal/analysis"
	"github.com/tfpf-ls/tfpf-ls/internal/edit"
	"github.com/tfpf-ls/tfpf-ls/internal/schemaindex"
	"github.com/tfpf-ls/tfpf-ls/internal/upgrade"
	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
	"github.com/tfpf-ls/tfpf-ls/internal/workspace/revision"
)

// LastRelease stands for the revision of the last release tag.
const LastRelease = ""

// An Offer is a revision to start from.
type Offer struct{ Title, Revision string }

// Offers returns those for a byte offset on the first line of a resource's struct, Schema, schema or UpgradeState, or on
// its Version. Editors ask whenever the cursor moves, so it does not run git.
func Offers(r *analysis.Report, f *workspace.File, offset int) []Offer {
	line, _ := f.Position(offset)
	startsOnLine := func(s workspace.Span) bool { s.End = s.Start; return f.Line(line).Contains(s) }
	for _, t := range r.Involving(f) {
		root := t.Schema.Root
		places := []workspace.Span{t.Decl, t.Methods["Schema"], t.Methods["UpgradeState"], root.Literal, root.Field("Version").Span}
		if t.Kind == schemaindex.Resource && f.Editable() && slices.ContainsFunc(places, startsOnLine) {
			return []Offer{{"Start a new schema version from the last release tag", LastRelease}, {"Start a new schema version from HEAD", "HEAD"}}
		}
	}
	return nil
}

// A Result is a new version.
type Result struct {
	upgrade.Result
	Type     string
	Revision string // as it was given, or the tag
	Files    []edit.FileChange
}

// Start works out the new version of the first resource among some types. The analyzer is the one that made the report.
func Start(ctx context.Context, analyzer *analysis.Analyzer, now *analysis.Report, types []*schemaindex.Type, rev string) (*Result, error) {
	resources := slices.DeleteFunc(slices.Clone(types), func(t *schemaindex.Type) bool { return t.Kind != schemaindex.Resource })
	if len(resources) == 0 {
		return nil, errors.New("there is no resource here, and only a resource has a state to upgrade")
	}
	// One that embeds another under a second name gets the version with it.
	t := resources[max(slices.IndexFunc(resources, declaresSchema), 0)]
	past, rev, err := read(ctx, now.Snapshot, rev)
	if err != nil {
		return nil, err
	}
	defer past.Close()
	old, err := counterpart(ctx, past.Snapshot, now, t)
	if err != nil {
		return nil, err
	}
	if old == nil {
		return nil, fmt.Errorf("%s has no framework resource %s, so there is no schema to upgrade from", rev, t.Address())
	}
	result, change := &Result{Type: t.Address(), Revision: rev}, new(edit.Change)
	result.Result = upgrade.From(change, upgrade.Source{View: past.Snapshot.NewView(), Type: old}, upgrade.Source{View: now.Snapshot.NewView(), Type: t})
	result.Files, err = change.RenderIn(now.Snapshot)
	if err == nil {
		err = result.confirm(ctx, analyzer.Fork(), now, t)
	}
	if err != nil {
		return nil, fmt.Errorf("%s can get no new version from %s: %w", t.Address(), rev, err)
	}
	return result, nil
}

func declaresSchema(t *schemaindex.Type) bool {
	at := t.Methods["Schema"]
	return at.IsValid() && at.Decl().Recv == t.GoName
}

// read returns a revision that has the module, and its name.
func read(ctx context.Context, current *workspace.Snapshot, rev string) (_ *revision.Revision, name string, err error) {
	if rev == LastRelease {
		rev, err = revision.LastRelease(ctx, current.Root)
	}
	if err != nil {
		return nil, "", err
	}
	commit, err := revision.Resolve(ctx, current.Root, rev)
	if err != nil {
		return nil, "", err
	}
	if commit.IsUnborn() {
		return nil, "", revision.ErrNoCommit
	}
	past, err := commit.Read(ctx, current)
	if err == nil && past.Snapshot == nil {
		err = fmt.Errorf("%s has no go.mod in this folder, so there is no schema to upgrade from", rev)
	}
	return past, rev, err
}

// counterpart examines the resource as it was, and as little else as it can. It returns nil if there was none.
func counterpart(ctx context.Context, past *workspace.Snapshot, now *analysis.Report, t *schemaindex.Type) (*schemaindex.Type, error) {
	analyzer := new(analysis.Analyzer)
	find := func(options analysis.Options) (*schemaindex.Type, error) {
		report, err := analyzer.Analyze(ctx, past, options)
		if err != nil {
			return nil, err
		}
		return resourceAt(report, t.Address()), nil
	}
	if file := t.Methods["Schema"].File; file != nil {
		relative, _ := filepath.Rel(now.Snapshot.Root, file.Path)
		if focus := filepath.Join(past.Root, relative); past.File(focus) != nil {
			if old, err := find(analysis.Options{Focus: focus}); old != nil || err != nil {
				return old, err
			}
		}
	}
	moved, err := find(analysis.Options{SchemasOnly: true})
	if moved == nil || !moved.Decl.IsValid() {
		return moved, err
	}
	return find(analysis.Options{Focus: moved.Decl.File.Path})
}

func resourceAt(r *analysis.Report, address string) *schemaindex.Type {
	for _, t := range r.Types {
		if t.Kind == schemaindex.Resource && t.Address() == address {
			return t
		}
	}
	return nil
}

// confirm reads the edited code, in which the resource must have the new version, and any other that gets
// the version or the upgrader must get both, and have the same schema.
func (r *Result) confirm(ctx context.Context, analyzer *analysis.Analyzer, before *analysis.Report, t *schemaindex.Type) error {
	edited, options := before.Snapshot, before.Options
	for _, file := range r.Files {
		edited = edited.Edit(file.Path, file.New)
	}
	options.WantsFixes, options.Progress = nil, nil
	after, err := analyzer.Analyze(ctx, edited, options)
	if err != nil {
		return err
	}
	raised := resourceAt(after, t.Address())
	if raised == nil || raised.Schema.Version != r.Version {
		return errors.New("its Version is set in a way that cannot be edited")
	}
	for _, other := range before.Types {
		now := resourceAt(after, other.Address())
		switch {
		case now == nil:
		case now.Schema.Version == other.Schema.Version:
			// The framework runs no upgrader for the current version, so one at version 0 is unharmed.
			if now.Schema.Version > 0 && now != raised && !slices.Equal(now.Upgraders, other.Upgraders) {
				return fmt.Errorf("%s would inherit the upgrader, and has a version of its own", other.Address())
			}
		case other.Schema.Root.Type.String() != t.Schema.Root.Type.String():
			return fmt.Errorf("%s shares its Version, and has another schema", other.Address())
		case now.HidesUpgraders || !slices.Equal(now.Upgraders, raised.Upgraders):
			return fmt.Errorf("%s shares its Version, and would get no upgrader", other.Address())
		}
	}
	return nil
}
