package fixes

import (
	"fmt"

	"github.com/tfpf-ls/tfpf-ls/internal/edit"
	"github.com/tfpf-ls/tfpf-ls/internal/hints"
	"github.com/tfpf-ls/tfpf-ls/internal/schemaindex"
	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
)

// PassNullAndUnknown starts a method such as ValueFromString with a guard. Base is the field that the values embed.
func PassNullAndUnknown(method workspace.Span, t *schemaindex.DataType, base string) hints.Offer {
	return unsafe("Keep a null or an unknown as it is", func() *edit.Change {
		c, fn := new(edit.Change), functionAround(method)
		if base == "" || fn.Body == nil || len(fn.Body.List) == 0 {
			return nil
		}
		guard := fmt.Sprintf("if %s.IsNull() || %[1]s.IsUnknown() {\nreturn %s{%s: %[1]s}, nil\n}", fn.lastParam(c), c.GoType(fn.File, t.Custom.Value), base)
		return c.InsertBefore(fn.File.Span(fn.Body.List[0]), guard)
	})
}

// CompareExactly makes the Equal of a custom value compare the base values, which it embeds in a field.
func CompareExactly(equal workspace.Span, base string) hints.Offer {
	return unsafe("Compare the values exactly", func() *edit.Change {
		c, fn, method := new(edit.Change), functionAround(equal), methodAround(equal)
		if base == "" || method == nil || len(method.Recv.List[0].Names) != 1 {
			return nil
		}
		receiver, argument, other := method.Recv.List[0], fn.lastParam(c), "other"
		if argument == other {
			other = "that"
		}
		return c.Replace(fn.File.Span(fn.Body), fmt.Sprintf("{\n%s, ok := %s.(%s)\nreturn ok && %s.%s.Equal(%[1]s.%[5]s)\n}",
			other, argument, fn.File.Span(receiver.Type).Text(), receiver.Names[0].Name, base))
	})
}
