package analysis

import (
	"strings"

	"github.com/tfpf-ls/tfpf-ls/internal/hints/suppress"
	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
)

// readAhead reads what a first report is about to need, while the search for types keeps only one processor busy.
// It only fills caches, so nobody need wait for it.
func (r *run) readAhead() {
	if r.focus != nil {
		for _, f := range r.snapshot.Package(r.focus.PkgPath).Files {
			for _, i := range f.Imports {
				if strings.HasPrefix(i.Path, workspace.FrameworkModule+"/") {
					r.snapshot.Package(i.Path)
				}
			}
		}
	}
	for _, p := range r.snapshot.Packages() {
		if r.ctx.Err() == nil && !r.opts.SchemasOnly {
			suppress.Prepare(p.Files)
		}
	}
}

// isFresh reports whether no search for types has ended yet.
func (a *Analyzer) isFresh() bool {
	a.mu.Lock()
	defer a.mu.Unlock()
	return a.catalog == nil
}
