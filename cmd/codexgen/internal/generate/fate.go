package generate

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/codexgen/codexgen/cmd/codexgen/internal/output"
	"github.com/codexgen/codexgen/cmd/codexgen/internal/workspace"
)

// A fate is what has become of a recorded chapter or demo.
type fate int

const (
	present fate = iota // its source has it, or cannot be read: its output is neither removed nor replaced
	unseen              // it is not where it was, but may exist: its output is not removed
	gone
)

// fate looks at the entry's source, and never further than that one's folder.
func (f *folder) fate(e output.Entry) fate {
	path, known := f.vantage.path(e.Source)
	switch {
	case e.Source == builtIn:
		return present
	case !known:
		return unseen
	}
	if _, err := os.Lstat(path); errors.Is(err, fs.ErrNotExist) {
		return f.fateWithout(path, e.Owner)
	}
	switch {
	case mayHave(path, e.Owner):
		return present
	case f.inputs.Has(path):
		return gone
	}
	return unseen // a slip in a file that the command does not read has not been reported to anyone
}

// fateWithout is the fate of an owner whose file is missing, and may have been renamed.
func (f *folder) fateWithout(path string, owner output.Owner) fate {
	dir := filepath.Dir(path)
	siblings, err := os.ReadDir(dir)
	missing := errors.Is(err, fs.ErrNotExist)
	if err != nil && !missing || missing && !f.vantage.wasDeleted(dir) || f.vantage.awaitsSubmodule(dir) {
		return unseen
	}
	if slices.ContainsFunc(siblings, func(sibling fs.DirEntry) bool {
		return strings.EqualFold(filepath.Ext(sibling.Name()), filepath.Ext(path)) && !strings.HasPrefix(sibling.Name(), ".") &&
			mayHave(filepath.Join(dir, sibling.Name()), owner)
	}) {
		return unseen
	}
	return gone
}

func mayHave(path string, owner output.Owner) bool {
	if owner.Kind == output.Demo {
		names, err := workspace.DemoNames(path)
		return err != nil || slices.Contains(names, owner.Name)
	}
	title := workspace.TitleOf(path)
	return title == "" || title == owner.Name
}

// wasDeleted reports whether a folder that is missing is known to be gone. One outside
// the project, or behind a link, may only be absent from this machine.
func (v vantage) wasDeleted(dir string) bool {
	for dir = workspace.Absolute(dir); dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if info, err := os.Lstat(dir); err == nil {
			root := cmp.Or(v.project, workspace.Absolute("."))
			return info.IsDir() && holds(root, v.dir) && holds(root, workspace.RealPath(dir))
		}
	}
	return false
}

var submodulePath = regexp.MustCompile(`(?m)^\s*path\s*=\s*"?(.*?)"?\s*$`)

// awaitsSubmodule reports whether dir is in a git submodule that has not been checked out.
func (v vantage) awaitsSubmodule(dir string) bool {
	if v.project == "" {
		return false
	}
	modules, _ := os.ReadFile(filepath.Join(v.project, ".gitmodules")) // most projects have none
	return slices.ContainsFunc(submodulePath.FindAllSubmatch(modules, -1), func(match [][]byte) bool {
		root := filepath.Join(v.project, string(match[1]))
		_, err := os.Lstat(filepath.Join(root, ".git"))
		return err != nil && holds(root, workspace.Absolute(dir))
	})
}
