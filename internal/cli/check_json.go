package cli

import "github.com/tfpf-ls/tfpf-ls/internal/hints"

// jsonVersion is the version of the JSON of check and diff, which scripts depend on.
const jsonVersion = 1

type checkJSON struct {
	Version  int           `json:"version"`
	Findings []findingJSON `json:"findings"`
	Summary  summaryJSON   `json:"summary"`
}

type summaryJSON struct {
	Types        int `json:"types"`
	Undetermined int `json:"undetermined"`
}

type findingJSON struct {
	Rule     string `json:"rule"`
	Severity string `json:"severity"`
	Message  string `json:"message"`
	position
	EndLine   int           `json:"end_line"`
	EndColumn int           `json:"end_column"`
	Type      string        `json:"type"`
	Attribute string        `json:"attribute"`
	Related   []relatedJSON `json:"related"`
	Fixes     []fixJSON     `json:"fixes"`
}

type relatedJSON struct {
	position
	Message string `json:"message"`
}

type fixJSON struct {
	Title string `json:"title"`
	Safe  bool   `json:"safe"`
}

func (e *Env) checkJSON(o *outcome) checkJSON {
	doc := checkJSON{jsonVersion, []findingJSON{}, summaryJSON{o.types, o.undetermined}}
	for _, f := range o.findings {
		j := findingJSON{
			Rule: f.Rule, Severity: f.Severity.String(), Message: f.Message, position: e.position(f.Span),
			Type: f.Type, Attribute: f.Attribute, Related: []relatedJSON{}, Fixes: []fixJSON{},
		}
		j.EndLine, j.EndColumn = f.Span.File.Position(int(f.Span.End))
		for _, r := range f.Related {
			j.Related = append(j.Related, relatedJSON{e.position(r.Span), r.Message})
		}
		for _, fix := range batchFixes(f) {
			j.Fixes = append(j.Fixes, fixJSON{fix.Title, fix.Safety == hints.Safe})
		}
		doc.Findings = append(doc.Findings, j)
	}
	return doc
}

// batchFixes returns the fixes of a finding that may be applied outside an editor.
func batchFixes(f *hints.Finding) (fixes []hints.Fix) {
	for _, fix := range f.Fixes {
		if fix.Safety != hints.EditorOnly {
			fixes = append(fixes, fix)
		}
	}
	return fixes
}
