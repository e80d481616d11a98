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
	EndLine     int           `json:"end_line"`
	EndColumn   int           `json:"end_column"`
	Type        string        `json:"type"`
	Attribute   string        `json:"attribute"`
	Related     []relatedJSON `json:"related"`
	MoreRelated int           `json:"more_related,omitempty"`
	Fixes       []fixJSON     `json:"fixes"`
	Trigger     *triggerJSON  `json:"trigger,omitempty"`
}

type triggerJSON struct {
	Summary string        `json:"summary"`
	Steps   []string      `json:"steps"`
	State   string        `json:"state,omitempty"`
	Assumes []relatedJSON `json:"assumes"`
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
			Type: f.Type, Attribute: f.Attribute, Related: []relatedJSON{}, Fixes: []fixJSON{}, Trigger: e.triggerJSON(f),
		}
		j.EndLine, j.EndColumn = f.Span.File.Position(int(f.Span.End))
		related, more := f.FirstRelated()
		j.MoreRelated = more
		for _, r := range related {
			j.Related = append(j.Related, relatedJSON{e.position(r.Span), r.Message})
		}
		for _, fix := range batchFixes(f) {
			j.Fixes = append(j.Fixes, fixJSON{fix.Title, fix.Safety == hints.Safe})
		}
		doc.Findings = append(doc.Findings, j)
	}
	return doc
}

func (e *Env) triggerJSON(f *hints.Finding) *triggerJSON {
	if f.Trigger == nil {
		return nil
	}
	j := &triggerJSON{Summary: f.Trigger.Summary, Steps: f.Trigger.Steps, State: f.Trigger.State, Assumes: []relatedJSON{}}
	for _, a := range f.Trigger.Assumes {
		j.Assumes = append(j.Assumes, relatedJSON{e.position(a.Span.Or(f.Span)), a.Message})
	}
	return j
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
