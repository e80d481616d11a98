package extract

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tfpf-ls/tfpf-ls/internal/framework"
	"github.com/tfpf-ls/tfpf-ls/internal/interp"
	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
)

// start runs the init functions of the program that serves a provider, since they may fill a registry.
// It returns the program's main package, or nil if there is none.
func (d *discovery) start(home *workspace.Package) (main *workspace.Package) {
	var linked []*workspace.Package
	for _, p := range d.snapshot.Packages() {
		if main == nil && p.Name == "main" && p.Lookup("", "main") != nil && slices.ContainsFunc(p.Files, servesProvider) {
			linked = d.imports(p)
			if slices.Contains(linked, home) {
				main = p
			}
		}
	}
	if main == nil {
		linked = d.imports(home)
	}
	for _, p := range linked {
		for _, init := range p.Inits {
			d.unstarted = cmp.Or(d.unstarted, d.attempt(init.Span, Budget, func() { d.Init(init) }))
		}
	}
	return main
}

// served runs main until it hands the framework a provider of a type, and returns that or nil.
func (d *discovery) served(main *workspace.Package, t *interp.Type) (provider interp.Value) {
	defer func() { d.Hooks.Call = d.deferConstructors }()
	d.Hooks.Call = func(c *interp.Call) (interp.Value, bool) {
		if !isServer(c.Pkg) {
			return d.deferConstructors(c)
		}
		for _, arg := range c.Args {
			if _, isFactory := arg.(*interp.Func); isFactory {
				arg = d.Call(arg)
			}
			if arg.GoType().Deref().Identical(t) && interp.StructOf(arg) != nil {
				provider = d.Import(d.Export(arg))
				d.Abandon("found")
			}
		}
		return d.Derive(nil, c.Site), true
	}
	// If this is given up, the lists stay open as the provider's own constructor left them.
	d.Run(ListBudget, func() { d.Call(d.Lookup(main.Path, "main")) })
	return provider
}

func servesProvider(f *workspace.File) bool {
	return slices.ContainsFunc(f.Imports, func(i workspace.Import) bool { return isServer(i.Path) })
}

const providerServerPkg = framework.Framework + "/providerserver"

func isServer(pkg string) bool {
	const protocols = "github.com/hashicorp/terraform-plugin-go/"
	return pkg == providerServerPkg || pkg == protocols+"tfprotov5/tf5server" || pkg == protocols+"tfprotov6/tf6server"
}

// imports returns a package and the packages of the main module that it links, each after its own imports.
func (d *discovery) imports(root *workspace.Package) []*workspace.Package {
	var order []*workspace.Package
	s, visited := d.snapshot, map[string]bool{root.Path: true}
	var visit func(*workspace.Package)
	visit = func(p *workspace.Package) {
		for _, f := range p.Files {
			for _, i := range f.Imports {
				if strings.HasPrefix(i.Path, s.ModulePath) && !visited[i.Path] {
					visited[i.Path] = true
					if !s.Matches(i.Path) {
						d.View.Files(i.Path) // only the view tells of changes to such a package
					}
					if imported := s.Relevant(i.Path); imported != nil {
						visit(imported)
					}
				}
			}
		}
		order = append(order, p)
	}
	visit(root)
	return order
}

// address runs main, without following it into other packages, until it serves the provider.
func (d *discovery) address(main *workspace.Package) (address string) {
	hooks := d.Hooks
	defer func() { d.Hooks = hooks }()
	d.Follows = func(decl *workspace.Decl) bool { return decl.File().PkgPath == main.Path }
	d.Hooks.Call = func(c *interp.Call) (interp.Value, bool) {
		if c.Name != "Serve" || !isServer(c.Pkg) {
			return nil, false
		}
		name := c.Arg(0)
		if c.Pkg == providerServerPkg {
			name = d.Field(c.Arg(2), "Address")
		}
		address, _ = interp.AsString(name)
		return interp.Nil{}, true
	}
	d.Run(Budget, func() { d.Call(d.Lookup(main.Path, "main")) }) // if it is given up, the address is undetermined
	return address
}
