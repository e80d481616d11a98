package cli

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"unicode/utf8"

	"github.com/tfpf-ls/tfpf-ls/internal/hints"
)

var (
	annotationLevels = map[hints.Severity]string{hints.Error: "error", hints.Warning: "warning", hints.Hint: "notice"}

	annotationData     = strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A")
	annotationProperty = strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A", ":", "%3A", ",", "%2C")
)

// forGitHub returns an Env whose paths start at the workflow's checkout, where GitHub looks them up, if the current
// directory is inside one.
func (e *Env) forGitHub() *Env {
	checkout := os.Getenv("GITHUB_WORKSPACE")
	if rel, err := filepath.Rel(checkout, e.Dir); checkout == "" || err != nil || !filepath.IsLocal(rel) {
		return e
	}
	moved := *e
	moved.Dir = checkout
	return &moved
}

// annotation writes a finding as a workflow command of GitHub Actions. GitHub shows only ten annotations of a level,
// and its log has only their messages, so the message must name the place and the rule.
func (e *Env) annotation(f *hints.Finding) string {
	span := f.Span.FirstLine() // an annotation of several lines can have no columns
	at := e.position(span)
	_, column := characterPosition(span.File, span.Start)
	message := printable(fmt.Sprintf("%s: %s [%s]", at.place(), f.Message, f.Rule))
	if when := f.When(); when != "" {
		message += "\n" + printable("It happens "+when+".")
	}
	for _, r := range f.RelatedInBrief() {
		message += "\n" + printable(e.position(r.Span).place()+": "+r.Message)
	}
	return fmt.Sprintf("::%s file=%s,line=%d,endLine=%d,col=%d,endColumn=%d,title=%s::%s\n",
		annotationLevels[f.Severity], printable(annotationProperty.Replace(at.File)), at.Line, at.Line,
		column, column+utf8.RuneCountInString(span.Text()),
		annotationProperty.Replace("tfpf-ls "+f.Rule), annotationData.Replace(message))
}
