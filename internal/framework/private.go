package framework

import (
	"encoding/json"
	"strings"

	"github.com/tfpf-ls/tfpf-ls/internal/interp"
	"github.com/tfpf-ls/tfpf-ls/internal/interp/cond"
	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
)

const privatePkg = Framework + "/internal/privatestate"

// A PrivateUse is a call of SetKey or GetKey on the private state.
type PrivateUse struct {
	Event
	Function      string
	Key           interp.Value
	KeyArg, Value workspace.Span
	Bytes         interp.Value // that SetKey is given
	Text          interp.Value // the known string whose bytes they are, or nil

	Reserved, Malformed cond.Cond // where the framework refuses the key, and the value
}

// privateCall answers SetKey and GetKey. Like a conversion, they fail only where it is known that they do.
func (h *Host) privateCall(c *interp.Call) interp.Value {
	use := PrivateUse{Event: h.event(c), Function: c.Name, Key: h.Resolve(c.Arg(1)), KeyArg: c.ArgSite(1)}
	use.Reserved = h.whereText(use.Key, func(key string) bool { return strings.HasPrefix(key, ".") })
	if c.Name == "SetKey" {
		h.Log.SetsPrivate, use.Value, use.Bytes = true, c.ArgSite(2), c.Arg(2)
	}
	if bytes, ok := c.Arg(2).(*interp.Undetermined); ok && bytes.Text != nil {
		use.Text = bytes.Text
		use.Malformed = h.whereText(use.Text, func(text string) bool { return text != "" && !json.Valid([]byte(text)) })
	}
	h.Log.PrivateUses = append(h.Log.PrivateUses, use)
	diags := h.conversionDiags(c, false)
	if fails := h.Or(use.Reserved, use.Malformed); h.Can(fails) {
		diags = h.failure(c, fails)
	}
	if c.Name == "GetKey" {
		return interp.Tuple{h.Derive(nil, h.Site(), c.Args...), diags}
	}
	return diags
}

// whereText returns where a value is a known string that passes a test.
func (h *Host) whereText(v interp.Value, test func(string) bool) cond.Cond {
	return h.Where(v, func(v interp.Value) cond.Cond {
		text, known := interp.AsString(v)
		return cond.Of(known && test(text))
	})
}
