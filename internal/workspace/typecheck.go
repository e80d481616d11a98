package workspace

import (
	"context"
	"errors"
	"go/token"
	"maps"
	"slices"
)

// ErrUnchecked is wrapped by the error for a module whose packages the go command will not list, as when go.mod is untidy.
var ErrUnchecked = errors.New("the types cannot be checked")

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
	types    typeLoader
}

// NewTypeChecker returns a checker for edits to the snapshot.
func (s *Snapshot) NewTypeChecker() *TypeChecker {
	return &TypeChecker{base: s, existing: map[string][]TypeError{}, types: typeLoader{fset: token.NewFileSet()}}
}

// Added returns the errors that a later snapshot has and the first does not, given the files in which they differ.
func (c *TypeChecker) Added(ctx context.Context, edited *Snapshot, paths []string) ([]TypeError, error) {
	found, err := c.types.errorsIn(ctx, edited, c.affected(edited, paths))
	if err != nil {
		return nil, err
	}
	// Most code compiles, so the base is checked only where there is something to compare.
	var unchecked []string
	for importPath := range found {
		if _, checked := c.existing[importPath]; !checked && c.base.local.get(importPath) != nil {
			unchecked, c.existing[importPath] = append(unchecked, importPath), nil
		}
	}
	existing, err := c.types.errorsIn(ctx, c.base, unchecked)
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
		for p := range edited.local.all {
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
