package rules

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/tfpf-ls/tfpf-ls/internal/flow/runner"
	"github.com/tfpf-ls/tfpf-ls/internal/interp"
	"github.com/tfpf-ls/tfpf-ls/internal/interp/cond"
	"github.com/tfpf-ls/tfpf-ls/internal/schemaindex"
)

// reachable yields the runs that Terraform can start.
func (p *Pass) reachable(yield func(*runner.Run) bool) {
	for _, r := range p.Flow.Runs {
		if !r.Unreachable && !yield(r) {
			return
		}
	}
}

// applies returns those of Create and Update that were run.
func (p *Pass) applies() []*runner.Run { return finished(p.Flow.Create, p.Flow.Update) }

func finished(runs ...*runner.Run) []*runner.Run {
	return slices.DeleteFunc(runs, func(r *runner.Run) bool { return r == nil })
}

// listed writes the paths of attributes for a message: "a", "b" and 3 more.
func listed(attrs []*schemaindex.Attribute) string {
	const most = 3
	var names []string
	for _, attr := range attrs[:min(len(attrs), most)] {
		names = append(names, strconv.Quote(attr.Path()))
	}
	if len(attrs) > most {
		names = append(names, fmt.Sprintf("%d more", len(attrs)-most))
	}
	if last := len(names) - 1; last > 0 {
		return strings.Join(names[:last], ", ") + " and " + names[last]
	}
	return strings.Join(names, "")
}

// fillsNull reports whether an optional attribute that is null certainly ends up with a value.
func fillsNull(p *Pass, r *runner.Run, o runner.Outcome) bool {
	a, attr := p.Flow, o.Attribute
	if !attr.Computed.IsFalse() || attr.Required.IsTrue() || attr.Block && attr.IsCollection() || o.Value.Null() == cond.True || o.Value.Unknown() != cond.False {
		return false
	}
	if r.Phase == runner.Importing {
		// Read usually follows with the truth, and a value taken from the ID is meant.
		kept := func(after runner.Outcome) bool { return after.Value == o.Value }
		return needsType(o.Value.Kind) && a.IsEmpty(o.Value.Content()) == cond.True && slices.ContainsFunc(a.ReadAfterImport.Saved(), kept)
	}
	source := runner.Config
	if r.Phase == runner.Reading {
		source = runner.State
	}
	unset := r.Input(source, attr).Null()
	null := a.All(unset, o.Reached, r.Succeeds())
	if pointee, ok := o.Value.Content().(*interp.Undetermined); ok && pointee.Pointee || mustBeSet(p.Type, attr) {
		return false // the API can leave it out, and the code has made sure that it did not
	}
	mayStayNull := func(other runner.Outcome) bool {
		return other.Value == nil || a.Possible(other.When, unset, other.Value.Null())
	}
	if !attr.Parent.IsRoot() && slices.ContainsFunc(r.Of(attr, unset), mayStayNull) {
		return false
	}
	return a.Inevitable(a.All(null, o.When, o.Value.Null().Not()), null)
}

// mustBeSet reports whether a validator may demand the attribute in a way that the analysis does not follow.
func mustBeSet(t *schemaindex.Type, attr *schemaindex.Attribute) bool {
	return slices.ContainsFunc(t.Paths, func(use *schemaindex.PathUse) bool {
		return use.User == "AlsoRequires" && use.Target == attr && use.Owner == attr.Parent
	})
}

// hasOwnValidators reports whether validators that are not the framework's may restrict an attribute's values.
func hasOwnValidators(attr *schemaindex.Attribute) bool {
	return attr.Validators.Open || slices.ContainsFunc(attr.Validators.List, func(c *schemaindex.Call) bool { return !c.IsFramework() || c.Open })
}

// hasOneValue reports whether a validator allows an attribute a single value.
func hasOneValue(attr *schemaindex.Attribute) bool {
	return slices.ContainsFunc(attr.Validators.List, func(c *schemaindex.Call) bool { return c.Is("OneOf", "Equals") && len(c.Args) == 1 && !c.Open })
}
