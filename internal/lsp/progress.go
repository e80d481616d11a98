package lsp

import (
	"crypto/rand"
	"fmt"
	"path/filepath"
	"sync"
	"time"

	"go.lsp.dev/protocol"
)

// slowRun is how long a run after the first may take before it is shown as progress.
const slowRun = 500 * time.Millisecond

// progress shows that a module is being indexed. It lasts across runs that edits cancel, and never waits for the client.
type progress struct {
	m *module

	mu      sync.Mutex
	reports chan protocol.WorkDoneProgressReport // nil while nothing is shown
	percent uint32
}

func (p *progress) begin() {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.reports == nil && p.m.s.can.progress && p.m.ctx.Err() == nil {
		reports := make(chan protocol.WorkDoneProgressReport, 1)
		p.reports, p.percent = reports, 0
		p.m.s.spawn("showing progress", func() { p.m.s.showProgress("Indexing "+filepath.Base(p.m.root), reports) })
	}
}

func (p *progress) advance(elapsed time.Duration, done, total int) {
	if elapsed > slowRun {
		p.begin()
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	if percent := uint32(100 * done / max(total, 1)); percent > p.percent {
		p.percent = percent
		select {
		case p.reports <- protocol.WorkDoneProgressReport{Kind: "report", Percentage: &percent, Message: new(fmt.Sprintf("%d/%d types", done, total))}:
		default:
		}
	}
}

func (p *progress) end() {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.reports != nil {
		close(p.reports)
		p.reports = nil
	}
}

func (s *server) showProgress(title string, reports <-chan protocol.WorkDoneProgressReport) {
	token := protocol.String(rand.Text())
	if err := s.client.WorkDoneProgressCreate(s.ctx, &protocol.WorkDoneProgressCreateParams{Token: token}); err != nil {
		s.sent(err)
		return
	}
	send := func(value any) {
		s.sent(s.client.Progress(s.ctx, &protocol.ProgressParams{Token: token, Value: rawJSON(value)}))
	}
	send(&protocol.WorkDoneProgressBegin{Kind: "begin", Title: title, Percentage: new(uint32(0))})
	for report := range reports {
		send(&report)
	}
	send(&protocol.WorkDoneProgressEnd{Kind: "end"})
}
