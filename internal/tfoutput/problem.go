// Package tfoutput reads what Terraform and OpenTofu print, as people paste it, into plain data. It knows no Go source and no schemas.
package tfoutput

// A Problem is one error in the output, or one attribute that a plan changes.
type Problem struct {
	Kind  Kind
	Title string // as printed, such as "Provider produced inconsistent result after apply"
	Says  string // what is wrong, on one line and with values as HCL has them, such as `was null, but now ""`

	Address string // of the instance, such as `module.a.lab_group.b["c"]`; "" if the output has none
	Type    string // with the prefix of its mode, such as "lab_group", "data.lab_group" or "function.parse"; "" if the output has none
	Path    Path   // empty if the output names no attribute. A FailedConversion's may start below the root, as that of ElementsAs does

	Change Change
	// Before and After are the planned value and the result. In an InvalidPlan they are the configured value and the planned one,
	// and in an UnsettledPlan the refreshed value and the planned one. With Vanished and Appeared, only one is shown.
	Before, After Value
	Prior         Value // in an InvalidPlan, the value in the state

	Replaces   bool        // in an UnsettledPlan, the change forces replacement
	Conversion *Conversion // only in a FailedConversion
	Stack      []Frame     // only in a Panic: the goroutine that panicked, innermost call first; empty if the output lacks it
	Call       string      // in a Panic, the call of the protocol that got no answer, such as "ApplyResourceChange"; or ""
}

// A Kind is a kind of Problem.
type Kind uint8

// The kinds of problem.
const (
	Other                 Kind = iota // an error that is not known here, with no more than its title, its words and its address
	InconsistentResult                // Create or Update returned something other than the plan
	InconsistentFinalPlan             // the plan during apply differs from the one that was shown
	InvalidPlan                       // the plan differs from the configuration
	InvalidResult                     // a result has an unknown value, or another that it may not have
	FailedConversion                  // the framework could not convert between a value and a Go type
	Panic                             // the provider crashed
	UnsettledPlan                     // a plan has a change, which is taken to be unwanted
)

// A Change is the way in which a value differs from what it should be.
type Change uint8

// The ways to differ.
const (
	Unstated  Change = iota // the output does not say
	Replaced                // one value stands in the place of another, null and unknown included
	Vanished                // the collection at the path lost an element; for a set, Before is that element
	Appeared                // it gained one; for a set, After is that element
	Resized                 // it has another number of elements: Before and After are the numbers
	Reordered               // a plan takes elements out of the list at the path, and puts the same ones in elsewhere
	Retyped                 // a dynamic value has another type
	Concealed               // the attribute is sensitive, or holds one that is, so the output does not say what differs
)

// A Conversion is what the framework says of a conversion that failed.
type Conversion struct {
	Failure Failure
	// Reading is from a Terraform value into Go, as Get does, and Writing is the reverse. Both are false if the output does not say.
	Reading, Writing bool
	GoType           string // the target or the struct, such as "[]string" or "provider.ruleModel"
	// OnlyInGo and OnlyInObject are the names that one side of a FieldMismatch lacks.
	OnlyInGo, OnlyInObject []string
	// Expected and Received are the two types of a TypeMismatch, as printed.
	Expected, Received string
}

// A Failure is a reason why a conversion fails.
type Failure uint8

// The reasons.
const (
	OtherFailure     Failure = iota
	UnhandledUnknown         // the Go type cannot hold an unknown value
	UnhandledNull            // nor null
	FieldMismatch            // the struct's tags, or the keys of a map of values, are not the object's attributes
	TypeMismatch             // the value has another type than the schema or its collection
	MissingType              // a collection or object is Go's zero value, which has no element or attribute types
	BadTag                   // a field has no tfsdk tag, or an invalid one
)

// A Frame is one call in a stack.
type Frame struct {
	Package  string // the import path
	Function string // such as "(*groupResource).Read" or "flatten.func1"
	File     string // as it was on the machine that built the provider, with forward slashes
	Line     int
}
