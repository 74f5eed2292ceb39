package lsp

import (
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"
	"golang.org/x/text/unicode/norm"
)

// A view is the disk with the editor's texts laid over it, at one moment.
type view struct {
	Options
	markdown bool     // the client can show it
	roots    []string // the folders that the editor has open
	open     map[uri.URI]*document
	latest   uri.URI   // the file that changed last
	reports  *sync.Map // a func() report for each batch that has been asked about
	made     time.Time
	replaced chan struct{} // closed when the server has a later one
}

// A document is one version of an open file.
type document struct {
	text    string
	version int32
}

func newView(options Options) *view {
	return (&view{Options: options, open: map[uri.URI]*document{}}).clone()
}

func (v *view) clone() *view {
	next := *v
	next.open, next.roots, next.reports = maps.Clone(v.open), slices.Clone(v.roots), new(sync.Map)
	next.made, next.replaced = time.Now(), make(chan struct{})
	return &next
}

// put leaves out what is no file, such as an old revision that the editor shows.
func (v *view) put(file uri.URI, text string, version int32) {
	if file.IsFile() {
		v.latest = uri.File(file.FsPath())
		v.open[v.latest] = &document{text, version}
	}
}

func (v *view) didOpen(params *protocol.DidOpenTextDocumentParams) error {
	v.put(params.TextDocument.URI, params.TextDocument.Text, params.TextDocument.Version)
	return nil
}

func (v *view) didChange(params *protocol.DidChangeTextDocumentParams) error {
	for _, change := range params.ContentChanges {
		whole, ok := change.(*protocol.TextDocumentContentChangeWholeDocument)
		if !ok {
			return errors.New("the editor sent a part of a file, and codexgen asked for the whole")
		}
		v.put(params.TextDocument.URI, whole.Text, params.TextDocument.Version)
	}
	return nil
}

func (v *view) didClose(params *protocol.DidCloseTextDocumentParams) error {
	if file := params.TextDocument.URI; file.IsFile() {
		delete(v.open, uri.File(file.FsPath()))
	}
	return nil
}

// diskChanged has nothing to do, since each view reads the disk anew.
func (v *view) diskChanged(*struct{}) error { return nil }

func (v *view) didChangeRoots(params *protocol.DidChangeWorkspaceFoldersParams) error {
	for _, folder := range params.Event.Removed {
		v.roots = slices.DeleteFunc(v.roots, func(root string) bool { return root == folder.URI.FsPath() })
	}
	v.addRoots(params.Event.Added)
	return nil
}

func (v *view) addRoots(folders []protocol.WorkspaceFolder) {
	for _, folder := range folders {
		if folder.URI.IsFile() {
			v.roots = append(v.roots, folder.URI.FsPath())
		}
	}
}

// uriOf returns what the editor calls the file at path. It may have reached
// an open file through a link, or spell it otherwise where the disk ignores case.
func (v *view) uriOf(path string) uri.URI {
	file := uri.File(path)
	if v.open[file] != nil {
		return file
	}
	name := norm.NFC.String(filepath.Base(path))
	for open := range v.open {
		if strings.EqualFold(norm.NFC.String(uri.Basename(open)), name) && sameFile(open.FsPath(), path) {
			return open
		}
	}
	return file
}

func sameFile(a, b string) bool {
	first, firstErr := os.Stat(a)
	second, secondErr := os.Stat(b)
	return firstErr == nil && secondErr == nil && os.SameFile(first, second)
}

// Open implements [fs.FS] for absolute paths.
func (v *view) Open(path string) (fs.File, error) {
	path = filepath.FromSlash(path)
	if doc := v.open[v.uriOf(path)]; doc != nil {
		return unsaved{strings.NewReader(doc.text)}, nil
	}
	return os.Open(path)
}

type unsaved struct{ *strings.Reader }

func (unsaved) Stat() (fs.FileInfo, error) { return nil, errors.ErrUnsupported }
func (unsaved) Close() error               { return nil }
