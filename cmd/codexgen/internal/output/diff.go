package output

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/aymanbagabas/go-udiff"
)

// A State is the way in which a file on disk is out of date.
type State string

// The states.
const (
	Stale    State = "stale"
	Missing  State = "missing"
	LeftOver State = "left over"
)

// A Difference is one thing that Write would do.
type Difference struct {
	Path  string
	State State
	Diff  string // a unified diff
}

// Differences returns what Write would do, in order of path but with shaders
// first: those are what a person reads.
func (s *Set) Differences() ([]Difference, error) {
	changes, err := s.changes()
	if err != nil {
		return nil, err
	}
	var all []Difference
	for _, c := range changes {
		state := Stale
		if c.missing {
			state = Missing
		}
		all = append(all, difference(c.path, state, c.old, c.data))
	}
	for _, path := range s.leftovers {
		old, err := read(path)
		if err != nil {
			return nil, err
		}
		all = append(all, difference(path, LeftOver, old, nil))
	}
	slices.SortFunc(all, func(a, b Difference) int {
		return cmp.Or(cmp.Compare(a.rank(), b.rank()), cmp.Compare(a.Path, b.Path))
	})
	return all, nil
}

func (d Difference) rank() int {
	if filepath.Ext(d.Path) == ".wgsl" {
		return 0
	}
	return 1
}

func difference(path string, state State, old, data []byte) Difference {
	before, after := filepath.ToSlash(path), filepath.ToSlash(path)
	switch state {
	case Stale:
	case Missing:
		before = "/dev/null"
	case LeftOver:
		after = "/dev/null"
	}
	if !isText(path) {
		return Difference{path, state, fmt.Sprintf("Binary files %s and %s differ\n", before, after)}
	}
	return Difference{path, state, udiff.Unified(before, after, string(old), string(data))}
}
