// Package quire says where the chapters of a quire are looked for.
package quire

import (
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
)

// Checkout holds the folder that each of Cobblestone's quires has in its checkout, by name in lower case.
var Checkout = map[string]string{
	"gpu":      "codex/foreword/gpu",
	"math":     "codex/foreword/math",
	"foreword": "codex/foreword/core",
	"globe":    "apps/globe",
}

// A Finder finds the folders of quires, and lists no folder twice.
type Finder struct {
	Open func(path string) (fs.File, error)

	names map[string][]string // by folder
}

// Folders returns where a file in dir looks for the chapters of a quire, in order: where a checkout
// around it would have them, and then in each folder of the quire's name that is in dir or above it.
func (f *Finder) Folders(dir, quire string) (folders []string) {
	if inCheckout, ok := Checkout[strings.ToLower(quire)]; ok {
		for _, above := range upwards(dir) {
			folders = append(folders, filepath.Join(above, inCheckout))
		}
	}
	for _, above := range f.reach(dir) {
		for _, name := range f.list(above) {
			if strings.EqualFold(name, quire) {
				folders = append(folders, filepath.Join(above, name))
			}
		}
	}
	return folders
}

// Expected returns the folders, existing or not, in which someone is likely to put a chapter of the quire.
// Outside a repository they stay near dir, since watching the folders up to the root would be costly.
func (f *Finder) Expected(dir, quire string) (folders []string) {
	reach := f.reach(dir)
	if !f.isRepository(reach[len(reach)-1]) {
		reach = reach[:min(len(reach), 2)]
	}
	for _, above := range reach {
		name := quire
		if i := slices.IndexFunc(f.list(above), func(other string) bool { return strings.EqualFold(other, quire) }); i >= 0 {
			name = f.list(above)[i]
		}
		folders = append(folders, filepath.Join(above, name))
	}
	return folders
}

// reach ends at the root of the repository, so that what a clone lies beside changes nothing.
func (f *Finder) reach(dir string) []string {
	dirs := upwards(dir)
	if root := slices.IndexFunc(dirs, f.isRepository); root >= 0 {
		return dirs[:root+1]
	}
	return dirs
}

func (f *Finder) isRepository(dir string) bool { return slices.Contains(f.list(dir), ".git") }

// list returns the names in a folder in order, but for those of plain files other than .git.
// One that cannot be read has none.
func (f *Finder) list(dir string) []string {
	if names, known := f.names[dir]; known {
		return names
	}
	var names []string
	if file, err := f.Open(dir); err == nil {
		if folder, ok := file.(fs.ReadDirFile); ok {
			entries, _ := folder.ReadDir(-1)
			for _, entry := range entries {
				if !entry.Type().IsRegular() || entry.Name() == ".git" {
					names = append(names, entry.Name())
				}
			}
		}
		_ = file.Close() // nothing was written
	}
	slices.Sort(names)
	if f.names == nil {
		f.names = map[string][]string{}
	}
	f.names[dir] = names
	return names
}

func upwards(dir string) []string {
	dirs := []string{dir}
	for dir != filepath.Dir(dir) {
		dir = filepath.Dir(dir)
		dirs = append(dirs, dir)
	}
	return dirs
}
