package workspace

import "context"

// EditAll is Edit for each path of texts and Remove for each of removed, at the cost of one Refresh however many
// files there are.
func (s *Snapshot) EditAll(ctx context.Context, texts map[string]string, removed []string) (*Snapshot, error) {
	next := s.clone()
	for path, text := range texts {
		next.overlays[path] = overlay{text: text}
	}
	for _, path := range removed {
		next.overlays[path] = overlay{removed: true}
	}
	next.inheritImports(s, func(*Package) bool { return false })
	return next.Refresh(ctx)
}

// Consulted reports whether anybody has asked the snapshot for a package of a dependency so far.
func (s *Snapshot) Consulted(modulePath string) bool {
	for importPath := range s.imported.Range {
		if _, ok := within(modulePath, importPath.(string)); ok {
			return true
		}
	}
	return false
}
