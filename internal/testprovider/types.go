package testprovider

import (
	"cmp"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"
)

// A kind is a kind of type with a schema, and what the framework asks of it.
type kind struct {
	iface   string   // its interface
	list    string   // the provider's method that registers it
	methods []string // those that it must have, besides Metadata and Schema
}

// kinds is keyed by the framework's package.
var kinds = map[string]kind{
	"resource":   {"Resource", "Resources", []string{"Create", "Read", "Update", "Delete"}},
	"datasource": {"DataSource", "DataSources", []string{"Read"}},
	"ephemeral":  {"EphemeralResource", "EphemeralResources", []string{"Open"}},
	"action":     {"Action", "Actions", []string{"Invoke"}},
}

const settle = `
func settle(plan tftypes.Value) tftypes.Value {
	state, _ := tftypes.Transform(plan, func(_ *tftypes.AttributePath, v tftypes.Value) (tftypes.Value, error) {
		if v.IsKnown() {
			return v, nil
		}
		if v.Type().Is(tftypes.String) {
			return tftypes.NewValue(v.Type(), "computed"), nil
		}
		return tftypes.NewValue(v.Type(), nil), nil
	})
	return state
}
`

// A pkg is what one folder of a fixture declares, and the text of what it lacks.
type pkg struct {
	declared map[string]bool     // "name" or "type.method"
	embeds   map[string][]string // by struct
	schemas  map[string]string   // the framework's package, by each type with a Schema method
	supplied strings.Builder
}

// completeTypes supplies the provider, and whatever the types with a Schema method lack.
func (files Files) completeTypes() {
	packages := map[string]*pkg{providerDir: newPkg()}
	for _, name := range files.GoFiles() {
		dir := path.Dir(name)
		packages[dir] = cmp.Or(packages[dir], newPkg())
		packages[dir].read(files[name])
	}
	constructors := map[string][]string{}
	for _, dir := range slices.Sorted(maps.Keys(packages)) {
		p := packages[dir]
		for _, name := range slices.Sorted(maps.Keys(p.schemas)) {
			of := p.schemas[name]
			if _, known := kinds[of]; !known || p.isEmbedded(name) {
				continue
			}
			constructor := p.completeType(name, of)
			if dir != providerDir {
				constructor = path.Base(dir) + "." + constructor
			}
			constructors[of] = append(constructors[of], constructor+",\n")
		}
	}
	if files["main.go"] == template("main.go") {
		packages[providerDir].completeProvider(constructors)
	}
	for dir, p := range packages {
		if p.supplied.Len() > 0 {
			files[dir+"/supplied.go"] = files.withHeader(dir, p.supplied.String())
		}
	}
}

func newPkg() *pkg {
	return &pkg{declared: map[string]bool{}, embeds: map[string][]string{}, schemas: map[string]string{}}
}

func (p *pkg) read(text string) {
	tree, _ := parser.ParseFile(token.NewFileSet(), "", text, parser.SkipObjectResolution)
	ast.Inspect(tree, func(n ast.Node) bool {
		switch n := n.(type) {
		case *ast.FuncDecl:
			p.readFunc(n, text[n.Pos()-1:min(int(n.Type.End())-1, len(text))])
			return false
		case *ast.TypeSpec:
			p.declared[n.Name.Name] = true
			if st, ok := n.Type.(*ast.StructType); ok {
				for _, f := range st.Fields.List {
					if f.Names == nil {
						p.embeds[n.Name.Name] = append(p.embeds[n.Name.Name], typeName(f.Type))
					}
				}
			}
		}
		return true
	})
}

func (p *pkg) readFunc(fn *ast.FuncDecl, header string) {
	if fn.Recv == nil || len(fn.Recv.List) == 0 {
		p.declared[fn.Name.Name] = true
		return
	}
	recv := typeName(fn.Recv.List[0].Type)
	p.declared[recv+"."+fn.Name.Name] = true
	generic := strings.Contains(header, recv+"[")
	if m := schemaRequest.FindStringSubmatch(header); m != nil && fn.Name.Name == "Schema" && !generic {
		p.schemas[recv] = m[1]
	}
}

// typeName returns the first identifier of a type expression.
func typeName(e ast.Expr) string {
	for n := range ast.Preorder(e) {
		if id, ok := n.(*ast.Ident); ok {
			return id.Name
		}
	}
	return ""
}

func (p *pkg) isEmbedded(name string) bool {
	return slices.ContainsFunc(slices.Collect(maps.Values(p.embeds)), func(names []string) bool { return slices.Contains(names, name) })
}

func (p *pkg) has(typ, method string) bool {
	return p.declared[typ+"."+method] || slices.ContainsFunc(p.embeds[typ], func(e string) bool { return e != typ && p.has(e, method) })
}

func (p *pkg) supply(name, format string, args ...any) {
	if !p.declared[name] {
		p.declared[name] = true
		fmt.Fprintf(&p.supplied, "\n"+format+"\n", args...)
	}
}

// supplyMethod supplies a method that takes a request and a response of the framework's package of.
func (p *pkg) supplyMethod(typ, of, method, body string) {
	if p.has(typ, method) {
		return
	}
	p.supply(typ+"."+method, "func (r *%s) %s(ctx context.Context, req %s.%[2]sRequest, resp *%[3]s.%[2]sResponse) {\n%[4]s}", typ, method, of, body)
	if strings.Contains(body, "settle(") {
		p.supply("settle", settle)
	}
}

var wordStart = regexp.MustCompile(`([a-z0-9])([A-Z])`)

func (p *pkg) completeType(name, of string) (constructor string) {
	k := kinds[of]
	if !p.declared[name] {
		p.supply(name, "type %s struct{ client *api.Client }", name)
		p.supplyMethod(name, of, "Configure", "r.client, _ = req.ProviderData.(*api.Client)\n")
	}
	constructor = "New" + strings.ToUpper(name[:1]) + name[1:]
	p.supply(constructor, "func %s() %s.%s { return &%s{} }", constructor, of, k.iface, name)
	suffix := strings.ToLower(wordStart.ReplaceAllString(cmp.Or(strings.TrimSuffix(name, k.iface), name), "${1}_$2"))
	p.supplyMethod(name, of, "Metadata", fmt.Sprintf("resp.TypeName = req.ProviderTypeName + %q\n", "_"+suffix))
	for _, method := range k.methods {
		body := ""
		if method == "Create" || method == "Update" {
			body = "resp.State.Raw = settle(req.Plan.Raw)\n"
		}
		p.supplyMethod(name, of, method, body)
	}
	return constructor
}

func (p *pkg) completeProvider(constructors map[string][]string) {
	name := "exampleProvider"
	for typ, of := range p.schemas {
		if of == "provider" {
			name = typ
		}
	}
	p.supply(name, "type %s struct{}", name)
	p.supply("New", "func New() provider.Provider { return &%s{} }", name)
	p.supplyMethod(name, "provider", "Metadata", "resp.TypeName = \"example\"\n")
	p.supplyMethod(name, "provider", "Schema", "resp.Schema = pschema.Schema{}\n")
	p.supplyMethod(name, "provider", "Configure", "resp.ResourceData = &api.Client{}\nresp.DataSourceData = resp.ResourceData\n"+
		"resp.EphemeralResourceData = resp.ResourceData\nresp.ActionData = resp.ResourceData\n")
	for _, of := range slices.Sorted(maps.Keys(kinds)) {
		if k := kinds[of]; of == "resource" || of == "datasource" || constructors[of] != nil {
			list := fmt.Sprintf("[]func() %s.%s", of, k.iface)
			p.supply(name+"."+k.list, "func (r *%s) %s(context.Context) %s {\nreturn %[3]s{\n%s}\n}", name, k.list, list, strings.Join(constructors[of], ""))
		}
	}
}
