package rules

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tfpf-ls/tfpf-ls/internal/edit"
	"github.com/tfpf-ls/tfpf-ls/internal/flow/runner"
	"github.com/tfpf-ls/tfpf-ls/internal/framework"
	"github.com/tfpf-ls/tfpf-ls/internal/hints"
	"github.com/tfpf-ls/tfpf-ls/internal/schemaindex"
	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
)

// guards builds the fixes for a type's leaks. The fix for one attribute also mends all others that are as sure, in
// the methods where that one leaks. So hundreds of findings may share a fix, and each is built once.
type guards struct {
	p      *Pass
	leaks  []leak
	own    map[*schemaindex.Attribute][]leak // the surest first
	single map[leakAt]*edit.Change
	joint  map[guardScope]*jointGuard
}

// A leakAt is an attribute at one save of one method.
type leakAt struct {
	attr *schemaindex.Attribute
	save workspace.Span
	run  *runner.Run
}

// A guardScope says which leaks one fix mends.
type guardScope struct {
	create, update, read bool
	least                hints.Severity // of an attribute's surest leak
}

type jointGuard struct {
	change *edit.Change
	attrs  []*schemaindex.Attribute
	safety hints.Safety
}

func newGuards(p *Pass, leaks []leak) *guards {
	g := &guards{p, leaks, map[*schemaindex.Attribute][]leak{}, map[leakAt]*edit.Change{}, map[guardScope]*jointGuard{}}
	for _, l := range leaks {
		if !l.IsOwn() {
			g.own[l.Attribute] = append(g.own[l.Attribute], l)
		}
	}
	return g
}

// offer adds the fix for the surest leak of an attribute.
func (g *guards) offer(r *hints.Remedies, first leak) {
	if first.IsOwn() {
		r.Add("Store null instead", hints.Unsafe, nullForUnknown(g.p, first.Value.Site))
		return
	}
	a, scope := g.p.Flow, guardScope{least: min(first.severity, hints.Warning)}
	for _, l := range g.own[first.Attribute] {
		if !g.guard(l).Applicable() {
			r.Add("Make "+first.Attribute.Path()+" known in "+l.run.Method, hints.Unsafe, g.guard(l))
			return
		}
		scope.create, scope.update, scope.read = scope.create || l.run == a.Create, scope.update || l.run == a.Update, scope.read || l.run == a.Read
	}
	joint := g.join(scope)
	names := strings.ReplaceAll(listed(joint.attrs), `"`, "")
	if first.run == a.Update && holder(first.Attribute, (*schemaindex.Attribute).IsCollection) == nil {
		r.Add(fmt.Sprintf("Keep the prior value of %s in Update", names), joint.safety, joint.change)
	} else {
		r.Add(fmt.Sprintf("Initialize %s to null in %s", names, first.run.Method), joint.safety, joint.change)
	}
}

// guard returns the change that mends one leak.
func (g *guards) guard(l leak) *edit.Change {
	key := leakAt{l.Attribute, l.Save, l.run}
	if g.single[key] == nil {
		g.single[key] = makeKnown(g.p, new(edit.Change), l)
	}
	return g.single[key]
}

func (g *guards) join(scope guardScope) *jointGuard {
	if g.joint[scope] != nil {
		return g.joint[scope]
	}
	a, joint := g.p.Flow, &jointGuard{change: new(edit.Change)}
	inScope := map[*runner.Run]bool{a.Create: scope.create, a.Update: scope.update, a.Read: scope.read}
	mended, named := map[leakAt]bool{}, map[*schemaindex.Attribute]bool{}
	for _, l := range g.leaks {
		save := leakAt{attr: l.Attribute, save: l.Save} // methods may share a save
		if l.IsOwn() || !inScope[l.run] || g.own[l.Attribute][0].severity < scope.least || mended[save] || !g.guard(l).Applicable() {
			continue
		}
		mended[save] = true
		joint.change.Include(g.guard(l))
		if !named[l.Attribute] {
			named[l.Attribute], joint.attrs = true, append(joint.attrs, l.Attribute)
		}
		if a.Possible(l.unknown, l.run.Succeeds()) {
			joint.safety = hints.Unsafe // perhaps the value should have been fetched
		}
	}
	g.joint[scope] = joint
	return joint
}

// nullForUnknown turns a call such as types.StringUnknown() into its twin for null.
func nullForUnknown(p *Pass, constructor workspace.Span) *edit.Change {
	plans := func(r *runner.Run) bool {
		return r.Phase == runner.Planning && slices.ContainsFunc(r.Constructed, func(v *framework.Value) bool { return v.Site == constructor })
	}
	if slices.ContainsFunc(p.Flow.Runs, plans) || !servesOnly(p, constructor) {
		return new(edit.Change).Refuse("the plan or another type uses this code, and may need the unknown")
	}
	call := callAt(constructor)
	if call == nil {
		return nil
	}
	function := constructor.File.Span(call.Fun)
	kind, ok := strings.CutSuffix(function.Text(), "Unknown")
	if !ok {
		return nil
	}
	return new(edit.Change).Replace(function, kind+"Null")
}

// makeKnown adds a guard at the save of a leak.
func makeKnown(p *Pass, c *edit.Change, l leak) *edit.Change {
	a, attr, file := p.Flow, l.Attribute, l.Save.File
	i := slices.IndexFunc(l.run.Writes, func(w framework.Write) bool { return w.Site == l.Save && w.Method == "Set" })
	if i < 0 || !l.From(runner.Plan) {
		return c.Abandon()
	}
	write, fn := l.run.Writes[i], functionAround(l.Save)
	model, steps := variableIn(write.Arg), a.Access(a.TypeOf(write.Source), attr)
	if model == "" || steps == nil || !fieldsInReach(l.Save, model, a.TypeOf(write.Source)) || !takesRequest(l.run, fn) && l.run == a.Update {
		return c.Abandon()
	}
	if !evaluatedFirst(l.Save, model) {
		return c.Refuse("the save is deferred, or depends on a test in its own statement")
	}
	last := steps[len(steps)-1]
	embedded, isValue := a.BaseField(last.Type)
	if !isValue || attr.Type == nil {
		return c.Abandon()
	}
	unpin(p, c, l)
	value, wrap := reach(model, steps)
	inCollection := holder(attr, (*schemaindex.Attribute).IsCollection) != nil
	null := baseNull(c, fn, attr.Type, value)

	mend := strings.Join(append([]string{value}, embedded...), ".") + " = " + null
	switch {
	case l.run == a.Update && !inCollection:
		mend = fn.report(c, fmt.Sprintf("%s.State.GetAttribute(%s, %s, &%s)", fn.param(c, "UpdateRequest"), fn.param(c, "Context"), rootPath(c, file, attr), value))
	case l.run == a.Update && createAssigns(a, attr):
		return c.Refuse("null would erase what Create stored, and elements cannot be matched with those of the state")
	case testedAfter(a, l, write):
		// Later code relies on the model still having it unknown, so the null goes into the state alone.
		mend = fn.report(c, fmt.Sprintf("%s.SetAttribute(%s, %s, %s)", receiverOf(l.Save).Text(), fn.param(c, "Context"), rootPath(c, file, attr), null))
		return c.InsertAfter(l.Save, wrap(fmt.Sprintf("if %s.IsUnknown() {\n%s\n}", value, mend)))
	}
	return c.InsertBefore(l.Save, wrap(fmt.Sprintf("if %s.IsUnknown() {\n%s\n}", value, mend)))
}

// takesRequest reports whether a function is the run's own, or takes its request, so no other method calls it.
func takesRequest(r *runner.Run, fn function) bool { return fn.paramNamed(r.Method+"Request") != "" }

// reach spells an attribute's field, and returns a function that wraps statements in the loops and tests that lead to it.
func reach(model string, steps []runner.Step) (value string, wrap func(string) string) {
	value = model
	var openers []string
	for i, step := range steps {
		value += "." + step.Name
		switch {
		case i == len(steps)-1:
		case step.Slice:
			index := string(rune('i' + len(openers)))
			openers, value = append(openers, fmt.Sprintf("for %s := range %s {\n", index, value)), value+"["+index+"]"
		case step.Pointer:
			openers = append(openers, fmt.Sprintf("if %s != nil {\n", value))
		}
	}
	return value, func(body string) string {
		return strings.Join(openers, "") + body + strings.Repeat("\n}", len(openers))
	}
}

// baseNull spells a null of the base type of a value, which lends it its element types.
func baseNull(c *edit.Change, fn function, t *schemaindex.DataType, value string) string {
	null := c.Framework(fn.file, "types", string(t.Kind)+"Null")
	switch {
	case t.Kind.IsCollection():
		return fmt.Sprintf("%s(%s.ElementType(%s))", null, value, fn.param(c, "Context"))
	case t.Kind == schemaindex.Object:
		return fmt.Sprintf("%s(%s.AttributeTypes(%s))", null, value, fn.param(c, "Context"))
	}
	return null + "()"
}

func createAssigns(a *runner.Analysis, attr *schemaindex.Attribute) bool {
	return a.Create == nil || slices.ContainsFunc(a.Create.Saved(), func(o runner.Outcome) bool {
		return attr.Within(o.Attribute) && o.Value == nil || o.Attribute == attr && o.IsOwn()
	})
}

// testedAfter reports whether a path through the save goes on to ask if the attribute is null or unknown.
func testedAfter(a *runner.Analysis, l leak, save framework.Write) bool {
	return slices.ContainsFunc(l.run.Uses, func(use framework.Use) bool {
		return use.Value.Input == l.Value.Input && use.Time > save.Time && a.Possible(use.When, save.When) &&
			(use.IsTest() || strings.HasSuffix(use.Method, "Pointer"))
	})
}

// unpin deals with UseStateForUnknown, when a successful Create is about to store a null that it has never stored.
func unpin(p *Pass, c *edit.Change, l leak) {
	a, attr := p.Flow, l.Attribute
	keeper := attr.Modifier(schemaindex.KeepsState)
	if keeper == nil || l.run != a.Create || a.Update == nil || !a.Possible(l.unknown, l.run.Succeeds()) {
		return
	}
	assigned, left := false, false
	for _, o := range a.Update.Saved() {
		if o.Attribute == attr && a.Possible(o.When, a.Update.Succeeds(), a.Update.Input(runner.Plan, attr).Unset()) {
			assigned, left = assigned || !o.From(runner.Plan, runner.State), left || o.From(runner.Plan)
		}
	}
	switch {
	case !p.hasFramework(keepsNullSince):
		if left {
			c.Abandon() // the plan would have it unknown, and Update would leave it so
		}
	case assigned && !left && p.hasFramework(keepsNonNullSince) && sameDecl(attr.Key, attr.Literal):
		replaceModifier(c, attr, keeper, frameworkModifier(c, attr, "UseNonNullStateForUnknown"))
	case assigned:
		c.Abandon()
	}
}
