package fixes

import (
	"encoding/json"
	"slices"
	"strconv"
	"strings"

	"github.com/tfpf-ls/tfpf-ls/internal/edit"
	"github.com/tfpf-ls/tfpf-ls/internal/flow"
	"github.com/tfpf-ls/tfpf-ls/internal/hints"
)

// UnreserveKey takes the dots off the start of a key of the private state.
func UnreserveKey(use flow.PrivateUse) hints.Offer {
	key := strings.TrimLeft(use.Key, ".")
	return unsafe("Change the key to "+key, func() *edit.Change {
		if key == "" || !use.KeyLiteral.IsValid() {
			return nil
		}
		return new(edit.Change).Replace(use.KeyLiteral, strconv.Quote(key))
	})
}

// QuotePrivate turns the text that is written out in a call of SetKey into a string of JSON.
func (k Kit) QuotePrivate(set flow.PrivateUse) hints.Offer {
	return unsafe("Store it as a JSON string", func() *edit.Change {
		c := new(edit.Change)
		text, literal := set.Constant()
		quoted, _ := json.Marshal(text) // any string can be encoded
		if !set.ValueArg.Contains(literal) || !strconv.CanBackquote(string(quoted)) {
			return nil
		}
		readsIt := func(get flow.PrivateUse) bool {
			return get.Function == "GetKey" && (get.Key == set.Key || get.Key == "")
		}
		for _, m := range k.Flow.Methods() {
			if slices.ContainsFunc(m.PrivateUses(), readsIt) {
				c.Refuse("%s reads the key, and would have to decode it", m.Name)
			}
		}
		return c.Replace(literal, "`"+string(quoted)+"`")
	})
}
