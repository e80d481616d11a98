package upgrade

import (
	"fmt"
	"go/ast"
	"go/token"
	"slices"
	"strconv"
	"strings"

	"github.com/tfpf-ls/tfpf-ls/internal/edit"
	"github.com/tfpf-ls/tfpf-ls/internal/schemaindex"
	"github.com/tfpf-ls/tfpf-ls/internal/syntax"
	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
)

// The framework calls one upgrader, and expects today's version of it. So an older upgrader that writes the prior
// version is chained to the new one. One that has moved on with the resource's code stays, and is the author's to finish.

// An older is an upgrader from before the prior version.
type older struct {
	*schemaindex.Adopter
	code     reach
	models   []workspace.Span // the declarations of the resource's own models that the code uses
	isPinned bool             // but for those, it certainly writes the prior version
}

const chainFormat = `// %[1]s runs an upgrader that writes version %[2]d, and then %[3]s.
// The framework does not chain them.
func %[1]s(older resource.StateUpgrader) resource.StateUpgrader {
	return resource.StateUpgrader{
		PriorSchema: older.PriorSchema,
		StateUpgrader: func(ctx context.Context, req resource.UpgradeStateRequest, resp *resource.UpgradeStateResponse) {
			between := resource.UpgradeStateResponse{State: tfsdk.State{Schema: *%[4]s()}}
			older.StateUpgrader(ctx, req, &between)
			resp.Diagnostics.Append(between.Diagnostics...)
			if resp.Diagnostics.HasError() {
				return
			}
			if between.DynamicValue != nil {
				raw, err := between.DynamicValue.Unmarshal(between.State.Schema.Type().TerraformType(ctx))
				if err != nil {
					resp.Diagnostics.AddError("Unable to Upgrade the State to Version %[2]d", err.Error())
					return
				}
				between.State.Raw = raw
			}
			%[3]s(ctx, resource.UpgradeStateRequest{State: &between.State}, resp)
		},
	}
}`

func (w *writer) keepOlderUpgraders() (amendments []amendment) {
	all := w.olderUpgraders()
	// Upgraders may share code, so all of them get copies of the models, or none.
	var code reach
	canFreeze := true
	for _, o := range all {
		if len(o.models) > 0 {
			code, canFreeze = append(code, o.code...), canFreeze && o.isPinned
		}
	}
	isFrozen := canFreeze && w.freeze(code)
	var chain string
	var schemas reach
	for _, o := range all {
		if !o.isPinned || len(o.models) > 0 && !isFrozen {
			amendments = append(amendments, amendment{Adopter: o.Adopter, remark: w.leave(o)})
			continue
		}
		if chain == "" {
			chain = w.name(w.resource + "UpgraderVia")
			w.declare(func() string { return w.code(chainFormat, chain, w.stored, w.runner, w.schema) })
		}
		if w.readsTodaysSchema(o.Adopter) {
			schemas, w.Detached = append(schemas, w.replaceableSchema(o.Adopter)), append(w.Detached, o.Version)
		}
		amendments = append(amendments, amendment{Adopter: o.Adopter, wrapper: chain})
		w.Settled = append(w.Settled, slices.DeleteFunc(slices.Clone(o.code), w.isLiveModel)...)
	}
	w.detach(schemas)
	return amendments
}

// WithoutUpgradersModels returns a copy of the resource that lacks the bindings of the structs which only upgraders write.
// Those describe the version that is about to become the prior one, so a change of the schema must leave them alone.
func (s Source) WithoutUpgradersModels() *schemaindex.Type {
	var code reach
	for _, a := range s.Type.Adopters {
		if a.Kind == schemaindex.StateUpgrader {
			code = append(code, reachedFrom(s.View, a.Function)...)
		}
	}
	t := new(*s.Type)
	t.Bindings = slices.DeleteFunc(slices.Clone(t.Bindings), func(b *schemaindex.Binding) bool {
		isElsewhere := func(site workspace.Span) bool { return !code.contains(site) }
		return !b.Read && !isElsewhere(b.Site) && !slices.ContainsFunc(b.Sites, isElsewhere)
	})
	return t
}

func (w *writer) olderUpgraders() (all []older) {
	for _, a := range w.now.Type.Adopters {
		if a.Kind != schemaindex.StateUpgrader || a.Version >= w.stored {
			continue
		}
		o := older{Adopter: a, code: reachedFrom(w.now.View, entryValue(a), a.Literal, a.Function)}
		o.isPinned = a.Function.IsValid() && slices.Contains(w.prior.Type.Upgraders, a.Version) && (!w.readsTodaysSchema(a) || w.replaceableSchema(a).IsValid())
		for _, code := range o.code {
			switch {
			case w.isLiveModel(code):
				o.models = append(o.models, code)
			case code.Contains(w.now.Type.Schema.Root.Literal):
				o.isPinned = false
			case code.Contains(a.Function) || w.namesAttribute(code) || usesFrameworkValues(code):
				o.isPinned = o.isPinned && !w.differs(code)
			}
		}
		all = append(all, o)
	}
	return all
}

// namesAttribute reports whether code names a part of today's schema.
func (w *writer) namesAttribute(code workspace.Span) bool {
	t := w.now.Type
	return slices.ContainsFunc(t.Refs, func(ref schemaindex.Ref) bool {
		return code.Contains(ref.Use.Or(ref.Span)) && ref.Attribute.Within(t.Schema.Root)
	})
}

// usesFrameworkValues reports whether a function, a variable or a constant names the framework's types or values.
// If that has changed, it is likely to fit today's schema and not the prior one.
func usesFrameworkValues(code workspace.Span) bool {
	if code.Decl().Kind == token.TYPE {
		return false
	}
	for n := range nodesIn(code) {
		if pkg, _ := syntax.Imported(code.File, n); pkg == packages["attr"] || strings.HasPrefix(pkg, packages["types"]) {
			return true
		}
	}
	return false
}

// isLiveModel reports whether a declaration is of a struct that follows today's schema, since a method reads that into it.
func (w *writer) isLiveModel(code workspace.Span) bool {
	t := w.now.Type
	_, isType := edit.NodeAt(code).(*ast.TypeSpec)
	return isType && slices.ContainsFunc(t.Bindings, func(b *schemaindex.Binding) bool {
		return b.Read && b.Object.Within(t.Schema.Root) && declaresPartOf(code, b.Model)
	})
}

// leave returns the comment for an upgrader that has to write the new version itself.
func (w *writer) leave(o older) string {
	var changed []string
	old, now := rootSlot(w.prior.Type.Schema.Root), rootSlot(w.target)
	for _, m := range now.members() {
		if old.typ.Attrs[m.name] == nil {
			w.initialize(o, m)
		}
		if old.typ.Attrs[m.name] == nil || !alike(old.member(m.name), m) {
			changed = append(changed, strconv.Quote(m.name))
		}
	}
	for _, m := range old.lacking(now) {
		changed = append(changed, strconv.Quote(m.name))
	}
	decision := fmt.Sprintf("The upgrader for version %d depends on today's code, so it is not chained to %s. Check that it writes version %d", o.Version, w.runner, w.Version)
	if len(changed) > 0 {
		decision += ", which differs in " + strings.Join(changed, ", ")
	}
	return w.decide("%s.", decision)
}

// initialize gives a new attribute its first value in an upgrader's literals of the model, where the zero value will not do.
func (w *writer) initialize(o older, added slot) {
	value := w.defaultOf(added)
	if value == "" && added.typ.Kind.HasParts() {
		value = w.change.Null(w.file, added.typ)
	}
	for _, field := range w.now.Type.ModelFields(added.attr) {
		pkg, name := syntax.Imported(field.TypeSpan.File, edit.NodeAt(field.TypeSpan))
		if value == "" || pkg != packages["types"] || name != string(added.typ.Kind) {
			continue
		}
		for mention, declaration := range mentionsIn(w.now.View, o.Function) {
			literal, ok := syntax.Around(mention)[1].(*ast.CompositeLit)
			if ok && declaration.Contains(field.Span) && !syntax.Has(literal, func(n ast.Node) bool { return syntax.IsName(n, field.Name) }) {
				w.change.SetField(mention.File.Span(literal), field.Name, value)
			}
		}
	}
}
