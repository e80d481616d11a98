package lsp

import (
	"maps"
	"slices"

	"go.lsp.dev/protocol"

	"github.com/tfpf-ls/tfpf-ls/internal/edit"
	"github.com/tfpf-ls/tfpf-ls/internal/hints"
	"github.com/tfpf-ls/tfpf-ls/internal/ide/reproduce"
)

// testActions offers an acceptance test for each finding that has a trigger.
func testActions(findings []*hints.Finding) (actions []action) {
	for _, f := range findings {
		if f.Trigger == nil {
			continue
		}
		title := "Write an acceptance test that reproduces " + f.Rule
		if f.Attribute != "" {
			title += " in " + f.Attribute
		}
		a := action{kind: quickFix, fix: hints.Fix{Title: title}, finding: f, test: true}
		if f.Trigger.State != "" {
			a.refusal = reproduce.ErrNeedsState.Error()
		}
		actions = append(actions, a)
	}
	return actions
}

// writeTest creates a finding's acceptance test, in a file that is neither on disk nor open.
func (t *target) writeTest(f *hints.Finding, can abilities) (*protocol.WorkspaceEdit, error) {
	if !can.createFiles {
		return nil, errCannotCreate // before the provider's tests are read for nothing
	}
	test, err := reproduce.AcceptanceTest(t.report, f, slices.Collect(maps.Keys(t.view.docs.byPath)))
	if err != nil {
		return nil, err
	}
	return t.fileEdits([]edit.FileChange{{Path: test.Path, New: test.Text}}, can)
}
