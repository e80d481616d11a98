package cli

import (
	"github.com/tfpf-ls/tfpf-ls/internal/hints"
	"github.com/tfpf-ls/tfpf-ls/internal/ide/explain"
)

type explainJSON struct {
	Version  int           `json:"version"`
	Problems []problemJSON `json:"problems"`
}

type problemJSON struct {
	Error      string      `json:"error"`
	Detail     string      `json:"detail,omitempty"`
	Address    string      `json:"address,omitempty"`
	Type       string      `json:"type"`
	Attribute  string      `json:"attribute"`
	Summary    string      `json:"summary,omitempty"`
	Candidates []string    `json:"candidates,omitempty"`
	Causes     []causeJSON `json:"causes"`
	Cures      []string    `json:"cures,omitempty"`
	Trail      []stepJSON  `json:"trail"`
}

type causeJSON struct {
	position
	Message string    `json:"message"`
	Rule    string    `json:"rule"`
	Fixes   []fixJSON `json:"fixes,omitempty"`
}

type stepJSON struct {
	position
	Method  string `json:"method"`
	Message string `json:"message"`
}

func (e *Env) explainJSON(reply *explain.Reply) explainJSON {
	doc := explainJSON{Version: jsonVersion}
	for _, a := range reply.Answers {
		p := problemJSON{
			Error: a.Problem.Title, Detail: a.Problem.Says, Address: a.Problem.Address, Type: a.Type, Attribute: a.Attribute,
			Summary: a.Summary, Candidates: a.Candidates, Cures: a.Cures, Causes: []causeJSON{}, Trail: []stepJSON{},
		}
		for _, c := range a.Causes {
			cause := causeJSON{position: e.position(c.Span), Message: c.Message, Rule: c.Rule}
			if c.Finding != nil {
				for _, fix := range batchFixes(c.Finding) {
					cause.Fixes = append(cause.Fixes, fixJSON{fix.Title, fix.Safety == hints.Safe})
				}
			}
			p.Causes = append(p.Causes, cause)
		}
		for _, step := range a.Trail {
			p.Trail = append(p.Trail, stepJSON{e.position(step.Span), step.Method, step.Message})
		}
		doc.Problems = append(doc.Problems, p)
	}
	return doc
}
