package workspace

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"go/ast"
	"go/parser"
	"go/types"
	"slices"
	"strings"
)

// A TypedFile is a file of the main module with the types of its code. Where a dependency is missing, they are invalid.
// The files of one call of [TypeChecker.Files] share their types, and are not safe for concurrent use.
type TypedFile struct {
	Source  *File
	Tree    *ast.File // without comments. Its positions are not those of [Offset]: use [TypedFile.Span].
	Info    *types.Info
	Package *types.Package

	run *typeRun
}

// Files checks some of the main module's packages in a later snapshot, without their tests, and returns their files.
func (c *TypeChecker) Files(ctx context.Context, s *Snapshot, importPaths []string) ([]*TypedFile, error) {
	if len(importPaths) == 0 {
		return nil, nil
	}
	run, err := c.types.newRun(ctx, s, importPaths, false)
	if err != nil {
		return nil, err
	}
	run.keepsFiles = true
	files, err := Await(ctx, func() (files []*TypedFile) {
		run.checkAll(run.roots)
		for _, p := range run.roots {
			files = append(files, run.checked[p]().files...)
		}
		return files
	})
	slices.SortFunc(files, func(a, b *TypedFile) int { return cmp.Compare(a.Source.Path, b.Source.Path) })
	return files, cmp.Or(err, ctx.Err())
}

func newInfo() *types.Info {
	return &types.Info{Types: map[ast.Expr]types.TypeAndValue{}, Defs: map[*ast.Ident]types.Object{}, Uses: map[*ast.Ident]types.Object{}}
}

func (r *typeRun) typedFiles(pkg *types.Package, trees []*ast.File, info *types.Info) (files []*TypedFile) {
	for _, tree := range trees {
		if source := r.snapshot.File(r.fset.File(tree.Package).Name()); source != nil {
			files = append(files, &TypedFile{source, tree, info, pkg, r})
		}
	}
	return files
}

// Span returns the range of a node of the file's Tree.
func (f *TypedFile) Span(n ast.Node) Span {
	start := f.Tree.FileStart
	return f.Source.Range(int(n.Pos()-start), int(n.End()-start))
}

// NameOf returns the name in an object's declaration, if that is in one of the packages that were asked for.
func (f *TypedFile) NameOf(object types.Object) Span {
	position := f.run.fset.PositionFor(object.Pos(), false)
	if file := f.run.snapshot.File(position.Filename); file != nil {
		return file.Range(position.Offset, position.Offset+len(object.Name()))
	}
	return Span{}
}

// Errors returns those that one of the file's functions would have with another body. That may name packages which the
// file does not import: imports has their paths, by names that mean nothing else.
func (f *TypedFile) Errors(fn *ast.FuncDecl, body string, imports map[string]string) (messages []string) {
	var text strings.Builder
	fmt.Fprintf(&text, "package %s\n", f.Package.Name())
	for _, spec := range f.Tree.Imports {
		fmt.Fprintf(&text, "import %s\n", f.Span(spec).Text())
	}
	for name, importPath := range imports {
		fmt.Fprintf(&text, "import %s %q\n", name, importPath)
	}
	// A function without a name adds nothing to the package.
	start, name, source := text.Len(), f.Span(fn.Name), f.Source.Text
	text.WriteString(source[f.Span(fn).Start:name.Start] + "_" + source[name.End:f.Span(fn.Body).Start] + body)
	tree, err := parser.ParseFile(f.run.fset, "", text.String(), parser.SkipObjectResolution)
	if err != nil {
		return []string{err.Error()}
	}
	config := &types.Config{Importer: importer(f.run.typesOf), Error: func(err error) {
		if e, ok := errors.AsType[types.Error](err); ok && int(e.Pos-tree.FileStart) >= start {
			messages = append(messages, e.Msg)
		}
	}}
	_ = types.NewChecker(config, f.run.fset, f.Package, nil).Files([]*ast.File{tree}) // its error is the first of those
	return messages
}

// typesOf returns any package of the run's graph, or nil.
func (r *typeRun) typesOf(importPath string) *types.Package {
	for p, checked := range r.checked {
		if p.PkgPath == importPath {
			return checked().types
		}
	}
	return nil
}
