package main

import (
	"fmt"
	"testing"

	"github.com/tfpf-ls/tfpf-ls/internal/analysis"
	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
)

// The figures mean something only if the generated provider is understood in full.
func TestGeneratedProviderIsUnderstood(t *testing.T) {
	for _, manyPackages := range []bool{false, true} {
		dir := t.TempDir()
		if _, err := generate(dir, "../../examples", 2, manyPackages); err != nil {
			t.Fatal(err)
		}
		snapshot, err := workspace.Load(t.Context(), dir, workspace.Options{})
		if err != nil {
			t.Fatal(err)
		}
		report, err := new(analysis.Analyzer).Analyze(t.Context(), snapshot, analysis.Options{})
		if err != nil {
			t.Fatal(err)
		}
		var understood []string
		for _, typ := range report.Types {
			if typ.Determined() && typ.Registered.IsTrue() && len(typ.Bindings) > 0 {
				understood = append(understood, typ.Address())
			}
		}
		if got := fmt.Sprint(understood); got != "[generated_thing0 generated_thing1]" {
			t.Errorf("with many packages %v, understood %s", manyPackages, got)
		}
	}
}
