package lsp

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
	"syscall"
	"time"

	"github.com/fsnotify/fsnotify"

	"github.com/tfpf-ls/tfpf-ls/internal/config"
	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
)

// settleTime is how long the disk must be quiet before it is read, so that a branch switch counts as one change.
const settleTime = 50 * time.Millisecond

// pollTime is how often a path that has vanished is looked for.
const pollTime = time.Second

// A watcher notices changes on disk, which not every editor reports. It sleeps while there are none,
// unless it expects a path to come back.
type watcher struct {
	s      *server
	notify *fsnotify.Watcher // nil when the system has none to give
	dirs   sync.Map          // those that have been watched, and their parents
	warned atomic.Bool
	poke   chan struct{}

	expected sync.Map      // the paths that are being looked for, each with the context.CancelFunc that ends that
	returned chan struct{} // one of those is back
}

func (s *server) newWatcher() *watcher {
	w := &watcher{s: s, poke: make(chan struct{}, 1), returned: make(chan struct{})}
	var err error
	w.notify, err = s.openWatcher()
	if err != nil {
		w.failed(err)
	}
	s.spawn("watching the disk", w.run)
	return w
}

func (w *watcher) failed(err error) {
	if w.s.ctx.Err() == nil && !errors.Is(err, fs.ErrNotExist) && !errors.Is(err, fs.ErrPermission) && !w.warned.Swap(true) {
		w.s.warnOnce(fmt.Sprintf("changes on disk may go unnoticed until a file is saved: %s", whyUnwatched(err, runtime.GOOS)))
	}
}

// whyUnwatched names the limit behind an error, whose own text may speak of a full disk, and how to raise it.
func whyUnwatched(err error, system string) string {
	switch {
	case system == "linux" && errors.Is(err, syscall.ENOSPC):
		return "the limit on inotify watches is used up; raise it, as with `sudo sysctl fs.inotify.max_user_watches=524288`, and restart the server"
	case system == "linux" && errors.Is(err, syscall.EMFILE):
		return "the limit on inotify instances, or else on open files, is used up; " +
			"raise it, as with `sudo sysctl fs.inotify.max_user_instances=1024`, and restart the server"
	case errors.Is(err, syscall.EMFILE): // kqueue holds each watched file open
		return "the limit on open files is used up; raise it with `ulimit -n`, and restart the editor"
	}
	return err.Error()
}

// add watches the entries of a folder. It does nothing for "".
func (w *watcher) add(dir string) {
	if w.notify == nil || dir == "" {
		return
	}
	if err := w.notify.Add(dir); err != nil {
		w.failed(err)
	}
	for known := false; !known; dir = filepath.Dir(dir) {
		_, known = w.dirs.LoadOrStore(dir, true)
	}
}

// A territory is the folders in which a change matters.
type territory struct {
	trees []string // with all that is below them
	dirs  []string
}

func (t territory) has(dir string) bool {
	return slices.Contains(t.dirs, dir) || slices.ContainsFunc(t.trees, func(tree string) bool { return within(tree, dir) })
}

// needs reports whether it matters that a folder or a go.mod comes back.
func (t territory) needs(path string) bool {
	governs := func(dir string) bool { return filepath.Base(path) == "go.mod" && within(filepath.Dir(path), dir) }
	return t.has(path) || slices.ContainsFunc(t.trees, governs) || slices.ContainsFunc(t.dirs, governs)
}

// release stops watching and expecting all that is outside a territory, and reports whether any watch has ended.
func (w *watcher) release(keep territory) bool {
	for path, stop := range w.expected.Range {
		if !keep.needs(path.(string)) {
			w.expected.Delete(path)
			stop.(context.CancelFunc)()
		}
	}
	if w.notify == nil {
		return false
	}
	unneeded := slices.DeleteFunc(w.notify.WatchList(), keep.has)
	for _, dir := range unneeded {
		_ = w.notify.Remove(dir) // it may have gone with its folder
	}
	return len(unneeded) > 0
}

// restore watches a folder that has appeared, and those in it that were watched before they were deleted.
func (w *watcher) restore(dir string) {
	w.add(dir)
	entries, _ := os.ReadDir(dir) // it may be gone again
	for _, entry := range entries {
		sub := filepath.Join(dir, entry.Name())
		if _, known := w.dirs.Load(sub); known && entry.IsDir() {
			w.restore(sub)
		}
	}
}

// expect has the folders searched again once a path exists. It polls, since a watch ends with its folder, and Linux
// does not even report that while the folder is some process's working directory.
func (w *watcher) expect(path string) {
	ctx, stop := context.WithCancel(w.s.ctx)
	if _, known := w.expected.LoadOrStore(path, stop); known {
		stop()
		return
	}
	w.s.spawn("looking for "+path, func() {
		defer stop()
		for ticks := time.Tick(pollTime); !exists(path); {
			select {
			case <-ctx.Done():
				return
			case <-ticks:
			}
		}
		w.expected.Delete(path)
		select {
		case <-w.s.ctx.Done():
		case w.returned <- struct{}{}:
		}
	})
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

// addTrees watches the source of the modules with the given roots.
func (w *watcher) addTrees(roots []string) {
	for _, root := range roots {
		if goMod := filepath.Join(root, "go.mod"); !exists(goMod) {
			w.expect(goMod)
		}
		for _, dir := range workspace.SourceDirs(root) {
			w.add(dir)
		}
	}
}

// maxWatchedCompanions bounds the watches on examples and docs. A change to any other is noticed with the next save.
const maxWatchedCompanions = 2000

func (w *watcher) addCompanions(s *workspace.Snapshot) {
	for _, dir := range s.CompanionDirs(maxWatchedCompanions) {
		w.add(dir)
	}
}

// mayHaveChanged takes the editor's word that something on disk did, which also covers for a watch that failed.
func (s *server) mayHaveChanged(*noParams) {
	select {
	case s.watcher.poke <- struct{}{}:
	default:
	}
}

func (w *watcher) run() {
	var events <-chan fsnotify.Event
	var overflows <-chan error
	if w.notify != nil {
		defer func() { _ = w.notify.Close() }()
		events, overflows = w.notify.Events, w.notify.Errors
	}
	var settled <-chan time.Time
	for search := false; ; {
		select {
		case <-w.s.ctx.Done():
			return
		case <-settled:
			if search {
				w.s.searchFolders()
			} else {
				w.s.reconcile()
			}
			w.s.refreshModules()
			search = false
			continue
		case event := <-events:
			source, layout := w.classify(event)
			search = search || layout
			if !source && !layout {
				continue
			}
		case <-w.returned:
			search = true
		case <-overflows:
			search = true
		case <-w.poke:
		}
		settled = time.After(settleTime)
	}
}

// classify says whether an event may change what a module holds, and whether it may change which modules there are.
func (w *watcher) classify(event fsnotify.Event) (source, layout bool) {
	base := filepath.Base(event.Name)
	switch {
	case base == "go.mod":
		return true, true
	case workspace.IsSource(base), workspace.IsCompanion(base), slices.Contains([]string{"go.sum", "go.work", "modules.txt", config.FileName}, base):
		return true, false
	case event.Has(fsnotify.Remove | fsnotify.Rename):
		_, wasDir := w.dirs.Load(event.Name)
		return false, wasDir
	case event.Has(fsnotify.Create):
		if info, err := os.Stat(event.Name); err == nil && info.IsDir() {
			w.restore(event.Name)
			return false, true
		}
	}
	return false, false
}
