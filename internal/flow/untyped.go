package flow

import "github.com/tfpf-ls/tfpf-ls/internal/interp"

// FollowsEmptyReply reports whether the value stays zero whenever some list in a reply is empty, as when only a loop
// over that list assigns it.
func (u Untyped) FollowsEmptyReply() bool {
	m := u.Method
	for atom, empty := range m.logic().Atoms(u.when) {
		list, ok := atom.About.(*interp.Undetermined)
		if !ok || !interp.AsksEmpty(atom) || list.Call == nil || !list.Call.Remote {
			continue
		}
		if converted := m.Given(u.IsConverted, Succeeds, NoCallFails, paths(empty)); converted.May(u) && converted.Always(u) {
			return true
		}
	}
	return false
}
