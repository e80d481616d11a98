package fixes

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tfpf-ls/tfpf-ls/internal/edit"
	"github.com/tfpf-ls/tfpf-ls/internal/flow"
	"github.com/tfpf-ls/tfpf-ls/internal/hints"
	"github.com/tfpf-ls/tfpf-ls/internal/lifecycle"
	"github.com/tfpf-ls/tfpf-ls/internal/schemaindex"
	"github.com/tfpf-ls/tfpf-ls/internal/syntax"
	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
)

// A Leak is an unknown value in the state that a method returns.
type Leak struct {
	flow.Value
	Verdict   flow.Verdict
	OnSuccess bool // it can leak from a method that does not fail
}

// Guards builds the fixes for a type's leaks. The fix for one attribute also mends all others that are as sure, in
// the methods where that one leaks. So hundreds of findings may share a fix, and each is built once.
type Guards struct {
	kit    Kit
	leaks  []Leak
	own    map[*schemaindex.Attribute][]Leak // the surest first
	single map[leakAt]*edit.Change
	joint  map[guardScope]*jointGuard
	whole  map[leakAt]*wholeSave // by save and method
}

// A leakAt is an attribute at one save of one method.
type leakAt struct {
	attr   *schemaindex.Attribute
	save   workspace.Span
	method *flow.Method
}

// A guardScope says which leaks one fix mends.
type guardScope struct {
	create, update, read bool
	least                flow.Certainty // of an attribute's surest leak
}

type jointGuard struct {
	change *edit.Change
	attrs  []*schemaindex.Attribute
	safety hints.Safety
}

// Guards returns the fixes for all of the type's leaks, given the surest first.
func (k Kit) Guards(leaks []Leak) *Guards {
	g := &Guards{k, leaks, map[*schemaindex.Attribute][]Leak{}, map[leakAt]*edit.Change{}, map[guardScope]*jointGuard{}, map[leakAt]*wholeSave{}}
	for _, l := range leaks {
		if !l.IsOwn() {
			g.own[l.Attribute] = append(g.own[l.Attribute], l)
		}
	}
	return g
}

// For offers the fix for the surest leak of an attribute.
func (g *Guards) For(first Leak) hints.Offer {
	return func(r *hints.Remedies) {
		whole := g.wholeSaveOf(first)
		if id := whole.lostID; id != nil && id != first.Attribute && first.OnSuccess {
			r.Add("Make "+first.Attribute.Path()+" known in Create", hints.Unsafe,
				new(edit.Change).Refuse("Create does not assign %q either, so it would still fail", id.Path()))
			return
		}
		// Guards on single fields come first, unless they leave something else in the same save unknown.
		if whole.unguarded {
			g.offerForWholeSave(r, first)
			g.offer(r, first)
			return
		}
		g.offer(r, first)
		g.offerForWholeSave(r, first)
	}
}

func (g *Guards) offer(r *hints.Remedies, first Leak) {
	if first.IsOwn() {
		r.Add("Store null instead", hints.Unsafe, nullForUnknown(g.kit, first.Constructor()))
		return
	}
	a, scope := g.kit.Flow, guardScope{least: min(first.Verdict.Certainty, flow.Likely)}
	for _, l := range g.own[first.Attribute] {
		if !g.guard(l).Applicable() {
			r.Add("Make "+first.Attribute.Path()+" known in "+l.Method.Name, hints.Unsafe, g.guard(l))
			return
		}
		scope.create, scope.update, scope.read = scope.create || l.Method == a.Create, scope.update || l.Method == a.Update, scope.read || l.Method == a.Read
	}
	joint := g.join(scope)
	names := strings.ReplaceAll(schemaindex.Listed(joint.attrs...), `"`, "")
	if first.Method == a.Update && first.Attribute.HoldingCollection() == nil {
		r.Add(fmt.Sprintf("Keep the prior value of %s in Update", names), joint.safety, joint.change)
	} else {
		r.Add(fmt.Sprintf("Initialize %s to null in %s", names, first.Method.Name), joint.safety, joint.change)
	}
}

// guard returns the change that mends one leak.
func (g *Guards) guard(l Leak) *edit.Change {
	key := leakAt{l.Attribute, l.Save, l.Method}
	if g.single[key] == nil {
		g.single[key] = makeKnown(g.kit, new(edit.Change), l)
	}
	return g.single[key]
}

func (g *Guards) join(scope guardScope) *jointGuard {
	if g.joint[scope] != nil {
		return g.joint[scope]
	}
	a, joint := g.kit.Flow, &jointGuard{change: new(edit.Change)}
	inScope := map[*flow.Method]bool{a.Create: scope.create, a.Update: scope.update, a.Read: scope.read}
	mended, named := map[leakAt]bool{}, map[*schemaindex.Attribute]bool{}
	for _, l := range g.leaks {
		save := leakAt{attr: l.Attribute, save: l.Save} // methods may share a save
		if l.IsOwn() || !inScope[l.Method] || g.own[l.Attribute][0].Verdict.Certainty < scope.least || mended[save] || !g.guard(l).Applicable() {
			continue
		}
		mended[save] = true
		joint.change.Include(g.guard(l))
		if !named[l.Attribute] {
			named[l.Attribute], joint.attrs = true, append(joint.attrs, l.Attribute)
		}
		if l.OnSuccess {
			joint.safety = hints.Unsafe // perhaps the value should have been fetched
		}
	}
	g.joint[scope] = joint
	return joint
}

// nullForUnknown turns a call such as types.StringUnknown() into its twin for null.
func nullForUnknown(k Kit, constructor workspace.Span) *edit.Change {
	constructs := func(m *flow.Method) bool { return m.Constructs(constructor) }
	if slices.ContainsFunc(k.Flow.Methods(flow.Planning), constructs) || !servesOnly(k, constructor) {
		return new(edit.Change).Refuse("the plan or another type uses this code, and may need the unknown")
	}
	call := syntax.CallAt(constructor)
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
func makeKnown(k Kit, c *edit.Change, l Leak) *edit.Change {
	a, attr, file := k.Flow, l.Attribute, l.Save.File
	writes := l.Method.Writes()
	i := slices.IndexFunc(writes, func(w flow.Write) bool { return w.Site == l.Save && w.Function == "Set" })
	if i < 0 || !l.From(flow.Plan) {
		return c.Abandon()
	}
	write, fn := writes[i], functionAround(l.Save)
	model, steps := variableIn(write.Argument), write.GoType().Route(attr)
	if model == "" || len(steps) == 0 || !fieldsInReach(l.Save, model, write.GoType()) || !takesRequest(l.Method, fn) && l.Method == a.Update {
		return c.Abandon()
	}
	if !evaluatedFirst(l.Save, model) {
		return c.Refuse("the save is deferred, or depends on a test in its own statement")
	}
	last := steps[len(steps)-1]
	if !last.IsValue || attr.Type == nil {
		return c.Abandon()
	}
	switch {
	case losesObject(k, l):
		return c.Refuse("Read or Delete finds the object by %q, so it needs a value", attr.Path())
	case staysNullID(k, l):
		return c.Refuse("nothing else assigns %q, so it would be null for ever", attr.Path())
	}
	unpin(k, c, l)
	value, wrap := reach(model, steps)
	inCollection := attr.HoldingCollection() != nil
	null := baseNull(c, fn, attr.Type, value)

	mend := strings.Join(append([]string{value}, last.Base...), ".") + " = " + null
	switch {
	case l.Method == a.Update && !inCollection:
		mend = fn.report(c, fmt.Sprintf("%s.State.GetAttribute(%s, %s, &%s)", fn.param(c, "UpdateRequest"), fn.param(c, "Context"), rootPath(c, file, attr), value))
	case l.Method == a.Update && createAssigns(a, attr):
		return c.Refuse("null would erase what Create stored, and elements cannot be matched with those of the state")
	case testedAfter(l, write):
		// Later code relies on the model still having it unknown, so the null goes into the state alone.
		mend = fn.report(c, fmt.Sprintf("%s.SetAttribute(%s, %s, %s)", syntax.ReceiverOf(l.Save).Text(), fn.param(c, "Context"), rootPath(c, file, attr), null))
		return c.InsertAfter(l.Save, wrap(fmt.Sprintf("if %s.IsUnknown() {\n%s\n}", value, mend)))
	}
	return c.InsertBefore(l.Save, wrap(fmt.Sprintf("if %s.IsUnknown() {\n%s\n}", value, mend)))
}

// losesObject reports whether a null in the place of a leak would leave an object that was created out of reach.
func losesObject(k Kit, l Leak) bool {
	sendsIt := func(m *flow.Method) bool { return m.Sent().Has(l.Attribute, flow.State) }
	return isNeverAssignedID(k, l) && slices.ContainsFunc(flow.Present(k.Flow.Read, k.Flow.Delete), sendsIt)
}

// staysNullID reports whether a null in the place of a leak would be all that the resource's own id ever holds.
func staysNullID(k Kit, l Leak) bool {
	return isNeverAssignedID(k, l) && l.Attribute.Name == "id" && k.Flow.Read != nil && !isRefreshed(k, l.Attribute)
}

func isNeverAssignedID(k Kit, l Leak) bool {
	return l.OnSuccess && l.Method == k.Flow.Create && flow.SeemsIdentifier(l.Attribute) && !createAssigns(k.Flow, l.Attribute)
}

// takesRequest reports whether a function is the method itself, or takes its request, so no other method calls it.
func takesRequest(m *flow.Method, fn function) bool { return fn.Parameter(m.Name+"Request") != "" }

// reach spells an attribute's field, and returns a function that wraps statements in the loops and tests that lead to it.
func reach(model string, steps []flow.Step) (value string, wrap func(string) string) {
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
	null := c.Framework(fn.File, "types", string(t.Kind)+"Null")
	switch {
	case t.Kind.IsCollection():
		return fmt.Sprintf("%s(%s.ElementType(%s))", null, value, fn.param(c, "Context"))
	case t.Kind == schemaindex.Object:
		return fmt.Sprintf("%s(%s.AttributeTypes(%s))", null, value, fn.param(c, "Context"))
	}
	return null + "()"
}

func createAssigns(a *flow.Analysis, attr *schemaindex.Attribute) bool {
	return a.Create == nil || slices.ContainsFunc(a.Create.Left(), func(v flow.Value) bool {
		return attr.Within(v.Attribute) && v.Undetermined() || v.Attribute == attr && v.IsOwn()
	})
}

// testedAfter reports whether a path through the save goes on to ask if the attribute is null or unknown.
func testedAfter(l Leak, save flow.Write) bool {
	return slices.ContainsFunc(l.Method.Uses(), func(use flow.Use) bool {
		return use.Input == l.Input() && save.Before(use.Event) && l.Method.May(use, save) && (use.IsTest() || use.SeesNull())
	})
}

// unpin deals with UseStateForUnknown, when a successful Create is about to store a null that it has never stored.
func unpin(k Kit, c *edit.Change, l Leak) {
	a, attr := k.Flow, l.Attribute
	keeper := attr.Modifier(schemaindex.KeepsState)
	if keeper == nil || l.Method != a.Create || a.Update == nil || !l.OnSuccess {
		return
	}
	assigned, left := false, false
	for _, v := range a.Update.Given(flow.Unset(attr)).Values(attr) {
		if v.Attribute == attr {
			assigned, left = assigned || !v.From(flow.Plan, flow.State), left || v.From(flow.Plan)
		}
	}
	switch {
	case !k.HasFramework(lifecycle.KeepsNullSince):
		if left {
			c.Abandon() // the plan would have it unknown, and Update would leave it so
		}
	case assigned && !left && k.HasFramework(lifecycle.KeepsNonNullSince) && attr.Key.SameDecl(attr.Literal):
		replaceModifier(c, attr, keeper, frameworkModifier(c, attr, "UseNonNullStateForUnknown"))
	case assigned:
		c.Abandon()
	}
}
