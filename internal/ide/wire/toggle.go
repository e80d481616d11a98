package wire

import (
	"go/constant"
	"go/types"
	"strings"

	"github.com/tfpf-ls/tfpf-ls/internal/edit"
	"github.com/tfpf-ls/tfpf-ls/internal/schemaindex"
)

// A toggle is an enumeration of the client's that stands for a bool: it has two values, such as "ENABLED" and "DISABLED".
type toggle struct{ on, off *types.Const }

// opposites has the word for false by the word for true.
var opposites = map[string]string{"enabled": "disabled", "enable": "disable", "on": "off", "true": "false", "yes": "no"}

// toggleOf returns the toggle that a type is or points at, if the attribute is a bool.
func (fn *function) toggleOf(t types.Type) (found toggle, ok bool) {
	named, isNamed := types.Unalias(pointee(t)).(*types.Named)
	if fn.attr.Type == nil || fn.attr.Type.Kind != schemaindex.Bool || !isNamed || named.Obj().Pkg() == nil {
		return found, false
	}
	scope, byWord := named.Obj().Pkg().Scope(), map[string]*types.Const{}
	for _, name := range scope.Names() {
		c, isConstant := scope.Lookup(name).(*types.Const)
		if isConstant && types.Identical(c.Type(), named) && c.Val().Kind() == constant.String {
			byWord[strings.ToLower(constant.StringVal(c.Val()))] = c
		}
	}
	for on, off := range opposites {
		if len(byWord) == 2 && byWord[on] != nil && byWord[off] != nil {
			return toggle{byWord[on], byWord[off]}, true
		}
	}
	return found, false
}

// setToggle returns the statements that declare a variable, and give it the toggle's value for a field of the model.
func (fn *function) setToggle(t toggle, source, name string) []string {
	return []string{name + " := " + fn.qualified(t.off), "if " + source + ".ValueBool() {\n" + name + " = " + fn.qualified(t.on) + "\n}"}
}

// qualified spells a package-level name as the function's file must.
func (fn *function) qualified(object types.Object) string {
	if object.Pkg() == fn.file.Package {
		return object.Name()
	}
	return new(edit.Change).Import(fn.file.Source, object.Pkg().Path()) + "." + object.Name()
}
