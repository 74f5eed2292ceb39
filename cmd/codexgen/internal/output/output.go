// Package output holds the files that a command has made, until they are all
// written at once or compared with what is on disk. It also tells generated
// files from those that people wrote.
package output

import (
	"bytes"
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
	files     map[string]file // by path in lower case, since many file systems ignore case
	leftovers []string
}

type file struct {
	path string
	data []byte
}

// Add adds a file, unless one already has its path.
func (s *Set) Add(path string, data []byte) error {
	key := strings.ToLower(path)
	if _, taken := s.files[key]; taken {
		return fmt.Errorf("%s: two outputs would be written here; rename what one of them is made from", path)
	}
	if s.files == nil {
		s.files = map[string]file{}
	}
	s.files[key] = file{path, data}
	return nil
}

// Remove adds a file that is left over, and is to go.
func (s *Set) Remove(path string) { s.leftovers = append(s.leftovers, path) }

// Leftovers returns the paths of the files that Write removes, in order.
func (s *Set) Leftovers() []string { return slices.Sorted(slices.Values(s.leftovers)) }

// A change is a file that differs from the one on disk.
type change struct {
	file
	old     []byte
	missing bool
}

// changes returns what is stale or missing, in order of path.
func (s *Set) changes() ([]change, error) {
	var changes []change
	for _, key := range slices.Sorted(maps.Keys(s.files)) {
		f := s.files[key]
		old, err := read(f.path)
		missing := errors.Is(err, fs.ErrNotExist)
		if err != nil && !missing {
			return nil, cannotWrite(f.path, err)
		}
		if missing || !bytes.Equal(old, f.data) {
			changes = append(changes, change{f, old, missing})
		}
	}
	return changes, nil
}

// read returns a file as it was written, though a checkout may have turned its line ends into CRLF.
func read(path string) ([]byte, error) {
	data, err := os.ReadFile(path)
	if isText(path) {
		data = bytes.ReplaceAll(data, []byte("\r\n"), []byte("\n"))
	}
	return data, err
}

func isText(path string) bool {
	switch filepath.Ext(path) {
	case ".go", ".s", ".wgsl", ".sjon":
		return true
	}
	return false
}
