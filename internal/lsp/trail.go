package lsp

import (
	"context"
	"time"

	"github.com/tfpf-ls/tfpf-ls/internal/analysis"
	"github.com/tfpf-ls/tfpf-ls/internal/ide/explain"
	"github.com/tfpf-ls/tfpf-ls/internal/ide/hover"
	"github.com/tfpf-ls/tfpf-ls/internal/ide/navigate"
)

const (
	// trailPatience is how long a hover waits for a trail, which takes a run of the type's methods when it is first needed.
	trailPatience = 250 * time.Millisecond
	// maxPrepared is how many types of the latest document get their trails before anybody asks.
	maxPrepared = 2
	// typingPause is how long that waits, so that it is not begun between keystrokes.
	typingPause = 500 * time.Millisecond
)

// promptTrails gives the trails that are soon ready. The work on a late one goes on, for the next hover.
func (s *server) promptTrails(r *analysis.Report) hover.Trails {
	return func(t navigate.Target) explain.Trail {
		found := make(chan explain.Trail, 1)
		s.spawn("following "+t.String(), func() { found <- explain.TrailOf(s.ctx, r, t.Type, t.Attribute) })
		select {
		case trail := <-found:
			return trail
		case <-time.After(trailPatience):
			return nil
		}
	}
}

// prepareTrails follows the types of the document that was last edited or opened, so that a hover there need not wait.
func (v *view) prepareTrails(ctx context.Context, r *analysis.Report) {
	select {
	case <-ctx.Done():
		return
	case <-time.After(typingPause):
	}
	for _, doc := range v.docs.byPath {
		if f := v.snapshot.File(doc.path); f != nil && doc.moment == v.docs.moment {
			types := navigate.TypesAt(r, f, 0)
			for _, t := range types[:min(len(types), maxPrepared)] {
				explain.TrailOf(ctx, r, t, t.Schema.Root)
			}
		}
	}
}
