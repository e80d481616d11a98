package workspace

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"
)

// A listing is what the main module's folders hold.
type listing struct {
	dirs       []string // those that ./... matches and that hold source
	companions map[string]source
	problems   []string // about the folders that could not be read; sorted
}

// list reads each folder once, in parallel, and adds the files that exist only as edits. It keeps each of the
// snapshot's companions that has not changed.
func (s *Snapshot) list() listing {
	w := &walker{snapshot: s, listing: listing{companions: make(map[string]source, len(s.companions.byPath))}}
	w.group.SetLimit(runtime.GOMAXPROCS(0))
	w.start(s.Root, true)
	_ = w.group.Wait() // the workers return no errors
	for path := range s.overlays {
		if dir := filepath.Dir(path); IsSource(path) && !slices.Contains(w.dirs, dir) && s.matches(dir) {
			w.dirs = append(w.dirs, dir)
		}
		if _, listed := w.companions[path]; !listed && s.isCompanion(path) {
			w.addCompanion(path)
		}
	}
	slices.Sort(w.problems)
	return w.listing
}

type walker struct {
	snapshot *Snapshot
	group    errgroup.Group

	mu sync.Mutex
	listing
}

// start visits a folder on another goroutine if one is free, and else on this one.
func (w *walker) start(dir string, matched bool) {
	visit := func() error {
		w.visit(dir, matched)
		return nil
	}
	if !w.group.TryGo(visit) {
		w.visit(dir, matched)
	}
}

// visit lists a folder and those below it. One that ./... has not matched may still hold companions.
func (w *walker) visit(dir string, matched bool) {
	s := w.snapshot
	entries, err := os.ReadDir(dir)
	if dir != s.Root && slices.ContainsFunc(entries, func(e os.DirEntry) bool { return e.Name() == "go.mod" }) {
		return
	}
	hasSource := false
	for _, entry := range entries {
		switch name, path := entry.Name(), filepath.Join(dir, entry.Name()); {
		case entry.IsDir():
			if !skipsCompanions(path) {
				w.start(path, matched && !skipsName(name) && !s.ignores(path))
			}
		case IsSource(name):
			hasSource = true
		case s.belongs(path) && !isSecondName(path, entry.Type()):
			w.addCompanion(path)
		}
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	if matched && err != nil {
		w.problems = append(w.problems, fmt.Sprintf("a folder was not examined: %v", err))
	} else if matched && hasSource {
		w.dirs = append(w.dirs, dir)
	}
}

func (w *walker) addCompanion(path string) {
	src, exists := w.snapshot.companionAt(path, w.snapshot.companions.byPath[path])
	if exists {
		w.mu.Lock()
		defer w.mu.Unlock()
		w.companions[path] = src
	}
}
