package flow

import (
	"fmt"
	"slices"

	"github.com/tfpf-ls/tfpf-ls/internal/trigger"
	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
)

// A Certainty says how much must be assumed for something to happen. A greater one is surer.
type Certainty uint8

// The certainties.
const (
	Refuted  Certainty = iota // it cannot happen
	Doubtful                  // it happens if code that is not understood goes one way; a hint
	Likely                    // it happens if what usually holds does; a warning
	Proven                    // it happens, assuming nothing, or only that some call fails; an error
)

// A Verdict is how surely something happens, with the evidence. Until it is [Verdict.Replayed] it rests on the run on
// all paths, which knows nothing of the other methods. The zero Verdict is Refuted.
type Verdict struct {
	Certainty Certainty
	Trigger   *trigger.Trigger // set by a replay that makes it Likely or Proven
	// Latent is what its Certainty will be once another mistake, which makes an earlier call fail, has been cured.
	Latent Certainty

	claim   *claim    // what is still to be replayed
	ways    []Verdict // or else several such verdicts, of which any will do
	assumed []Assumption
}

// Advice is the verdict on code that works, and may not do what its author meant.
var Advice = Verdict{Certainty: Doubtful}

// Holds reports whether there is anything to report.
func (v Verdict) Holds() bool { return v.Certainty != Refuted }

// IsProven reports whether it assumes nothing, or only that some call fails.
func (v Verdict) IsProven() bool { return v.Certainty == Proven }

// FollowsFailure reports whether a replayed verdict rests on some call returning an error.
func (v Verdict) FollowsFailure() bool {
	return slices.ContainsFunc(v.assumed, func(a Assumption) bool { return a.failure })
}

// SurerThan reports whether it assumes less than another verdict.
func (v Verdict) SurerThan(other Verdict) bool { return v.Certainty > other.Certainty }

// Assuming returns the verdict that is left once more is assumed.
func (v Verdict) Assuming(assumptions ...Assumption) Verdict {
	for _, a := range assumptions {
		v.Certainty, v.assumed = min(v.Certainty, a.surest), append(slices.Clip(v.assumed), a)
	}
	return v
}

// AssumingIf is like Assuming, where the assumption is needed.
func (v Verdict) AssumingIf(needed bool, a Assumption) Verdict {
	if needed {
		return v.Assuming(a)
	}
	return v
}

// An Assumption is something that the source cannot show.
type Assumption struct {
	surest  Certainty // of the verdicts that can rest on it
	clause  string
	site    workspace.Span
	failure bool // it is that a call returns an error
}

// Saying returns the assumption as it applies at one place, in words that fit it.
func (a Assumption) Saying(site workspace.Span, format string, args ...any) Assumption {
	return Assumption{a.surest, fmt.Sprintf(format, args...), site, a.failure}
}

func usually(clause string) Assumption { return Assumption{surest: Likely, clause: clause} }
func perhaps(clause string) Assumption { return Assumption{surest: Doubtful, clause: clause} }

// What usually holds. docs/guesses.md has the reasons.
var (
	BranchIsTaken     = usually("a test that tfpf-ls cannot decide goes the way that leads there")
	FailureMatters    = usually("the code needs what a call that fails unnoticed should have given it")
	NameIsTrue        = usually("the API treats the attribute as its name suggests")
	RefusalIsUnmeant  = usually("the change was meant to force replacement, as others do")
	ModifierIsRight   = usually("the API changes a value where a modifier of the provider's plans an unknown")
	ObjectDrifts      = usually("the object changes outside Terraform")
	APIFillsItIn      = usually("the API gives the attribute a value")
	APIEchoes         = usually("the API returns what it was sent")
	APIKeepsOmitted   = usually("the API keeps a value that a request leaves out")
	ConfigIsGenerated = usually("the configuration is generated from the import, with -generate-config-out")
	ZeroIsInvalid     = usually("the API refuses a value that the attribute's validators refuse")
	BlankIsAccepted   = usually(`the API accepts a call that has "" for an identifier`)
	ZeroIsAValue      = usually("the API tells a zero from a field that is left out")
	validationAccepts = usually("the provider's own validation, which is too complex to follow, accepts the configuration")
)

// What may well not hold.
var (
	PathIsReal       = perhaps("a path through code that was only approximated can be taken")
	Unintended       = perhaps("the author did not mean what the code goes out of its way to do")
	NeedsReporting   = perhaps("a function that has no way to report a failure should have one")
	LocalCallFails   = perhaps("a call that does not reach the API fails")
	MethodNeedsIt    = perhaps("a method without source panics on a nil receiver")
	APIDerivesIt     = perhaps("the API works a value out from what it was sent")
	APIAcceptsIt     = perhaps("the API accepts the request")
	APIStoresIt      = perhaps("the API keeps a value that Read does not take from it")
	ValidatorsAllow  = perhaps("a validator that is not understood lets the argument be left out")
	APIReturnsIt     = perhaps("the API can tell the attribute's value")
	CheckIsNeeded    = perhaps("what the code checks for does happen")
	ZeroDoesHarm     = perhaps("the zero value of a result does harm")
	APIRejectsIt     = perhaps(`the API does not take a zero value for "none"`)
	StateHasItNull   = perhaps("the state has a Computed attribute null")
	CodeLeavesPlan   = perhaps("code that is not understood neither changes a plan nor makes it a replacement")
	MeantForThisType = perhaps("shared code that allows for a missing path expects this type to have it")
	NoCaseAssignsIt  = perhaps("the cases that assign a field are not all there are")
)
