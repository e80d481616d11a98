package cli

import (
	"context"

	"github.com/tfpf-ls/tfpf-ls/internal/hints/analysis"
	"github.com/tfpf-ls/tfpf-ls/internal/workspace/revision"
)

// analyzeAt reports on the module as it was at a git revision. A report on a module that did not exist then is
// empty, and has no snapshot.
func (m *module) analyzeAt(ctx context.Context, rev string, opts analysis.Options) (*analysis.Report, error) {
	p := m.env.startProgress("reading " + rev)
	old, err := revision.Read(ctx, m.snapshot, rev)
	p.stop()
	if err != nil {
		return nil, err
	}
	defer old.Close()
	if old.Snapshot == nil {
		m.env.note("%s has no %s, so everything is new", rev, m.env.relative(m.snapshot.Root)+"/go.mod")
		return &analysis.Report{}, nil
	}
	if old.Approximate != nil {
		m.env.note("%s is read with today's dependencies, because its own did not load: %v", rev, old.Approximate)
	}
	if old.Exported {
		m = &module{env: m.env} // an analyzer serves one folder
	}
	return m.analyze(ctx, "examining "+rev, old.Snapshot, opts)
}
