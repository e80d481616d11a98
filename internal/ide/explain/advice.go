package explain

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tfpf-ls/tfpf-ls/internal/schemaindex"
	"github.com/tfpf-ls/tfpf-ls/internal/tfoutput"
)

// This file says what must have happened, and what maintainers usually do about it.

const (
	keepPrior     = "Keep the value that was planned, or that was in the state, where the API does not return it."
	keepBlank     = "When the API returns nothing, keep the null or the empty value that was planned or in the state."
	makeComputed  = "If the API has a default, make the attribute Computed as well, with a Default if that never varies."
	checkRequest  = "Check that the request carries the value: omitempty drops \"\", 0 and false, and Update may not send the field at all."
	useSemantics  = "If the two values mean the same, keep the configured one: give the attribute a custom type with semantic equality, or compare before assigning."
	refuseValue   = "If the API does not accept the value, refuse it with a validator."
	waitForAPI    = "If the API takes time to show a change, wait for it before reading back."
	keepOrder     = "If the order means nothing to the API, use a set, or put the reply's elements in the order of the plan or the state."
	keepOwn       = "Save only the elements that the configuration manages, and keep a planned one that the API leaves out."
	dropPromise   = "Drop the modifier that keeps the old value, or plan an unknown whenever the value can change."
	matchField    = "Give the model's field the type of its attribute."
	useCollection = "Make every collection and object with its types, as types.ListNull(types.StringType) does, and take those from one function that the schema shares."
)

// advice returns the summary and the cures.
func (q *inquiry) advice() (summary string, cures []string) {
	name := nameOf(q.attr)
	switch q.problem.Kind {
	case tfoutput.InconsistentResult:
		return q.adviceOnResult()
	case tfoutput.UnsettledPlan:
		return q.adviceOnRefresh()
	case tfoutput.InvalidPlan:
		return "The provider planned a value for " + name + " that is not the configured one. The API has no part in that: a default, a plan modifier, ModifyPlan or a custom type did it.", []string{
			"Plan a value only for a Computed attribute, and only where its configuration is null.",
			"To hide a difference in spelling, use a custom type with semantic equality, and not a plan modifier.",
		}
	case tfoutput.InconsistentFinalPlan:
		return "Terraform plans again during the apply, and " + name + " then came out differently. Either the plan depends on something that changed in between, or an unknown input was taken for a known one.", []string{
			"Plan an unknown for whatever depends on the time, on chance, on the API or on an unknown input, and set it in Create and Update.",
			"If the value comes from another resource, explain that one: it planned one value and returned another.",
		}
	case tfoutput.InvalidResult:
		return q.adviceOnInvalidResult()
	case tfoutput.FailedConversion:
		return q.adviceOnConversion()
	case tfoutput.Panic:
		return q.adviceOnPanic()
	}
	return "", nil
}

func (q *inquiry) adviceOnInvalidResult() (summary string, cures []string) {
	const giveValue = "Give every Computed attribute a value on every path, and null where the API has none."
	switch p := q.problem; {
	case q.isGone():
		return "The provider answered with no object, and with no error either.", []string{"Report an error where the API does not have the object."}
	case q.hidesAttribute() && p.After.Class == tfoutput.Unknown:
		return "A method saved an unknown value. Terraform does not say in which attribute.", []string{giveValue}
	case p.After.Class == tfoutput.Unknown:
		return "A method saved " + nameOf(q.attr, q.members...) + " without giving it a known value. If it assigns one only when the reply has it, the API left it out, or a call failed first.",
			[]string{giveValue, "Before an early save, set to null whatever is still unknown."}
	case p.Change != tfoutput.Unstated:
		return q.adviceOnDifference(p.Before, p.After, p.Change)
	}
	return "The provider answered with an object that Terraform does not accept.", []string{"Leave the conversion to State.Set, and look for code that writes the response's Raw value."}
}

func (q *inquiry) adviceOnResult() (summary string, cures []string) {
	if q.isGone() {
		return "The apply ended without a state. If it reads the object back, the API did not find what had just been written.",
			[]string{waitForAPI, "Remove the resource from the state only in Read, and report an error in Create and Update."}
	}
	summary, cures = q.adviceOnDifference(q.problem.Before, q.problem.After, q.problem.Change)
	if hasPromise(q.attr) && q.attr.Configurable().IsFalse() {
		return "The plan promised a value for " + nameOf(q.attr) + ", which nobody can configure, and the apply gave it another.", []string{dropPromise, keepPrior}
	}
	if q.attr.Modifier(schemaindex.Keeping) != nil {
		cures = append(cures, dropPromise)
	}
	return summary, cures
}

func (q *inquiry) adviceOnRefresh() (summary string, cures []string) {
	p := q.problem
	switch {
	case q.isGone():
		return "The resource is no longer in the state, so Read must have removed it, as it does when the API does not find it.", []string{waitForAPI, "Check the identifier that Create saves and Read sends."}
	case p.After.Class == tfoutput.Unknown:
		return nameOf(q.attr) + " is planned as unknown. That usually follows from another change in the same plan, since any update makes a Computed attribute unknown.",
			[]string{"Cure the other change first.", "If an update never changes the value, add UseStateForUnknown."}
	case p.Change == tfoutput.Vanished:
		p.Change = tfoutput.Appeared // the plan takes out what Read put in
	case p.Change == tfoutput.Appeared:
		p.Change = tfoutput.Vanished
	}
	return q.adviceOnDifference(p.After, p.Before, p.Change)
}

// adviceOnDifference is about a value that went to the API, and the one that came back.
func (q *inquiry) adviceOnDifference(sent, back tfoutput.Value, change tfoutput.Change) (summary string, cures []string) {
	name := nameOf(q.attr, q.members...)
	did := func(what string) string {
		if slices.ContainsFunc(q.leads, func(l lead) bool { return l.finding != nil && l.weight > evident }) {
			return "The first cause is a mistake that ends in just this error. Otherwise the API must have " + what + "."
		}
		return "Unless the provider's own code does it, the API must have " + what + "."
	}
	fillIn := makeComputed
	if q.attr.Computed.IsTrue() {
		fillIn = "If the API has a default, plan an unknown or that default, and not null."
	}
	switch {
	case change == tfoutput.Concealed:
		return "Terraform does not show how " + name + " differs, because it is sensitive or holds something that is. An API often withholds, masks or hashes a secret.",
			[]string{keepPrior, "To see the two values, take Sensitive out of the schema and run it again."}
	case len(q.problem.Path) == 0:
		return "The output does not say which attribute differs, so the causes are those of any.",
			[]string{"Explain output that names the attribute: the whole error, the plain plan, or that of show -json."}
	case q.hidesAttribute():
		return "An element of " + name + " came back changed, or not at all. Terraform tells the elements of a set apart by their whole values, so it cannot say which attribute differs.",
			[]string{keepBlank, useSemantics, "Avoid Computed attributes and defaults in the elements of a set: a map, keyed by what names each element, has neither problem."}
	case change == tfoutput.Appeared:
		return did("returned an element of " + name + " that it was not sent, or changed one"), []string{keepOwn, useSemantics}
	case change == tfoutput.Vanished || change == tfoutput.Resized:
		return did("dropped, added or changed elements of " + name), []string{keepOwn, checkRequest, waitForAPI}
	case change == tfoutput.Reordered:
		return did("returned the elements of " + name + " in another order"), []string{keepOrder}
	case change == tfoutput.Retyped:
		return name + " is dynamic, and was saved with another type than it was given.", []string{"Convert the reply to the type of the planned value, or keep that value if the two mean the same."}
	case sent.Class == tfoutput.Null && isZero(back):
		return did("returned " + back.Text + " for " + name + ", or nothing, which Go does not tell from that"), []string{keepBlank, fillIn}
	case sent.Class == tfoutput.Null:
		return did("filled in " + name + ", or kept its old value when it was not sent"), []string{fillIn, "If the argument was removed, have Update clear it.", "Leave it null where it is not configured."}
	case isZero(sent) && back.Class == tfoutput.Null:
		return did("left out " + name + ", because it does not tell " + sent.Text + " from nothing"), []string{keepBlank, checkRequest}
	case isBlank(back):
		return did("ignored " + name + ", or left it out of its reply"), []string{keepPrior, checkRequest, waitForAPI}
	case q.listAbove() != nil:
		return did("changed " + name + ", or returned the elements of " + nameOf(q.listAbove()) + " in another order"), []string{keepOrder, useSemantics, checkRequest}
	}
	return did("rewritten " + name + ", or not taken the change"), []string{useSemantics, checkRequest, refuseValue, waitForAPI}
}

func (q *inquiry) adviceOnConversion() (summary string, cures []string) {
	c, name := q.problem.Conversion, nameOf(q.attr)
	goType := cmp.Or(c.GoType, "a plain Go type")
	switch c.Failure {
	case tfoutput.UnhandledUnknown:
		return "The provider read " + name + " into " + goType + " while it was unknown, as it is when it is Computed or depends on a variable or on another resource.",
			[]string{"Hold it in a framework type, such as types.List or types.Object, and convert it only once it is known.", "In validation and planning, read only the attributes that are needed, with GetAttribute."}
	case tfoutput.UnhandledNull:
		return "The provider read " + name + " into " + goType + " while it was null, as it is when it is not configured, after an import, or in the plan of a destroy.",
			[]string{"Hold it in a framework type or a pointer, or test IsNull before converting."}
	case tfoutput.FieldMismatch, tfoutput.BadTag:
		return "The fields of a Go struct or map are not the attributes of the object that it is converted to or from.",
			[]string{"Give the schema, the struct's tfsdk tags and every map of attribute types the same names, also in a data source that shares the struct."}
	case tfoutput.MissingType:
		return "A list, set, map or object was saved as Go's zero value, which has no type. Code that assigns it only when the reply has it does that.", []string{useCollection}
	case tfoutput.TypeMismatch:
		return "The Go value for " + name + " has another type than the schema or its collection.", []string{matchField, useCollection}
	}
	return "The framework could not convert between " + name + " and the Go value that it was given.", []string{matchField, "Give Get, GetAttribute, As and ElementsAs a pointer."}
}

func (q *inquiry) adviceOnPanic() (summary string, cures []string) {
	switch message := q.problem.Says; {
	case q.isForeignStack:
		return "None of the functions in the stack is in this provider's module. Another program panicked, or a library did, or the stack is cut short.",
			[]string{"Check which program the stack is from, and that it is whole."}
	case len(q.problem.Stack) == 0:
		return "The provider stopped without an answer, as it does when it panics. The output has no stack, so the causes are only the crashes that the rules foresee.",
			[]string{"Run it again with TF_LOG=error, and explain the stack in that log."}
	case strings.Contains(message, "nil pointer"):
		return "The provider used a nil pointer: often a field that the API left out, the result of a call that failed, or a client that Configure never set.",
			[]string{"Test the pointer first, or use a constructor such as types.StringPointerValue.", "Return after reporting an error."}
	case strings.Contains(message, "out of range"):
		return "The provider indexed a slice that was too short: often the API returned another number of elements than the plan or the state has.",
			[]string{"Check the length first, or match the elements by a key and not by their positions."}
	case strings.Contains(message, "interface conversion"):
		return "The provider asserted a type that the value does not have, or the value was nil.", []string{"Use the form of the assertion with two results, and handle the other case."}
	case strings.Contains(message, "concurrent map"):
		return "Two calls used one map at once. Terraform works on several resources in parallel, and they share the client and all package variables.",
			[]string{"Guard the map with a mutex, or give each call its own."}
	case strings.Contains(message, "nil map"):
		return "The provider wrote to a map that was never made.", []string{"Make the map before writing to it."}
	}
	return "The provider panicked.", []string{"Report an error in the place of the panic."}
}
