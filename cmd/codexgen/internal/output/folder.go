package output

import (
	"bytes"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/codexgen/codexgen/internal/diag"
)

// RecordName is the name of the record in each folder that gen writes to.
const RecordName = "codexgen.record"

// A Folder is what a folder on disk holds before generated files go into it.
type Folder struct {
	Dir    string
	Record *Record // without the entries of files that are missing, or that someone has replaced

	// Signed holds by name each file that has our header, though it may be a copy that someone
	// keeps. It holds the seeds of such a file too, unless the record has the say on that one.
	Signed map[string]Owner

	// Code holds by name the text of each Go or assembly file, whoever wrote it.
	Code map[string][]byte
}

// ReadFolder finds our files in dir, which need not exist.
func ReadFolder(dir string) (*Folder, error) {
	entries, err := os.ReadDir(dir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, cannotWrite(dir, err)
	}
	record, err := ReadRecord(filepath.Join(dir, RecordName))
	if err != nil {
		return nil, err
	}
	f := &Folder{dir, record, map[string]Owner{}, map[string][]byte{}}
	seeds := map[string]bool{}
	for _, entry := range entries {
		name := entry.Name()
		if seeds[name] = strings.HasSuffix(name, seedSuffix); !isText(name) || filepath.Ext(name) == filepath.Ext(RecordName) {
			continue
		}
		data, _ := read(filepath.Join(dir, name)) // what cannot be read is not known to be ours
		if ending := filepath.Ext(name); ending == ".go" || ending == ".s" {
			f.Code[name] = data
		}
		if owner, ours := ownerOf(data); ours {
			f.Signed[name] = owner
			if !record.Lists(name) {
				addSeeds(f.Signed, data, owner)
			}
		}
	}
	record.Entries = slices.DeleteFunc(record.Entries, func(e Entry) bool {
		_, signed := f.Signed[e.Name]
		return !signed && !seeds[e.Name]
	})
	return f, nil
}

// Admit returns a fault if writing data under name would destroy a file that neither we nor the plug wrote.
// Someone's file that already holds the data may stay, and is then not ours.
func (f *Folder) Admit(name string, data []byte) (ours bool, err error) {
	if _, signed := f.Signed[name]; signed || f.Record.Lists(name) {
		return true, nil
	}
	path := filepath.Join(f.Dir, name)
	old, err := read(path)
	if errors.Is(err, fs.ErrNotExist) {
		return true, nil
	} else if err != nil {
		return false, cannotWrite(path, err)
	}
	// Where case is ignored, path may be one of ours under another spelling.
	if _, signed := ownerOf(old); signed || isFromPlug(old) {
		return true, nil
	} else if bytes.Equal(old, data) {
		return false, nil
	}
	return false, inTheWay(path)
}

func inTheWay(path string) error {
	return diag.Errorf(diag.Pos{}, "%s: this file is in the way, and codexgen did not write it", path).
		Suggest("move or delete it, or write to another folder")
}
