package edit

import (
	"encoding/hex"
	"fmt"
	"go/ast"
	"go/format"
	"go/parser"
	"go/token"
	"path"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/tools/go/ast/astutil"

	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
)

// standInPrefix begins an identifier that stands for a package, and is followed by its import path in hex.
const standInPrefix = "_ǂ"

// Import returns the qualifier for a package, to be followed by a dot and a name in text that the change puts
// into file. It is a stand-in, fit for nothing else: the right name depends on what is in scope where the text
// lands and on the changes that this one is merged with, so Render chooses it. For the file's own package and for
// a dot import, Render drops the qualifier.
func (c *Change) Import(file *workspace.File, importPath string) string {
	if file == nil {
		c.Abandon()
	}
	return standInPrefix + hex.EncodeToString([]byte(importPath))
}

// An importer settles the imports of one edited file.
type importer struct {
	snapshot *workspace.Snapshot // may be nil
	old      *workspace.File
	tree     *ast.File // of the edited text
	added    []workspace.Import
	needed   map[workspace.Import]bool
}

// fixImports replaces the stand-ins in the edited text of old, adds the imports that they need, and removes those
// whose last use is gone.
func fixImports(s *workspace.Snapshot, old *workspace.File, text string) (string, error) {
	edited := &workspace.File{Text: text}
	tree, err := edited.Parse()
	if err != nil {
		return "", fmt.Errorf("the result would not parse: %w", err)
	}
	im := &importer{snapshot: s, old: old, tree: tree, needed: map[workspace.Import]bool{}}
	var edits []replacement
	for decl, sel := range selectors(tree) {
		encoded, isStandIn := strings.CutPrefix(sel.X.(*ast.Ident).Name, standInPrefix)
		if importPath, err := hex.DecodeString(encoded); isStandIn && err == nil {
			qualifier := edited.Range(workspace.Offset(sel.Pos()), workspace.Offset(sel.Sel.Pos()))
			edits = append(edits, replacement{span: qualifier, text: im.qualifier(string(importPath), decl, sel)})
		}
	}
	if unused := im.unused(); len(im.added)+len(unused) > 0 {
		section := importSection(edited, tree)
		rewritten, err := rewriteImports(section.Text(), im.added, unused)
		if err != nil {
			return "", err
		}
		edits = append(edits, replacement{span: section, text: rewritten})
	}
	return splice(text, edits)
}

// qualifier returns what goes before a name of a package, dot included, importing the package if need be.
func (im *importer) qualifier(importPath string, decl ast.Decl, sel *ast.SelectorExpr) string {
	if importPath == im.old.PkgPath {
		return ""
	}
	for _, i := range slices.Concat(im.old.Imports, im.added) {
		name, qualifier := i.Name, i.Name+"."
		if name == "." {
			name, qualifier = sel.Sel.Name, ""
		}
		if i.Path == importPath && name != "_" && !declaredLocally(decl, name, sel.Pos()) {
			im.needed[i] = true
			return qualifier
		}
	}
	usual := workspace.AssumedName(importPath)
	if p := im.local(importPath); p != nil && p.Name != "" {
		usual = p.Name
	}
	name := usual
	for n := 1; im.taken(name) || declaredLocally(decl, name, sel.Pos()); n++ {
		name = usual + strconv.Itoa(n)
		if n == 1 && strings.HasPrefix(importPath, workspace.FrameworkModule) {
			name = "fw" + usual
		}
	}
	aliased := name != usual || name != path.Base(importPath)
	im.added = append(im.added, workspace.Import{Path: importPath, Name: name, Aliased: aliased})
	return name + "."
}

// local returns a package of the main module, or nil.
func (im *importer) local(importPath string) *workspace.Package {
	if im.snapshot == nil || !strings.HasPrefix(importPath, im.snapshot.ModulePath) {
		return nil
	}
	return im.snapshot.Package(importPath)
}

// taken reports whether a new import cannot have a name.
func (im *importer) taken(name string) bool {
	return !token.IsIdentifier(name) ||
		slices.ContainsFunc(slices.Concat(im.old.Imports, im.added), func(i workspace.Import) bool { return i.Name == name }) ||
		slices.ContainsFunc(im.old.Decls, func(d *workspace.Decl) bool { return d.Recv == "" && slices.Contains(d.Names, name) }) ||
		im.local(im.old.PkgPath).Lookup("", name) != nil
}

// unused returns the imports that the edit has left without a use. One that seemed unused before is kept,
// since its package may not have the name that its path suggests.
func (im *importer) unused() []workspace.Import {
	var unused []workspace.Import
	var before *ast.File
	for _, i := range im.old.Imports {
		if im.needed[i] || im.uses(im.tree, i) {
			continue
		}
		if before == nil {
			before, _ = im.old.Parse()
		}
		if im.uses(before, i) {
			unused = append(unused, i)
		}
	}
	return unused
}

func (im *importer) uses(tree *ast.File, i workspace.Import) bool {
	if i.Name == "." {
		return im.snapshot != nil && usesBareName(tree, im.snapshot.Package(i.Path))
	}
	for decl, sel := range selectors(tree) {
		if sel.X.(*ast.Ident).Name == i.Name && !declaredLocally(decl, i.Name, sel.Pos()) {
			return true
		}
	}
	return false
}

// importSection returns the text from the end of the package clause to the end of the last import's line.
func importSection(file *workspace.File, tree *ast.File) workspace.Span {
	last := tree.Name.End()
	for _, decl := range tree.Decls {
		if group, ok := decl.(*ast.GenDecl); ok && group.Tok == token.IMPORT {
			last = group.End()
		}
	}
	end := workspace.Offset(last)
	if rest := file.Range(end, len(file.Text)).FirstLine(); isBlankOrComment(rest.Text()) {
		end = int(rest.End)
	}
	return file.Range(workspace.Offset(tree.Name.End()), end)
}

func rewriteImports(section string, added, removed []workspace.Import) (string, error) {
	const clause = "package p"
	fset := token.NewFileSet()
	tree, err := parser.ParseFile(fset, "", clause+section+"\n", parser.ParseComments|parser.SkipObjectResolution)
	if err != nil {
		return "", err
	}
	alias := func(i workspace.Import) string {
		if i.Aliased {
			return i.Name
		}
		return ""
	}
	for _, i := range added {
		astutil.AddNamedImport(fset, tree, alias(i), i.Path)
	}
	for _, i := range removed {
		astutil.DeleteNamedImport(fset, tree, alias(i), i.Path)
	}
	var b strings.Builder
	err = format.Node(&b, fset, tree)
	return strings.TrimSuffix(strings.TrimPrefix(b.String(), clause), "\n"), err
}
