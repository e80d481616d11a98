package extract

import (
	"go/token"
	"regexp"
	"strings"
	"sync"

	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
)

// candidates are the declarations of a package that, by their text, may make or be a type or a provider.
type candidates struct {
	constructors []*workspace.Decl // functions that take at most a context
	schemas      []*workspace.Decl // methods
	providers    []string          // struct names
}

var constructorHeader = regexp.MustCompile(`^func \w+\((\w* ?\w+\.Context)?\) \(?(\w+ )?\w+\.(Resource|DataSource|EphemeralResource|Action|ListResource)(With\w+)?\b`)

func mayConstruct(header string) bool {
	_, results, _ := strings.Cut(header, ")")
	return strings.Contains(results, "Resource") || strings.Contains(results, ".DataSource") || strings.Contains(results, ".Action")
}

func candidatesOf(p *workspace.Package) *candidates {
	found := &candidates{}
	for _, f := range p.Files {
		if !f.UsesFramework() {
			continue
		}
		for _, d := range f.Decls {
			switch {
			case d.Kind != token.FUNC || len(d.Names) == 0:
			case d.Recv == "":
				if header := d.Header(); mayConstruct(header) && constructorHeader.MatchString(header) {
					found.constructors = append(found.constructors, d)
				}
			case d.Names[0] == "Schema" || d.Names[0] == "ListResourceConfigSchema":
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
		if current[p] = f.known[p]; current[p] == nil {
			current[p] = candidatesOf(p)
		}
	}
	f.known = current
	return current
}
