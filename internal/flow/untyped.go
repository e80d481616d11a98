package flow

import "github.com/tfpf-ls/tfpf-ls/internal/interp"

// FollowsFailedSearch reports whether the value stays zero unless a loop over a list in a reply finds the element that it looks for.
func (u Untyped) FollowsFailedSearch() bool {
	m := u.Method
	converted := m.Given(u.IsConverted, Succeeds, NoCallFails)
	for atom, empty := range m.logic().Atoms(u.when) {
		list, ok := atom.About.(*interp.Undetermined)
		if !ok || !interp.AsksIfEmpty(atom) || list.Call == nil || !list.Call.Remote {
			continue
		}
		none, some := converted.Given(paths(empty)), converted.Given(paths(empty.Not()))
		if none.May(u) && none.Always(u) && some.May(u) && !some.Always(u) {
			return true
		}
	}
	return false
}
