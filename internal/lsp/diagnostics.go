package lsp

import (
	"bytes"
	"context"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"github.com/tfpf-ls/tfpf-ls/internal/analysis"
	"github.com/tfpf-ls/tfpf-ls/internal/hints"
)

// diagnose cancels the module's run of the rules, which is outdated, and starts another. It does not wait.
func (m *module) diagnose() {
	m.runMu.Lock()
	defer m.runMu.Unlock()
	m.cancelRun()
	ctx, cancel := context.WithCancel(m.ctx)
	m.cancelRun = cancel
	docs := m.s.docs.Load()
	m.s.spawn("checking "+m.root, func() {
		defer cancel()
		if ctx.Err() != nil {
			return
		}
		if v := m.viewAt(docs); v != nil {
			m.run(ctx, v)
		}
	})
}

// run publishes the findings in the files that were just edited or opened, and then those in the whole module.
func (m *module) run(ctx context.Context, v *view) {
	if !v.snapshot.UsesFramework() {
		m.publish(ctx, nil, true)
		m.progress.end()
		m.setStatus(idle, nothingToCheck)
		return
	}
	if m.runEarlyStages(ctx, v) != nil {
		return
	}
	start := time.Now()
	report, err := v.whole(ctx, func(done, total int) { m.progress.advance(time.Since(start), done, total) })
	if err != nil {
		return
	}
	m.indexed.Store(true)
	m.publish(ctx, m.diagnosticsIn(ctx, v, report, nil), true)
	if ctx.Err() != nil {
		return
	}
	// Syntax errors come and go with every keystroke, and gopls shows them, so only the status names those.
	failures := slices.DeleteFunc(slices.Clone(report.Problems), func(p string) bool { return strings.Contains(p, "syntax error") })
	m.s.warnOnce(failures...)
	m.setReady(v, report)
	m.progress.end()
	m.noteInlayHints(v, report)
	m.rest(ctx) // the trails wait for a pause in typing
	v.prepareTrails(ctx, report)
	m.rest(ctx)
}

// rest tells that there is nothing to do, unless a later change has come.
func (m *module) rest(ctx context.Context) {
	if m.s.atRest != nil && ctx.Err() == nil {
		m.s.atRest()
	}
}

// show returns the findings to publish for a report, and remembers them unless the report is outdated.
func (m *module) show(ctx context.Context, report *analysis.Report) []*hints.Finding {
	m.shownMu.Lock()
	defer m.shownMu.Unlock()
	next := m.shown.Next(report)
	if ctx.Err() == nil {
		m.shown = next
	}
	return next.Findings
}

// A publication is the diagnostics of one file.
type publication struct {
	doc         *document // nil when the file is closed
	diagnostics []protocol.Diagnostic
	provisional bool // only the edited part of this version has been examined, so another follows even if it says the same

	// These are set once it has been sent.
	owner   *module
	encoded []byte
}

// diagnostics converts the findings in one document or, for nil, in every file. An open file has an entry even if
// it has no findings.
func (v *view) diagnostics(findings []*hints.Finding, only *document) map[uri.URI]publication {
	files := map[uri.URI]publication{}
	for path, doc := range v.docs.byPath {
		if (only == nil || only == doc) && v.snapshot.AnyFile(path) != nil {
			files[doc.uri] = publication{doc: doc}
		}
	}
	c := v.converter()
	for _, f := range findings {
		if !f.Span.IsValid() || only != nil && only.path != f.Span.File.Path {
			continue
		}
		u := v.docs.uri(f.Span.File.Path)
		files[u] = publication{doc: v.docs.byPath[f.Span.File.Path], diagnostics: append(files[u].diagnostics, c.diagnostic(f))}
	}
	return files
}

var severities = map[hints.Severity]protocol.DiagnosticSeverity{
	hints.Error:   protocol.DiagnosticSeverityError,
	hints.Warning: protocol.DiagnosticSeverityWarning,
	hints.Hint:    protocol.DiagnosticSeverityHint,
}

func (c *converter) diagnostic(f *hints.Finding) protocol.Diagnostic {
	d := protocol.Diagnostic{
		Range: c.rangeOf(f.Span), Severity: severities[f.Severity], Message: protocol.String(f.MessageAndWhen()),
		Source: protocol.NewOptional(name), Code: protocol.String(f.Rule),
	}
	for _, related := range f.RelatedInBrief() {
		d.RelatedInformation = append(d.RelatedInformation,
			protocol.DiagnosticRelatedInformation{Location: c.location(related.Span), Message: related.Message})
	}
	return d
}

// A publisher remembers the diagnostics that the client shows.
type publisher struct {
	mu    sync.Mutex
	shown map[uri.URI]publication
}

// awaiting returns the view's documents whose present version has had no diagnostics, or only provisional ones, the latest first.
func (p *publisher) awaiting(v *view) []*document {
	p.mu.Lock()
	defer p.mu.Unlock()
	docs := slices.SortedFunc(maps.Values(v.docs.byPath), func(a, b *document) int { return b.moment - a.moment })
	return slices.DeleteFunc(docs, func(doc *document) bool {
		shown := p.shown[doc.uri]
		return shown.doc == doc && !shown.provisional || v.snapshot.AnyFile(doc.path) == nil
	})
}

// publish sends what differs from what the client shows. When files is complete, it withdraws the module's
// diagnostics from all others. It stops as soon as ctx ends, so an outdated run never overwrites a later one.
func (m *module) publish(ctx context.Context, files map[uri.URI]publication, complete bool) {
	p := &m.s.publisher
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.shown == nil {
		p.shown = map[uri.URI]publication{}
	}
	for _, u := range slices.Sorted(maps.Keys(files)) {
		if ctx.Err() != nil {
			return
		}
		next, old := files[u], p.shown[u]
		next.diagnostics = m.s.present(next.diagnostics, next.doc != nil)
		next.owner, next.encoded = m, rawJSON(next.diagnostics)
		if !bytes.Equal(next.encoded, old.encoded) || next.doc != nil && next.doc != old.doc || old.provisional {
			m.s.send(u, next)
		}
		next.diagnostics = nil
		p.shown[u] = next
	}
	for u, old := range p.shown {
		if _, kept := files[u]; complete && !kept && old.owner == m && ctx.Err() == nil {
			m.s.send(u, publication{})
			delete(p.shown, u)
		}
	}
}

func (s *server) send(u uri.URI, p publication) {
	params := &protocol.PublishDiagnosticsParams{URI: u, Diagnostics: p.diagnostics}
	if p.doc != nil {
		params.Version = protocol.NewOptional(p.doc.version)
	}
	s.sent(s.client.PublishDiagnostics(s.ctx, params))
}
