package workspace

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"maps"
	"os"
	"regexp"
	"slices"
	"strings"
	"sync"

	"golang.org/x/tools/go/packages"
)

// A typeLoader checks packages from source. go/packages finds their files and imports, but is not asked for their
// types: it would check every dependency's function bodies each time, and it gives a package that is missing the
// files of whichever imported it first, so the errors of two loads could not be compared.
type typeLoader struct {
	fset         *token.FileSet
	dependencies sync.Map // package ID to *checkedPackage, for those outside the main module
}

type checkedPackage struct {
	types   *types.Package            // nil when the package is missing
	imports map[string]*types.Package // what it was checked against
	errors  []types.Error
	files   []*TypedFile // only of a package that was asked for, in a run that keeps them
}

// errorsIn checks some of the main module's packages with their tests, and returns the errors by import path.
func (l *typeLoader) errorsIn(ctx context.Context, s *Snapshot, importPaths []string) (map[string][]TypeError, error) {
	if len(importPaths) == 0 {
		return nil, nil
	}
	run, err := l.newRun(ctx, s, importPaths, true)
	if err != nil {
		return nil, err
	}
	found, err := Await(ctx, run.errors)
	return found, cmp.Or(err, ctx.Err())
}

// newRun finds the files and imports of some packages, and checks nothing yet.
func (l *typeLoader) newRun(ctx context.Context, s *Snapshot, importPaths []string, tests bool) (*typeRun, error) {
	if err := refuseSpecial(s.tool.inputs()...); err != nil {
		return nil, fmt.Errorf("%w: %w", ErrUnchecked, err)
	}
	overlay := s.overlayBytes()
	config := s.tool.packagesConfig(ctx, packages.NeedName|packages.NeedFiles|packages.NeedImports|packages.NeedDeps|packages.NeedModule)
	config.Tests, config.Overlay, config.Env = tests, overlay, append(config.Env, "CGO_ENABLED=0")
	roots, err := packages.Load(config, importPaths...)
	if err != nil {
		return nil, cmp.Or(ctx.Err(), fmt.Errorf("%w: %s", ErrUnchecked, goSaid(err)))
	}
	roots = slices.DeleteFunc(roots, func(p *packages.Package) bool { return p.Name == "main" && strings.HasSuffix(p.ID, ".test") })
	run := &typeRun{typeLoader: l, ctx: ctx, snapshot: s, overlay: overlay, roots: roots, checked: map[*packages.Package]func() *checkedPackage{}}
	for p := range packages.Postorder(roots) {
		run.checked[p] = sync.OnceValue(func() *checkedPackage { return run.check(p) })
	}
	return run, nil
}

// goSaid returns the words of the go command in an error of go/packages.
func goSaid(err error) string {
	if _, stderr, ok := strings.Cut(err.Error(), "stderr: "); ok {
		return oneLine(stderr)
	}
	return oneLine(err.Error())
}

// ignoredFile stands in for a file that the go command must not see, since an overlay cannot take one away.
const ignoredFile = "//go:build ignore\n\npackage ignored\n"

// overlayBytes returns the snapshot's edits, and hides the special files, on which the go command would wait for ever.
func (s *Snapshot) overlayBytes() map[string][]byte {
	texts := map[string][]byte{}
	for _, root := range s.EditableRoots() {
		for _, path := range specialFiles(root) {
			texts[path] = []byte(ignoredFile)
		}
	}
	for path, o := range s.overlays {
		if IsConfiguration(path) || IsMarkdown(path) {
			continue
		}
		if !o.removed {
			texts[path] = []byte(o.text)
		} else if _, err := os.Stat(path); err == nil {
			texts[path] = []byte(ignoredFile)
		}
	}
	return texts
}

// A typeRun checks one graph of packages. Only those that were asked for have their function bodies checked,
// and of the others only those that some declaration leads to are read.
type typeRun struct {
	*typeLoader
	ctx      context.Context
	snapshot *Snapshot
	overlay  map[string][]byte
	roots    []*packages.Package
	checked  map[*packages.Package]func() *checkedPackage

	keepsFiles bool // the syntax and the types of the roots are wanted, and not only their errors
}

// position matches what edits move in a message.
var position = regexp.MustCompile(`(\.go)(:\d+){1,2}`)

func (r *typeRun) errors() map[string][]TypeError {
	r.checkAll(r.roots)
	// A package is checked once by itself and once with its tests, so an error may come twice.
	found, seen := map[string][]TypeError{}, map[string]bool{}
	for _, p := range r.roots {
		importPath, _ := r.snapshot.ImportPath(p.Dir)
		for _, e := range r.checked[p]().errors {
			if !seen[e.Error()] {
				seen[e.Error()] = true
				found[importPath] = append(found[importPath], TypeError{r.fset.File(e.Pos).Name(), oneLine(position.ReplaceAllString(e.Msg, "$1"))})
			}
		}
		// The go command's other objections are about the module, which no edit changes.
		if slices.ContainsFunc(p.Errors, func(e packages.Error) bool { return strings.Contains(e.Msg, "import cycle") }) {
			found[importPath] = append(found[importPath], TypeError{Message: "import cycle not allowed"})
		}
	}
	return found
}

func (r *typeRun) checkAll(list []*packages.Package) {
	var group sync.WaitGroup
	for _, p := range list {
		group.Go(func() { r.checked[p]() })
	}
	group.Wait()
}

func (r *typeRun) check(p *packages.Package) *checkedPackage {
	if p.PkgPath == "unsafe" {
		return &checkedPackage{types: types.Unsafe}
	}
	if p.Name == "" || r.ctx.Err() != nil {
		return &checkedPackage{}
	}
	if cached, ok := r.dependencies.Load(p.ID); ok {
		known := cached.(*checkedPackage)
		if maps.Equal(known.imports, r.checkImports(p, slices.Collect(maps.Keys(known.imports)))) {
			return known
		}
	}
	isRoot := slices.Contains(r.roots, p)
	trees, needed := r.parse(p, isRoot), slices.Collect(maps.Keys(p.Imports))
	if !isRoot {
		needed = namedImports(p, trees)
	}
	result := &checkedPackage{imports: r.checkImports(p, needed)}
	config := types.Config{Importer: result.importer(p), IgnoreFuncBodies: !isRoot, Sizes: types.SizesFor("gc", r.snapshot.tool.build.GOARCH)}
	config.Error = func(err error) {
		if e, ok := errors.AsType[types.Error](err); ok && e.Pos.IsValid() && isRoot {
			result.errors = append(result.errors, e)
		}
	}
	if p.Module != nil && p.Module.GoVersion != "" {
		config.GoVersion = "go" + p.Module.GoVersion
	}
	var info *types.Info
	if r.keepsFiles && isRoot {
		info = newInfo()
	}
	result.types, _ = config.Check(p.PkgPath, r.fset, trees, info) // its error is the first of those
	if info != nil {
		result.files = r.typedFiles(result.types, trees, info)
	}
	if (p.Module == nil || !p.Module.Main) && r.ctx.Err() == nil {
		r.dependencies.Store(p.ID, result)
	}
	return result
}

// checkImports returns the types of some of a package's imports, by their paths.
func (r *typeRun) checkImports(p *packages.Package, paths []string) map[string]*types.Package {
	listed := maps.Clone(p.Imports)
	maps.DeleteFunc(listed, func(path string, _ *packages.Package) bool { return !slices.Contains(paths, path) })
	r.checkAll(slices.Collect(maps.Values(listed)))
	imports := map[string]*types.Package{}
	for path, imported := range listed {
		imports[path] = r.checked[imported]().types
	}
	return imports
}

// importer gives an empty package for an import that was not needed.
func (c *checkedPackage) importer(p *packages.Package) importer {
	return func(path string) *types.Package {
		checked, isNeeded := c.imports[path]
		if isNeeded || p.Imports[path] == nil {
			return checked
		}
		empty := types.NewPackage(path, p.Imports[path].Name)
		empty.MarkComplete()
		return empty
	}
}

// An importer returns nil for a package that is missing.
type importer func(path string) *types.Package

// Import implements types.Importer.
func (find importer) Import(path string) (*types.Package, error) {
	if found := find(path); found != nil {
		return found, nil
	}
	return nil, errors.New("it is missing")
}

// parse leaves out a file that cannot be read, and takes what there is of one with a syntax error. What is lost
// then shows as type errors, before an edit as after it.
func (r *typeRun) parse(p *packages.Package, bodies bool) (files []*ast.File) {
	for _, path := range p.GoFiles {
		text, overlaid := r.overlay[path]
		if known := r.snapshot.File(path); known != nil {
			text = []byte(known.Text)
		} else if !overlaid {
			text, _ = ReadFile(path)
		}
		if !bodies {
			text = withoutBodies(string(text))
		}
		file, _ := parser.ParseFile(r.fset, path, text, parser.SkipObjectResolution)
		if file == nil || file.Name.Name == "" {
			continue
		}
		if !bodies {
			emptyTables(file)
		}
		files = append(files, file)
	}
	return files
}
