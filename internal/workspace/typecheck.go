package workspace

import (
	"context"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/tools/go/packages"
)

// A TypeError is a reason that a package does not compile.
type TypeError struct {
	Path    string // of its file; "" for an import cycle
	Message string
}

// A TypeChecker tells which type errors edits add to a snapshot. It works from source, without export data or
// cgo, so nothing is compiled. That takes seconds. It is not safe for concurrent use.
type TypeChecker struct {
	base     *Snapshot
	existing map[string][]TypeError // in base, by the import path of the package and its tests
}

// NewTypeChecker returns a checker for edits to the snapshot.
func (s *Snapshot) NewTypeChecker() *TypeChecker { return &TypeChecker{s, map[string][]TypeError{}} }

// Added returns the errors that a later snapshot has and the first does not, given the files in which they differ.
func (c *TypeChecker) Added(ctx context.Context, edited *Snapshot, paths []string) ([]TypeError, error) {
	found, err := edited.typeErrors(ctx, c.affected(edited, paths))
	if err != nil {
		return nil, err
	}
	// Most code compiles, so the base is checked only where there is something to compare.
	var unchecked []string
	for importPath := range found {
		if _, checked := c.existing[importPath]; !checked && c.base.local[importPath] != nil {
			unchecked, c.existing[importPath] = append(unchecked, importPath), nil
		}
	}
	existing, err := c.base.typeErrors(ctx, unchecked)
	if err != nil {
		return nil, err
	}
	maps.Copy(c.existing, existing)

	var added []TypeError
	for _, importPath := range slices.Sorted(maps.Keys(found)) {
		old := slices.Clone(c.existing[importPath])
		for _, e := range found[importPath] {
			if i := slices.Index(old, e); i >= 0 {
				old = slices.Delete(old, i, i+1)
			} else {
				added = append(added, e)
			}
		}
	}
	return added, nil
}

// affected returns the packages that edits to some files can break: their own, and all that depend on one whose
// types have changed.
func (c *TypeChecker) affected(edited *Snapshot, paths []string) []string {
	affected, retyped := map[string]bool{}, map[string]bool{}
	for _, path := range paths {
		if file := edited.File(path); file != nil {
			affected[file.PkgPath] = true
			retyped[file.PkgPath] = retyped[file.PkgPath] || !keepsTypes(c.base.File(path), file)
		}
	}
	importsRetyped := func(f *File) bool {
		return slices.ContainsFunc(f.Imports, func(i Import) bool { return retyped[i.Path] })
	}
	for grown := true; grown; {
		grown = false
		for _, p := range edited.local {
			if !retyped[p.Path] && slices.ContainsFunc(p.Files, importsRetyped) {
				affected[p.Path], retyped[p.Path], grown = true, true, true
			}
		}
	}
	return slices.Sorted(maps.Keys(affected))
}

// keepsTypes reports whether a file still declares all that it did, but for what the bodies of its functions do.
func keepsTypes(old, now *File) bool {
	outline := func(d *Decl) string {
		if d.Kind == token.FUNC {
			return d.Header()
		}
		return d.Span.Text()
	}
	kept := map[string]bool{}
	for _, d := range now.Decls {
		kept[outline(d)] = true
	}
	return old == nil || !slices.ContainsFunc(old.Decls, func(d *Decl) bool { return !kept[outline(d)] })
}

// typeErrors checks some of the main module's packages, with their tests.
func (s *Snapshot) typeErrors(ctx context.Context, importPaths []string) (map[string][]TypeError, error) {
	if len(importPaths) == 0 {
		return nil, nil
	}
	checked := map[string]string{} // import paths by folder
	for _, importPath := range importPaths {
		checked[s.local[importPath].Dir] = importPath
	}
	config := &packages.Config{
		// With NeedDeps the dependencies come from source too. Without it, the go command would compile them.
		Mode:    packages.NeedName | packages.NeedFiles | packages.NeedImports | packages.NeedDeps | packages.NeedTypes | packages.NeedSyntax | packages.NeedModule,
		Context: ctx, Dir: s.Root, Tests: true, Overlay: s.overlayBytes(),
		Env:        append(os.Environ(), "CGO_ENABLED=0", "GOPACKAGESDRIVER=off"),
		BuildFlags: s.tool.flags(),
		ParseFile: func(fset *token.FileSet, path string, text []byte) (*ast.File, error) {
			if checked[filepath.Dir(path)] == "" {
				text = []byte(withoutBodies(string(text)))
			}
			return parser.ParseFile(fset, path, text, parser.SkipObjectResolution)
		},
	}
	loaded, err := packages.Load(config, importPaths...)
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	if err != nil {
		return nil, fmt.Errorf("the types cannot be checked: %s", oneLine(err.Error()))
	}
	// A package is loaded once by itself and once with its tests, so an error may come twice.
	found, seen := map[string][]TypeError{}, map[packages.Error]bool{}
	for _, p := range loaded {
		importPath := checked[p.Dir]
		for _, e := range p.Errors {
			// The go command's other objections are about the module or its cache, which no edit changes.
			aboutCode := e.Kind != packages.ListError || strings.Contains(e.Msg, "import cycle")
			if importPath != "" && aboutCode && !seen[e] && !strings.HasSuffix(p.ID, ".test") {
				seen[e], found[importPath] = true, append(found[importPath], typeErrorOf(e))
			}
		}
	}
	return found, nil
}

var lineAndColumn = regexp.MustCompile(`\.go(:\d+){1,2}`)

// typeErrorOf leaves out positions, which edits move.
func typeErrorOf(e packages.Error) TypeError {
	return TypeError{lineAndColumn.ReplaceAllString(e.Pos, ".go"), oneLine(lineAndColumn.ReplaceAllString(e.Msg, ".go"))}
}

func (s *Snapshot) overlayBytes() map[string][]byte {
	texts := map[string][]byte{}
	for path, o := range s.overlays {
		if !o.removed {
			texts[path] = []byte(o.text)
		} else if _, err := os.Stat(path); err == nil {
			texts[path] = []byte("//go:build ignore\n\npackage ignored\n") // an overlay cannot take a file away
		}
	}
	return texts
}

// withoutBodies empties a file's functions, of which the packages that import it need only the signatures.
func withoutBodies(text string) string {
	file := &File{Text: text}
	decls, _ := file.splitByBrackets()
	var b strings.Builder
	done := int32(0)
	for _, d := range decls {
		// A function without a body, as for assembly, may end with the braces of a result's type.
		if d.Kind == token.FUNC && d.bodyStart > 0 && text[d.Span.End-1] == '}' && !endsWithKeyword.MatchString(d.Header()) {
			b.WriteString(text[done:d.bodyStart] + "{ panic(0) }")
			done = d.Span.End
		}
	}
	return b.String() + text[done:]
}

var endsWithKeyword = regexp.MustCompile(`\b(struct|interface)\s*$`)
