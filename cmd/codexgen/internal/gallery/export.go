package gallery

import (
	"bytes"
	"context"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"github.com/codexgen/codexgen/cmd/codexgen/internal/output"
	"github.com/codexgen/codexgen/cmd/codexgen/internal/runner"
	"github.com/codexgen/codexgen/internal/diag"
)

const (
	// signature is in every page, and marks it as ours.
	signature = `<meta name="generator" content="codexgen">`

	// recordName is not gen's, since both may write to one folder.
	recordName = "codexgen-export.record"
)

// Export writes the gallery to dir as static files, or nothing if it fails.
// It replaces an earlier export, and no other file.
func Export(ctx context.Context, config Config, dir string) error {
	batch, exhibits, err := config.load()
	if err != nil {
		return err
	}
	if len(batch.Warnings) > 0 {
		config.Report(batch.Warnings)
	}
	// Most of a program is Go's runtime, so the demos share one.
	program, camera := wasmProgram(exhibits...), newCamera(exhibits)
	for _, e := range exhibits {
		e.furnish("demos", program, camera)
	}
	s := newSite(exhibits, false)
	files := output.Set{Inputs: output.NewInputs(batch.Inputs())}
	if err := s.makeRoom(dir, &files); err != nil {
		return err
	}
	for _, name := range slices.Sorted(maps.Keys(s.files)) {
		data, err := s.files[name](ctx)
		if err != nil {
			return err
		}
		if err := files.Add(filepath.Join(dir, name), data); err != nil {
			return err
		}
	}
	if err := files.Write(); err != nil {
		return err
	}
	for _, removed := range files.Leftovers() {
		if version := filepath.Dir(removed); filepath.Dir(version) == filepath.Join(dir, "data") {
			_ = syscall.Rmdir(version) // which takes only an empty folder
		}
	}
	return nil
}

func wasmProgram(exhibits ...*exhibit) file {
	return lazy(func(ctx context.Context) ([]byte, error) { return runner.BuildWasm(ctx, demosOf(exhibits)) })
}

// makeRoom records the site's files, and marks those of an earlier export that it no longer has.
// It is a fault for any other file to be in the way.
func (s *site) makeRoom(dir string, files *output.Set) error {
	record, err := output.ReadRecord(filepath.Join(dir, recordName))
	if err != nil {
		return err
	}
	var (
		earlier = export{dir, record}
		entries []output.Entry
		faults  diag.List
	)
	for name := range s.files {
		entries = append(entries, output.Entry{Name: name})
		if _, err := os.Lstat(filepath.Join(dir, name)); err == nil && !earlier.wrote(name) {
			faults.Errorf(diag.Pos{}, "%s is in the way, and is not part of an earlier export", filepath.Join(dir, name)).
				Suggest("move it, or export to another folder")
		}
	}
	for _, e := range record.Entries {
		if s.files[e.Name] == nil && earlier.wrote(e.Name) && !files.Inputs.Has(filepath.Join(dir, e.Name)) {
			files.Remove(dir, e.Name)
		}
	}
	faults.Add(files.AddRecord(record, entries))
	return faults.Err()
}

// An export is what an earlier one has left in a folder.
type export struct {
	dir    string
	record *output.Record
}

// wrote reports whether a file is the export's own. A page says so itself. Any other file is
// in the record or, if there is none, goes with a page: its demo's, or else the index.
func (e export) wrote(name string) bool {
	folder, base := path.Split(name)
	demo, ext, _ := strings.Cut(base, ".")
	switch {
	case path.Ext(name) == ".html":
		page, _ := os.ReadFile(filepath.Join(e.dir, name)) // what cannot be read is not known to be ours
		return bytes.Contains(page, []byte(signature))
	case e.record.Exists:
		return e.record.Lists(name)
	case folder == "data/" && ext != "wasm":
		return e.wrote("demos/" + demo + ".html")
	}
	return e.wrote(indexFile)
}
