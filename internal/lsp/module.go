package lsp

import (
	"context"
	"reflect"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/tfpf-ls/tfpf-ls/internal/analysis"
	"github.com/tfpf-ls/tfpf-ls/internal/config"
	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
)

// A failure to load may be cured where no watcher sees it, as by a download, so it is retried at growing intervals.
const firstRetry, slowestRetry = 2 * time.Second, time.Minute

// headStart is how long the first answers have the processors to themselves, before the disk is watched and read again.
const headStart = 250 * time.Millisecond

// A module is one provider's Go module, kept up to date with the disk.
type module struct {
	s        *server
	root     string
	ctx      context.Context // ends when the module is dropped
	cancel   context.CancelFunc
	analyzer analysis.Analyzer
	progress progress

	loaded      chan struct{}            // closed after the first attempt, whether or not it gave a view, or when that stalls
	stopWaiting func()                   // closes it
	indexed     atomic.Bool              // there has been a report on all of it
	stale       chan struct{}            // asks for another attempt
	roots       atomic.Pointer[[]string] // the folders whose source it reads
	workDir     atomic.Pointer[string]   // the folder of its go.work, or ""

	viewMu sync.Mutex
	view   *view // the last good one

	runMu     sync.Mutex
	cancelRun context.CancelFunc

	shownMu sync.Mutex
	shown   analysis.Shown

	inlays atomic.Pointer[string] // the inlay hints of the open files when they were last looked at
}

func (s *server) startModule(root string) *module {
	m := &module{s: s, root: root, loaded: make(chan struct{}), stale: make(chan struct{}, 1), cancelRun: func() {}}
	m.ctx, m.cancel = context.WithCancel(s.ctx)
	m.progress.m, m.stopWaiting = m, sync.OnceFunc(func() { close(m.loaded) })
	m.roots.Store(&[]string{root})
	m.workDir.Store(new(""))
	s.spawn("loading "+root, m.maintain)
	return m
}

// reads reports whether a change to a file may change what is said of the module.
func (m *module) reads(path string) bool {
	if workspace.IsCompanion(path) {
		return within(m.root, path)
	}
	return workspace.IsSource(path) && slices.ContainsFunc(*m.roots.Load(), func(root string) bool { return within(root, path) })
}

// refresh asks for the disk and the settings to be read again. It does not wait.
func (m *module) refresh() {
	select {
	case m.stale <- struct{}{}:
	default:
	}
}

func (m *module) maintain() {
	defer m.forget()
	m.setStatus(indexing, "indexing")
	m.progress.begin()
	var cfg config.Config
	m.reload(&cfg)
	m.stopWaiting()
	select {
	case <-m.ctx.Done():
		return
	case <-m.stale:
	case <-time.After(headStart):
	}

	// Reading again after the watcher has started catches what it missed.
	for delay := firstRetry; ; {
		m.s.watcher.addTrees(*m.roots.Load())
		m.s.watcher.add(*m.workDir.Load())
		if v := m.viewAt(m.s.docs.Load()); v != nil {
			m.s.watcher.addCompanions(v.snapshot)
		}
		var retry <-chan time.Time
		if m.reload(&cfg) {
			delay = firstRetry
		} else {
			retry, delay = time.After(delay), min(2*delay, slowestRetry)
		}
		select {
		case <-m.ctx.Done():
			return
		case <-m.stale:
		case <-retry:
		}
	}
}

// reload reads the config file into cfg and then the source, and reports whether all of the source could be read.
// Whichever fails stays as it was.
func (m *module) reload(cfg *config.Config) bool {
	fresh, err := config.Load(m.root)
	if err == nil {
		*cfg = fresh
	}
	m.s.setProblem(topic{m, "config"}, err)

	tags := slices.Concat(cfg.Tags, m.s.settings.Load().Tags)
	err = m.s.guard("loading "+m.root, func() error { return m.update(cfg.Options(), tags) })
	m.s.setProblem(topic{m, "load"}, err)
	return err == nil && !m.viewAt(m.s.docs.Load()).snapshot.HasFailedSearches()
}

func (m *module) update(options analysis.Options, tags []string) (err error) {
	old := m.viewAt(m.s.docs.Load())
	next := &view{analyzer: &m.analyzer, options: options, docs: &documents{}}
	switch {
	case old == nil:
		next.snapshot, err = workspace.Load(m.ctx, m.root, m.loadOptions(tags))
	case slices.Equal(old.snapshot.Options.Tags, tags):
		next.snapshot, err = old.snapshot.Refresh(m.ctx)
	default:
		next.snapshot, err = old.snapshot.Reload(m.ctx, m.loadOptions(tags))
	}
	if old == nil && err != nil {
		m.progress.end()
		m.setStatus("", "")
		return err
	}
	if old != nil {
		next.docs = old.docs
		if err != nil {
			next.snapshot = old.snapshot
		}
		if next.snapshot == old.snapshot && reflect.DeepEqual(options, old.options) {
			return err
		}
	}
	m.install(next)
	return err
}

func (m *module) install(v *view) {
	roots, workDir := v.snapshot.EditableRoots(), v.snapshot.WorkDir()
	oldRoots, oldWorkDir := *m.roots.Swap(&roots), *m.workDir.Swap(&workDir)
	if !slices.Equal(roots, oldRoots) || workDir != oldWorkDir {
		m.refresh() // to watch them
	}
	m.viewMu.Lock()
	m.view = v
	m.viewMu.Unlock()
	m.diagnose()
}

// viewAt returns the module with docs open, or nil if it has never loaded.
func (m *module) viewAt(docs *documents) *view {
	m.viewMu.Lock()
	defer m.viewMu.Unlock()
	if m.view == nil {
		return nil
	}
	v := m.view.with(docs)
	if docs.moment > m.view.docs.moment {
		m.view = v
	}
	return v
}

// await is like viewAt, but waits for the first load, and returns nil too when there is nothing to check.
func (m *module) await(ctx context.Context, docs *documents) (*view, error) {
	select {
	case <-ctx.Done():
	case <-m.loaded:
		if v := m.viewAt(docs); v != nil && v.snapshot.UsesFramework() {
			return v, ctx.Err()
		}
	}
	return nil, ctx.Err()
}

func (m *module) setStatus(state state, message string) {
	m.s.setStatus(topic{m, "index"}, state, message)
}

// forget withdraws all that was said of a module that has been dropped.
func (m *module) forget() {
	m.progress.end()
	m.publish(m.s.ctx, nil, true)
	for _, kind := range []string{"index", "config", "load"} {
		m.s.setProblem(topic{m, kind}, nil)
	}
	if m.s.ctx.Err() == nil {
		m.s.reconcile() // it may have added watches since it was dropped
	}
}
