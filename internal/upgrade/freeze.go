package upgrade

import (
	"fmt"
	"go/ast"
	"go/token"
	"maps"
	"slices"
	"strings"

	"github.com/tfpf-ls/tfpf-ls/internal/edit"
	"github.com/tfpf-ls/tfpf-ls/internal/schemaindex"
	"github.com/tfpf-ls/tfpf-ls/internal/syntax"
	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
)

// An older upgrader usually saves the resource's own model, which goes on changing. This file gives it the model as
// it was in the prior version.

// freeze makes some code use copies of the prior models in the place of today's, and reports whether it could.
func (w *writer) freeze(code reach) bool {
	mentions := map[workspace.Span]workspace.Span{} // the prior declaration of each model that is named
	for _, part := range code {
		if w.isLiveModel(part) {
			continue
		}
		if w.isMethodOfLiveModel(part) {
			return false
		}
		for mention, declaration := range mentionsIn(w.now.View, part) {
			if !w.isLiveModel(declaration) {
				continue
			}
			mentions[mention] = declarationOf(w.prior.View, declaration.File.PkgPath, "", edit.NodeAt(declaration).(*ast.TypeSpec).Name.Name)
			if !w.canCopy(mentions[mention], map[workspace.Span]bool{}) || mention.File.PkgPath != w.file.PkgPath || !mention.File.Editable() || w.isShared(part, code) {
				return false
			}
		}
	}
	copies := map[workspace.Span]string{}
	for _, mention := range slices.SortedFunc(maps.Keys(mentions), workspace.Span.Compare) {
		w.change.Replace(mention, w.copyOf(mentions[mention], copies))
	}
	for declaration, name := range copies {
		if w.isEmbedded(declaration) {
			w.renameField(code, typeSpecAt(declaration).Name.Name, name)
		}
	}
	return true
}

// renameField renames the selectors and the keys for an embedded struct, whose field is named after its copy now.
func (w *writer) renameField(code reach, old, now string) {
	for _, part := range code {
		for n := range nodesIn(part) {
			var field ast.Node
			switch n := n.(type) {
			case *ast.KeyValueExpr:
				field = n.Key
			case *ast.SelectorExpr:
				if pkg, _ := syntax.Imported(part.File, n); pkg == "" {
					field = n.Sel
				}
			}
			if syntax.IsName(field, old) {
				w.change.Replace(part.File.Span(field), now)
			}
		}
	}
}

func (w *writer) isMethodOfLiveModel(code workspace.Span) bool {
	recv := code.Decl().Recv
	return recv != "" && w.isLiveModel(declarationOf(w.now.View, code.File.PkgPath, "", recv))
}

// isShared reports whether anything but the upgraders uses the declaration that holds a part of their code.
func (w *writer) isShared(part workspace.Span, code reach) bool {
	decl, list := part.Decl(), w.now.Type.Methods["UpgradeState"].Decl()
	if decl == list {
		return false
	}
	pkg, name := part.File.PkgPath, decl.Names[0]
	users := w.now.View.Mentions(pkg, name)
	if decl.Kind != token.FUNC || w.hasModelInSignature(decl) {
		users = append(users, w.now.View.MentionsOutsideBuild(pkg, name)...)
	}
	return slices.ContainsFunc(users, func(user *workspace.Decl) bool {
		isNamesake := decl.Recv != "" && user.Recv != "" && user.Recv != decl.Recv
		return user != list && !isNamesake && !slices.ContainsFunc(code, user.Span.Contains)
	})
}

func (w *writer) hasModelInSignature(function *workspace.Decl) bool {
	for mention, declaration := range mentionsIn(w.now.View, function.Span) {
		if int(mention.Start-function.Span.Start) < len(function.Header()) && w.isLiveModel(declaration) {
			return true
		}
	}
	return false
}

// isPriorModel reports whether a declaration of the prior version is of a struct for a part of its schema.
func (w *writer) isPriorModel(declaration workspace.Span) bool {
	return slices.ContainsFunc(w.prior.Type.Bindings, func(b *schemaindex.Binding) bool { return declaresPartOf(declaration, b.Model) })
}

// isEmbedded reports whether a prior model embeds the struct of a declaration.
func (w *writer) isEmbedded(declaration workspace.Span) bool {
	return slices.ContainsFunc(w.prior.Type.Bindings, func(b *schemaindex.Binding) bool {
		return declaresPartOf(declaration, b.Model) && !declaration.Contains(b.Model.Body)
	})
}

func declaresPartOf(declaration workspace.Span, m *schemaindex.Model) bool {
	return declaration.Contains(m.Body) || slices.ContainsFunc(m.Fields, func(f *schemaindex.ModelField) bool { return declaration.Contains(f.Span) })
}

// canCopy reports whether the declaration of a prior model, and of each model in it, would compile in today's file.
func (w *writer) canCopy(declaration workspace.Span, seen map[workspace.Span]bool) bool {
	spec := typeSpecAt(declaration)
	if spec == nil || spec.TypeParams != nil || !w.isPriorModel(declaration) {
		return false
	}
	seen[declaration] = true
	for mention, used := range mentionsIn(w.prior.View, declaration.File.Span(spec.Type)) {
		name := mention.Text()[strings.LastIndex(mention.Text(), ".")+1:]
		if w.isPriorModel(used) && !seen[used] && !w.canCopy(used, seen) {
			return false
		}
		if !w.isPriorModel(used) && (w.now.View.Lookup(used.File.PkgPath, "", name) == nil || used.File.PkgPath != w.file.PkgPath && !token.IsExported(name)) {
			return false
		}
	}
	return true
}

// copyOf declares a prior model again, once, and returns its new name. The upgrader's own model serves where it is the same.
func (w *writer) copyOf(declaration workspace.Span, copies map[workspace.Span]string) string {
	if name, ok := copies[declaration]; ok {
		return name
	}
	if w.isLikeUpgradersModel(declaration) && !w.isEmbedded(declaration) {
		return w.model
	}
	spec, file := typeSpecAt(declaration), declaration.File
	name := w.name(spec.Name.Name + "AsOf")
	copies[declaration] = name
	w.declare(func() string {
		body, respelled := file.Span(spec.Type), map[workspace.Span]string{}
		for n := range nodesIn(body) {
			if pkg, member := syntax.Imported(file, n); pkg != "" {
				respelled[file.Span(n)] = w.change.Import(w.file, pkg) + "." + member
			}
		}
		for mention, used := range mentionsIn(w.prior.View, body) {
			if w.isPriorModel(used) {
				respelled[mention] = w.copyOf(used, copies)
			} else if respelled[mention] == "" {
				respelled[mention] = w.change.Import(w.file, file.PkgPath) + "." + mention.Text()
			}
		}
		return fmt.Sprintf("// %s is %s as it was in version %d, which the older upgraders write.\ntype %[1]s %[4]s", name, spec.Name.Name, w.stored, spliced(body, respelled))
	})
	return name
}

// isLikeUpgradersModel reports whether a prior model is for the whole state, and has only the framework's base types.
func (w *writer) isLikeUpgradersModel(declaration workspace.Span) bool {
	root := rootSlot(w.prior.Type.Schema.Root)
	names := fieldNames(w.prior.Type, root.members())
	body, isStruct := typeSpecAt(declaration).Type.(*ast.StructType)
	return isStruct && len(body.Fields.List) == len(names) && slices.ContainsFunc(w.prior.Type.Bindings, func(b *schemaindex.Binding) bool {
		return b.Object == root.attr && declaration.Contains(b.Model.Body) && b.Matches() && !slices.ContainsFunc(b.Model.Fields, func(f *schemaindex.ModelField) bool {
			pkg, name := syntax.Imported(f.TypeSpan.File, syntax.Around(f.TypeSpan)[0])
			return f.Name != names[f.Tag] || pkg != packages["types"] || name != string(root.typ.Attrs[f.Tag].Kind)
		})
	})
}

func typeSpecAt(declaration workspace.Span) *ast.TypeSpec {
	for _, n := range syntax.Around(declaration) {
		if spec, ok := n.(*ast.TypeSpec); ok {
			return spec
		}
	}
	return nil
}

// spliced returns the text of some code with parts of it replaced.
func spliced(code workspace.Span, replacements map[workspace.Span]string) string {
	var text strings.Builder
	done := code.Start
	for _, part := range slices.SortedFunc(maps.Keys(replacements), workspace.Span.Compare) {
		text.WriteString(code.File.Text[done:part.Start] + replacements[part])
		done = part.End
	}
	return text.String() + code.File.Text[done:code.End]
}
