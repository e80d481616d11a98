package rules

import (
	"fmt"
	"go/ast"
	"slices"
	"strings"

	"github.com/tfpf-ls/tfpf-ls/internal/edit"
	"github.com/tfpf-ls/tfpf-ls/internal/flow/runner"
	"github.com/tfpf-ls/tfpf-ls/internal/framework"
	"github.com/tfpf-ls/tfpf-ls/internal/hints"
	"github.com/tfpf-ls/tfpf-ls/internal/interp"
	"github.com/tfpf-ls/tfpf-ls/internal/interp/cond"
	"github.com/tfpf-ls/tfpf-ls/internal/schemaindex"
)

var _ = register(Rule{
	Name:     "config-overwritten",
	Severity: hints.Warning,
	Doc: Doc{
		Summary: "A method replaces what the configuration set, or fills in what it left null.",
		Error:   "Provider produced inconsistent result after apply",
		Why: `What the configuration says of an argument must come out of apply unchanged, and for one that is not Computed, that includes null.
´types.StringValue(reply.Note)´ is never null, so it turns a missing ´note´ into ´""´. A constant, or a lower-cased copy, replaces a
configured value. In Read and ImportState, the same mistakes give a plan that never becomes empty.

Echoing a configured value from the reply is fine, and so is any assignment that first looks at the value that it replaces.`,
		Bad:  fmt.Sprintf(overwriteExample, "types.StringValue(reply.Endpoint)"),
		Good: fmt.Sprintf(overwriteExample, "types.StringPointerValue(reply.Note)"),
		Fix: `Guards the assignment, so that it leaves a null or a configured value alone. It is refused in the Read of a resource that can
be imported, where null may also mean that nothing has been read yet. There, turn the API's empty value into null by hand.`,
	},
	Check: func(p *Pass) {
		a := p.Flow
		if p.Type.Kind != schemaindex.Resource {
			return
		}
		reported := map[*schemaindex.Attribute]*hints.Finding{}
		for _, r := range finished(a.Create, a.Update, a.Read, a.ModifyPlan, a.Import) {
			for _, o := range r.Left() {
				attr := o.Attribute
				if !o.IsOwn() || o.Element || attr.IsRoot() || !attr.Configurable().IsTrue() || !attr.WriteOnly.IsFalse() || attr.Gap != nil {
					continue
				}
				problem, guard := overwrites(p, r, o)
				if problem == "" {
					continue
				}
				here := hints.Occurrence{Span: o.Site(), Via: r.Method, Severity: p.Rule.Severity, Message: fmt.Sprintf("%s %s, so %s", r.Method, problem, consequenceIn(r))}
				if guard == nullGuard && mayBeNeeded(p, attr) {
					here.Severity = hints.Hint
				}
				if f := reported[attr]; f != nil {
					f.Occurs(here).Relate(o.Site(), "%s does so too", r.Method)
				} else {
					reported[attr] = p.Report(o.Site(), attr, "%s", here.Message).Occurs(here).AtMost(here.Severity).Relate(attr.Key, "the attribute").
						Fix("Guard the assignment", hints.Unsafe, func() *edit.Change { return guardAssignments(p, attr, guard) })
				}
			}
		}
	},
})

const overwriteExample = `
"note": schema.StringAttribute{Optional: true},

func (r *thing) Create(ctx context.Context, req resource.CreateRequest, resp *resource.CreateResponse) {
	var plan thingModel
	resp.Diagnostics.Append(req.Plan.Get(ctx, &plan)...)
	reply, err := r.client.Create(ctx, plan.Note.ValueString())
	if err != nil {
		resp.Diagnostics.AddError("Create failed", err.Error())
		return
	}
	plan.Note = %s
	resp.Diagnostics.Append(resp.State.Set(ctx, &plan)...)
}`

const nullGuard = "!%s.IsNull()"

// mayBeNeeded reports whether a nested attribute may be Optional only in name, because the API demands it.
// Code that leaves it out of a request shows that the API does not.
func mayBeNeeded(p *Pass, attr *schemaindex.Attribute) bool {
	omits := func(use framework.Use) bool {
		return use.Method == "IsNull" || strings.HasSuffix(use.Method, "Pointer")
	}
	inSingleBlock := attr.Parent.Block && attr.Parent.Nesting == schemaindex.SingleNested // where nothing can be Required
	return !attr.Parent.IsRoot() && (inSingleBlock || !slices.ContainsFunc(p.Flow.Create.UsesOf(attr), omits))
}

func consequenceIn(r *runner.Run) string {
	switch r.Phase {
	case runner.Planning:
		return "Terraform rejects the plan"
	case runner.Reading, runner.Importing:
		return "the next plan shows a change"
	}
	return "Terraform reports an inconsistent result"
}

// overwrites describes how an outcome goes against the configuration, if it does, and gives the guard that would stop it.
func overwrites(p *Pass, r *runner.Run, o runner.Outcome) (problem, guard string) {
	a, attr, v := p.Flow, o.Attribute, o.Value
	if !needsType(v.Kind) || r.Phase == runner.Importing {
		if fillsNull(p, r, o) {
			return fmt.Sprintf("never leaves %q null, even when it is not configured", attr.Path()), nullGuard
		}
	}
	if r.Phase == runner.Reading || r.Phase == runner.Importing || attr.Nesting != schemaindex.NotNested && v.Null() != cond.True {
		return "", ""
	}
	constant := v.Null() == cond.True || interp.AsGo(v.Content()) != nil && len(a.Inputs(o.Taint)) == 0
	transform := normalizerOf(a, o)
	if !constant && transform == "" || r.Echoes(o, runner.Plan) {
		return "", ""
	}
	config := r.Input(runner.Config, attr)
	set := a.All(config.Unset().Not(), config.Pending().Not(), o.Reached, r.Succeeds())
	if !a.Inevitable(a.And(o.When, set), set) {
		return "", ""
	}
	// An object that is built in several ways, one for each kind of reply, leaves out what the other kinds have.
	otherwise := func(other runner.Outcome) bool {
		return !other.IsOwn() || other.Value.Null() != cond.True && other.Value != v
	}
	if constant && (looksAtValue(a, o.When, attr) || hasOneValue(attr) || hasOwnValidators(attr) || slices.ContainsFunc(r.Of(attr, config.Unset().Not()), otherwise)) {
		return "", ""
	}
	if attr.Computed.IsTrue() {
		guard = "%s.IsUnknown()"
	}
	switch {
	case transform != "":
		return fmt.Sprintf("replaces the configured %q with the result of %s", attr.Path(), transform), ""
	case v.Null() == cond.True:
		return fmt.Sprintf("sets %q to null, even when it is configured", attr.Path()), guard
	}
	return fmt.Sprintf("replaces the configured %q with a constant", attr.Path()), guard
}

// looksAtValue reports whether a condition depends on what an attribute's value is, beyond null and unknown.
func looksAtValue(a *runner.Analysis, when cond.Cond, attr *schemaindex.Attribute) bool {
	concerns := a.Concerns(attr)
	for atom := range a.Atoms(when) {
		if concerns(atom) && !runner.IsPresence(atom) {
			return true
		}
	}
	return false
}

var normalizers = []string{"ToLower", "ToUpper", "TrimSpace", "TrimSuffix", "TrimPrefix", "TrimRight", "Trim", "ReplaceAll"}

// normalizerOf names the function of package strings that made an outcome from the attribute's own value, or returns "".
func normalizerOf(a *runner.Analysis, o runner.Outcome) string {
	attr := o.Attribute
	if o.Value.Content() == nil || attr.Type == nil || attr.Type.Custom != nil || len(attr.Validators.List) > 0 {
		return "" // a custom type may hold the two equal, and a validator may allow only what the function leaves alone
	}
	for _, alt := range a.Alts(o.Value.Content()) {
		u, ok := alt.Value.(*interp.Undetermined)
		if ok && u.Call != nil && !u.Part && u.Call.Pkg == "strings" && slices.Contains(normalizers, u.Call.Name) && a.Carries(u.Taint, attr, runner.Plan, runner.Config) {
			return "strings." + u.Call.Name
		}
	}
	return ""
}

// guardAssignments wraps each assignment that overwrites an attribute in a test of the value that it replaces.
// It is withheld unless all of them are plain assignments to the model that the method itself read.
func guardAssignments(p *Pass, attr *schemaindex.Attribute, guard string) *edit.Change {
	a, c := p.Flow, new(edit.Change)
	for _, r := range finished(a.Create, a.Update, a.Read) {
		for _, o := range r.Saved() {
			if o.Attribute != attr || !o.IsOwn() || guard == "" {
				continue
			}
			if _, needed := overwrites(p, r, o); needed != guard {
				continue
			}
			if r == a.Read && fillsAfterImport(a, o) {
				return c.Refuse("an import leaves %q null too, so Read would never fill it in", attr.Path())
			}
			field := assignedField(a, r, o)
			if field == "" || a.DependsOn(o.When, attr) {
				return c.Refuse("%s does not simply assign to a field of the model that it read", r.Method)
			}
			c.Replace(o.Assigned, fmt.Sprintf("if "+guard+" {\n%s\n}", field, o.Assigned.Text()))
		}
	}
	return c
}

// fillsAfterImport reports whether an assignment of Read may be what gives an imported resource its value.
func fillsAfterImport(a *runner.Analysis, assignment runner.Outcome) bool {
	if a.Import == nil {
		return false
	}
	imported := a.Import.Of(assignment.Attribute, cond.True)
	return len(imported) == 0 || slices.ContainsFunc(imported, func(o runner.Outcome) bool { return o.Value == nil || o.Value.Null() != cond.False })
}

// assignedField returns the x.Field of a statement `x.Field = value` that gives an outcome, where x is the model that
// the method read and Field has a framework type. Otherwise it returns "".
func assignedField(a *runner.Analysis, r *runner.Run, o runner.Outcome) string {
	assignment, ok := edit.NodeAt(o.Assigned).(*ast.AssignStmt)
	model, read := modelReadIn(r, o.Assigned)
	if !ok || len(assignment.Lhs) != 1 || edit.StatementAt(o.Assigned) != o.Assigned || model == "" || !sameVariable(read.Site, o.Assigned, model) {
		return ""
	}
	field, steps := o.Assigned.File.Span(assignment.Lhs[0]).Text(), a.Access(read.Type, o.Attribute)
	if len(steps) != 1 || steps[0].Pointer || field != model+"."+steps[0].Name {
		return ""
	}
	if _, isValue := a.BaseField(steps[0].Type); !isValue {
		return ""
	}
	return field
}
