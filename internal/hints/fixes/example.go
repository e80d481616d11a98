package fixes

import (
	"slices"

	"github.com/agext/levenshtein"

	"github.com/tfpf-ls/tfpf-ls/internal/edit"
	"github.com/tfpf-ls/tfpf-ls/internal/hints"
	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
)

// MeantName returns the one choice for which a name is a slip of the keys, or "".
func MeantName(written string, choices []string) string {
	near := slices.DeleteFunc(slices.Clone(choices), func(name string) bool {
		// Two letters tell min from max, and one tells ipv4 from ipv6.
		distance := levenshtein.Distance(snakeCased(written), name, nil)
		return len(written) < 4 || digitsOf(written) != digitsOf(name) || distance > 2 || distance == 2 && !sameLetters(written, name)
	})
	if len(near) != 1 {
		return ""
	}
	return near[0]
}

func digitsOf(name string) string {
	return string(slices.DeleteFunc([]byte(name), func(c byte) bool { return c < '0' || c > '9' }))
}

// CorrectName puts another name in the place of one in an example or a test.
func CorrectName(span workspace.Span, name string) hints.Offer {
	return unsafe("Change it to "+name, func() *edit.Change { return new(edit.Change).Replace(span, name) })
}
