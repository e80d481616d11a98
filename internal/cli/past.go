package cli

import (
	"context"
	"path/filepath"

	"github.com/tfpf-ls/tfpf-ls/internal/analysis"
	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
	"github.com/tfpf-ls/tfpf-ls/internal/workspace/revision"
)

// analyzeSince reports on the module as it was at a git revision, and as it is. When the module did not exist
// then, the old report is empty and has no snapshot.
func (m *module) analyzeSince(ctx context.Context, rev string, opts analysis.Options) (old, now *analysis.Report, err error) {
	commit, err := revision.Resolve(ctx, m.snapshot.Root, rev)
	if err != nil {
		return nil, nil, err
	}
	return m.analyzeAgainst(ctx, m.snapshot, commit, rev, opts)
}

// analyzeAgainst is analyzeSince for any newer snapshot of the module.
func (m *module) analyzeAgainst(ctx context.Context, newer *workspace.Snapshot, commit *revision.Commit, rev string, opts analysis.Options) (old, now *analysis.Report, err error) {
	// The newer goes first, because it shows which dependencies matter.
	now, err = m.analyze(ctx, "checking", newer, opts)
	if err != nil {
		return nil, nil, err
	}
	p := m.env.startProgress("reading " + rev)
	past, err := commit.Read(ctx, newer)
	p.stop()
	if err != nil {
		return nil, nil, err
	}
	defer past.Close()
	if past.Snapshot == nil {
		m.env.note("%s has no %s, so everything is new", rev, m.goMod())
		return &analysis.Report{}, now, nil
	}
	m.noteApproximate(rev, past)
	if past.Exported {
		m = &module{env: m.env} // an analyzer serves one folder
	}
	opts.WantsFixes = nil
	old, err = m.analyze(ctx, "checking "+rev, past.Snapshot, opts)
	return old, now, err
}

func (m *module) goMod() string { return m.env.relative(filepath.Join(m.snapshot.Root, "go.mod")) }

func (m *module) noteApproximate(rev string, r *revision.Revision) {
	if r.Approximate != nil {
		m.env.note("%s is read with today's dependencies, because its own did not load: %v", rev, r.Approximate)
	}
}
