package lsp

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"

	"github.com/tfpf-ls/tfpf-ls/internal/hints"
	"github.com/tfpf-ls/tfpf-ls/internal/hints/edit"
	"github.com/tfpf-ls/tfpf-ls/internal/hints/generate"
	"github.com/tfpf-ls/tfpf-ls/internal/hints/rules"
	"github.com/tfpf-ls/tfpf-ls/internal/hints/suppress"
)

const (
	quickFix = protocol.CodeActionKindQuickFix
	rewrite  = protocol.CodeActionKindRefactorRewrite
	fixAll   = protocol.CodeActionKindSourceFixAll
)

// An action is a change that the user can pick.
type action struct {
	kind      protocol.CodeActionKind
	title     string
	change    *edit.Change
	finding   *hints.Finding // what it is about, or nil
	preferred bool
}

// actionKey lets codeAction/resolve find an action again, so that the server need not remember any.
type actionKey struct {
	Document protocol.TextDocumentIdentifier `json:"document"`
	Range    protocol.Range                  `json:"range"`
	Version  int32                           `json:"version"`
	Finding  string                          `json:"finding"` // tells apart actions with one title
}

func (t *target) key(id protocol.TextDocumentIdentifier, r protocol.Range, a action) actionKey {
	key := actionKey{Document: id, Range: r, Version: orZero(t.view.docs.byPath[t.file.Path]).version}
	if a.finding != nil {
		key.Finding = fmt.Sprint(a.finding.Span.Start, " ", a.finding.Message)
	}
	return key
}

func (s *server) codeActions(ctx context.Context, docs *documents, params *protocol.CodeActionParams) (any, error) {
	t, err := s.findFocused(ctx, docs, params.TextDocument, params.Range)
	if t == nil {
		return nil, err
	}
	var result []protocol.CodeAction
	for _, a := range t.actions(params.Context.Only) {
		item := protocol.CodeAction{Title: a.title, Kind: &a.kind, IsPreferred: &a.preferred}
		if a.finding != nil {
			item.Diagnostics = []protocol.Diagnostic{t.diagnostic(a.finding)}
		}
		// Only rendering tells whether a change creates a file, so a client that cannot gets its edits at once.
		if s.can.resolveEdits && s.can.createFiles {
			item.Data = rawJSON(t.key(params.TextDocument, params.Range, a))
		} else if item.Edit, err = t.workspaceEdit(a.change, s.can); err != nil {
			continue
		}
		result = append(result, item)
	}
	return result, nil
}

func (s *server) resolveCodeAction(ctx context.Context, docs *documents, item *protocol.CodeAction) (any, error) {
	if item.Edit != nil {
		return item, nil
	}
	var key actionKey
	if err := protocol.Unmarshal(item.Data, &key); err != nil {
		return nil, jsonrpc2.Errorf(jsonrpc2.InvalidParams, "the code action is not one of %s", name)
	}
	t, err := s.findFocused(ctx, docs, key.Document, key.Range)
	if err != nil {
		return nil, err
	}
	if t == nil {
		return nil, protocol.ErrContentModified
	}
	for _, a := range t.actions([]protocol.CodeActionKind{orZero(item.Kind)}) {
		if a.title == item.Title && t.key(key.Document, key.Range, a) == key {
			if item.Edit, err = t.workspaceEdit(a.change, s.can); err != nil {
				return nil, refusal(err)
			}
			return item, nil
		}
	}
	return nil, protocol.ErrContentModified
}

// actions returns what can be done at the target, of the given kinds or those below them. No kinds means all.
func (t *target) actions(only []protocol.CodeActionKind) []action {
	wanted := func(kind protocol.CodeActionKind) bool {
		return len(only) == 0 || slices.ContainsFunc(only, func(prefix protocol.CodeActionKind) bool {
			return prefix == "" || strings.HasPrefix(string(kind)+".", string(prefix)+".")
		})
	}
	inFile := slices.DeleteFunc(slices.Clone(t.report.Findings), func(f *hints.Finding) bool { return f.Span.File != t.file })
	var actions, suppressions []action
	if wanted(quickFix) {
		for _, f := range t.nearest(inFile) {
			for i, fix := range f.Fixes {
				actions = append(actions, action{quickFix, fix.Title, fix.Change, f, i == 0 && fix.Safety == hints.Safe})
			}
			line, _ := t.file.Position(int(f.Span.Start))
			if title := fmt.Sprintf("Suppress %s on line %d", f.Rule, line); !hasTitle(suppressions, title) {
				suppressions = append(suppressions, action{quickFix, title, suppress.Change(f), f, false})
			}
		}
	}
	if wanted(rewrite) {
		refactorings := rules.Refactorings(t.view.snapshot, t.report.Options.Helpers, t.report.Involving(t.file), t.span)
		for _, fix := range append(refactorings.Fixes, generate.Actions(t.report, t.file, t.offset)...) {
			// A refactoring may also be the fix of a finding.
			if !hasTitle(actions, fix.Title) {
				actions = append(actions, action{kind: rewrite, title: fix.Title, change: fix.Change})
			}
		}
	}
	if wanted(fixAll) {
		actions = append(actions, action{kind: fixAll, title: "Apply all safe fixes in this file", change: safeFixes(inFile)})
	}
	return slices.DeleteFunc(append(actions, suppressions...), func(a action) bool { return !a.change.Applicable() })
}

func hasTitle(actions []action, title string) bool {
	return slices.ContainsFunc(actions, func(a action) bool { return a.title == title })
}

// nearest returns the findings that the target touches or, failing those, the ones on its lines.
func (t *target) nearest(findings []*hints.Finding) []*hints.Finding {
	between := func(start, end int32) []*hints.Finding {
		return slices.DeleteFunc(slices.Clone(findings), func(f *hints.Finding) bool { return f.Span.End < start || f.Span.Start > end })
	}
	if touched := between(t.span.Start, t.span.End); len(touched) > 0 {
		return touched
	}
	first, _ := t.file.Position(int(t.span.Start))
	last, _ := t.file.Position(int(t.span.End))
	return between(t.file.Line(first).Start, t.file.Line(last).End)
}

// safeFixes joins the fixes that check --fix would apply.
func safeFixes(findings []*hints.Finding) *edit.Change {
	var changes []*edit.Change
	for _, f := range findings {
		if f.Severity > hints.Hint && len(f.Fixes) > 0 && f.Fixes[0].Safety == hints.Safe {
			changes = append(changes, f.Fixes[0].Change)
		}
	}
	merged, _ := edit.Merge(changes...)
	return merged
}
