package generate

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/codexgen/codexgen/cmd/codexgen/internal/output"
)

// A sieve parts the entries of earlier runs into those that stay and those that nothing gives any longer.
type sieve struct {
	*folder
	makers                   map[output.Owner]maker
	written, kept, leftovers []output.Entry
}

// sift takes the classes of entry in turn, since each rests on those before it.
func (s *sieve) sift(earlier []output.Entry) {
	for _, class := range []struct{ has, hasEnded func(output.Entry) bool }{
		{isChapter, s.isGone}, {isDemo, s.demoHasEnded}, {isHost, s.hostHasEnded}, {isSupport, s.supportHasEnded},
	} {
		for _, e := range earlier {
			if class.has(e) {
				s.settle(e, class.hasEnded)
			}
		}
	}
}

func isChapter(e output.Entry) bool { return e.Owner.Kind == output.Chapter && !isHost(e) }
func isDemo(e output.Entry) bool    { return e.Owner.Kind == output.Demo }
func isHost(e output.Entry) bool    { return e.Owner.Kind == output.Chapter && e.Source == builtIn }
func isSupport(e output.Entry) bool { return e.Owner == output.Owner{} }

func (s *sieve) settle(e output.Entry, hasEnded func(output.Entry) bool) {
	var isLeftOver bool
	if m, isMade := s.makers[e.Owner]; isMade && (m.entry.Source == e.Source || s.fate(e) != present) {
		e = m.entryFor(e.Name) // its source may have moved
		isLeftOver = s.wants(e)
	} else {
		isLeftOver = kindOf(e.Name).wanted(s.target) && hasEnded(e)
	}
	if isLeftOver {
		s.leftovers = append(s.leftovers, e)
	} else {
		s.kept = append(s.kept, e)
	}
}

func (s *sieve) remains(match func(output.Entry) bool) bool {
	return slices.ContainsFunc(s.kept, match) || slices.ContainsFunc(s.written, match)
}

func (s *sieve) isGone(e output.Entry) bool { return s.fate(e) == gone }

// A demo goes with any of its chapters.
func (s *sieve) demoHasEnded(demo output.Entry) bool {
	return s.isGone(demo) || slices.ContainsFunc(demo.Chapters, func(title string) bool {
		ofChapter := func(e output.Entry) bool {
			return isChapter(e) && e.Owner.Name == title && kindOf(e.Name) == kindOf(demo.Name)
		}
		return slices.ContainsFunc(s.leftovers, ofChapter) && !s.remains(ofChapter)
	})
}

// A host goes with the last of its demos. Those may have no files but Go, and then its shader goes with the last chapter.
func (s *sieve) hostHasEnded(host output.Entry) bool {
	runsHost := func(e output.Entry) bool { return slices.Contains(e.Chapters, host.Owner.Name) }
	return !s.remains(runsHost) && (kindOf(host.Name) == goKind || slices.ContainsFunc(s.leftovers, runsHost) || !s.remains(isChapter))
}

// A support file that this run does not give stays while a file of another run may need it, recorded or not.
// Only assembly needs that of a processor, which would break a package with cgo.
func (s *sieve) supportHasEnded(support output.Entry) bool {
	isForAssembly := strings.HasPrefix(support.Name, "codexgen_support_")
	for name, owner := range s.disk.Signed {
		isNamed := func(e output.Entry) bool { return e.Name == name }
		if owner != (output.Owner{}) && kindOf(name) == kindOf(support.Name) && (!isForAssembly || filepath.Ext(name) == ".s") &&
			!slices.ContainsFunc(s.written, isNamed) && !slices.ContainsFunc(s.leftovers, isNamed) && !s.inputs.Has(s.path(name)) {
			return false
		}
	}
	return true
}
