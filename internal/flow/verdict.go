package flow

// A Verdict says how much must be assumed for something to happen. A greater one is surer.
type Verdict uint8

// The verdicts.
const (
	Refuted  Verdict = iota // it cannot happen
	Doubtful                // it happens if code that is not understood goes one way; a hint
	Likely                  // it happens if what usually holds does; a warning
	Proven                  // it happens, assuming nothing, or only that some call fails; an error
)

// Holds reports whether there is anything to report.
func (v Verdict) Holds() bool { return v != Refuted }

// Assuming returns the verdict that is left once something more is assumed.
func (v Verdict) Assuming(a Assumption) Verdict { return min(v, Verdict(a)) }

// AssumingIf is like Assuming, where the assumption is needed.
func (v Verdict) AssumingIf(needed bool, a Assumption) Verdict {
	if needed {
		return v.Assuming(a)
	}
	return v
}

// An Assumption is something that the source cannot show. Its value is the surest verdict that can rest on it.
type Assumption Verdict

// What usually holds.
const (
	BranchIsTaken     = Assumption(Likely) // the code that leads there runs for some reply of the API
	ConversionFails   = Assumption(Likely) // some value does not convert
	FailureMatters    = Assumption(Likely) // the code needs what a call that fails unnoticed should have given it
	RareConfiguration = Assumption(Likely) // somebody writes a configuration that is valid but unusual
	NameIsTrue        = Assumption(Likely) // the API treats an attribute as its name suggests; see guesses.go
)

// What may well not hold.
const (
	PathIsReal      = Assumption(Doubtful) // a path through code that was only approximated can be taken
	Unintended      = Assumption(Doubtful) // the author did not mean what the code goes out of its way to do
	NeedsReporting  = Assumption(Doubtful) // a function that has no way to report a failure should have one
	AnotherMistake  = Assumption(Doubtful) // there is another mistake too, which has its own rule
	LocalCallFails  = Assumption(Doubtful) // a call that does not reach the API fails
	MethodNeedsIt   = Assumption(Doubtful) // a method without source panics on a nil receiver
	APIDerivesIt    = Assumption(Doubtful) // the API works a value out from what it was sent
	APIAcceptsIt    = Assumption(Doubtful) // the API accepts a request without a value
	APIRejectsIt    = Assumption(Doubtful) // the API does not take a zero value for "none"
	StateHasItNull  = Assumption(Doubtful) // the state has a Computed attribute null
	CodeLeavesPlan  = Assumption(Doubtful) // code that is not understood neither changes a plan nor makes it a replacement
	NoCaseAssignsIt = Assumption(Doubtful) // the cases that assign a field are not all there are
)
