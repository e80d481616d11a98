package lsp

import (
	"strings"
	"testing"

	"github.com/tfpf-ls/tfpf-ls/internal/testprovider"
)

func TestTheEditedPartOfALargeTypeIsAnsweredForFirst(t *testing.T) {
	const dropped = "dropped-diagnostics"
	e := start(t, testprovider.New(t, strings.Replace(sound, "é", strings.Repeat("word ", 3000), 1)+`
func (r *thing) ValidateConfig(ctx context.Context, req resource.ValidateConfigRequest, resp *resource.ValidateConfigResponse) {
	var diags diag.Diagnostics
	diags.AddError("Invalid", "")
}`)).open(thing)
	e.awaitRules(thing, dropped)
	e.awaitStates(ready)
	wantPublications := func(want ...[]string) {
		t.Helper()
		e.await("the publications for the edit", want, func() any {
			var got [][]string
			for _, p := range e.published[thing] {
				if version, _ := p.Version.Get(); int(version) == int(e.buffers[thing].version) {
					got = append(got, rulesOf(p.Diagnostics))
				}
			}
			return got
		})
	}
	e.replace(thing, correction, mistake)
	wantPublications([]string{flagsRule, dropped}, []string{flagsRule, dropped})

	// Nothing is sent before an edit to a method has been examined.
	e.replace(thing, `diags.AddError("Invalid", "")`, "_ = diags")
	wantPublications([]string{flagsRule}, []string{flagsRule})
}
