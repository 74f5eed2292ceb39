package output

import (
	"crypto/rand"
	"errors"
	"fmt"
	"os"
	"path/filepath"
)

// Write brings the disk up to date, and leaves alone each file that already is.
// Every file is written in full under another name before the first is moved into
// place, so a full disk or a read-only folder changes none.
func (s *Set) Write() error {
	changes, err := s.changes()
	if err != nil {
		return err
	}
	drafts := make([]string, len(changes))
	for i, c := range changes {
		if target, err := filepath.EvalSymlinks(c.path); err == nil {
			changes[i].path = target // so that a link stays a link
		}
		// The leading dot hides a draft from a go build that runs meanwhile.
		drafts[i] = filepath.Join(filepath.Dir(changes[i].path), ".codexgen-"+rand.Text())
		if err := create(drafts[i], c.data); err != nil {
			discard(drafts[:i+1])
			return cannotWrite(c.path, err)
		}
	}
	// Leftovers go first: where case is ignored, one may have the path of a new file.
	for _, path := range s.leftovers {
		if err := os.Remove(path); err != nil {
			discard(drafts)
			return err
		}
	}
	for i, c := range changes {
		if err := os.Rename(drafts[i], c.path); err != nil {
			discard(drafts[i:])
			return err
		}
	}
	return nil
}

// cannotWrite restates an error of package os, which names a call and perhaps a draft.
func cannotWrite(path string, err error) error {
	return fmt.Errorf("cannot write %s: %w", path, errors.Unwrap(err))
}

func create(path string, data []byte) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	return os.WriteFile(path, data, 0o666)
}

func discard(drafts []string) {
	for _, draft := range drafts {
		_ = os.Remove(draft) // the failure that led here is the one to report
	}
}
