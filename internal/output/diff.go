package output

import (
	"fmt"
	"path/filepath"
	"strings"

	"github.com/aymanbagabas/go-udiff"
)

// Diff returns what Write would change, as unified diffs, and in how many files.
func (s *Set) Diff() (diff string, stale int, err error) {
	changes, err := s.changes()
	var out strings.Builder
	for _, c := range changes {
		after := filepath.ToSlash(c.path)
		before := after
		if c.missing {
			before = "/dev/null"
		}
		if c.isText() {
			out.WriteString(udiff.Unified(before, after, string(c.old), string(c.data)))
		} else {
			fmt.Fprintf(&out, "Binary files %s and %s differ\n", before, after)
		}
	}
	return out.String(), len(changes), err
}
