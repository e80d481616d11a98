package extract

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/tfpf-ls/tfpf-ls/internal/schemaindex"
	"github.com/tfpf-ls/tfpf-ls/internal/schemaindex/cond"
	"github.com/tfpf-ls/tfpf-ls/internal/schemaindex/eval"
	"github.com/tfpf-ls/tfpf-ls/internal/schemaindex/sdk"
	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
)

// An Instance is a type together with the machine that read it, on which its methods can be run.
type Instance struct {
	*sdk.Host
	Model *schemaindex.Type
	Value eval.Value // what the provider lists, wrappers included; nil if it could not be made
	// Own has the value behind each of the provider's own validators and plan modifiers, and the function
	// that is given to RequiresReplaceIf.
	Own map[*schemaindex.Call]eval.Value
	// Upgraders has the function of each state upgrader.
	Upgraders map[int64]eval.Value
}

// methodNames are the methods that the framework calls.
var methodNames = strings.Fields(`Metadata Schema ListResourceConfigSchema IdentitySchema Configure ConfigValidators ValidateConfig
	ModifyPlan Create Read Update Delete ImportState UpgradeState MoveState Open Renew Close Invoke List`)

// Read evaluates the type's name and schemas. It leaves Provider and Registered to the caller, since they may
// change while the rest stays valid.
func (e *Entry) Read(ctx context.Context, view *workspace.View) *Instance {
	t := &schemaindex.Type{Kind: e.Kind, Methods: map[string]workspace.Span{}}
	in := &Instance{Host: newHost(ctx, view), Model: t, Own: map[*schemaindex.Call]eval.Value{}, Upgraders: map[int64]eval.Value{}}
	stop := in.Attempt("its constructor or Metadata", Budget, func() {
		in.identify(in.Import(e.value))
		if name, ok := typeName(in.Host, in.Value, e.prefix).(*eval.Const); ok && (e.prefix != "" || e.Kind == schemaindex.ProviderBlock) {
			t.Name, _ = eval.AsString(name)
			t.NameSpan = name.Site
		}
	})
	if t.Schema = undetermined(stop); stop == nil {
		t.Schema = in.schema(APIs[e.Kind].schema, "Schema")
	}
	if in.Value != nil && e.Kind == schemaindex.Resource {
		if in.Has("IdentitySchema") {
			t.Identity = in.schema("IdentitySchema", "IdentitySchema")
		}
		t.UpgradersOpen = in.Attempt("UpgradeState", Budget, in.upgraders) != nil || t.UpgradersOpen
	}
	if in.Value != nil {
		t.ConfigValidatorsOpen = in.Attempt("ConfigValidators", Budget, in.configValidators) != nil
	}
	return in
}

// Attempt is [eval.Machine.Run] for a part of the type, and adds the part to Unfollowed if it is given up.
// All work on a type goes through it, so that none is dropped without a word.
func (in *Instance) Attempt(part string, budget eval.Budget, work func()) *eval.Stop {
	stop := in.Run(budget, work)
	if stop != nil && !slices.Contains(in.Model.Unfollowed, part) {
		in.Model.Unfollowed = append(in.Model.Unfollowed, part)
	}
	return stop
}

// Has reports whether the struct beneath any wrappers has one of the framework's methods.
func (in *Instance) Has(method string) bool { return in.Model.Methods[method].IsValid() }

// identify finds the constructor, and the struct beneath any wrappers.
func (in *Instance) identify(v eval.Value) {
	t := in.Model
	in.Value = in.Force(v)
	for range 8 {
		if deferred, ok := v.(*eval.Deferred); ok && deferred.Func.Name != "" {
			t.Constructor = nameOf(in.View.Lookup(deferred.Func.Pkg, "", deferred.Func.Name))
		}
		inner := in.wrapped(in.Force(v))
		if inner == nil {
			break
		}
		v = inner
	}
	goType := in.Force(v).GoType().Deref()
	if goType.Kind() != eval.Named {
		return
	}
	t.GoName, t.GoPackage, t.Decl = goType.Name, goType.Pkg, goType.Span
	for _, name := range methodNames {
		if decl := in.MethodDecl(goType, name); decl != nil {
			t.Methods[name] = nameOf(decl)
		}
	}
}

// wrapped returns the type that v holds in a field of interface type, or nil.
func (in *Instance) wrapped(v eval.Value) eval.Value {
	s := eval.StructOf(v)
	if s == nil {
		return nil
	}
	for i, field := range s.Fields() {
		if s.Written(i) == nil || in.Underlying(field.Type.Deref()).Kind() != eval.InterfaceKind {
			continue
		}
		inner := in.Load(s.Written(i))
		if field.Type.Kind() == eval.PointerKind {
			inner = in.Deref(inner)
		}
		if in.MethodDecl(in.Force(inner).GoType(), APIs[in.Model.Kind].schema) != nil {
			return inner
		}
	}
	return nil
}

// nameOf returns where a function is named in its declaration.
func nameOf(d *workspace.Decl) workspace.Span {
	if d == nil {
		return workspace.Span{}
	}
	header, from := d.Header(), len("func")
	if d.Recv != "" {
		from = strings.IndexByte(header, ')')
	}
	start := int(d.Span.Start) + from + strings.Index(header[from:], d.Names[0])
	return d.File().Range(start, start+len(d.Names[0]))
}

// Exchange calls a method that takes a context, a request and a pointer to a response, after prepare has filled
// those two in. It returns the response, or nil if v has no such method.
func Exchange(h *sdk.Host, method eval.Value, prepare func(request, response eval.Value)) eval.Value {
	fn, ok := method.(*eval.Func)
	if !ok {
		return nil
	}
	params, _ := h.Signature(fn)
	if len(params) != 3 || params[2].Kind() != eval.PointerKind {
		return nil
	}
	newStruct := func(t *eval.Type) eval.Pointer {
		return eval.Pointer{Cell: h.NewCell(t, h.Zero(t, workspace.Span{}))}
	}
	request, response := newStruct(params[1]), newStruct(params[2].Elem)
	if prepare != nil {
		prepare(request, response)
	}
	h.Call(fn, eval.Context(), h.Load(request.Cell), response)
	return response
}

// typeName runs Metadata.
func typeName(h *sdk.Host, v eval.Value, prefix string) eval.Value {
	response := Exchange(h, h.Method(v, "Metadata"), func(request, _ eval.Value) {
		if s := eval.StructOf(request); s != nil && h.Cell(s, "ProviderTypeName") != nil {
			h.SetField(request, "ProviderTypeName", eval.String(prefix), workspace.Span{})
		}
	})
	if response == nil {
		return nil
	}
	return h.Field(response, "TypeName")
}

func (in *Instance) schema(method, field string) (schema *schemaindex.Schema) {
	stop := in.Attempt(method, Budget, func() {
		response := Exchange(in.Host, in.Method(in.Value, method), nil)
		switch at := in.Model.Methods[method].Or(in.Blame(in.Value)).Or(in.Model.Constructor); {
		case response == nil:
			schema = undetermined(&eval.Stop{Site: at, Reason: "its " + method + " method cannot be read"})
		case in.Path == cond.False:
			schema = undetermined(&eval.Stop{Site: at, Reason: "its " + method + " method never returns"})
		default:
			schema = in.decode(in.Field(response, field), at)
		}
	})
	if stop != nil {
		stop.Site = stop.Site.Or(in.Model.Methods[method])
		return undetermined(stop)
	}
	return schema
}

func undetermined(stop *eval.Stop) *schemaindex.Schema {
	root := &schemaindex.Attribute{Nesting: schemaindex.SingleNested, Open: true, Type: &schemaindex.DataType{Kind: schemaindex.Object, Open: true}}
	if stop == nil {
		return &schemaindex.Schema{Root: root}
	}
	return &schemaindex.Schema{Root: root, Gaps: []schemaindex.Gap{{Attribute: root, Children: true, Span: stop.Site, Reason: stop.Reason}}}
}

// gapAt blames a piece of code, and quotes it.
func gapAt(site workspace.Span) schemaindex.Gap {
	code := strings.TrimSpace(site.FirstLine().Text())
	if runes := []rune(code); len(runes) > 60 {
		code = string(runes[:60]) + "…"
	}
	if code == "" {
		return schemaindex.Gap{Span: site, Reason: "it depends on code that cannot be evaluated"}
	}
	return schemaindex.Gap{Span: site.FirstLine(), Reason: fmt.Sprintf("it depends on %s, which cannot be evaluated", code)}
}

func (in *Instance) upgraders() {
	t := in.Model
	if !in.Has("UpgradeState") {
		return
	}
	for _, e := range in.Elems(in.Call(in.Method(in.Value, "UpgradeState"), eval.Context())) {
		version, known := eval.AsInt(e.Key)
		if !known || !in.Must(e.When) {
			t.UpgradersOpen = true
			continue
		}
		upgrader := in.Load(e.Cell)
		t.Upgraders, in.Upgraders[version] = append(t.Upgraders, version), in.Field(upgrader, "StateUpgrader")
		if prior, ok := in.Field(upgrader, "PriorSchema").(eval.Pointer); ok {
			if t.PriorSchemas == nil {
				t.PriorSchemas = map[int64]*schemaindex.Schema{}
			}
			paths := t.Paths // validators of a prior schema never run
			t.PriorSchemas[version] = in.decode(in.Load(prior.Cell), e.Cell.Site)
			t.Paths = paths
		}
	}
	slices.Sort(t.Upgraders)
}

func (in *Instance) configValidators() {
	if in.Has("ConfigValidators") {
		d := &decoder{Instance: in}
		in.Model.ConfigValidators = d.calls(in.Call(in.Method(in.Value, "ConfigValidators"), eval.Context()), nil, 0).List
		d.resolvePaths(in.Model.Schema.Root)
	}
}
