package lsp

import (
	"context"
	"errors"
	"slices"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"
)

func (s *server) initialize(_ context.Context, params *protocol.InitializeParams) (any, error) {
	v, client := s.view.Load().clone(), params.Capabilities
	folders, _ := params.WorkspaceFolders.Get()
	if root := params.RootURI; folders == nil && root != nil { //nolint:staticcheck // Some clients send nothing else.
		folders = []protocol.WorkspaceFolder{{URI: *root}}
	}
	v.addRoots(folders)
	if text := client.TextDocument; text != nil && text.Hover != nil {
		v.markdown = slices.Contains(text.Hover.ContentFormat, protocol.MarkupKindMarkdown)
	}
	if workspace := client.Workspace; workspace != nil && workspace.DidChangeWatchedFiles != nil {
		offered := workspace.DidChangeWatchedFiles.DynamicRegistration
		s.watches = offered != nil && *offered
	}
	s.replace(v)
	s.initialized = true

	yes := protocol.Boolean(true)
	return &protocol.InitializeResult{
		ServerInfo: protocol.ServerInfo{Name: "codexgen", Version: protocol.NewOptional(v.Version)},
		Capabilities: protocol.ServerCapabilities{
			TextDocumentSync:          &protocol.TextDocumentSyncOptions{OpenClose: new(true), Change: new(protocol.TextDocumentSyncKindFull), Save: yes},
			CodeActionProvider:        &protocol.CodeActionOptions{CodeActionKinds: []protocol.CodeActionKind{protocol.CodeActionKindQuickFix}},
			HoverProvider:             yes,
			DefinitionProvider:        yes,
			ReferencesProvider:        yes,
			DocumentHighlightProvider: yes,
			RenameProvider:            &protocol.RenameOptions{PrepareProvider: new(true)},
			DocumentSymbolProvider:    yes,
			WorkspaceSymbolProvider:   yes,
			CompletionProvider:        &protocol.CompletionOptions{TriggerCharacters: []string{".", `"`}},
			SemanticTokensProvider:    &protocol.SemanticTokensOptions{Legend: legend, Full: yes},
			Workspace: &protocol.WorkspaceOptions{
				WorkspaceFolders: &protocol.WorkspaceFoldersServerCapabilities{Supported: new(true), ChangeNotifications: yes},
			},
		},
	}, nil
}

// watchFiles asks to be told of changes to chapters, plans and seeds that are made outside the editor.
func (s *server) watchFiles(ctx context.Context, _ []byte) (any, error) {
	if !s.watches {
		return nil, nil
	}
	jsonrpc2.Async(ctx) // so that the answer can be read
	_, err := s.conn.Call(ctx, protocol.MethodClientRegisterCapability, jsonrpc2.RawMessage(`{"registrations": [{
		"id": "inputs", "method": "workspace/didChangeWatchedFiles",
		"registerOptions": {"watchers": [{"globPattern": "**/*.{codex,toml,bin,png,jpg,jpeg}"}]}}]}`), nil)
	return nil, err
}

func (s *server) shutdown(context.Context, []byte) (any, error) {
	s.shutDown = true
	return nil, nil
}

func (s *server) exit(context.Context, []byte) (any, error) {
	var err error
	if !s.shutDown {
		err = errors.New("the editor sent exit without shutdown")
	}
	select {
	case s.exited <- err:
	default:
	}
	return nil, nil
}
