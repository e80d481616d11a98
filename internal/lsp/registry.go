package lsp

import (
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	"go.lsp.dev/protocol"

	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
)

// A registry knows the workspace folders, and the provider modules in them or around open files.
type registry struct {
	searchMu sync.Mutex
	once     sync.Once
	searched chan struct{} // closed when the folders have first been searched

	mu      sync.Mutex
	folders []string
	found   []string           // the roots of all modules at, above or below the folders; nil before the search
	modules map[string]*module // by root
	closed  bool
}

func within(dir, path string) bool {
	rel, err := filepath.Rel(dir, path)
	return err == nil && filepath.IsLocal(rel)
}

func (r *registry) changeFolders(added, removed []protocol.WorkspaceFolder) {
	r.mu.Lock()
	defer r.mu.Unlock()
	folders := slices.Clone(r.folders)
	for _, f := range removed {
		folders = slices.DeleteFunc(folders, func(dir string) bool { return dir == filepath.Clean(f.URI.FsPath()) })
	}
	for _, f := range added {
		if f.URI.IsFile() {
			folders = append(folders, filepath.Clean(f.URI.FsPath()))
		}
	}
	r.folders = folders
}

func (r *registry) currentFolders() []string {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.folders
}

// respell names a file by way of the workspace folder that holds it, should a symbolic link give it two names.
func (r *registry) respell(path string) string {
	folders := r.currentFolders()
	if slices.ContainsFunc(folders, func(folder string) bool { return within(folder, path) }) {
		return path
	}
	dir, err := filepath.EvalSymlinks(filepath.Dir(path))
	if err != nil {
		return path
	}
	for _, folder := range folders {
		if target, err := filepath.EvalSymlinks(folder); err == nil && within(target, dir) {
			return filepath.Join(folder, dir[len(target):], filepath.Base(path))
		}
	}
	return path
}

func (r *registry) all() []*module {
	r.mu.Lock()
	defer r.mu.Unlock()
	return slices.SortedFunc(maps.Values(r.modules), func(a, b *module) int { return strings.Compare(a.root, b.root) })
}

// owner returns the innermost module around a path, or nil.
func (r *registry) owner(path string) *module {
	for _, m := range slices.Backward(r.all()) {
		if within(m.root, path) {
			return m
		}
	}
	return nil
}

func (r *registry) close() {
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, m := range r.modules {
		m.cancel()
	}
	r.modules, r.closed = nil, true
}

func (s *server) didChangeWorkspaceFolders(params *protocol.DidChangeWorkspaceFoldersParams) {
	s.registry.changeFolders(params.Event.Added, params.Event.Removed)
	s.spawn("searching for modules", s.searchFolders)
}

func (s *server) refreshModules() {
	for _, m := range s.registry.all() {
		m.refresh()
	}
}

func (s *server) diagnoseModules() {
	for _, m := range s.registry.all() {
		m.diagnose()
	}
}

// searchFolders looks for modules on disk, which takes a while.
func (s *server) searchFolders() {
	r := &s.registry
	r.searchMu.Lock()
	defer r.searchMu.Unlock()
	defer r.once.Do(func() { close(r.searched) })
	found := []string{}
	for _, folder := range r.currentFolders() {
		s.watcher.add(folder)
		if !exists(folder) {
			s.watcher.expect(folder)
		}
		found = append(found, workspace.FindModules(s.ctx, folder)...)
	}
	r.mu.Lock()
	r.found = found
	r.mu.Unlock()
	s.reconcile()
}

// inModuleCache matches the folder of a dependency, where Go to Definition often leads.
var inModuleCache = regexp.MustCompile(`@v\d+\.\d+\.\d+`)

// reconcile starts a module for each provider that is in a folder or has a file open, and drops the others.
// A module stays while its go.mod is being edited, whatever that says.
func (s *server) reconcile() {
	r := &s.registry
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.closed {
		return
	}
	roots, orphaned := s.candidates()
	old := r.modules
	r.modules = map[string]*module{}
	for root, importsFramework := range roots {
		s.watcher.add(root)
		if m := old[root]; m != nil {
			r.modules[root] = m
			delete(old, root)
		} else if importsFramework || workspace.RequiresFramework(root) {
			r.modules[root] = s.startModule(root)
		}
	}
	for _, m := range old {
		m.cancel()
		if !slices.Contains(r.found, m.root) {
			s.watcher.expect(filepath.Join(m.root, "go.mod"))
		}
	}
	if s.watcher.release(s.territory(slices.Collect(maps.Keys(roots)))) {
		for _, m := range r.modules {
			m.refresh() // to watch again a folder that has two names, or that it has only just come to need
		}
	}

	switch unserved := (topic{kind: "modules"}); {
	case len(r.modules) > 0 || r.found == nil:
		s.setProblem(unserved, nil)
	case orphaned != nil:
		s.setProblem(unserved, orphaned)
	case len(roots) > 0:
		s.setStatus(unserved, idle, nothingToCheck)
	}
}

// territory returns what has to be watched, given the roots of the candidates. The caller holds the registry's lock.
func (s *server) territory(roots []string) territory {
	t := territory{trees: slices.Clone(s.registry.folders), dirs: roots}
	for path := range s.docs.Load().byPath {
		t.dirs = append(t.dirs, filepath.Dir(path))
	}
	for _, m := range s.registry.modules {
		t.trees = append(t.trees, *m.roots.Load()...)
		t.dirs = append(t.dirs, *m.workDir.Load())
	}
	return t
}

const nothingToCheck = "nothing to check: terraform-plugin-framework is not in use"

// candidates returns the modules of the folders and of the open files, and whether an open file imports the framework.
// The error is about a file that is in no module. The caller holds the registry's lock.
func (s *server) candidates() (roots map[string]bool, orphaned error) {
	roots = map[string]bool{}
	for _, root := range s.registry.found {
		roots[root] = false
	}
	docs := s.docs.Load().byPath
	for _, path := range slices.Sorted(maps.Keys(docs)) {
		root, err := workspace.FindRoot(filepath.Dir(path))
		switch {
		case err != nil && filepath.Ext(path) != ".go": // a configuration or a page needs no module
		case err != nil:
			s.watchForModule(filepath.Dir(path))
			if orphaned == nil {
				orphaned = err
			}
		case !inModuleCache.MatchString(root):
			roots[root] = roots[root] || workspace.NewFile(path, "", docs[path].text).UsesFramework()
		}
	}
	return roots, orphaned
}

// watchForModule watches the places where go mod init might be run for a folder: from there up to a workspace folder.
func (s *server) watchForModule(dir string) {
	s.watcher.add(dir)
	for _, folder := range s.registry.folders {
		for d := dir; within(folder, d) && d != folder; d = filepath.Dir(d) {
			s.watcher.add(d)
		}
	}
}
