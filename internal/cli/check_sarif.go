package cli

import (
	"context"
	"net/url"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/tfpf-ls/tfpf-ls/internal/analysis"
	"github.com/tfpf-ls/tfpf-ls/internal/edit"
	"github.com/tfpf-ls/tfpf-ls/internal/hints"
	"github.com/tfpf-ls/tfpf-ls/internal/hints/rules"
	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
)

const (
	sarifSchema = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"
	sarifBase   = "%SRCROOT%"
)

var (
	sarifLevels = map[hints.Severity]string{hints.Error: "error", hints.Warning: "warning", hints.Hint: "note"}

	// In a message, braces mark placeholders and brackets mark links.
	sarifEscaper = strings.NewReplacer("{", "{{", "}", "}}", "[", `\[`, "]", `\]`)
)

// sarif builds a SARIF 2.1.0 log.
func (e *Env) sarif(ctx context.Context, o *outcome) (object, error) {
	descriptors, results, notifications := []object{}, []object{}, []object{}
	for _, r := range rules.All() {
		descriptors = append(descriptors, object{
			"id":                   r.Name,
			"shortDescription":     object{"text": rules.Backquoted(r.Doc.Summary)},
			"fullDescription":      object{"text": rules.Backquoted(r.Doc.Why)},
			"help":                 object{"text": rulePage(r), "markdown": rulePage(r)},
			"defaultConfiguration": object{"level": sarifLevels[r.Severity]},
		})
	}
	fixes := sarifFixes{e, map[*edit.Change]bool{}, map[*workspace.File]int{}}
	for i, fingerprint := range analysis.Fingerprints(o.findings) {
		if ctx.Err() != nil {
			return nil, ctx.Err()
		}
		results = append(results, e.sarifResult(o.findings[i], fingerprint, fixes.of(o.findings[i])))
	}
	for _, problem := range o.problems {
		notifications = append(notifications, object{"level": "error", "message": sarifMessage(problem)})
	}
	base := url.URL{Scheme: "file", Path: strings.TrimSuffix("/"+strings.Trim(filepath.ToSlash(e.Dir), "/"), "/") + "/"}
	return object{"$schema": sarifSchema, "version": "2.1.0", "runs": []object{{
		"tool":               object{"driver": object{"name": "tfpf-ls", "version": e.Version, "rules": descriptors}},
		"invocations":        []object{{"executionSuccessful": len(o.problems) == 0, "toolExecutionNotifications": notifications}},
		"originalUriBaseIds": object{sarifBase: object{"uri": base.String()}},
		"columnKind":         "unicodeCodePoints",
		"results":            results,
	}}}, nil
}

func (e *Env) sarifResult(f *hints.Finding, fingerprint string, fixes []object) object {
	location := e.sarifLocation(f.Span)
	if f.Type != "" {
		location["logicalLocations"] = []object{{"fullyQualifiedName": qualified(f.Type, f.Attribute)}}
	}
	related := []object{}
	for i, r := range f.RelatedInBrief() {
		at := e.sarifLocation(r.Span)
		at["id"], at["message"] = i+1, sarifMessage(r.Message)
		related = append(related, at)
	}
	return object{
		"ruleId":           f.Rule,
		"ruleIndex":        slices.Index(rules.All(), rules.Named(f.Rule)),
		"level":            sarifLevels[f.Severity],
		"message":          sarifMessage(f.MessageAndWhen()),
		"locations":        []object{location},
		"relatedLocations": related,
		"fixes":            fixes,
		// GitHub's code scanning reads no other key than primaryLocationLineHash.
		"partialFingerprints": object{"tfpf-ls/v1": fingerprint, "primaryLocationLineHash": fingerprint},
	}
}

func (e *Env) sarifLocation(s workspace.Span) object {
	return object{"physicalLocation": object{"artifactLocation": e.sarifArtifact(s.File.Path), "region": sarifRegion(s)}}
}

func (e *Env) sarifArtifact(path string) object {
	return object{"uri": (&url.URL{Path: e.relative(path)}).String(), "uriBaseId": sarifBase}
}

func sarifRegion(s workspace.Span) object {
	startLine, startColumn := characterPosition(s.File, s.Start)
	endLine, endColumn := characterPosition(s.File, s.End)
	return object{"startLine": startLine, "startColumn": startColumn, "endLine": endLine, "endColumn": endColumn}
}

// characterPosition returns the line of an offset and its column in code points, both counted from 1.
func characterPosition(f *workspace.File, offset int32) (line, column int) {
	line, column = f.Position(int(offset))
	return line, utf8.RuneCountInString(strings.TrimPrefix(f.Text[int(offset)-column+1:offset], byteOrderMark)) + 1
}

func sarifMessage(text string) object { return object{"text": sarifEscaper.Replace(text)} }
