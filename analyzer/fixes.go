package analyzer

import (
	"bytes"
	"context"
	"go/format"
	"slices"

	"github.com/aymanbagabas/go-udiff"

	"github.com/tfpf-ls/tfpf-ls/internal/analysis"
	"github.com/tfpf-ls/tfpf-ls/internal/edit"
	"github.com/tfpf-ls/tfpf-ls/internal/hints"
	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
)

// A fix is edits to the file of its report. The zero fix has none.
type fix struct {
	title string
	edits []udiff.Edit
}

// chooseFixes returns the fixes to suggest. A driver applies them all at once, unasked and unchecked, and golangci-lint
// applies them to the finding's file, whichever they are for. So a fix must be safe, stay in that file, bring no new
// finding, and go together with the others. One that does not go with them is suggested once they are applied.
func chooseFixes(ctx context.Context, examiner *analysis.Analyzer, s *workspace.Snapshot, opts analysis.Options, findings []*hints.Finding) (map[*hints.Finding]fix, error) {
	wanted := slices.DeleteFunc(slices.Clone(findings), func(f *hints.Finding) bool {
		best, ok := f.Best(hints.Safe)
		return !ok || !f.Span.File.IsGo() || !slices.Equal(best.Change.Paths(), []string{f.Span.File.Path})
	})
	if len(wanted) == 0 {
		return nil, nil
	}
	fixer := analysis.Fixer{
		Allowed: hints.Safe,
		Examine: func(ctx context.Context, s *workspace.Snapshot) ([]*hints.Finding, *analysis.Report, error) {
			guarded, err := examiner.Analyze(ctx, s, opts)
			return wanted, guarded, err
		},
	}
	harmless, err := fixer.Harmless(ctx, s)
	if err != nil {
		return nil, err
	}
	fixes, batches := map[*hints.Finding]fix{}, map[*workspace.File]*batch{}
	for _, f := range harmless {
		file := f.Span.File
		if batches[file] == nil {
			batches[file] = &batch{snapshot: s, file: file}
		}
		best, _ := f.Best(hints.Safe)
		if edits, ok := batches[file].add(best.Change); ok {
			fixes[f] = fix{best.Title, edits}
		}
	}
	return fixes, nil
}

// A batch is the fixes that are suggested for one file.
type batch struct {
	snapshot *workspace.Snapshot
	file     *workspace.File
	changes  []*edit.Change
	edits    []udiff.Edit // those of all the changes, each once, as drivers take them
}

// add takes a change, and returns its edits, if applying them beside the batch's gives the file that we would write.
// That is not so when they overlap, or when an import is unused only after several of them.
func (b *batch) add(change *edit.Change) (edits []udiff.Edit, ok bool) {
	alone, ok := b.render(change)
	if !ok {
		return nil, false
	}
	edits = udiff.Lines(b.file.Text, alone)
	all := slices.Clone(b.edits)
	for _, e := range edits {
		switch {
		case slices.Contains(all, e):
		case slices.ContainsFunc(all, func(other udiff.Edit) bool { return other.Start == e.Start }):
			return nil, false // a driver may put them in either order
		default:
			all = append(all, e)
		}
	}
	changes := append(slices.Clone(b.changes), change)
	merged, _ := edit.Merge(changes...)
	want, ok := b.render(merged)
	got, err := udiff.Apply(b.file.Text, all)
	if !ok || err != nil || !sameOnceFormatted(got, want) {
		return nil, false
	}
	b.changes, b.edits = changes, all
	return edits, true
}

func (b *batch) render(change *edit.Change) (text string, ok bool) {
	files, err := change.RenderIn(b.snapshot)
	if err != nil || len(files) != 1 {
		return "", false
	}
	return files[0].New, true
}

func sameOnceFormatted(a, b string) bool {
	formattedA, errA := format.Source([]byte(a))
	formattedB, errB := format.Source([]byte(b))
	return errA == nil && errB == nil && bytes.Equal(formattedA, formattedB)
}
