package lsp

import (
	"context"
	"time"

	"go.lsp.dev/uri"

	"github.com/tfpf-ls/tfpf-ls/internal/analysis"
)

// The findings in an edited file come in stages: those of the edited part of a large type, those of the types that involve
// the file, and those that need the whole module. Each stage has examined the edit, and keeps what the later ones found before.

// burstPause is how long a large module's last stage waits, so that it is not begun again for each key of a burst.
// A module's first indexing waits too, for the requests that come with an opened file.
const burstPause = 100 * time.Millisecond

// runEarlyStages publishes the findings in the files that were just edited or opened.
func (m *module) runEarlyStages(ctx context.Context, v *view) error {
	var pause time.Duration
	for _, doc := range m.s.publisher.awaiting(v) {
		glance, err := v.glance(ctx, doc.path)
		if err != nil {
			return err
		}
		if glance != nil {
			m.publish(ctx, provisional(m.diagnosticsIn(ctx, v, glance, doc)), false)
		}
		report, err := v.nearby(ctx, doc.path)
		if report != nil || !m.indexed.Load() {
			pause = burstPause
		}
		if report == nil && err == nil {
			report, err = v.focused(ctx, doc.path)
		}
		if err != nil {
			return err
		}
		m.publish(ctx, m.diagnosticsIn(ctx, v, report, doc), false)
	}
	select {
	case <-ctx.Done():
	case <-time.After(pause):
	}
	return ctx.Err()
}

// diagnosticsIn returns what to show for a report in one document or, for nil, in every file.
func (m *module) diagnosticsIn(ctx context.Context, v *view, report *analysis.Report, doc *document) map[uri.URI]publication {
	return m.s.leftovers.Load().addTo(v.diagnostics(m.show(ctx, report), doc), v, doc)
}

func provisional(files map[uri.URI]publication) map[uri.URI]publication {
	for u, p := range files {
		p.provisional = true
		files[u] = p
	}
	return files
}

// glance is [analysis.Analyzer.Glance] for a file.
func (v *view) glance(ctx context.Context, path string) (*analysis.Report, error) {
	options := v.options
	options.Focus = path
	return v.analyzer.Glance(ctx, v.snapshot, options)
}

// nearby is [analysis.Analyzer.Nearby] for a file. It takes turns with focused, which examines the same types.
func (v *view) nearby(ctx context.Context, path string) (*analysis.Report, error) {
	end, err := v.takeTurn(ctx, reportKey{focus: path})
	if err != nil {
		return nil, err
	}
	defer end()
	options := v.options
	options.Focus = path
	return v.analyzer.Nearby(ctx, v.snapshot, options)
}
