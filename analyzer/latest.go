package analyzer

import (
	"context"
	"go/token"
	"reflect"
	"sync"

	"github.com/tfpf-ls/tfpf-ls/internal/config"
)

// A latest is the last examination of one module. A process may run a driver again after an edit, and each run
// brings a file set of its own, so the disk is looked at again only for a new file set.
type latest struct {
	mu     sync.Mutex
	fset   *token.FileSet // of the run that last asked
	module *module        // nil at first, and with an error
	err    error
}

var latestByRoot sync.Map

// currentReports returns a module's reports for one run of a driver. It examines the module again only if that has changed.
func currentReports(root string, fset *token.FileSet) ([]report, error) {
	entry, _ := latestByRoot.LoadOrStore(root, new(latest))
	l := entry.(*latest)
	l.mu.Lock()
	defer l.mu.Unlock()
	ctx := context.Background()
	if l.fset != fset && (l.module == nil || !l.module.isCurrent(ctx)) {
		l.module, l.err = examine(ctx, root)
	}
	l.fset = fset
	if l.err != nil {
		return nil, l.err
	}
	return l.module.reports, nil
}

// isCurrent reports whether the disk still holds the source and the settings that were examined.
func (m *module) isCurrent(ctx context.Context) bool {
	if m.snapshot == nil {
		return false
	}
	settings, err := config.Load(m.root)
	if err != nil || !reflect.DeepEqual(settings, m.settings) {
		return false
	}
	fresh, err := m.snapshot.Refresh(ctx)
	return err == nil && fresh == m.snapshot
}
