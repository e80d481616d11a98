package runner

import (
	"cmp"
	"fmt"
	"strconv"

	"github.com/tfpf-ls/tfpf-ls/internal/interp"
	"github.com/tfpf-ls/tfpf-ls/internal/interp/cond"
	"github.com/tfpf-ls/tfpf-ls/internal/lifecycle"
)

// Describe writes a condition for a person.
func (a *Analysis) Describe(c cond.Cond) string { return a.Format(c, describeAtom) }

var questionNames = map[lifecycle.Question]string{
	lifecycle.IsUnset: "unset", lifecycle.IsPending: "pending", lifecycle.IsEmpty: "empty", lifecycle.IsEdited: "edited",
	lifecycle.IsAdded: "added", lifecycle.WasNull: "stored-null", lifecycle.WasEmpty: "stored-empty",
}

// describeAtom marks with a question mark an atom that code which is not understood decides.
func describeAtom(atom cond.Atom) string {
	text := "approximation"
	switch about := atom.About.(type) {
	case fact:
		text = fmt.Sprintf("%s(%s)", cmp.Or(questionNames[about.question], "planning"), about.attribute.Path())
	case *interp.Undetermined:
		text = fmt.Sprintf("test(%.40s)", about.Site.FirstLine().Text())
		if atom.Class == cond.Failure {
			text = fmt.Sprintf("fails(%s)", about.Call.Name)
		}
	}
	if atom.Class == cond.Opaque {
		return text + "?"
	}
	return text
}

// Supposition says in a clause what a literal about the request supposes.
func Supposition(l cond.Literal) string {
	about, _ := l.About.(fact)
	name, not := strconv.Quote(about.attribute.Path()), "not "
	if l.Holds {
		not = ""
	}
	switch about.question {
	case lifecycle.WasNull:
		return name + " is " + not + "null in the state"
	case lifecycle.WasEmpty, lifecycle.IsEmpty:
		return name + " is " + not + "empty"
	}
	return "the provider's own code plans " + name + " as it must to get there"
}
