package cli

import (
	"github.com/aymanbagabas/go-udiff"

	"github.com/tfpf-ls/tfpf-ls/internal/edit"
	"github.com/tfpf-ls/tfpf-ls/internal/hints"
	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
)

// maxSarifFixes is how many fixes are spelled out for the findings of one file. Each takes a pass over the file.
const maxSarifFixes = 50

// sarifFixes spells out each fix once, with the first finding that has it.
type sarifFixes struct {
	env     *Env
	written map[*edit.Change]bool
	count   map[*workspace.File]int
}

func (s sarifFixes) of(f *hints.Finding) []object {
	fixes, offered := []object{}, batchFixes(f)
	if len(offered) > 0 && s.written[offered[0].Change] {
		return fixes // a lesser fix would look like the best one, and be applied on top of it
	}
	for _, fix := range offered {
		if s.written[fix.Change] || s.count[f.Span.File] >= maxSarifFixes {
			continue
		}
		s.written[fix.Change] = true
		s.count[f.Span.File]++
		if changes, err := fix.Change.Render(); err == nil && len(changes) > 0 {
			fixes = append(fixes, s.env.sarifFix(fix, changes))
		}
	}
	return fixes
}

func (e *Env) sarifFix(fix hints.Fix, changes []edit.FileChange) object {
	var artifacts []object
	for _, change := range changes {
		old := change.Old
		if old == nil {
			old = &workspace.File{}
		}
		var replacements []object
		for _, d := range udiff.Lines(old.Text, change.New) {
			replacements = append(replacements, object{
				"deletedRegion": sarifRegion(old.Range(d.Start, d.End)), "insertedContent": object{"text": d.New},
			})
		}
		artifacts = append(artifacts, object{"artifactLocation": e.sarifArtifact(change.Path), "replacements": replacements})
	}
	return object{"description": sarifMessage(fix.Title), "artifactChanges": artifacts, "properties": object{"safe": fix.Safety == hints.Safe}}
}
