package output

import (
	"bytes"
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/codexgen/codexgen/internal/diag"
)

// A Folder is what a folder on disk holds before generated files go into it.
type Folder struct {
	Dir  string
	Ours map[string]Owner // by name, each file that codexgen wrote
}

// ReadFolder finds our files in dir, which need not exist.
func ReadFolder(dir string) (*Folder, error) {
	f := &Folder{dir, map[string]Owner{}}
	entries, err := os.ReadDir(dir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, cannotWrite(dir, err)
	}
	seeds := map[string]Owner{}
	for _, entry := range entries {
		if !entry.Type().IsRegular() || !isText(entry.Name()) {
			continue
		}
		data, _ := os.ReadFile(filepath.Join(dir, entry.Name())) // what cannot be read is not known to be ours
		if owner, ours := ownerOf(data); ours {
			f.Ours[entry.Name()] = owner
			for _, match := range embed.FindAllSubmatch(data, -1) {
				seeds[string(match[1])] = owner
			}
		}
	}
	for _, entry := range entries {
		if owner, ok := seeds[entry.Name()]; ok && entry.Type().IsRegular() && !isText(entry.Name()) {
			f.Ours[entry.Name()] = owner
		}
	}
	return f, nil
}

// Admit returns a fault if writing data under name would destroy a file that neither we nor the plug wrote.
func (f *Folder) Admit(name string, data []byte) error {
	if _, ours := f.Ours[name]; ours {
		return nil
	}
	path := filepath.Join(f.Dir, name)
	old, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return cannotWrite(path, err)
	}
	// Where case is ignored, path may be one of ours under another spelling.
	if _, ours := ownerOf(old); ours || isFromPlug(old) || bytes.Equal(old, data) {
		return nil
	}
	return diag.Errorf(diag.Pos{}, "%s: this file is in the way, and codexgen did not write it", path).
		Suggest("move or delete it, or write to another folder with -o")
}
