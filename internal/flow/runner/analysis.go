// Package runner runs a type's methods as Terraform would call them, on every path at once, and tells what they
// do with each attribute: whether it ends up known, null or unknown, and what it is derived from.
package runner

import (
	"slices"

	"github.com/tfpf-ls/tfpf-ls/internal/extract"
	"github.com/tfpf-ls/tfpf-ls/internal/framework"
	"github.com/tfpf-ls/tfpf-ls/internal/interp"
	"github.com/tfpf-ls/tfpf-ls/internal/interp/cond"
	"github.com/tfpf-ls/tfpf-ls/internal/lifecycle"
	"github.com/tfpf-ls/tfpf-ls/internal/schemaindex"
	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
)

// Budget bounds the run of one method, and the questions of one rule.
var Budget = interp.Budget{Steps: 300_000, Conditions: 400_000}

// An Analysis is what one type's methods do. Through its machine it answers questions about conditions and taints.
type Analysis struct {
	*interp.Machine

	// Each of these is nil when the type lacks the method, Terraform never calls it, or it exhausted the budget.
	Configure                    *Run // without provider data
	ModifyPlan                   *Run
	Create, Read, Update, Delete *Run
	Import                       *Run
	ReadAfterImport              *Run

	Runs           []*Run // all that finished: those above, validators, modifiers, upgraders and the rest
	Abandoned      []*Run
	TypeMismatches []TypeMismatch

	instance *extract.Instance
	typ      *schemaindex.Type
	wanted   Phases
	calledIn map[*workspace.Decl]Phases
	ranAll   bool
	traced   bool // see Trace
	refs     refs
	replays  *replays
	demanded map[*schemaindex.Attribute]bool // optional, but validation may not accept it left out
	strict   bool                            // validation was given up, so it may demand any attribute
	updates  schemaindex.Fact                // Terraform ever calls Update
	inPlace  map[*schemaindex.Attribute]schemaindex.Fact
	subjects map[cond.Cond]map[*schemaindex.Attribute]bool // see DependsOn
	refusals map[*framework.Diag]cond.Cond                 // where the request alone has Update raise each
	bound    map[bindingKey]*schemaindex.Binding
	models   map[string]*schemaindex.Model
	followed map[*workspace.Decl]bool
	walked   []Outcome // see outcomesIn
}

// None returns the analysis of a type whose methods were not run.
func None(in *extract.Instance) *Analysis {
	return &Analysis{
		Machine: in.Machine, instance: in, typ: in.Model, wanted: AllPhases, calledIn: map[*workspace.Decl]Phases{},
		inPlace: map[*schemaindex.Attribute]schemaindex.Fact{}, subjects: map[cond.Cond]map[*schemaindex.Attribute]bool{},
	}
}

// Analyze runs the methods of a type, and completes its model with what only they can tell.
func Analyze(in *extract.Instance) *Analysis { return None(in).analyze() }

func (a *Analysis) analyze() *Analysis {
	in := a.instance
	if in.Value == nil || len(a.typ.Schema.Root.Children) == 0 && a.typ.Schema.Root.Open {
		return a
	}
	a.ExpectFailures()
	a.followed = map[*workspace.Decl]bool{}
	a.Follows, in.Root = a.follows, a.typ.Schema.Root
	a.watchRefs()
	if a.typ.Kind != schemaindex.ProviderBlock {
		a.Configure = a.method("Configure", Configuring, nil)
	}
	// Without the provider's data, the other methods would be run on what they never get.
	if !a.configure() {
		return a
	}
	a.validate()
	if a.typ.Kind == schemaindex.Resource && a.needs(Planning) {
		a.plan()
	}
	switch {
	case a.schemaDriven():
	case a.typ.Kind == schemaindex.Resource:
		a.lifecycle()
		a.ranAll = a.wanted == AllPhases
	default:
		a.others()
		a.ranAll = a.wanted == AllPhases
	}
	a.Ask("its models", a.bind)
	a.Ask("Update", a.derive)
	a.collectRefs()
	a.noteUpgrade()
	a.noteProviderData()
	return a
}

// Ask calls questions, which use the analysis, and reports whether they finished within the budget. If not, the
// type's Unfollowed names what they were about.
func (a *Analysis) Ask(about string, questions func()) bool {
	return a.instance.Attempt(about, Budget, questions) == nil
}

// Thorough reports whether every method ran to its end on the values that Terraform gives it, so that the silence
// of a rule means that there is no mistake.
func (a *Analysis) Thorough() bool {
	approximate := func(r *Run) bool { return r.Approximate }
	mismatched := func(b *schemaindex.Binding) bool { return len(b.Sites) > 0 && !b.Matches() }
	return a.ranAll && len(a.Abandoned) == 0 && len(a.TypeMismatches) == 0 &&
		!slices.ContainsFunc(a.Runs, approximate) && !slices.ContainsFunc(a.typ.Bindings, mismatched)
}

// follows says which functions are interpreted. The others are the API client, or as good as.
func (a *Analysis) follows(d *workspace.Decl) bool {
	if d.File().UsesFramework() {
		return true
	}
	follows, known := a.followed[d]
	if !known {
		follows = a.isHelper(d)
		a.followed[d] = follows
	}
	return follows
}

// isHelper tells by its signature whether a function in a file that does not use the framework is followed.
func (a *Analysis) isHelper(d *workspace.Decl) bool {
	params, results := a.Signature(&interp.Func{Decl: d})
	method, takesContext := d.Recv != "", slices.ContainsFunc(params, func(t *interp.Type) bool { return t.Is("context", "Context") })
	if a.View.Package(d.File().PkgPath).UsesFramework {
		return !method || !takesContext
	}
	// A function that returns nothing, not even an error, takes its context to log.
	return !method && (!takesContext || len(results) == 0)
}

// schemaDriven reports whether the type is one of many generated schemas that a common engine serves without any
// model. Such an engine walks raw values, so running it for each type would cost much and tell nothing.
func (a *Analysis) schemaDriven() bool {
	schema := a.typ.Schema.Root.Literal.File
	if schema == nil || !schema.Generated || schema.PkgPath == a.typ.GoPackage {
		return false
	}
	hasModels := func(p *workspace.PackageFacts) bool { return p == nil || p.Tagged }
	return !hasModels(a.View.Package(schema.PkgPath)) && !hasModels(a.View.Package(a.typ.GoPackage))
}

func (a *Analysis) lifecycle() {
	a.Create = a.method("Create", Creating, nil)
	a.Read = a.method("Read", Reading, nil)
	a.updates = lifecycle.Of(a.typ, a.View.FrameworkVersion()).Updates()
	if update := a.method("Update", Updating, nil); !a.updates.IsFalse() {
		a.Update = update
	} else if update != nil {
		update.Unreachable = true
	}
	a.Delete = a.method("Delete", Reading, nil)
	a.Import = a.method("ImportState", Importing, nil)
	if a.Import != nil {
		a.ReadAfterImport = a.method("Read", Reading, func(r *Run) { r.prior = a.Import.imported() })
	}
	if a.needs(Upgrading) {
		a.adopters()
	}
}

func (a *Analysis) others() {
	switch a.typ.Kind {
	case schemaindex.DataSource:
		a.Read = a.method("Read", Querying, nil)
	case schemaindex.Ephemeral:
		a.method("Open", Querying, nil)
		a.method("Renew", Querying, nil)
		a.method("Close", Querying, nil)
	case schemaindex.Action:
		a.method("ModifyPlan", Planning, nil)
		a.method("Invoke", Querying, nil)
	case schemaindex.ProviderFunction:
		a.method("Run", Querying, nil)
	case schemaindex.ListResource:
		a.method("List", Querying, nil)
	default:
		a.method("Configure", Querying, nil)
	}
}

// InPlace remembers the answers of [lifecycle.InPlace].
func (a *Analysis) InPlace(attribute *schemaindex.Attribute) schemaindex.Fact {
	fact, ok := a.inPlace[attribute]
	if !ok {
		fact = lifecycle.InPlace(attribute)
		a.inPlace[attribute] = fact
	}
	return fact
}
