package cli

import (
	"fmt"
	"io"
	"sync/atomic"
	"time"
)

// A quick run ends before its progress would first be drawn.
const (
	progressDelay    = time.Second
	progressInterval = 100 * time.Millisecond
)

// A progress is a line on a terminal that says how far a long step has come.
type progress struct {
	done, total atomic.Int64
	stop        func() // erases the line; nothing else may be written before
}

func (e *Env) startProgress(label string) *progress {
	if !IsTerminal(e.Stderr) {
		return &progress{stop: func() {}}
	}
	return drawProgress(e.Stderr, label)
}

func drawProgress(w io.Writer, label string) *progress {
	quit, stopped := make(chan struct{}), make(chan struct{})
	p := &progress{stop: func() { close(quit); <-stopped }}
	go func() {
		defer close(stopped)
		width := 0
		for wait := progressDelay; ; wait = progressInterval {
			select {
			case <-quit:
				if width > 0 {
					_, _ = fmt.Fprintf(w, "\r%*s\r", width, "")
				}
				return
			case <-time.After(wait):
				line := label + "..."
				if total := p.total.Load(); total > 0 {
					line = fmt.Sprintf("%s: %d of %d types", label, p.done.Load(), total)
				}
				width = max(width, len(line))
				_, _ = fmt.Fprintf(w, "\r%-*s", width, line)
			}
		}
	}()
	return p
}

func (p *progress) set(done, total int) {
	p.done.Store(int64(done))
	p.total.Store(int64(total))
}
