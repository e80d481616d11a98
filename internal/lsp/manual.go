package lsp

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"github.com/tfpf-ls/tfpf-ls/docs"
	"github.com/tfpf-ls/tfpf-ls/internal/config"
)

// ruleCommand takes the name of a rule, and has the client open its page.
const ruleCommand = name + ".showRule"

// A manual is a copy of the docs in a temporary folder, since a file is the one thing that every editor can open.
// It is made on first use.
type manual struct {
	mu     sync.Mutex
	dir    string // "" while there is no copy
	err    error  // why the copy could not be made
	closed bool
}

// page returns the file of a rule's page. Only the first call touches the disk.
func (m *manual) page(rule string) (string, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.closed {
		return "", os.ErrClosed
	}
	if m.dir == "" && m.err == nil {
		m.dir, m.err = os.MkdirTemp("", name+"-manual-")
		if m.err == nil {
			m.err = docs.Copy(m.dir)
		}
	}
	return filepath.Join(m.dir, "rules", rule+".md"), m.err
}

// existingPage is like page, but makes a new copy if the last one failed, or the system has cleared it away.
func (m *manual) existingPage(rule string) (string, error) {
	page, err := m.page(rule)
	if err == nil && exists(page) {
		return page, nil
	}
	m.remove()
	return m.page(rule)
}

func (m *manual) remove() {
	m.mu.Lock()
	defer m.mu.Unlock()
	_ = os.RemoveAll(m.dir) // what cannot be removed is left to the system
	m.dir, m.err = "", nil
}

// close removes the copy for good.
func (m *manual) close() {
	m.mu.Lock()
	m.closed = true
	m.mu.Unlock()
	m.remove()
}

// linkToRule returns the link for a diagnostic's code, or none if that is no rule or the client shows no links.
func (s *server) linkToRule(code string) protocol.CodeDescription {
	if !s.can.codeLinks || config.CheckRule(code) != nil {
		return protocol.CodeDescription{}
	}
	page, err := s.manual.page(code)
	if err != nil { // ruleCommand gives the reason to whoever wants the page
		return protocol.CodeDescription{}
	}
	return protocol.CodeDescription{Href: uri.File(page)}
}

// ruleActions offers the page of each rule that has a finding at the target.
func (t *target) ruleActions(only []protocol.CodeActionKind) (actions []protocol.CodeAction) {
	if !isWanted(quickFix, only) {
		return nil
	}
	var names []string
	for _, f := range t.nearest(t.findings()) {
		names = append(names, f.Rule)
	}
	slices.Sort(names)
	for _, rule := range slices.Compact(names) {
		command := protocol.Command{Title: "Read about " + rule, Command: ruleCommand, Arguments: []protocol.LSPAny{rawJSON(rule)}}
		actions = append(actions, protocol.CodeAction{Title: command.Title, Kind: new(quickFix), Command: command})
	}
	return actions
}

// showRule runs ruleCommand. Where the client opens no file, the user is told which one to read.
func (s *server) showRule(ctx context.Context, arguments []protocol.LSPAny) error {
	var rule string
	if len(arguments) != 1 || protocol.Unmarshal(arguments[0], &rule) != nil {
		return jsonrpc2.Errorf(jsonrpc2.InvalidParams, "%s takes one argument: the name of a rule", ruleCommand)
	}
	if err := config.CheckRule(rule); err != nil {
		return refusal(err)
	}
	page, err := s.manual.existingPage(rule)
	if err != nil {
		return refusal(fmt.Errorf("the page cannot be written, but `%s rule %s` prints it: %w", name, rule, err))
	}
	if s.can.showDocuments {
		answer, err := s.client.ShowDocument(ctx, &protocol.ShowDocumentParams{URI: uri.File(page), TakeFocus: new(true)})
		if err != nil || orZero(answer).Success {
			return err
		}
	}
	s.show(protocol.MessageTypeInfo, fmt.Sprintf("the page of %s is %s", rule, page))
	return nil
}
