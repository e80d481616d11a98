package extract

import (
	"go/ast"
	"go/token"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/tfpf-ls/tfpf-ls/internal/framework"
	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
)

// candidates are the declarations of a package that, by their text, may make or be a type or a provider.
type candidates struct {
	constructors []*workspace.Decl // functions that take at most a context
	schemas      []*workspace.Decl // methods
	providers    []string          // struct names
}

// constructorHeader matches a function of at most one parameter whose first result is an interface of a kind of type.
// It captures the package names, and the comma before a second result. Parsing each header would be too slow.
var constructorHeader = regexp.MustCompile(strings.ReplaceAll(
	`^func +NAME\((?:(?:NAME +)?(NAME)\.Context)?\) +\(?(?:NAME +)?(NAME)\.(?:Resource|DataSource|EphemeralResource|Action|ListResource)(?:With\w+)?\b(,?)`,
	"NAME", `[\pL\pN_]+`))

// constructs reports whether a function takes at most a context and returns a type, and whether it also returns an error.
func constructs(d *workspace.Decl) (ok, mayFail bool) {
	header := d.Header()
	if _, results, _ := strings.Cut(header, ")"); !strings.Contains(results, "Resource") && !strings.Contains(results, ".DataSource") && !strings.Contains(results, ".Action") {
		return false, false
	}
	match := constructorHeader.FindStringSubmatch(header)
	if match == nil {
		return false, false
	}
	imports := func(name, prefix string) bool {
		return slices.ContainsFunc(d.File().Imports, func(i workspace.Import) bool { return i.Name == name && strings.HasPrefix(i.Path, prefix) })
	}
	return (match[1] == "" || imports(match[1], "context")) && imports(match[2], framework.Framework+"/"), match[3] != ""
}

// makes reports whether a function has a literal of a struct type of its own package.
func makes(d *workspace.Decl, structName string) bool {
	if !strings.Contains(d.Span.Text(), structName+"{") {
		return false
	}
	syntax := d.Syntax()
	if syntax.Broken {
		return false
	}
	for n := range ast.Preorder(syntax.Node) {
		if literal, ok := n.(*ast.CompositeLit); ok {
			if id, ok := literal.Type.(*ast.Ident); ok && id.Name == structName {
				return true
			}
		}
	}
	return false
}

func isFunction(d *workspace.Decl) bool { return d.Kind == token.FUNC && len(d.Names) > 0 }

func isSchemaMethod(d *workspace.Decl) bool {
	return d.Names[0] == "Schema" || d.Names[0] == "ListResourceConfigSchema"
}

func candidatesOf(p *workspace.Package) *candidates {
	found := &candidates{}
	for _, f := range p.Files {
		if !f.UsesFramework() {
			continue
		}
		for _, d := range f.Decls {
			switch {
			case !isFunction(d):
			case d.Recv == "":
				if ok, _ := constructs(d); ok {
					found.constructors = append(found.constructors, d)
				}
			case isSchemaMethod(d):
				found.schemas = append(found.schemas, d)
			case d.Names[0] == "Resources" && p.Lookup(d.Recv, "DataSources") != nil:
				found.providers = append(found.providers, d.Recv)
			}
		}
	}
	return found
}

// A Finder discovers types in successive snapshots, and searches again only the packages that changed.
// The zero Finder is ready to use, and is safe for concurrent use.
type Finder struct {
	mu    sync.Mutex
	known map[*workspace.Package]*candidates
}

// Fork returns a finder that starts with what f knows.
func (f *Finder) Fork() Finder {
	f.mu.Lock()
	defer f.mu.Unlock()
	return Finder{known: f.known} // the map is replaced, and never changed
}

func (f *Finder) candidates(packages []*workspace.Package) map[*workspace.Package]*candidates {
	f.mu.Lock()
	defer f.mu.Unlock()
	current := make(map[*workspace.Package]*candidates, len(packages))
	for _, p := range packages {
		current[p] = f.known[p]
		if current[p] == nil {
			current[p] = candidatesOf(p)
		}
	}
	f.known = current
	return current
}
