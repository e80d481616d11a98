package flow

import (
	"slices"

	"github.com/tfpf-ls/tfpf-ls/internal/flow/runner"
	"github.com/tfpf-ls/tfpf-ls/internal/interp"
	"github.com/tfpf-ls/tfpf-ls/internal/interp/cond"
	"github.com/tfpf-ls/tfpf-ls/internal/schemaindex"
)

// A RoundTrip is one argument's way through one method, with an API that returns what it was sent. Whether it is unset,
// empty, zero or set, Create and Update must save it as it was planned, and Read must leave it as they saved it.
type RoundTrip struct {
	Method    *Method
	Attribute *schemaindex.Attribute
}

// A Deviation is a way in which an argument comes back other than it went. The zero Deviation does not hold.
type Deviation struct {
	Verdict
	Values []Value // that take the argument's place, the plainest first
}

// RoundTrips returns those of the arguments in which the method may leave anything but what it was given, parents first.
func (m *Method) RoundTrips() (trips []RoundTrip) {
	seen := map[*schemaindex.Attribute]bool{}
	for _, v := range m.Left() {
		attr := v.Attribute
		if seen[attr] || v.Element || !v.IsOwn() && v.CopyOf() == nil {
			continue // an element is judged by its attributes
		}
		seen[attr] = true
		if !attr.IsRoot() && attr.Configurable().IsTrue() && attr.WriteOnly.IsFalse() && attr.Gap == nil && attr.Type != nil {
			trips = append(trips, RoundTrip{m, attr})
		}
	}
	return trips
}

// Values returns all that the method may leave in the argument. The caller may not change the list.
func (t RoundTrip) Values() []Value { return t.Method.ownIn(t.Attribute) }

// FillsUnset tells whether the argument is not null after it was left out.
func (t RoundTrip) FillsUnset() Deviation {
	leftOut := t.Method.Given(Unset(t.Attribute), Succeeds)
	if d := t.fills(leftOut); d.IsProven() {
		return d
	}
	// Code may make up a value only where the reply has none, and the reply has none when none was sent.
	for _, v := range t.Values() {
		if v.IsOwn() && !v.AlwaysNull() && (v.IsConstant() || v.isEmptyWithoutEcho()) && !v.marksVariant(leftOut) {
			if d := t.fills(leftOut.Given(v.hasNoEcho())); d.IsProven() {
				return Deviation{d.Assuming(APIEchoes), d.Values}
			}
		}
	}
	return Deviation{}
}

// MayFillUnset reports whether the value may take the place of an argument that is left out, with a reply that has none.
func (v Value) MayFillUnset() bool {
	leftOut := v.Method.Given(Unset(v.Attribute), Succeeds)
	return v.NeverNull() && leftOut.May(v) && !v.needsEcho(leftOut)
}

// marksVariant reports whether a made-up value belongs to one of several objects that the code builds, one for each kind of
// reply, of which another leaves it null. The reply is then taken to be of the kind that was sent.
func (v Value) marksVariant(s Scenario) bool {
	elsewhere := s.Given(Not(v.ParentIsThere()))
	isNull := func(other Value) bool { return other.IsOwn() && !other.Element && elsewhere.May(other, other.IsNull()) }
	return v.IsMadeUp() && !v.Attribute.Parent.IsRoot() && slices.ContainsFunc(v.Method.leftIn(v.Attribute), isNull)
}

func (t RoundTrip) fills(leftOut Scenario) Deviation {
	values := leftOut.Values(t.Attribute)
	fillers := where(values, func(v Value) bool {
		return (v.IsOwn() || v.CopyOf() != nil) && !v.AlwaysNull() && !t.Method.May(v.IsUnknown())
	})
	blamed := where(fillers, func(v Value) bool { return !v.needsEcho(leftOut) })
	if len(blamed) == 0 || slices.ContainsFunc(values, Value.isReworkedState) {
		return Deviation{}
	}
	echoed := leftOut.Given(AnyOf(each(fillers, Value.parentIsEchoed)...))
	staysNull := func(v Value) bool {
		if v.From(Config, Plan, State) {
			return echoed.May(v, v.IsNull()) // its object may be kept only for want of another
		}
		return v.Undetermined() || v.CopyOf() == nil && leftOut.May(v, v.IsNull())
	}
	if !t.Attribute.Parent.IsRoot() && slices.ContainsFunc(values, staysNull) {
		return Deviation{} // its object is built in several ways, one for each kind of reply
	}
	isFilled := AnyOf(each(fillers, func(v Value) Circumstance { return AllOf(v, Not(v.IsNull())) })...)
	verdict := leftOut.Given(AnyOf(each(fillers, Value.ParentIsThere)...)).Forces(isFilled)
	return Deviation{verdict.withTrigger(Reached(t.Attribute)), blamed}
}

// isReworkedState reports whether the value is the whole state, after code that is not understood has had a hand in it.
// Such code, as a loop over the schema's attributes, may put right what was saved before it.
func (v Value) isReworkedState() bool { return v.Attribute.IsRoot() && v.Undetermined() }

// NullsEmpty tells whether a collection is null after it was configured empty: it can be, and none of the collections
// that the method makes on other paths can be the empty one.
func (t RoundTrip) NullsEmpty() Deviation {
	m, attr := t.Method, t.Attribute
	collections := where(t.Values(), func(v Value) bool { return v.Save.IsValid() && !v.AlwaysNull() })
	if len(collections) == 0 || !slices.ContainsFunc(t.Values(), Value.AlwaysNull) {
		return Deviation{}
	}
	empty := m.Given(Empty(attr), Succeeds)
	nulls := where(t.Values(), func(v Value) bool { return v.AlwaysNull() && empty.May(v) })
	mayBeEmpty := func(v Value) bool { return empty.May(v) && v.MayBeEmpty(empty) }
	if len(nulls) == 0 || slices.ContainsFunc(collections, mayBeEmpty) || slices.ContainsFunc(empty.Values(attr), Value.isReworkedState) {
		return Deviation{}
	}
	return Deviation{empty.Given(Reached(attr)).Reaches(AnyOf(nulls...)), nulls}
}

// LosesZero tells whether a string, number or bool is null, or its object is gone, after it was configured as "", 0 or false.
func (t RoundTrip) LosesZero() Deviation {
	m, attr := t.Method, t.Attribute
	zero := attr.Type.Kind.Zero()
	if zero == nil || echoesZero(attr).in(m) == cond.True || attr.Constraints().Accepts(zero).IsFalse() {
		return Deviation{}
	}
	configured := m.Given(Is(attr, zero), priorIs(attr, zero), Succeeds, savesState, echoesZero(attr))
	lost := configured.voidsOf(attr)
	if len(lost) == 0 {
		return Deviation{}
	}
	verdict := configured.Forces(Not(isSaved(attr)))
	if !verdict.IsProven() || !m.May(Set(attr), Succeeds, savesState, isSaved(attr)) {
		return Deviation{}
	}
	return Deviation{verdict.withTrigger(Reached(attr)).Assuming(APIEchoes), lost}
}

// voidsOf returns the null or empty values that may be left in an attribute, or else in its nearest holder that has any.
func (s Scenario) voidsOf(attr *schemaindex.Attribute) []Value {
	for holder := range attr.Lineage() {
		voids := where(s.method.ownIn(holder), func(v Value) bool { return (v.AlwaysNull() || v.AlwaysEmpty()) && s.May(v) })
		if len(voids) > 0 {
			return voids
		}
	}
	return nil
}

// savesState is that the method writes the state, and does not remove the resource.
var savesState Circumstance = question(func(m *Method) cond.Cond {
	saved := where(m.leftIn(m.analysis.typ.Schema.Root), func(v Value) bool { return v.Save.IsValid() && !v.AlwaysNull() })
	return AnyOf(saved...).in(m)
})

// isSaved is that the response may have a value in an attribute.
func isSaved(attr *schemaindex.Attribute) Circumstance {
	return question(func(m *Method) cond.Cond {
		var ways []Circumstance
		for _, v := range m.Values(attr) {
			if v.Undetermined() {
				ways = append(ways, v)
			} else {
				ways = append(ways, AllOf(v, Not(v.IsNull())))
			}
		}
		for holder := range attr.Parent.Lineage() {
			ways = append(ways, AnyOf(where(m.leftIn(holder), Value.hasUndeterminedParts)...))
		}
		return AnyOf(ways...).in(m)
	})
}

// ReplacesSet tells whether the value takes the place of a configured one that it differs from.
func (v Value) ReplacesSet() Verdict {
	attr, other := v.Attribute, v.CopyOf()
	switch {
	case other == nil && (!v.IsOwn() || v.Echoes(v.Method.priorSource())):
		return Verdict{}
	case other == nil && attr.Nesting != schemaindex.NotNested && !v.AlwaysNull():
		return Verdict{} // its children tell
	}
	verdict := v.Method.Given(Set(attr), Succeeds, v.ParentIsThere()).Forces(v).withTrigger(Reached(attr))
	if constant := v.Constant(); constant != nil {
		return verdict.withTrigger(Not(Is(attr, constant)))
	}
	if _, example := v.normalization(); example != "" {
		return verdict.withTrigger(Is(attr, example))
	}
	if other != nil {
		return verdict.withTrigger(differ(attr, other))
	}
	return verdict
}

// DisplacesObjectOf reports whether the other value is there only because its whole object was left as it came, and
// nothing but gaps in the reply and failures decides between that object and the one that holds this value.
func (v Value) DisplacesObjectOf(other Value) bool {
	m := v.Method
	if v.Attribute.Parent.IsRoot() || !other.From(Plan, State) || m.May(v.ParentIsThere(), other.ParentIsThere()) {
		return false
	}
	for atom := range m.logic().Atoms(v.outcome.Reached) {
		u, isValue := atom.About.(*interp.Undetermined)
		if _, operand, _ := interp.Comparison(atom); isValue && !u.Error && !runner.IsPresence(atom) && (isText(operand) || len(m.origin(u.Taint).Inputs()) > 0) {
			return false // it may tell the kind of the reply, or compare that with the configuration
		}
	}
	return true
}

func isText(constant any) bool {
	text, _ := constant.(string)
	return text != ""
}

// differ is that an argument which is set does not have the value of another.
func differ(attr, other *schemaindex.Attribute) Circumstance {
	var ways []Circumstance
	if other.Computed.IsFalse() {
		ways = append(ways, Unset(other))
	}
	for _, sample := range other.Constraints().Samples(other.Type.Kind) {
		if other.Type.Kind.Zero() != nil && !interp.IsZero(sample) && other.Constraints().Accepts(sample).IsTrue() {
			return AnyOf(append(ways, AllOf(Is(other, sample), Not(Is(attr, sample))))...)
		}
	}
	return AnyOf(ways...)
}

// Constant returns the string, number or bool that the method's own value always is, or nil.
func (v Value) Constant() any { return interp.AsGo(v.content()) }

// IsMadeUp reports whether the value is one of the code's own or another argument's, and is not "", 0 or false.
func (v Value) IsMadeUp() bool {
	return v.CopyOf() != nil || v.content() != nil && slices.ContainsFunc(v.Method.logic().Alts(v.content()), func(alt interp.Alt) bool {
		constant := interp.AsGo(alt.Value)
		return constant != nil && !interp.IsZero(constant)
	})
}

// CopyOf returns the other argument whose value this is, as it is or unwrapped and wrapped again, or nil. The parts of
// an object that is copied whole are no copies of their own.
func (v Value) CopyOf() *schemaindex.Attribute {
	in := v.Input()
	if content := v.content(); content != nil {
		for _, alt := range v.Method.logic().Alts(content) {
			if u, ok := alt.Value.(*interp.Undetermined); ok {
				sent, _ := u.Tag.(*runner.Input)
				if sent == nil {
					return nil
				}
				in = inputOf(sent)
			}
		}
	}
	other := in.Attribute
	if other == nil || in.Element || in.Source == Imported || other.Name == v.Attribute.Name || !other.Configurable().IsTrue() || other.Type == nil {
		return nil
	}
	return other
}

// ReformatsJSON tells whether the value is JSON that was encoded anew, and takes the place of the configured text
// without a look at that.
func (v Value) ReformatsJSON() Verdict {
	m, attr := v.Method, v.Attribute
	if v.Kind() != schemaindex.String || !v.isEncoded() {
		return Verdict{}
	}
	configured := m.Given(Set(attr), Succeeds, v.ParentIsThere())
	isPlainText := func(other Value) bool { return other.IsOwn() && !other.IsConstant() && !other.isEncoded() }
	if slices.ContainsFunc(configured.Values(attr), isPlainText) {
		return Verdict{} // the encoder is a last resort, for a reply that is no text
	}
	logic, concerns := m.logic(), m.logic().Concerns(attr)
	ofText := func(atom cond.Atom) bool {
		op, operand, _ := interp.Comparison(atom)
		return concerns(atom) && !runner.IsPresence(atom) && (op != "==" || operand != "")
	}
	replaced, spared := configured.Given(v).paths(), configured.Given(Not(v)).paths()
	if logic.Possible(logic.Forget(replaced, ofText), logic.Forget(spared, ofText)) {
		return Verdict{}
	}
	return configured.Reaches(v).withTrigger(AllOf(Reached(attr), Is(attr, `{ "a": 1 }`)))
}

// isEncoded reports whether the method's own value is what a JSON encoder made of a reply or of the argument itself.
func (v Value) isEncoded() bool {
	u, ok := v.content().(*interp.Undetermined)
	return ok && u.Call != nil && !u.Part && jsonEncoders.has(u.Call) && (v.Origin().HasReply() || v.Origin().Has(v.Attribute))
}

var jsonEncoders = library{"encoding/json": {"Marshal", "MarshalIndent"}}
