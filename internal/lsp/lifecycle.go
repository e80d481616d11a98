package lsp

import (
	"cmp"
	"errors"
	"slices"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"
	"go.uber.org/zap"
)

// A phase is a stage in the life of a connection.
type phase uint8

const (
	starting phase = iota
	serving
	shutDown
)

// admits returns the error for a method that comes at the wrong time.
func (p phase) admits(method string) error {
	switch {
	case method == "exit":
	case p == shutDown:
		return jsonrpc2.NewError(jsonrpc2.InvalidRequest, "the server has been shut down")
	case p == starting && method != "initialize":
		return jsonrpc2.NewError(jsonrpc2.ServerNotInitialized, "the server has not been initialized")
	case p == serving && method == "initialize":
		return jsonrpc2.NewError(jsonrpc2.InvalidRequest, "the server is already initialized")
	}
	return nil
}

// abilities are the optional parts of the protocol that the client has.
type abilities struct {
	applyEdits      bool
	createFiles     bool
	versionedEdits  bool
	actionLiterals  bool
	resolveEdits    bool
	disabledActions bool
	prepareRename   bool
	plainHovers     bool
	codeLinks       bool
	showDocuments   bool
	symbolTrees     bool
	progress        bool
	pullSettings    bool
	refreshInlays   bool
	listensToStatus bool
}

func abilitiesOf(c protocol.ClientCapabilities) abilities {
	workspace, document := orZero(c.Workspace), orZero(c.TextDocument)
	edits, actions := orZero(workspace.WorkspaceEdit), orZero(document.CodeAction)
	var experimental struct {
		Status bool `json:"tfpfStatus"`
	}
	_ = protocol.Unmarshal(c.Experimental, &experimental) // it is free-form, and usually absent
	createFiles := slices.Contains(edits.ResourceOperations, protocol.ResourceOperationKindCreate)
	literals := actions.CodeActionLiteralSupport.CodeActionKind.ValueSet != nil
	formats := orZero(document.Hover).ContentFormat // the best first
	return abilities{
		applyEdits:  orZero(workspace.ApplyEdit),
		createFiles: createFiles,
		// Neovim applies documentChanges without saying so, and resource operations can be sent in no other way.
		versionedEdits:  orZero(edits.DocumentChanges) || createFiles,
		actionLiterals:  literals,
		resolveEdits:    literals && orZero(actions.DataSupport) && slices.Contains(actions.ResolveSupport.Properties, "edit"),
		disabledActions: literals && orZero(actions.DisabledSupport),
		prepareRename:   orZero(orZero(document.Rename).PrepareSupport),
		plainHovers:     len(formats) > 0 && formats[0] != protocol.MarkupKindMarkdown,
		codeLinks:       orZero(orZero(document.PublishDiagnostics).CodeDescriptionSupport),
		showDocuments:   orZero(orZero(c.Window).ShowDocument).Support,
		symbolTrees:     orZero(orZero(document.DocumentSymbol).HierarchicalDocumentSymbolSupport),
		progress:        orZero(orZero(c.Window).WorkDoneProgress),
		pullSettings:    orZero(workspace.Configuration),
		refreshInlays:   orZero(orZero(workspace.InlayHint).RefreshSupport),
		listensToStatus: experimental.Status,
	}
}

func orZero[T any](p *T) T { return *cmp.Or(p, new(T)) }

func (s *server) initialize(params *protocol.InitializeParams) (any, error) {
	s.log.Info("initializing", zap.String("version", s.version), zap.String("client", params.ClientInfo.Name))
	s.phase, s.can = serving, abilitiesOf(params.Capabilities)
	s.watcher = s.newWatcher()
	s.initializeSettings(params.InitializationOptions)

	folders, _ := params.WorkspaceFolders.Get()
	if root := params.RootURI; len(folders) == 0 && root != nil { //nolint:staticcheck // some clients send nothing else
		folders = []protocol.WorkspaceFolder{{URI: *root}}
	}
	s.registry.changeFolders(folders, nil)
	if pid := int(orZero(params.ProcessID)); pid > 0 {
		s.spawn("watching the client", func() {
			if awaitDeath(s.ctx, pid) {
				s.stop(errors.New("the client's process has ended"))
			}
		})
	}
	return &protocol.InitializeResult{
		Capabilities: capabilities(s.can),
		ServerInfo:   protocol.ServerInfo{Name: name, Version: protocol.NewOptional(s.version)},
	}, nil
}

func capabilities(can abilities) protocol.ServerCapabilities {
	yes := protocol.Boolean(true)
	offered := protocol.ServerCapabilities{
		PositionEncoding: protocol.PositionEncodingKindUTF16,
		TextDocumentSync: &protocol.TextDocumentSyncOptions{
			OpenClose: new(true), Change: new(protocol.TextDocumentSyncKindIncremental), Save: yes,
		},
		HoverProvider:             yes,
		DefinitionProvider:        yes,
		ReferencesProvider:        yes,
		DocumentHighlightProvider: yes,
		DocumentSymbolProvider:    &protocol.DocumentSymbolOptions{Label: new("Terraform schema")},
		WorkspaceSymbolProvider:   yes,
		InlayHintProvider:         yes,
		RenameProvider:            yes,
		CompletionProvider:        &protocol.CompletionOptions{TriggerCharacters: []string{`"`, "("}},
		CodeActionProvider:        yes,
		ExecuteCommandProvider: protocol.ExecuteCommandOptions{Commands: []string{
			applyCommand, dismissCommand, explainCommand, ruleCommand, schemaCommand, statusCommand, versionCommand, wireCommand,
		}},
		Workspace: &protocol.WorkspaceOptions{
			WorkspaceFolders: &protocol.WorkspaceFoldersServerCapabilities{Supported: new(true), ChangeNotifications: yes},
		},
	}
	// The protocol allows these options only for a client that has asked for them.
	if can.prepareRename {
		offered.RenameProvider = &protocol.RenameOptions{PrepareProvider: new(true)}
	}
	if can.actionLiterals {
		offered.CodeActionProvider = &protocol.CodeActionOptions{
			CodeActionKinds: []protocol.CodeActionKind{quickFix, rewrite, fixAll}, ResolveProvider: new(true),
		}
	}
	return offered
}

func (s *server) initialized(*noParams) {
	s.askForSettings()
	s.spawn("searching for modules", s.searchFolders)
}

func (s *server) shutdown(*noParams) (any, error) {
	s.phase = shutDown
	s.registry.close()
	s.manual.close() // an editor that is quitting may not wait for the exit
	return nil, nil
}

func (s *server) exit(*noParams) {
	if s.phase != shutDown {
		s.stop(ErrNoShutdown)
	}
	s.stop(nil)
}
