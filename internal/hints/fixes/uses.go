package fixes

import (
	"strings"

	"fmt"

	"github.com/tfpf-ls/tfpf-ls/internal/edit"
	"github.com/tfpf-ls/tfpf-ls/internal/flow"
	"github.com/tfpf-ls/tfpf-ls/internal/hints"
	"github.com/tfpf-ls/tfpf-ls/internal/schemaindex"
	"github.com/tfpf-ls/tfpf-ls/internal/syntax"
)

// TestIsNull turns a call of IsUnknown into one of IsNull.
func TestIsNull(use flow.Use) hints.Offer {
	return unsafe("Test IsNull instead", func() *edit.Change { return new(edit.Change).Replace(use.NameSpan, "IsNull") })
}

// SwapOperator turns the && of a condition with two operands into ||, and the reverse.
func SwapOperator(c flow.Condition) hints.Offer {
	other := map[string]string{"&&": "||", "||": "&&"}[c.Operator.Text()]
	return unsafe("Use "+other, func() *edit.Change { return new(edit.Change).Replace(c.Operator, other) })
}

// UseValueString turns a call of String into one of ValueString.
func UseValueString(use flow.Use) hints.Offer {
	return unsafe("Use ValueString", func() *edit.Change {
		c := new(edit.Change)
		if mayBeInterface(syntax.ReceiverOf(use.Site)) {
			return c.Refuse("an attr.Value has no ValueString, so assert its type first")
		}
		return c.Replace(use.NameSpan, "ValueString")
	})
}

// ReadFromConfig follows each method's statement that reads the plan with one that reads an attribute from the configuration.
func ReadFromConfig(attr *schemaindex.Attribute, methods []*flow.Method) hints.Offer {
	return unsafe("Read it from the configuration", func() *edit.Change {
		c := new(edit.Change)
		for _, m := range methods {
			model, get := modelReadIn(m, m.Span)
			if model == "" || get.Model.IsPointer() || !fieldsInReach(get.Site, model, get.Model) {
				return nil
			}
			fn, steps := functionAround(get.Site), get.Model.Route(attr)
			if len(steps) != 1 || !strings.Contains(edit.StatementAt(get.Site).Text(), ".Append(") {
				return nil
			}
			c.InsertAfter(get.Site, fn.report(c, fmt.Sprintf("%s.Config.GetAttribute(%s, %s, &%s.%s)",
				fn.param(c, "Request"), fn.param(c, "Context"), rootPath(c, fn.File, attr), model, steps[0].Name)))
		}
		return c
	})
}
