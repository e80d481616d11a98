package wire

import (
	"go/ast"
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/ast/inspector"

	"github.com/tfpf-ls/tfpf-ls/internal/edit"
	"github.com/tfpf-ls/tfpf-ls/internal/schemaindex"
	"github.com/tfpf-ls/tfpf-ls/internal/syntax"
)

// This file writes the usual lines for the attribute's type, where no sibling has any that suit it. A sibling's passage
// still tells the place, the model, the request or the reply, and whether only changes are sent.

// A line gives a value to a field.
type line struct {
	guards  []string // all must hold
	prelude []string // statements that the value needs
	value   string
	caveat  string // a comment above the guards, on what they get wrong

	mustReset bool // the field gets a null, or its default, when the guards do not hold
}

// compose returns nil if it cannot tell how the attribute converts.
func (s *site) compose(p *passage) []addition {
	fn := s.fn
	if s.purpose == compares {
		return nil
	}
	write := s.write(p)
	switch {
	case s.purpose == resets && fn.isNull(p):
		return fn.composeNull(p, write)
	case s.purpose == sends && write.member == nil && !fn.guardsHolder(p) && !fn.mayBeDropped(p, write):
		return fn.composeEntry(p, write)
	case s.purpose == resets, !s.hasRoomBeside(p):
		return nil
	case s.purpose == sends:
		return fn.composeSending(p, write)
	}
	member := fn.memberLike(s.client(p), getter)
	if member == nil {
		return nil
	}
	return fn.composeReading(p, write, originOf(fn.text(s.client(p).holder), member))
}

// hasRoomBeside reports whether the model and the client's struct that a passage uses are safe to use beside it.
func (s *site) hasRoomBeside(p *passage) bool {
	write := s.write(p)
	unit, _ := p.unitHolding(write.name.Node())
	if s.client(p).member == nil || write.isKey() && unit != write.whole() || s.fn.guardsHolder(p) {
		return false
	}
	// A sibling may be taken from the reply under a guard, and assigned outside it.
	read, _ := p.unitHolding(s.client(p).name.Node())
	return s.purpose == sends || holds(statementAround(read).Parent().Node(), unit.Node())
}

// guardsHolder reports whether a passage makes, fetches or tests the struct that has the field, which is then not safe to use beside it.
func (fn *function) guardsHolder(p *passage) bool {
	isOwn := func(n ast.Node) bool {
		call, isCall := n.(*ast.CallExpr)
		return slices.Contains(p.locals, fn.local(n)) || isCall && fn.reachesAPI(call)
	}
	return slices.ContainsFunc(p.mentions, func(m mention) bool {
		return !m.isKey() && (syntax.Has(m.holder, isOwn) || p.has(func(n ast.Node) bool {
			comparison, ok := n.(*ast.BinaryExpr)
			return ok && syntax.IsName(comparison.Y, "nil") && strings.HasPrefix(fn.text(m.holder)+".", fn.text(comparison.X)+".")
		}))
	})
}

func (fn *function) composeSending(p *passage, write mention) []addition {
	member := fn.memberLike(write, setter)
	field := fn.counterpart(fn.source(p), accessor{})
	if member == nil || field == nil {
		return nil
	}
	source, name := fn.text(fn.source(p).holder)+"."+field.Name(), fn.newName(variableName(fn.attr.Name))
	l, ok := fn.unwrapping(source, valueOf(member), name, write)
	if !ok {
		return nil
	}
	if write.isKey() {
		return fn.composeElement(l, write, member.Name(), name, "var "+name+" "+fn.spell(valueOf(member)))
	}
	assignment := fn.text(write.holder) + "." + member.Name() + " = " + l.value
	if _, isSetter := member.(*types.Func); isSetter {
		assignment = fn.text(write.holder) + "." + member.Name() + "(" + l.value + ")"
	}
	test, flags := fn.changeTestIn(p)
	if test != "" {
		l.guards = slices.Insert(l.guards, 0, test)
	}
	return []addition{fn.after(p.runWith(write), l.guarded(append([]string{assignment}, flags...)...))}
}

// memberLike returns the attribute's field or its method, whichever the sibling's code uses.
func (fn *function) memberLike(m mention, method accessor) types.Object {
	field, byMethod := fn.counterpart(m, accessor{}), fn.counterpart(m, method)
	// A getter hides that a pointer is nil.
	needsPointer := method == getter && field != nil && isPointer(field.Type()) && roleOf(fn.attr) == optional
	if !m.isKey() && byMethod != nil && (field == nil || m.by.isMethod && !needsPointer) {
		return byMethod
	}
	return field
}

// unwrapping returns the line that turns a field of the model into a type of the client.
func (fn *function) unwrapping(source string, t types.Type, name string, write mention) (l line, ok bool) {
	kind, role := string(fn.attr.Type.Kind), roleOf(fn.attr)
	fit, mayBeNull := fitOf(t, fn.attr.Type), role == optional || role == writeOnly && !fn.attr.Required.IsTrue()
	if role == optionalComputed {
		l.guards = []string{"!" + source + ".IsNull()", "!" + source + ".IsUnknown()"}
	}
	// A zero in a plain field is the same as none, but not one that is pointed at or handed to a setter.
	_, diags := fn.contextAndDiagnostics(write.name.Node().Pos())
	toggle, isToggle := fn.toggleOf(t)
	losesNull := isToggle || isPointer(t) && (fit.converts || !fit.holds) || !fit.holds && diags == ""
	if mayBeNull && (losesNull || write.by.isMethod) {
		l.guards = []string{"!" + source + ".IsNull()"}
	}
	l.value = source + ".Value" + kind + "()"
	if fit.converts {
		l.value = fn.spell(pointee(t)) + "(" + l.value + ")"
	}
	if write.isKey() && len(l.guards) > 0 {
		name = fn.newName("value", name)
	}
	switch {
	case isToggle:
		l.prelude, l.value = fn.setToggle(toggle, source, name), name
		if isPointer(t) {
			l.value = "&" + name
		}
		return l, true
	case fit.pointer && fit.converts:
		l.prelude, l.value = []string{name + " := " + l.value}, "&"+name
	case fit.pointer:
		l.value = source + ".Value" + kind + "Pointer()"
	case fit.holds && write.isKey():
		l.guards = nil
	case fit.holds:
	case holdsScalars(t, fn.attr.Type):
		l.value = name
		if isPointer(t) {
			l.value = "&" + name
		}
		l.prelude, ok = fn.unwrapElements(source, t, name, write.name.Node().Pos())
		return l, ok
	}
	return l, fit.holds
}

// An origin is the attribute's value in a reply.
type origin struct {
	text  string
	typ   types.Type
	guard string // what must hold before it is read, or ""
}

func originOf(holder string, member types.Object) origin {
	o := origin{text: holder + "." + member.Name(), typ: valueOf(member)}
	if _, isGetter := member.(*types.Func); isGetter {
		o.text += "()"
	}
	return o
}

func (fn *function) composeReading(p *passage, write mention, from origin) []addition {
	key, target := fn.targetLike(write)
	name := fn.newName(variableName(fn.attr.Name))
	l, ok := fn.wrapping(from, name, write, target)
	if !ok {
		return nil
	}
	if from.guard != "" {
		role := roleOf(fn.attr)
		l.guards, l.mustReset = slices.Insert(l.guards, 0, from.guard), role != required && role != defaulted
	}
	if write.isKey() {
		return fn.composeElement(l, write, key, name, name+" := "+fn.absent())
	}
	text := l.guarded(target + " = " + l.value)
	if l.mustReset && len(l.guards) > 0 {
		text += " else {\n" + target + " = " + fn.absent() + "\n}"
	}
	return []addition{fn.after(p.runWith(write), text)}
}

// targetLike spells the attribute's key in a model or a map that a mention fills, and, unless that is a literal, its place there.
func (fn *function) targetLike(write mention) (key, target string) {
	if write.member == nil {
		key = fn.keyIn(fn.file.Source)
		target = fn.text(write.holder) + "[" + key + "]"
	} else if field := fn.counterpart(write, accessor{}); field != nil {
		key = field.Name()
		target = fn.text(write.holder) + "." + key
	}
	if write.isKey() {
		return key, ""
	}
	return key, target
}

// composeNull gives the attribute a null beside a sibling's.
func (fn *function) composeNull(p *passage, write mention) []addition {
	key, target := fn.targetLike(write)
	if write.isKey() {
		return []addition{{inLiteral, write.holder, key + ": " + fn.nullIn(fn.file.Source)}}
	}
	return []addition{fn.after(p.runWith(write), target+" = "+fn.nullIn(fn.file.Source))}
}

// wrapping returns the line that turns a field of the reply into a framework value. target is "" in a literal.
func (fn *function) wrapping(from origin, name string, write mention, target string) (l line, ok bool) {
	source, t := from.text, from.typ
	kind, fit, role := fn.attr.Type.Kind, fitOf(t, fn.attr.Type), roleOf(fn.attr)
	operand := source
	toggle, isToggle := fn.toggleOf(t)
	if fit.pointer || isToggle && isPointer(t) {
		operand = "*" + source
	}
	if isToggle {
		operand += " == " + fn.qualified(toggle.on)
	}
	if fit.converts {
		operand = goScalars[kind].Name() + "(" + operand + ")"
	}
	isTime := kind == schemaindex.String && role == computed && isFrom(t, "time", "Time") // an argument has the author's format
	if isTime {
		operand = source + ".Format(" + new(edit.Change).Import(fn.file.Source, "time") + ".RFC3339)"
	}
	l.value, ok = fn.framework(string(kind)+"Value")+"("+operand+")", fit.holds || isTime || isToggle
	switch {
	case isPointer(t) && (fit.converts || isTime || isToggle), fit.pointer && role == defaulted && fn.defaultIn(fn.file.Source) != "":
		l.guards, l.mustReset = []string{source + " != nil"}, true
	case fit.pointer:
		l.value = fn.framework(string(kind)+"PointerValue") + "(" + source + ")"
	case holdsScalars(t, fn.attr.Type):
		if write.isKey() && (role == optional && !isPointer(t) || from.guard != "") {
			name = fn.newName("value", name) // the name is for the variable outside the guard
		}
		l, ok = fn.wrapElements(source, t, name, write.name.Node().Pos())
	}
	if fn.attr.Type.Custom != nil {
		l, ok = fn.constructing(from, write)
	}
	// The reply has a zero for "none", and an argument that is not configured must stay null.
	switch isPresent := isNotZero(operand, kind); {
	case role != optional || isPointer(t):
	case target != "" && write.member != nil:
		l.guards, l.mustReset = []string{isPresent + " || !" + target + ".IsNull()"}, kind.HasParts()
	default:
		l.guards, l.mustReset = []string{isPresent}, true
		l.caveat = fn.zeroCaveat()
	}
	return l, ok
}

// guarded writes the prelude and some statements, under the guards if there are any.
func (l line) guarded(statements ...string) string {
	body := strings.Join(slices.Concat(l.prelude, statements), "\n")
	if len(l.guards) == 0 {
		return body
	}
	guards := slices.Clone(l.guards)
	for i, guard := range guards {
		if len(guards) > 1 && strings.Contains(guard, "||") {
			guards[i] = "(" + guard + ")"
		}
	}
	return l.caveat + "if " + strings.Join(guards, " && ") + " {\n" + body + "\n}"
}

// composeElement adds a line to a literal. A guarded value goes through a variable, with the given name and declaration.
func (fn *function) composeElement(l line, write mention, key, name, declaration string) (additions []addition) {
	before, value := l.guarded(), l.value
	if len(l.guards) > 0 {
		before, value = declaration+"\n"+l.guarded(name+" = "+l.value), name
	}
	if before != "" {
		additions = append(additions, addition{beforeStatement, statementAround(write.name).Node(), before + "\n\n"})
	}
	return append(additions, addition{inLiteral, write.holder, key + ": " + value})
}

// runWith returns the passage's run that has a mention, which is not the key of a literal.
func (p *passage) runWith(m mention) []inspector.Cursor {
	unit, _ := p.unitHolding(m.name.Node())
	for _, run := range p.runs() {
		if slices.Contains(run, unit) && isStatement(unit) {
			return run
		}
	}
	return []inspector.Cursor{statementAround(unit)}
}
