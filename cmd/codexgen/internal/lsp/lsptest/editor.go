// Package lsptest plays an editor, for tests of the server. It shares no code with the server:
// messages are plain JSON, and it counts positions in texts of its own.
package lsptest

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"unicode/utf16"

	"go.lsp.dev/jsonrpc2"
)

// An Object is a JSON object.
type Object = map[string]any

// An Editor talks to one server. Its methods take paths relative to Root, and are for one goroutine.
type Editor struct {
	Root         string
	Capabilities Object           // the server's
	Faults       map[string][]any // the diagnostics that it has been sent, by path

	conn      jsonrpc2.Conn
	server    *exec.Cmd
	published chan Object
	texts     map[string]string // of the open files
	version   int
}

// Start runs the server, with its folder as the editor's, and initializes it.
func Start(ctx context.Context, server *exec.Cmd) (*Editor, error) {
	in, err := server.StdinPipe()
	if err != nil {
		return nil, err
	}
	out, err := server.StdoutPipe()
	if err != nil {
		return nil, err
	}
	if err := server.Start(); err != nil {
		return nil, err
	}
	e := &Editor{Root: server.Dir, Faults: map[string][]any{}, server: server, published: make(chan Object, 1000), texts: map[string]string{}}
	e.conn = jsonrpc2.NewConn(jsonrpc2.NewHeaderStream(struct {
		io.Reader
		io.WriteCloser
	}{out, in}))
	e.conn.Go(ctx, e.receive)
	result, err := e.Call(ctx, "initialize", Object{
		"processId": nil, "workspaceFolders": []Object{{"uri": e.URI("."), "name": "root"}},
		"capabilities": Object{"textDocument": Object{"hover": Object{"contentFormat": []string{"markdown"}}}},
	})
	if err != nil {
		return nil, err
	}
	e.Capabilities = result.(Object)["capabilities"].(Object)
	return e, e.Notify(ctx, "initialized", Object{})
}

func (e *Editor) receive(_ context.Context, request *jsonrpc2.Request) (any, error) {
	var params Object
	err := json.Unmarshal(request.Params(), &params)
	if request.Method() == "textDocument/publishDiagnostics" {
		e.published <- params
	}
	return nil, err
}

// Stop ends the session as the protocol asks, and returns an error unless the server exits with 0.
func (e *Editor) Stop(ctx context.Context) error {
	if _, err := e.Call(ctx, "shutdown", nil); err != nil {
		return err
	}
	if err := e.Notify(ctx, "exit", nil); err != nil {
		return err
	}
	return e.server.Wait()
}

// Call sends a request and returns its result.
func (e *Editor) Call(ctx context.Context, method string, params any) (result any, err error) {
	_, err = e.conn.Call(ctx, method, params, &result)
	return result, err
}

// Notify sends a notification.
func (e *Editor) Notify(ctx context.Context, method string, params any) error {
	return e.conn.Notify(ctx, method, params)
}

func (e *Editor) absolute(path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(e.Root, path)
}

// URI spells a path as net/url does, which escapes less than the server and keeps the case of a drive.
func (e *Editor) URI(path string) string {
	return (&url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(e.absolute(path)), "/")}).String()
}

// Path is the inverse of URI.
func (e *Editor) Path(uri any) string {
	parsed, err := url.Parse(uri.(string))
	if err != nil {
		panic(err)
	}
	path := parsed.Path
	if filepath.VolumeName(path[1:]) != "" {
		path = path[1:]
	}
	if relative, err := filepath.Rel(e.Root, path); err == nil {
		path = relative
	}
	return filepath.ToSlash(path)
}

// Text returns a file as it is open, or else as it is on disk.
func (e *Editor) Text(path string) string {
	if text, open := e.texts[path]; open {
		return text
	}
	data, _ := os.ReadFile(e.absolute(path)) // A new file is empty.
	return strings.TrimPrefix(string(data), "\uFEFF")
}

// Type opens or changes a file without saving it.
func (e *Editor) Type(ctx context.Context, path, text string) error {
	_, open := e.texts[path]
	e.texts[path], e.version = text, e.version+1
	document := Object{"uri": e.URI(path), "version": e.version}
	if open {
		return e.Notify(ctx, "textDocument/didChange", Object{"textDocument": document, "contentChanges": []Object{{"text": text}}})
	}
	document["languageId"], document["text"] = "codex", text
	return e.Notify(ctx, "textDocument/didOpen", Object{"textDocument": document})
}

// Close closes a file and drops its changes.
func (e *Editor) Close(ctx context.Context, path string) error {
	delete(e.texts, path)
	return e.Notify(ctx, "textDocument/didClose", Object{"textDocument": Object{"uri": e.URI(path)}})
}

// Await reads diagnostics up to the next for the file at path or, if that is "", up to those for what was last typed.
func (e *Editor) Await(ctx context.Context, path string) error {
	for {
		select {
		case params := <-e.published:
			e.Faults[e.Path(params["uri"])] = params["diagnostics"].([]any)
			if e.Path(params["uri"]) == path || path == "" && params["version"] == float64(e.version) {
				return nil
			}
		case <-e.conn.Done():
			return fmt.Errorf("the server has ended: %w", e.server.Wait())
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}

var lineEnd = regexp.MustCompile(`\r\n|\r|\n`)

// Position returns the place just after a text.
func Position(before string) Object {
	lines := lineEnd.Split(before, -1)
	return Object{"line": len(lines) - 1, "character": len(utf16.Encode([]rune(lines[len(lines)-1])))}
}

// Offset returns how many bytes of text stand before a position that the server has sent.
func Offset(text string, position any) (offset int) {
	line, character := int(position.(Object)["line"].(float64)), int(position.(Object)["character"].(float64))
	if line > 0 {
		offset = lineEnd.FindAllStringIndex(text, line)[line-1][1]
	}
	return offset + len(string(utf16.Decode(utf16.Encode([]rune(lineEnd.Split(text[offset:], 2)[0]))[:character])))
}
