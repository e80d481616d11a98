package fixes

import (
	"go/ast"
	"slices"

	"github.com/tfpf-ls/tfpf-ls/internal/edit"
	"github.com/tfpf-ls/tfpf-ls/internal/schemaindex"
	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
)

// A packageName is a name that is declared at the top level of a package.
type packageName struct{ pkg, name string }

// servesOnly reports whether the code at a place serves this type alone: every chain of references to it starts in
// the type's own declarations. Code that nothing refers to may be another type's that is still being written.
func servesOnly(k Kit, place workspace.Span) bool {
	if !place.IsValid() || place.Decl() == nil {
		return false
	}
	owner := ownerOf(place)
	return remembered(k.servedOnly, owner, func() bool { return onlyReferrer(k, owner, place.SameDecl(k.Type.Constructor)) })
}

// onlyReferrer reports whether every chain of references to a name starts in the type's own declarations.
func onlyReferrer(k Kit, name packageName, isConstructor bool) bool {
	seen := map[packageName]bool{{k.Type.GoPackage, k.Type.GoName}: true}
	if embedded, isAlias := k.aliasOf(); isAlias {
		seen[embedded] = true
	}
	queue := []packageName{name}
	for ; len(queue) > 0; queue = queue[1:] {
		used := queue[0]
		if seen[used] {
			continue
		}
		seen[used] = true
		if k.View.Lookup(used.pkg, used.name, "Metadata") != nil {
			return false // another type, or the provider
		}
		referred := false
		for _, use := range references(k, used) {
			if user := ownerOf(use); user != used && !assertsInterface(use) {
				referred = true
				if !use.SameDecl(k.Type.Constructor) {
					queue = append(queue, user)
				}
			}
		}
		if !referred {
			return isConstructor
		}
	}
	return true
}

// assertsInterface reports whether a place is in a declaration like `var _ validator.List = sorted{}`, which serves no type.
func assertsInterface(place workspace.Span) bool {
	return ownerOf(place).name == "_" && slices.ContainsFunc(place.File.Enclosing(place), func(n ast.Node) bool {
		spec, ok := n.(*ast.ValueSpec)
		return ok && spec.Type != nil && spec.Names[0].Name == "_"
	})
}

// aliasOf returns the Go type of the resource that this one offers under another name: a whole resource, with a name of
// its own, whose Create, Read and Update it takes over.
func (k Kit) aliasOf() (packageName, bool) {
	if k.Flow == nil || k.Flow.Create == nil || k.Flow.Read == nil || k.Flow.Update == nil {
		return packageName{}, false
	}
	owner := ownerOf(k.Flow.Create.Span)
	return owner, ownerOf(k.Flow.Read.Span) == owner && ownerOf(k.Flow.Update.Span) == owner &&
		k.View.Lookup(owner.pkg, owner.name, "Metadata") != nil && k.View.Lookup(k.Type.GoPackage, k.Type.GoName, "Metadata") != nil
}

// ownerOf returns the name through which other code gets at a place. For a method, that is its receiver's type.
func ownerOf(place workspace.Span) packageName {
	owner := packageName{pkg: place.File.PkgPath, name: place.Decl().Recv}
	if owner.name != "" {
		return owner
	}
	for _, n := range place.File.Enclosing(place) { // the outermost wins
		switch n := n.(type) {
		case *ast.FuncDecl:
			owner.name = n.Name.Name
		case *ast.TypeSpec:
			owner.name = n.Name.Name
		case *ast.ValueSpec:
			owner.name = n.Names[0].Name
		}
	}
	return owner
}

// references returns the identifiers in the module that may mean a name, its own declaration among them.
func references(k Kit, to packageName) []workspace.Span {
	if to.name == "_" {
		return nil
	}
	return referencesIn(k.View.Mentions(to.pkg, to.name), to)
}

func referencesIn(decls []*workspace.Decl, to packageName) (uses []workspace.Span) {
	for _, d := range decls {
		file, node := d.File(), d.Syntax().Node
		if node == nil {
			continue
		}
		imports := func(as string) bool {
			return slices.ContainsFunc(file.Imports, func(i workspace.Import) bool { return i.Path == to.pkg && i.Name == as })
		}
		ast.PreorderStack(node, nil, func(n ast.Node, stack []ast.Node) bool {
			id, ok := n.(*ast.Ident)
			if !ok || id.Name != to.name {
				return true
			}
			means := file.PkgPath == to.pkg || imports(".")
			switch parent := stack[len(stack)-1].(type) {
			case *ast.SelectorExpr:
				if parent.Sel == id {
					means = imports(file.Span(parent.X).Text())
				}
			case *ast.Field:
				means = means && !slices.Contains(parent.Names, id)
			case *ast.FuncDecl:
				means = parent.Recv == nil && means
			}
			if means {
				uses = append(uses, file.Span(id))
			}
			return true
		})
	}
	return uses
}

// ownsModel reports whether a part of a model serves one object of this type alone.
func ownsModel(k Kit, b *schemaindex.Binding, part workspace.Span) bool {
	elsewhere := func(other *schemaindex.Binding) bool {
		return other != b && (other.Model == b.Model || slices.ContainsFunc(other.Model.Fields, func(f *schemaindex.ModelField) bool { return part.Contains(f.Span) }))
	}
	return !slices.ContainsFunc(k.Type.Bindings, elsewhere) && servesOnly(k, part)
}

const sharedModel = "other types or schemas use this model"

// unlessShared refuses a change to an attribute's literal that is right only for what this type's methods do with it.
func unlessShared(k Kit, attr *schemaindex.Attribute, c *edit.Change) *edit.Change {
	if mountedTwice(k.Type.Schema, attr) || !servesOnly(k, attr.Literal) {
		c.Refuse("other schemas share the declaration of %q", attr.Path())
	}
	return c
}

// hasOwnHelper reports whether an attribute's literal lies in a function or a variable that only the attribute's entry uses.
func hasOwnHelper(k Kit, attr *schemaindex.Attribute) bool {
	if !attr.Key.IsValid() || !attr.Literal.IsValid() || !attr.Literal.File.Local || attr.Key.SameDecl(attr.Literal) {
		return false
	}
	uses := references(k, ownerOf(attr.Literal))
	uses = slices.DeleteFunc(uses, attr.Literal.SameDecl)
	entry, isEntry := parentOf(attr.Key).(*ast.KeyValueExpr)
	return isEntry && len(uses) == 1 && attr.Key.File.Span(entry).Contains(uses[0])
}

// mountedTwice reports whether a schema has another attribute with the same literal.
func mountedTwice(schema *schemaindex.Schema, attr *schemaindex.Attribute) bool {
	for other := range schema.Root.Descendants() {
		if other != attr && other.Literal == attr.Literal {
			return true
		}
	}
	return false
}

// inPriorSchema reports whether an attribute belongs to a schema that an upgrader or a mover reads.
func inPriorSchema(t *schemaindex.Type, attr *schemaindex.Attribute) bool {
	return t.AdopterOf(attr) != nil
}

// sharedWithPrior reports whether a place that names an attribute also names one of a prior schema.
func sharedWithPrior(t *schemaindex.Type, attr *schemaindex.Attribute) bool {
	own := map[workspace.Span]bool{}
	for _, ref := range t.Refs {
		if ref.Attribute == attr && ref.Span.IsValid() {
			own[ref.Span] = true
		}
	}
	return slices.ContainsFunc(t.Refs, func(ref schemaindex.Ref) bool { return own[ref.Span] && inPriorSchema(t, ref.Attribute) })
}

const sharedPrior = "a prior schema shares it, and must go on describing the states that users have stored"
