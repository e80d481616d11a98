package lsp

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"

	"github.com/tfpf-ls/tfpf-ls/internal/hints"
	"github.com/tfpf-ls/tfpf-ls/internal/hints/suppress"
	"github.com/tfpf-ls/tfpf-ls/internal/ide/generate"
	"github.com/tfpf-ls/tfpf-ls/internal/ide/refactor"
	"github.com/tfpf-ls/tfpf-ls/internal/ide/wire"
	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
)

const (
	quickFix = protocol.CodeActionKindQuickFix
	rewrite  = protocol.CodeActionKindRefactorRewrite
	fixAll   = protocol.CodeActionKindSourceFixAll
)

// maxVetted is how many fixes are tried out before they are listed. Any more are tried when the user picks one.
const maxVetted = 8

// An action is a change that the user can pick.
type action struct {
	kind      protocol.CodeActionKind
	fix       hints.Fix      // without a change for fixAll and a test, and when it is refused
	finding   *hints.Finding // what it is about, or nil
	preferred bool
	test      bool      // it writes the finding's acceptance test, and has no change until that is asked for
	key       *wire.Key // it wires this attribute up, and has no change until that is asked for
	guarded   bool      // it must bring no error or warning
	refusal   string    // why it cannot be applied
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

func (s *server) codeActions(ctx context.Context, docs *documents, params *protocol.CodeActionParams) ([]protocol.CodeAction, error) {
	// A save waits for source actions. A companion has only quick fixes, so it need not wait for the provider to load.
	if workspace.IsCompanion(s.pathOf(docs, params.TextDocument.URI)) && !isWanted(quickFix, params.Context.Only) {
		return nil, nil
	}
	result := dismissal(params.Context)
	t, err := s.findFixable(ctx, docs, params.TextDocument, params.Range)
	if t == nil {
		return result, err
	}
	// Only rendering tells whether a change creates a file, so a client that cannot gets its edits at once.
	lazy := s.can.resolveEdits && s.can.createFiles
	for i, a := range t.actions(params.Context.Only) {
		item := protocol.CodeAction{Title: a.fix.Title, Kind: &a.kind, IsPreferred: &a.preferred}
		if a.finding != nil {
			item.Diagnostics = s.present([]protocol.Diagnostic{t.diagnostic(a.finding)}, docs.byPath[t.file.Path] != nil)
		}
		if a.key != nil && !lazy {
			if s.can.applyEdits {
				item.Command = wireCommandFor(t.key(params.TextDocument, params.Range, a))
				result = append(result, item)
			}
			continue
		}
		// A save asks for fixAll alone, and would show an error if that were refused later.
		tryNow := !lazy || a.refusal != "" || a.guarded && i < maxVetted || a.kind == fixAll && len(params.Context.Only) > 0
		var refused error
		if tryNow {
			item.Edit, refused = t.edit(ctx, a, s.can)
		}
		switch {
		case ctx.Err() != nil:
			return nil, ctx.Err()
		case refused != nil && (!s.can.disabledActions || a.kind == fixAll):
			continue
		case refused != nil:
			item.Disabled = protocol.CodeActionDisabled{Reason: refused.Error()}
		case lazy || !s.can.actionLiterals:
			item.Edit, item.Data = nil, rawJSON(t.key(params.TextDocument, params.Range, a))
		}
		result = append(result, item)
	}
	return slices.Concat(result, t.versionActions(params), t.ruleActions(params.Context.Only)), nil
}

func (s *server) resolveCodeAction(ctx context.Context, docs *documents, item *protocol.CodeAction) (any, error) {
	if item.Edit != nil || item.Disabled.Reason != "" || item.Command.Command != "" {
		return item, nil
	}
	var err error
	item.Edit, err = s.editOf(ctx, docs, item)
	return item, err
}

// editOf works out the edit of an action that was listed without it.
func (s *server) editOf(ctx context.Context, docs *documents, item *protocol.CodeAction) (*protocol.WorkspaceEdit, error) {
	var key actionKey
	if err := protocol.Unmarshal(item.Data, &key); err != nil {
		return nil, jsonrpc2.Errorf(jsonrpc2.InvalidParams, "the code action is not one of %s", name)
	}
	t, err := s.findFixable(ctx, docs, key.Document, key.Range)
	if err != nil {
		return nil, err
	}
	if t == nil {
		return nil, protocol.ErrContentModified
	}
	for _, a := range t.actions([]protocol.CodeActionKind{orZero(item.Kind)}) {
		if a.fix.Title == item.Title && t.key(key.Document, key.Range, a) == key {
			edit, err := t.edit(ctx, a, s.can)
			if err != nil {
				return nil, cmp.Or(ctx.Err(), refusal(err))
			}
			return edit, nil
		}
	}
	return nil, protocol.ErrContentModified
}

// actions returns what can be done at the target, of the given kinds or those below them. No kinds means all.
func (t *target) actions(only []protocol.CodeActionKind) []action {
	wanted := func(kind protocol.CodeActionKind) bool { return isWanted(kind, only) }
	inFile := t.findings()
	var actions, tests, suppressions []action
	if wanted(quickFix) {
		actions, suppressions = t.quickFixes(t.nearest(inFile))
		tests = testActions(t.nearest(inFile))
	}
	if wanted(rewrite) {
		offers := refactor.At(t.view.snapshot, t.report.Options.Helpers, t.report.Involving(t.file), t.span)
		offers.Fixes = append(offers.Fixes, generate.Actions(t.report, t.file, t.offset)...)
		for _, a := range actionsFor(rewrite, nil, offers) {
			// A refactoring may also be the fix of a finding.
			if !slices.ContainsFunc(actions, func(other action) bool { return other.fix.Title == a.fix.Title }) {
				actions = append(actions, a)
			}
		}
	}
	if wanted(fixAll) && slices.ContainsFunc(inFile, hasSafeFix) {
		actions = append(actions, action{kind: fixAll, fix: hints.Fix{Title: "Apply all safe fixes in this file"}})
	}
	return slices.Concat(t.wireActions(wanted), actions, tests, suppressions)
}

// findings returns those in the target's file.
func (t *target) findings() []*hints.Finding {
	return slices.DeleteFunc(slices.Clone(t.report.Findings), func(f *hints.Finding) bool { return f.Span.File != t.file })
}

func isWanted(kind protocol.CodeActionKind, only []protocol.CodeActionKind) bool {
	return len(only) == 0 || slices.ContainsFunc(only, func(prefix protocol.CodeActionKind) bool {
		return prefix == "" || strings.HasPrefix(string(kind)+".", string(prefix)+".")
	})
}

// quickFixes returns the fixes of findings, and the comments that would suppress them. Each is listed once.
func (t *target) quickFixes(findings []*hints.Finding) (fixes, suppressions []action) {
	listed, suppressed := map[hints.Fix]bool{}, map[string]bool{}
	for _, f := range findings {
		for _, a := range actionsFor(quickFix, f, f.Remedies) {
			if !listed[a.fix] {
				listed[a.fix], fixes = true, append(fixes, a)
			}
		}
		line, _ := t.file.Position(int(f.Span.Start))
		title := fmt.Sprintf("Suppress %s on line %d", f.Rule, line)
		if suppressed[title] {
			continue
		}
		suppressed[title] = true
		if change := suppress.Change(f); change.Applicable() {
			suppressions = append(suppressions, action{kind: quickFix, fix: hints.Fix{Title: title, Change: change}, finding: f})
		}
	}
	return fixes, suppressions
}

func actionsFor(kind protocol.CodeActionKind, f *hints.Finding, remedies hints.Remedies) (actions []action) {
	for i, fix := range remedies.Fixes {
		// The first fix is the one that we vouch for. Another is a reading that only the author can choose, and finish.
		preferred, guarded := i == 0 && fix.Safety == hints.Safe, i == 0 && fix.Safety != hints.EditorOnly
		actions = append(actions, action{kind: kind, fix: fix, finding: f, preferred: preferred, guarded: guarded})
	}
	for _, r := range remedies.Refusals {
		actions = append(actions, action{kind: kind, fix: hints.Fix{Title: r.Title}, finding: f, refusal: r.Reason})
	}
	return actions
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
