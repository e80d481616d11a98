package lsp

import (
	"testing"

	"github.com/tfpf-ls/tfpf-ls/internal/testprovider"
)

func TestNolintHidesAFindingAndItsFix(t *testing.T) {
	const rule = "default-without-computed"
	e := start(t, testprovider.New(t, `"size": schema.Int64Attribute{Optional: true, Default: int64default.StaticInt64(10)}, //nolint:all`)).open(thing)
	e.awaitRules(thing, rule)
	e.replace(thing, "nolint:all", "nolint:tfpf")
	e.awaitRules(thing)
	if got := e.actions(e.locate(thing, "package"), fixAll); len(got) > 0 {
		t.Errorf("got %s", rawJSON(got))
	}
}
