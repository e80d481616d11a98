package wire

import (
	"go/types"
	"strings"
)

// constructing returns the line that turns a field of the reply into the value of a custom type. It calls the only
// constructor in that type's package that takes the field as it is, or else what that points at.
func (fn *function) constructing(from origin, write mention) (l line, ok bool) {
	field := fn.counterpart(write, accessor{})
	if field == nil {
		return l, false
	}
	operand, constructor := from.text, constructorOf(field.Type(), from.typ)
	if constructor == nil && isPointer(from.typ) {
		operand, constructor = "*"+from.text, constructorOf(field.Type(), pointee(from.typ))
		l.guards, l.mustReset = []string{from.text + " != nil"}, true
	}
	if constructor == nil {
		return l, false
	}
	l.value = fn.qualified(constructor) + "(" + operand + ")"
	return l, true
}

// constructorOf returns the only function like NewXValue(from) in the package of a type X, or nil.
func constructorOf(value, from types.Type) (found *types.Func) {
	named, ok := types.Unalias(value).(*types.Named)
	if !ok || named.Obj().Pkg() == nil {
		return nil
	}
	scope := named.Obj().Pkg().Scope()
	for _, name := range scope.Names() {
		f, isFunction := scope.Lookup(name).(*types.Func)
		if !isFunction || !strings.HasPrefix(name, "New") || strings.Contains(name, "Must") { // such a one panics at a bad reply
			continue
		}
		params, results := f.Signature().Params(), f.Signature().Results()
		if params.Len() != 1 || results.Len() != 1 || !types.Identical(params.At(0).Type(), from) || !types.Identical(results.At(0).Type(), value) {
			continue
		}
		if found != nil {
			return nil
		}
		found = f
	}
	return found
}
