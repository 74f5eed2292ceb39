// Package lsp is the editor server: it speaks the Language Server Protocol for chapters and plans.
//
// Each change makes a new view of the open files, which is never changed again. Faults are found
// in the background, by the stages that gen runs, and only for the latest view. A request is answered
// from a survey of just the files that it needs. Nothing is kept from one view to the next, so nothing goes stale.
package lsp

import (
	"context"
	"errors"
	"io"
	"sync/atomic"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"

	"github.com/codexgen/codexgen/codex"
	"github.com/codexgen/codexgen/internal/diag"
)

// Options says how chapters are read, as the flags of gen do.
type Options struct {
	codex.Dialect

	Paths []string // absolute patterns of chapters that make one batch; any other chapter's is its folder
	Plan  string   // the plan of that batch, if not those beside its chapters

	Version string // of the program
}

// A server's fields belong to the goroutine that reads messages, but for conn and view.
type server struct {
	conn     jsonrpc2.Conn
	handlers map[string]handler
	view     atomic.Pointer[view]
	exited   chan error

	initialized, shutDown bool
	watches               bool // the client can tell of changes on disk
}

type handler func(s *server, ctx context.Context, params []byte) (any, error)

var handlers = map[string]handler{
	protocol.MethodInitialize:  inTurn((*server).initialize),
	protocol.MethodInitialized: (*server).watchFiles,
	protocol.MethodShutdown:    (*server).shutdown,
	protocol.MethodExit:        (*server).exit,

	protocol.MethodTextDocumentDidOpen:                change((*view).didOpen),
	protocol.MethodTextDocumentDidChange:              change((*view).didChange),
	protocol.MethodTextDocumentDidClose:               change((*view).didClose),
	protocol.MethodTextDocumentDidSave:                change((*view).diskChanged),
	protocol.MethodWorkspaceDidChangeWatchedFiles:     change((*view).diskChanged),
	protocol.MethodWorkspaceDidChangeWorkspaceFolders: change((*view).didChangeRoots),

	protocol.MethodTextDocumentCodeAction:         ask((*query).quickFixes),
	protocol.MethodTextDocumentHover:              ask((*query).hover),
	protocol.MethodTextDocumentDefinition:         ask((*query).definition),
	protocol.MethodTextDocumentReferences:         ask((*query).references),
	protocol.MethodTextDocumentDocumentHighlight:  ask((*query).highlights),
	protocol.MethodTextDocumentPrepareRename:      ask((*query).prepareRename),
	protocol.MethodTextDocumentRename:             ask((*query).rename),
	protocol.MethodTextDocumentDocumentSymbol:     ask((*query).documentSymbols),
	protocol.MethodWorkspaceSymbol:                ask((*query).workspaceSymbols),
	protocol.MethodTextDocumentCompletion:         ask((*query).complete),
	protocol.MethodTextDocumentSemanticTokensFull: ask((*query).semanticTokens),
}

// Serve answers one client until it exits or goes away, or ctx ends.
func Serve(ctx context.Context, client io.ReadWriteCloser, options Options) error {
	return serve(ctx, client, options, handlers)
}

func serve(ctx context.Context, client io.ReadWriteCloser, options Options, handlers map[string]handler) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	s := &server{conn: jsonrpc2.NewConn(jsonrpc2.NewHeaderStream(client)), handlers: handlers, exited: make(chan error, 1)}
	s.view.Store(newView(options))
	s.conn.Go(ctx, s.handle)
	go s.publishFaults(ctx)
	select {
	case err := <-s.exited:
		return err
	case <-s.conn.Done():
		return s.conn.Err()
	case <-ctx.Done():
		return ctx.Err()
	}
}

func (s *server) handle(ctx context.Context, request *jsonrpc2.Request) (any, error) {
	isCall := request.IsCall()
	result, err := s.dispatch(ctx, request)
	if _, coded := errors.AsType[*jsonrpc2.Error](err); err != nil && (!coded || !isCall && !errors.Is(err, jsonrpc2.ErrMethodNotFound)) {
		s.log(ctx, err)
		err = jsonrpc2.NewError(jsonrpc2.InternalError, err.Error())
	}
	if !isCall { // An error would end the connection.
		return nil, nil
	}
	return result, err
}

func (s *server) dispatch(ctx context.Context, request *jsonrpc2.Request) (_ jsonrpc2.RawMessage, err error) {
	defer diag.Recover(&err, diag.Pos{})
	method := request.Method()
	switch {
	case method == protocol.MethodExit:
	case !s.initialized && method != protocol.MethodInitialize:
		return nil, jsonrpc2.NewError(jsonrpc2.Code(protocol.ErrorCodesServerNotInitialized), "initialize comes first")
	case s.shutDown:
		return nil, jsonrpc2.NewError(jsonrpc2.InvalidRequest, "the server has been shut down")
	case s.handlers[method] == nil:
		return nil, jsonrpc2.ErrMethodNotFound
	}
	result, err := s.handlers[method](s, ctx, request.Params())
	if err != nil {
		return nil, err
	}
	return protocol.Marshal(result)
}

// inTurn makes a handler that runs before the next message is read.
func inTurn[P any](do func(*server, context.Context, *P) (any, error)) handler {
	return func(s *server, ctx context.Context, data []byte) (any, error) {
		var params P
		if err := protocol.Unmarshal(data, &params); err != nil {
			return nil, jsonrpc2.NewError(jsonrpc2.InvalidParams, err.Error())
		}
		return do(s, ctx, &params)
	}
}

// change makes a handler that prepares the next view.
func change[P any](do func(*view, *P) error) handler {
	return inTurn(func(s *server, _ context.Context, params *P) (any, error) {
		next := s.view.Load().clone()
		if err := do(next, params); err != nil {
			return nil, err
		}
		s.replace(next)
		return nil, nil
	})
}

func (s *server) replace(next *view) { close(s.view.Swap(next).replaced) }

// ask makes a handler that answers from the view as it is now, while later messages are read.
func ask[P, R any](do func(*query, *P) (R, error)) handler {
	return inTurn(func(s *server, ctx context.Context, params *P) (any, error) {
		q := s.view.Load().query()
		jsonrpc2.Async(ctx)
		return do(q, params)
	})
}

// refuse returns an error that is the user's to mend.
func refuse(format string, args ...any) error {
	return jsonrpc2.Errorf(jsonrpc2.Code(protocol.LSPErrorCodesRequestFailed), format, args...)
}

// notify drops an error, since one means that the client has gone, which ends [Serve].
func (s *server) notify(ctx context.Context, method string, params any) {
	if data, err := protocol.Marshal(params); err == nil {
		_ = s.conn.Notify(ctx, method, jsonrpc2.RawMessage(data))
	}
}

func (s *server) log(ctx context.Context, err error) {
	s.notify(ctx, protocol.MethodWindowLogMessage, &protocol.LogMessageParams{Type: protocol.MessageTypeError, Message: err.Error()})
}
