package runner

// checkpoint returns a function that takes back what the run records from now on. Its inputs and the failures that
// it has asked about stay, since values that are older than the checkpoint remember them.
func (r *Run) checkpoint() (undo func()) {
	saved := *r
	return func() {
		saved.Failures = r.Failures
		*r = saved
	}
}
