package output

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
)

// The leading dot hides a draft from a go build that runs meanwhile.
const draftPrefix = ".codexgen-"

var draftName = regexp.MustCompile(`^` + regexp.QuoteMeta(draftPrefix) + `[A-Z2-7]{26,}$`)

// A draft is a file that is written under another name, beside its place.
type draft struct {
	file
	name string
}

// Write brings the disk up to date, and leaves alone each file that already is.
// Every file is written in full under another name before the first is moved into
// place, so a full disk or a read-only folder changes none.
func (s *Set) Write() error {
	changes, err := s.changes()
	if err != nil {
		return err
	}
	s.sweep()
	drafts := make([]draft, len(changes))
	for i, c := range changes {
		drafts[i] = newDraft(c.file)
		if err := drafts[i].create(); err != nil {
			discard(drafts[:i+1])
			return cannotWrite(c.path, err)
		}
	}
	// Leftovers go first: where case is ignored, one may have the path of a new file.
	for _, path := range s.Leftovers() {
		if err := os.Remove(path); err != nil && !errors.Is(err, fs.ErrNotExist) {
			discard(drafts)
			return err
		}
	}
	for i, d := range drafts {
		if err := d.move(); err != nil {
			discard(drafts[i:])
			return cannotWrite(d.path, err)
		}
	}
	return nil
}

// sweep removes the drafts that a killed run has left in the folders of the set's files.
func (s *Set) sweep() {
	dirs := map[string]bool{}
	for _, f := range s.files {
		dirs[filepath.Dir(f.path)], dirs[filepath.Dir(behindLinks(f.path))] = true, true
	}
	for dir := range dirs {
		entries, _ := os.ReadDir(dir) // a draft that stays only takes up room
		for _, entry := range entries {
			if draftName.MatchString(entry.Name()) {
				_ = os.Remove(filepath.Join(dir, entry.Name()))
			}
		}
	}
}

func behindLinks(path string) string {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		return target
	}
	return path
}

func newDraft(f file) draft {
	f.path = behindLinks(f.path) // so that a link stays a link
	return draft{f, filepath.Join(filepath.Dir(f.path), draftPrefix+rand.Text())}
}

// create writes the draft, with the mode of the file that it will replace.
func (d draft) create() error {
	if err := os.MkdirAll(filepath.Dir(d.name), 0o777); err != nil {
		return err
	}
	out, err := os.Create(d.name)
	if err != nil {
		return err
	}
	if old, err := os.Stat(d.path); err == nil {
		_ = out.Chmod(old.Mode()) // some file systems have no modes
	}
	if _, err := out.Write(d.data); err != nil {
		_ = out.Close()
		return err
	}
	return out.Close()
}

// move puts the draft in its place. Each run that starts meanwhile may sweep it away, once.
func (d draft) move() error {
	const mostRuns = 100
	err := os.Rename(d.name, d.path)
	for tries := 0; errors.Is(err, fs.ErrNotExist) && tries < mostRuns; tries++ {
		if err = d.create(); err == nil {
			err = os.Rename(d.name, d.path)
		}
	}
	return err
}

func discard(drafts []draft) {
	for _, d := range drafts {
		_ = os.Remove(d.name) // the failure that led here is the one to report
	}
}

// cannotWrite restates an error of package os, which names a call and perhaps a draft.
func cannotWrite(path string, err error) error {
	return fmt.Errorf("cannot write %s: %w", path, errors.Unwrap(err))
}
