package extract

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/tfpf-ls/tfpf-ls/internal/framework"
	"github.com/tfpf-ls/tfpf-ls/internal/interp"
	"github.com/tfpf-ls/tfpf-ls/internal/interp/cond"
	"github.com/tfpf-ls/tfpf-ls/internal/schemaindex"
	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
)

// An Instance is a type together with the machine that read it, on which its methods can be run.
type Instance struct {
	*framework.Host
	Model *schemaindex.Type
	Value interp.Value // what the provider lists, wrappers included; nil if it could not be made
	// Own has the value behind each of the provider's own validators and plan modifiers, and the function
	// that is given to RequiresReplaceIf.
	Own map[*schemaindex.Call]interp.Value
	// Adopters has the function of each upgrader and mover.
	Adopters map[*schemaindex.Adopter]interp.Value
}

// methodNames are the methods that the framework calls.
var methodNames = strings.Fields(`Metadata Schema ListResourceConfigSchema IdentitySchema Configure ConfigValidators ValidateConfig
	ModifyPlan Create Read Update Delete ImportState UpgradeState UpgradeIdentity MoveState Open Renew Close Invoke List
	RawV5Schemas RawV6Schemas Definition Run`)

// Read evaluates the type's name and schemas. It leaves Provider and Registered to the caller, since they may
// change while the rest stays valid. What reflection works out from Go types alone is costly, and seldom needed where
// a schema spells out its children, so only a schema that is incomplete without it is read again.
func (e *Entry) Read(ctx context.Context, view *workspace.View) *Instance {
	in := e.read(ctx, view, true)
	if schema := in.Model.Schema; in.SkippedTypeWalk && (len(schema.Gaps) > 0 || !schema.Root.Type.Complete()) {
		in = e.read(ctx, view, false)
		in.SkipsTypeWalks = true
	}
	if e.Witness != nil && in.Model.Name == "" && in.needsWrapper() {
		in.allowForWrapper()
	}
	return in
}

// Identify returns a type that has its names and its methods, and no schema. That is much quicker than [Entry.Read].
func (e *Entry) Identify(ctx context.Context, view *workspace.View) *schemaindex.Type {
	in, stop := e.construct(ctx, view, true)
	if stop == nil && e.Kind == schemaindex.ProviderFunction {
		in.Attempt("Metadata", Budget, func() { in.Model.Name, _ = interp.AsString(functionName(in.Host, in.Value)) })
	}
	return in.Model
}

// construct makes the type, and asks it for its name.
func (e *Entry) construct(ctx context.Context, view *workspace.View, skipsTypeWalks bool) (*Instance, *interp.Stop) {
	t := &schemaindex.Type{Kind: e.Kind, Methods: map[string]workspace.Span{}}
	in := &Instance{Host: newHost(ctx, view), Model: t, Own: map[*schemaindex.Call]interp.Value{}, Adopters: map[*schemaindex.Adopter]interp.Value{}}
	in.SkipsTypeWalks = skipsTypeWalks
	stop := in.Attempt("its constructor or Metadata", Budget, func() {
		in.identify(in.Import(e.value))
		if api := APIs[e.Kind]; in.Value != nil && (e.Witness == nil || e.Witness.Recv == "") {
			in.ExpectMethods(in.Value.GoType(), in.Type(api.Package, api.Interface))
		}
		if name, ok := typeName(in.Host, in.Value, e.prefix).(*interp.Const); ok && (e.prefix != "" || e.Kind == schemaindex.ProviderBlock) {
			t.Name, _ = interp.AsString(name)
			t.NameSpan = name.Site
		}
	})
	t.Schema = undetermined(stop)
	return in, stop
}

func (e *Entry) read(ctx context.Context, view *workspace.View, skipsTypeWalks bool) *Instance {
	in, stop := e.construct(ctx, view, skipsTypeWalks)
	t := in.Model
	switch {
	case stop != nil:
	case e.Kind == schemaindex.ProviderFunction:
		in.Attempt("Definition", Budget, func() { in.function(e.prefix) })
	default:
		t.Schema = in.schema(APIs[e.Kind].schema, "Schema")
	}
	if in.Value != nil && e.Kind == schemaindex.Resource {
		if in.Has("IdentitySchema") {
			t.Identity = in.schema("IdentitySchema", "IdentitySchema")
		}
		t.UpgradersOpen = in.Attempt("UpgradeState", Budget, in.upgraders) != nil || t.UpgradersOpen
		t.IdentityUpgradersOpen = in.Attempt("UpgradeIdentity", Budget, in.adoption) != nil || t.IdentityUpgradersOpen
		in.Attempt("MoveState", Budget, in.movers)
	}
	if in.Value != nil && e.Kind == schemaindex.Ephemeral {
		in.Attempt("Renew", Budget, func() { t.Renews = in.serves("Renew") })
	}
	if in.Value != nil {
		t.ConfigValidatorsOpen = in.Attempt("ConfigValidators", Budget, in.configValidators) != nil
	}
	return in
}

// Attempt is [interp.Machine.Run] for a part of the type, and adds the part to Unfollowed if it is given up.
// All work on a type goes through it, so that none is dropped without a word.
func (in *Instance) Attempt(part string, budget interp.Budget, work func()) *interp.Stop {
	stop := in.Run(budget, work)
	if stop != nil && !slices.Contains(in.Model.Unfollowed, part) {
		in.Model.Unfollowed = append(in.Model.Unfollowed, part)
	}
	return stop
}

// Has reports whether the struct beneath any wrappers has one of the framework's methods.
func (in *Instance) Has(method string) bool { return in.Model.Methods[method].IsValid() }

// identify finds the constructor, and the struct beneath any wrappers.
func (in *Instance) identify(v interp.Value) {
	t := in.Model
	in.Value = in.Force(v)
	for range 8 {
		if deferred, ok := v.(*interp.Deferred); ok && deferred.Func.Name != "" {
			t.Constructor = nameOf(in.View.Lookup(deferred.Func.Pkg, "", deferred.Func.Name))
		}
		inner := in.wrapped(in.Force(v))
		if inner == nil {
			break
		}
		v = inner
	}
	goType := in.Force(v).GoType().Deref()
	if goType.Kind() != interp.Named {
		return
	}
	t.GoName, t.GoPackage, t.Decl = goType.Name, goType.Pkg, goType.Span
	for _, name := range methodNames {
		if decl := in.MethodDecl(goType, name); decl != nil && !in.validatesOtherKind(name, decl) {
			t.Methods[name] = nameOf(decl)
		}
	}
}

// validatesOtherKind reports whether a method is a ValidateConfig with another kind's request. That compiles, since the
// method is optional, and the framework never calls it.
func (in *Instance) validatesOtherKind(name string, method *workspace.Decl) bool {
	if name != "ValidateConfig" {
		return false
	}
	params, _ := in.Signature(&interp.Func{Decl: method})
	if len(params) != 3 {
		return false
	}
	kind, ok := kindOf(params[1], func(API) string { return name })
	return ok && kind != in.Model.Kind
}

// wrapped returns the type that v holds in a field of interface type, or nil.
func (in *Instance) wrapped(v interp.Value) interp.Value {
	s := interp.StructOf(v)
	if s == nil {
		return nil
	}
	for i, field := range s.Fields() {
		if s.Written(i) == nil || in.Underlying(field.Type.Deref()).Kind() != interp.InterfaceKind {
			continue
		}
		inner := in.Load(s.Written(i))
		if field.Type.Kind() == interp.PointerKind {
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
func Exchange(h *framework.Host, method interp.Value, prepare func(request, response interp.Value)) interp.Value {
	fn, ok := method.(*interp.Func)
	if !ok {
		return nil
	}
	params, _ := h.Signature(fn)
	if len(params) != 3 || params[2].Kind() != interp.PointerKind {
		return nil
	}
	newStruct := func(t *interp.Type) interp.Pointer {
		return interp.Pointer{Cell: h.NewCell(t, h.Zero(t, workspace.Span{}))}
	}
	request, response := newStruct(params[1]), newStruct(params[2].Elem)
	if prepare != nil {
		prepare(request, response)
	}
	h.Call(fn, interp.Context(), h.Load(request.Cell), response)
	return response
}

// typeName runs Metadata.
func typeName(h *framework.Host, v interp.Value, prefix string) interp.Value {
	response := Exchange(h, h.Method(v, "Metadata"), func(request, _ interp.Value) {
		if s := interp.StructOf(request); s != nil && h.Cell(s, "ProviderTypeName") != nil {
			h.SetField(request, "ProviderTypeName", interp.String(prefix), workspace.Span{})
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
		switch at := in.Model.Methods[method].Or(in.Blame(in.Value)).Or(in.Model.Constructor).Or(in.Model.Decl); {
		case response == nil:
			schema = undetermined(&interp.Stop{Site: at, Reason: "its " + method + " method cannot be read"})
		case in.Path == cond.False:
			schema = undetermined(&interp.Stop{Site: at, Reason: "its " + method + " method never returns"})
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

func undetermined(stop *interp.Stop) *schemaindex.Schema {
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

func (in *Instance) configValidators() {
	if in.Has("ConfigValidators") {
		d := &decoder{Instance: in}
		in.Model.ConfigValidators = d.calls(in.Call(in.Method(in.Value, "ConfigValidators"), interp.Context()), nil, 0).List
		d.resolvePaths(in.Model.Schema.Root)
	}
}
