// Package output holds the files that a command has made, until they are all
// written at once or compared with what is on disk. It also tells generated
// files from those that people wrote.
package output

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// A Set is a batch of files in memory. The zero Set is empty.
type Set struct {
	Inputs Inputs // the files that it must not change

	files     map[string]file // by path in lower case, since many file systems ignore case
	leftovers []string
}

type file struct {
	path   string
	data   []byte
	record bool
}

// Add adds a file, unless one already has its path or it would change an input.
func (s *Set) Add(path string, data []byte) error {
	if err := s.Inputs.Spare(path); err != nil {
		if old, _ := read(path); !bytes.Equal(old, data) {
			return err
		}
	}
	return s.add(file{path: path, data: data})
}

func (s *Set) add(f file) error {
	key := strings.ToLower(f.path)
	if _, taken := s.files[key]; taken {
		return fmt.Errorf("%s: two outputs would be written here; rename what one of them is made from", f.path)
	}
	if s.files == nil {
		s.files = map[string]file{}
	}
	s.files[key] = f
	return nil
}

// Remove adds a file that is left over, and is to go. It passes over
// a name that is not that of a plain file inside dir, such as a link.
func (s *Set) Remove(dir, name string) {
	root, err := os.OpenRoot(cmp.Or(dir, "."))
	if err != nil {
		return
	}
	defer func() { _ = root.Close() }() // nothing was written through it
	path := filepath.Join(dir, name)
	if info, err := root.Lstat(name); err == nil && info.Mode().IsRegular() && !slices.Contains(s.leftovers, path) {
		s.leftovers = append(s.leftovers, path)
	}
}

// Leftovers returns the paths of the files that Write removes, in order.
func (s *Set) Leftovers() []string { return slices.Sorted(slices.Values(s.leftovers)) }

// A Replacement is a file on disk, and what Write puts in its place.
type Replacement struct{ Path, Old, New string }

// Replacements returns those of the files that have the extension, in order of path.
// A file in conflict counts as our side of it, which is what the branch had before the merge.
func (s *Set) Replacements(ext string) (all []Replacement) {
	for _, key := range slices.Sorted(maps.Keys(s.files)) {
		if f := s.files[key]; filepath.Ext(f.path) == ext {
			if old, err := read(f.path); err == nil && !bytes.Equal(old, f.data) { // Write reports what cannot be read.
				ours, _ := sides(old)
				all = append(all, Replacement{f.path, string(ours), string(f.data)})
			}
		}
	}
	return all
}

// A change is a file that differs from the one on disk.
type change struct {
	file
	old     []byte
	missing bool
}

// changes returns what is stale or missing, in order of path. Records come first,
// so that a run which is killed leaves no file of ours unlisted.
func (s *Set) changes() ([]change, error) {
	var records, changes []change
	for _, key := range slices.Sorted(maps.Keys(s.files)) {
		f := s.files[key]
		old, err := read(f.path)
		missing := errors.Is(err, fs.ErrNotExist)
		if err != nil && !missing {
			return nil, cannotWrite(f.path, err)
		}
		switch {
		case !missing && bytes.Equal(old, f.data):
		case f.record:
			records = append(records, change{f, old, missing})
		default:
			changes = append(changes, change{f, old, missing})
		}
	}
	return append(records, changes...), nil
}

// read returns a file as it was written, though a checkout may have turned its line ends into CRLF.
// A path that holds anything but a file is an error, and not missing, since a file must not take its place.
func read(path string) ([]byte, error) {
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		return nil, &fs.PathError{Op: "read", Path: path, Err: errors.New("it is not a plain file")}
	} else if _, linkErr := os.Lstat(path); errors.Is(err, fs.ErrNotExist) && linkErr == nil {
		return nil, &fs.PathError{Op: "read", Path: path, Err: errors.New("it is a link that leads nowhere")}
	}
	data, err := os.ReadFile(path)
	if isText(path) {
		data = bytes.ReplaceAll(data, []byte("\r\n"), []byte("\n"))
	}
	return data, err
}

func isText(path string) bool {
	switch filepath.Ext(path) {
	case ".go", ".s", ".wgsl", ".sjon", ".js", ".ts", ".record":
		return true
	}
	return false
}
