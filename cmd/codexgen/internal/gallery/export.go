package gallery

import (
	"bytes"
	"context"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"

	"github.com/codexgen/codexgen/cmd/codexgen/internal/output"
	"github.com/codexgen/codexgen/cmd/codexgen/internal/runner"
	"github.com/codexgen/codexgen/internal/diag"
)

// signature is in every page, and marks a folder as an earlier export.
const signature = `<meta name="generator" content="codexgen">`

// demoFile matches the paths that an export has for a demo.
var demoFile = regexp.MustCompile(`^(demos/[^.]+\.html|data/[^.]+\.(json|sources\.json|jpg|\d+\.bin))$`)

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
	var files output.Set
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
	return files.Write()
}

func wasmProgram(exhibits ...*exhibit) file {
	return lazy(func(ctx context.Context) ([]byte, error) { return runner.BuildWasm(ctx, demosOf(exhibits)) })
}

// makeRoom marks what an earlier export in dir has for demos that are gone. If there
// is no such export, it is a fault for a file to be in the way.
func (s *site) makeRoom(dir string, files *output.Set) error {
	disk := os.DirFS(dir)
	if index, _ := fs.ReadFile(disk, indexFile); bytes.Contains(index, []byte(signature)) {
		names, err := fs.Glob(disk, "*/*")
		for _, name := range names {
			if demoFile.MatchString(name) && s.files[name] == nil {
				files.Remove(filepath.Join(dir, name))
			}
		}
		return err
	}
	for _, name := range slices.Sorted(maps.Keys(s.files)) {
		if _, err := fs.Stat(disk, name); err == nil {
			return diag.Errorf(diag.Pos{}, "%s is in the way, and is not part of an earlier export", filepath.Join(dir, name)).
				Suggest("export to another folder")
		}
	}
	return nil
}
