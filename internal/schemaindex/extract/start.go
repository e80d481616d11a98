package extract

import (
	"path"
	"slices"
	"strings"

	"github.com/tfpf-ls/tfpf-ls/internal/schemaindex"
	"github.com/tfpf-ls/tfpf-ls/internal/schemaindex/eval"
	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
)

// start does what the program does before Terraform asks anything: it runs the init functions, which may fill a
// registry, and main, which tells the provider's address.
func (d *discovery) start(home *workspace.Package, provider *schemaindex.Provider) {
	root, linked := home, d.imports(home)
	var mains []*workspace.Package
	for _, p := range d.View.Snapshot().Packages() {
		if p.Name == "main" && p.Lookup("", "main") != nil && slices.ContainsFunc(p.Files, servesProvider) {
			mains = append(mains, p)
		}
	}
	for _, p := range mains {
		if imports := d.imports(p); slices.Contains(imports, home) {
			root, linked = p, imports
			break
		}
	}
	for _, p := range linked {
		for _, init := range p.Inits {
			d.Run(Budget, func() { d.Init(init) })
		}
	}
	if root.Name == "main" {
		provider.Address = d.address(root)
	}
}

func servesProvider(f *workspace.File) bool {
	return slices.ContainsFunc(f.Imports, func(i workspace.Import) bool { return isServer(i.Path) })
}

func isServer(pkg string) bool {
	name := path.Base(pkg)
	return name == "providerserver" || name == "tf5server" || name == "tf6server"
}

// imports returns a package and the packages of the main module that it links, each after its own imports.
func (d *discovery) imports(root *workspace.Package) []*workspace.Package {
	var order []*workspace.Package
	s, visited := d.View.Snapshot(), map[string]bool{root.Path: true}
	var visit func(*workspace.Package)
	visit = func(p *workspace.Package) {
		for _, f := range p.Files {
			for _, i := range f.Imports {
				if strings.HasPrefix(i.Path, s.ModulePath) && !visited[i.Path] {
					visited[i.Path] = true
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
	d.Hooks.Call = func(c *eval.Call) (eval.Value, bool) {
		if c.Name != "Serve" || !isServer(c.Pkg) {
			return nil, false
		}
		name := c.Arg(0)
		if path.Base(c.Pkg) == "providerserver" {
			name = d.Field(c.Arg(2), "Address")
		}
		address, _ = eval.AsString(name)
		return eval.Nil{}, true
	}
	d.Run(Budget, func() { d.Call(d.Lookup(main.Path, "main")) })
	return address
}
