package workspace

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"
)

// ErrNoModule is wrapped by the error for a folder outside any Go module.
var ErrNoModule = errors.New("no go.mod")

// Options say how to read a module.
type Options struct {
	Tags []string // build tags

	// Patience is how long a reader waits for the go command to find a module that loading did not need, before it takes
	// that for opaque. With 0, it waits for as long as the search lasts.
	Patience time.Duration
	// FoundLate, if set, is called when such a search has ended after all, or has failed. A Refresh then takes that in.
	FoundLate func()
	// Lifetime, if set, ends such searches when it ends.
	Lifetime context.Context
	// Running, if set, is told of each go command, such as "go list", and ended is called when its process has ended.
	Running func(command string) (ended func())
}

// Load reads the module that holds dir. It runs go env and go list, which may download modules but never edit
// go.mod. A missing import is no error, unless it is the framework.
func Load(ctx context.Context, dir string, opts Options) (*Snapshot, error) {
	root, err := FindRoot(dir)
	if err != nil {
		return nil, err
	}
	return load(ctx, root, opts, nil)
}

func load(ctx context.Context, root string, opts Options, overlays map[string]overlay) (*Snapshot, error) {
	tool := &goTool{dir: root}
	s, err := loadWith(ctx, tool, opts, overlays)
	if err == nil || tool.workFile == "" {
		return s, err
	}
	// The go command seldom says that go.work is at fault, and the user may not know that one is in force.
	if _, errAlone := loadWith(ctx, &goTool{dir: root, env: []string{"GOWORK=off"}}, opts, overlays); errAlone != nil {
		return nil, cmp.Or(ctx.Err(), err)
	}
	return nil, fmt.Errorf("the module loads with GOWORK=off but not with %s, which must be valid and use it: %w", tool.workFile, err)
}

func loadWith(ctx context.Context, tool *goTool, opts Options, overlays map[string]overlay) (*Snapshot, error) {
	mod, err := readModFile(tool.dir)
	if err != nil {
		return nil, err
	}
	tool.opts = opts
	s := &Snapshot{
		Root: tool.dir, ModulePath: mod.Module.Mod.Path, Options: opts,
		tool: tool, modules: newModules(tool, mod), overlays: overlays,
	}
	listed := make(chan listing, 1)
	go func() { listed <- s.list() }() // it needs nothing of the go command
	if err := tool.configure(ctx, opts.Tags); err != nil {
		return nil, err
	}
	s.modules.watch(tool.workFile)
	if err := s.readLocal(ctx, <-listed); err != nil {
		return nil, err
	}
	if err := s.locateImports(ctx); err != nil {
		return nil, err
	}
	return s, nil
}

// readLocal reads the main module's packages, keeping what has not changed.
func (s *Snapshot) readLocal(ctx context.Context, found listing) error {
	s.companions = newCompanions(found.companions)
	packages, err := Await(ctx, func() []*Package { return s.readPackages(ctx, found.dirs, s.local) })
	if err := cmp.Or(err, ctx.Err()); err != nil {
		return err
	}
	s.local, s.problems = s.local.replacedBy(packages), found.problems
	return nil
}

// readPackages reads folders in parallel. Once ctx is cancelled the result must not be kept.
func (s *Snapshot) readPackages(ctx context.Context, dirs []string, old localPackages) []*Package {
	packages := make([]*Package, len(dirs))
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i, dir := range dirs {
		group.Go(func() error {
			if ctx.Err() == nil {
				importPath, _ := s.ImportPath(dir)
				packages[i] = s.readPackage(ctx, importPath, dir, old.get(importPath))
			}
			return nil
		})
	}
	_ = group.Wait() // the workers return no errors
	return packages
}

// matches reports whether the pattern ./... covers a folder.
func (s *Snapshot) matches(dir string) bool {
	if _, ok := s.ImportPath(dir); !ok {
		return false
	}
	for ; len(dir) > len(s.Root); dir = filepath.Dir(dir) {
		if SkipsDir(dir) || s.ignores(dir) {
			return false
		}
	}
	return true
}

// locateImports finds every module that the main one imports, and insists on the framework.
func (s *Snapshot) locateImports(ctx context.Context) error {
	if !s.UsesFramework() {
		return nil
	}
	imports := map[string]bool{}
	for p := range s.local.all {
		for _, f := range p.Files {
			for _, i := range f.Imports {
				if s.local.get(i.Path) == nil {
					imports[i.Path] = true
				}
			}
		}
	}
	const probe = FrameworkModule + "/attr"
	if s.local.get(probe) != nil {
		return nil
	}
	results, err := s.modules.locate(ctx, slices.Insert(slices.Sorted(maps.Keys(imports)), 0, probe)...)
	if version, found := s.modules.frameworkVersion(); found {
		s.FrameworkVersion = version
		return ctx.Err() // any other failure is among the Problems
	}
	if err != nil {
		return err
	}
	reason := "go.mod does not require it; run go mod tidy"
	for _, p := range results {
		if len(p.Errors) > 0 && strings.HasPrefix(p.PkgPath, FrameworkModule+"/") {
			reason = oneLine(p.Errors[0].Msg)
		}
	}
	return fmt.Errorf("terraform-plugin-framework is imported but cannot be found: %s", reason)
}
