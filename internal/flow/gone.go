package flow

// Removals returns the calls with which the method removes the resource from the state.
func (m *Method) Removals() []Write {
	return where(m.Writes(), func(w Write) bool { return w.Function == "RemoveResource" && w.Target == "resp.State" })
}
