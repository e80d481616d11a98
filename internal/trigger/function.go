package trigger

import (
	"fmt"

	"github.com/hashicorp/hcl/v2/hclwrite"

	"github.com/tfpf-ls/tfpf-ls/internal/schemaindex"
)

// configured returns a type as a search sees it: a function has its parameters in the place of a schema.
func configured(t *schemaindex.Type) *schemaindex.Type {
	if t.Function == nil {
		return t
	}
	called := *t
	called.Schema = &schemaindex.Schema{Root: t.Function.Definition}
	return &called
}

// call writes an output that calls a function, without variadic arguments.
func (w writer) call(f *schemaindex.Function) {
	var args []hclwrite.Tokens
	for _, p := range f.Parameters {
		if w.config.Has(&p.Attribute) {
			args = append(args, w.expression(&p.Attribute, 0))
		} else {
			args = append(args, reference("null"))
		}
	}
	name := fmt.Sprintf("provider::%s::%s", f.Provider, f.Name)
	w.file.AppendNewBlock("output", []string{label}).Body().SetAttributeRaw("value", hclwrite.TokensForFunctionCall(name, args...))
}
