package hints

import (
	"testing"

	"github.com/tfpf-ls/tfpf-ls/internal/trigger"
)

func TestWhen(t *testing.T) {
	for want, assumed := range map[string][]string{
		"on create":                        nil,
		"on create, assuming that A fails": {"A fails", "A fails"},
		"on create, assuming that A fails and that B is nil":             {"A fails", "B is nil"},
		"on create, assuming that A fails and that B is nil, and 2 more": {"A fails", "B is nil", "C", "D"},
	} {
		f := &Finding{Trigger: &trigger.Trigger{When: "on create"}}
		for _, message := range assumed {
			f.Trigger.Assumes = append(f.Trigger.Assumes, trigger.Assumption{Message: message})
		}
		if got := f.When(); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
