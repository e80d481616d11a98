package workspace

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/mod/modfile"
	"golang.org/x/tools/go/packages"
)

// modules says where dependencies are. It asks go/packages once for each module, never for each package.
type modules struct {
	tool     *goTool
	required []string
	ignored  []string         // the paths of go.mod's ignore directives
	stamps   map[string]stamp // the files that decide the answers
	timeout  time.Duration    // findTimeout, but for tests

	skims   sync.Map // import path to func() skim
	indexes sync.Map // import path to func() *index

	mu      sync.Mutex
	asked   map[string]bool
	found   map[string]*dependency   // by module path
	errands map[string]*errand       // those under way, likewise
	failed  map[string]*failedSearch // likewise

	lateAnswers atomic.Int64 // how many searches have ended after somebody had gone on without them, or have begun or ceased to fail
}

type dependency struct {
	dir     string
	version string
	mutable bool // a replaced folder or a member of go.work, which the user may edit
	plain   bool // its go.mod shows that it has nothing to do with the framework
}

// FindRoot returns the folder of the go.mod at or above dir.
func FindRoot(dir string) (string, error) {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return "", err
	}
	root := nearest(dir, "go.mod")
	if root == "" {
		return "", fmt.Errorf("%w in %s or any folder above it", ErrNoModule, dir)
	}
	return root, nil
}

// nearest returns the folder at or above dir that has an entry with a name, or "".
func nearest(dir, name string) string {
	for ; ; dir = filepath.Dir(dir) {
		if _, err := os.Stat(filepath.Join(dir, name)); err == nil {
			return dir
		}
		if dir == filepath.Dir(dir) {
			return ""
		}
	}
}

func readModFile(root string) (*modfile.File, error) {
	path := filepath.Join(root, "go.mod")
	data, err := ReadFile(path)
	if err != nil {
		return nil, err
	}
	// Directives of a newer Go must not stop us; go list judges the file strictly.
	mod, err := modfile.ParseLax(path, data, nil)
	if err != nil {
		return nil, fmt.Errorf("go.mod is malformed: %s", oneLine(err.Error()))
	}
	if mod.Module == nil {
		return nil, fmt.Errorf("%s has no module line", path)
	}
	return mod, nil
}

func newModules(tool *goTool, mod *modfile.File) *modules {
	m := &modules{
		tool: tool, stamps: map[string]stamp{}, timeout: findTimeout,
		asked: map[string]bool{}, found: map[string]*dependency{}, errands: map[string]*errand{}, failed: map[string]*failedSearch{},
	}
	for _, r := range mod.Require {
		m.required = append(m.required, r.Mod.Path)
	}
	for _, i := range mod.Ignore {
		m.ignored = append(m.ignored, i.Path)
	}
	for _, name := range []string{"go.mod", "go.sum", "go.work", "vendor/modules.txt"} {
		m.watch(filepath.Join(tool.dir, name))
	}
	return m
}

func (m *modules) watch(path string) { m.stamps[path], _ = stampOf(path) }

func (m *modules) outdated() bool {
	for path, old := range m.stamps {
		if now, _ := stampOf(path); now != old {
			return true
		}
	}
	return false
}

// within returns the part of importPath below a module path, with its leading slash.
func within(modulePath, importPath string) (string, bool) {
	rest, ok := strings.CutPrefix(importPath, modulePath)
	return rest, ok && (rest == "" || rest[0] == '/')
}

func longestOwner(modulePaths []string, importPath string) string {
	owner := ""
	for _, path := range modulePaths {
		if _, ok := within(path, importPath); ok && len(path) > len(owner) {
			owner = path
		}
	}
	return owner
}

// owner returns the module that should provide an import path, or "" if none can.
func (m *modules) owner(importPath string) string {
	owner := longestOwner(m.required, importPath)
	if owner != "" || m.tool.workFile == "" {
		return owner
	}
	// Members of go.work and their requirements need not be in this go.mod.
	if first, _, _ := strings.Cut(importPath, "/"); !strings.Contains(first, ".") {
		return ""
	}
	owner = longestOwner(slices.Collect(maps.Keys(m.found)), importPath)
	if owner != "" {
		return owner
	}
	return importPath
}

func newDependency(p *packages.Package) *dependency {
	rest, _ := within(p.Module.Path, p.PkgPath)
	d := &dependency{dir: strings.TrimSuffix(p.Dir, filepath.FromSlash(rest)), version: p.Module.Version, mutable: p.Module.Main}
	if r := p.Module.Replace; r != nil && r.Version == "" {
		d.mutable = true
	} else if r != nil && r.Path == p.Module.Path {
		d.version = r.Version
	}
	goMod, err := ReadFile(filepath.Join(d.dir, "go.mod"))
	d.plain = err == nil && !strings.Contains(string(goMod), FrameworkModule)
	return d
}
