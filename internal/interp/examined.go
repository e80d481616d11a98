package interp

// Code often asks twice what kind of error it has, once to pass over a missing object and once to deal with it.
// The function that it asks has no source, yet gives the same answer.

// An examination is a call that is given an error or its text, and at most one more thing.
type examination struct {
	function member
	with     any
}

// An examined is what an examination has given.
type examined struct {
	result *Undetermined
	target Value // what errors.As has stored; else nil
}

// examinationOf returns the value that a call examines, or nil if it does anything else.
func examinationOf(x *External) (*Undetermined, examination) {
	e := examination{function: member{x.Pkg, x.Name}}
	if x.Remote || x.Receiver != nil || x.Pkg == "" || len(x.Args) == 0 || len(x.Args) > 2 {
		return nil, e
	}
	subject, ok := x.Args[0].(*Undetermined)
	if !ok || !subject.Error && (subject.whole == nil || !subject.whole.Error) {
		return nil, e
	}
	if len(x.Args) == 1 {
		return subject, e
	}
	switch other := x.Args[1].(type) {
	case *Const:
		e.with = AsGo(other)
	case *Undetermined:
		e.with = other
		if other.constant != nil {
			e.with = member{other.constant.Pkg, other.constant.Name}
		}
	case Pointer:
		if t := other.Cell.Type.Deref(); e.function == errorsAs && t.Kind() == Named {
			e.with = member{t.Pkg, t.Name}
		}
	}
	if e.with == nil {
		return nil, e
	}
	return subject, e
}

var errorsAs = member{"errors", "As"}

// answerAsBefore makes a call that repeats an examination agree with the first one.
func (m *Machine) answerAsBefore(x *External, result *Undetermined) {
	subject, e := examinationOf(x)
	if subject == nil {
		return
	}
	target, stores := x.Arg(1).(Pointer)
	if first, ok := subject.examined[e]; ok {
		result.answers = first.result.retyped(nil).answers
		if stores {
			m.Store(target.Cell, first.target, x.Site)
		}
		return
	}
	first := examined{result: result}
	if stores {
		first.target = m.Load(target.Cell)
	}
	if subject.examined == nil {
		subject.examined = map[examination]examined{}
	}
	subject.examined[e] = first
}
