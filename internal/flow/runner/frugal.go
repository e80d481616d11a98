package runner

// executeOrApproximate makes a run on all paths, and reports whether it finished. One that exhausts its budget is
// made afresh, with opaque atoms in the place of the conditions that are large.
func (a *Analysis) executeOrApproximate(r *Run) bool {
	afresh, stopped := *r, false
	exactly := func(work func()) bool {
		stop := a.Run(Budget, work)
		stopped = stop != nil
		return stop == nil
	}
	if finished := a.execute(r, exactly); !stopped {
		return finished
	}
	*r = afresh
	r.frugal = true
	return a.execute(r, func(work func()) bool { return a.Ask(r.Method, work) })
}
