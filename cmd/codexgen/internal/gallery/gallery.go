// Package gallery plays demos in a browser: their WGSL on WebGPU, and their Go as wasm.
//
// A gallery is a set of files, each made when it is first asked for. A [Server]
// makes a new set whenever a source is saved, and [Export] writes one to disk.
//
//	index.html          the thumbnails
//	demos/NAME.html     a demo's page
//	data/NAME.*         its description, sources, thumbnail and wasm program
//	data/VERSION/*      its JavaScript modules and seeds, as gen writes them
//	assets/*            scripts and styles
//
// A demo's name is safe in a path, since a plan allows only letters, digits, hyphens and underscores.
package gallery

import (
	"bytes"
	"context"
	"crypto/sha256"
	"embed"
	"fmt"
	"html/template"
	"io/fs"
	"maps"
	"slices"
	"sync"

	"github.com/codexgen/codexgen/cmd/codexgen/internal/runner"
	"github.com/codexgen/codexgen/cmd/codexgen/internal/webgpu"
	"github.com/codexgen/codexgen/cmd/codexgen/internal/workspace"
	"github.com/codexgen/codexgen/internal/diag"
)

// A Config says what a gallery shows.
type Config struct {
	Patterns []string // the chapters, as on a command line
	Plan     string

	Report func(error) // is told of warnings, and of faults that the gallery outlives
}

var (
	//go:embed assets
	assets embed.FS

	//go:embed pages
	pageFiles embed.FS
	pages     = template.Must(template.ParseFS(pageFiles, "pages/*"))
)

const indexFile = "index.html"

// A file gives the contents of one path of a gallery.
type file = func(ctx context.Context) ([]byte, error)

func fixed(data []byte) file {
	return func(context.Context) ([]byte, error) { return data, nil }
}

// lazy remembers the first success of create. A failure is not kept, since it may
// only mean that a browser has stopped waiting, or that a disk was full.
func lazy[T any](create func(context.Context) (T, error)) func(context.Context) (T, error) {
	var (
		mu    sync.Mutex
		value T
		done  bool
	)
	return func(ctx context.Context) (_ T, err error) {
		mu.Lock()
		defer mu.Unlock()
		if !done {
			value, err = create(ctx)
			done = err == nil
		}
		return value, err
	}
}

// A site is the gallery as one reading of the sources gives it. It never changes.
type site struct {
	exhibits []*exhibit
	files    map[string]file
	edition  string // differs between sites that differ
}

// load reads the sources. The batch is never nil.
func (c Config) load() (*workspace.Batch, []*exhibit, error) {
	batch, err := workspace.Load(c.Patterns, c.Plan)
	if err != nil {
		return batch, nil, err
	}
	demos, err := batch.Select(nil)
	var faults diag.List
	faults.Add(err)
	exhibits := make([]*exhibit, len(demos))
	for i, demo := range demos {
		exhibits[i], err = newExhibit(batch, demo)
		faults.Add(err)
	}
	return batch, exhibits, faults.Err()
}

// newSite gathers the files of exhibits that have been furnished. The pages of a live site follow its server.
func newSite(exhibits []*exhibit, live bool) *site {
	s := &site{exhibits: exhibits, files: map[string]file{
		"assets/codexgen-runtime.js": fixed(webgpu.RuntimeJS()),
		"assets/wasm_exec.js":        lazy(runner.WasmExec),
	}}
	names, _ := fs.Glob(assets, "assets/*") // the pattern is sound
	for _, name := range names {
		s.files[name] = func(context.Context) ([]byte, error) { return assets.ReadFile(name) }
	}
	edition := sha256.New()
	for i, e := range exhibits {
		edition.Write([]byte(e.Version))
		maps.Copy(s.files, e.files)
		html := page{
			Root: "../", Live: live, Demo: e,
			Previous: exhibits[(i+len(exhibits)-1)%len(exhibits)], Next: exhibits[(i+1)%len(exhibits)],
		}.file("demo.html")
		s.files["demos/"+e.Stem()+".html"] = html
		if live { // A route need not be a name that Windows allows.
			s.files["demos/"+e.Name+".html"] = html
		}
	}
	s.edition = fmt.Sprintf("%.8x", edition.Sum(nil))
	s.files[indexFile] = page{Live: live, Edition: s.edition, Demos: exhibits}.file("index.html")
	return s
}

// missing returns the page for a demo that the site lacks. It is the index, which follows
// the server and so gives way to the demo if that comes back.
func (s *site) missing(name string) file {
	return page{Root: "../", Live: true, Edition: s.edition, Demos: s.exhibits, Missing: name}.file("index.html")
}

// exhibit returns the site's exhibit of that version, or nil.
func (s *site) exhibit(version string) *exhibit {
	if i := slices.IndexFunc(s.exhibits, func(e *exhibit) bool { return e.Version == version }); i >= 0 {
		return s.exhibits[i]
	}
	return nil
}

// A page is what the templates read.
type page struct {
	Root string // the way back to the top of the site, which may stand under any path
	Live bool

	Edition string
	Demos   []*exhibit
	Missing string // the demo that was asked for in vain

	Demo, Previous, Next *exhibit
}

func (p page) file(template string) file {
	return func(context.Context) ([]byte, error) {
		var html bytes.Buffer
		err := pages.ExecuteTemplate(&html, template, p)
		return html.Bytes(), err
	}
}
