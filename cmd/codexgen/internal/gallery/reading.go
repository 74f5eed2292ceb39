package gallery

import (
	"sync"

	"github.com/codexgen/codexgen/internal/diag"
)

// A reading is what a server made of the sources at one time.
type reading struct {
	site     *site     // the last that had no fault
	faults   diag.List // nil if there is none
	warnings diag.List
	outdated chan struct{} // closed when another takes its place
	failures sync.Map      // why files could not be made
}

// isNew reports whether no file has yet failed for this reason, as one cause can fail them all.
func (r *reading) isNew(failure error) bool {
	_, known := r.failures.LoadOrStore(failure.Error(), true)
	return !known
}

// news is what pages are told of a reading.
type news struct {
	Edition string `json:"edition"`
	Faults  string `json:"faults"`
	Demos   []link `json:"demos"`
}

type link struct {
	Name string `json:"name"`
	Stem string `json:"stem"`
}

func (r *reading) news() news {
	n := news{r.site.edition, r.faults.Error(), []link{}}
	for _, e := range r.site.exhibits {
		n.Demos = append(n.Demos, link{e.Name, e.Stem()})
	}
	return n
}

// read loads the sources and watches them. A demo that is the same as at the last reading keeps what was built for it.
func (s *Server) read(last *reading) *reading {
	next := &reading{site: last.site, outdated: make(chan struct{})}
	batch, exhibits, err := s.config.load()
	next.faults.Add(err)
	s.watcher.follow(append(batch.Inputs(), batch.Awaited()...), next.faults)
	if err != nil {
		return next
	}
	var changed []*exhibit
	for i, e := range exhibits {
		if same := last.site.exhibit(e.Version); same != nil {
			exhibits[i] = same
		} else {
			changed = append(changed, e)
		}
	}
	camera := newCamera(changed)
	for _, e := range changed {
		e.furnish(e.Name, wasmProgram(e), camera) // a program of its own is the quickest to build again
	}
	next.site, next.warnings = newSite(exhibits, true), batch.Warnings
	return next
}

// publish makes a reading the current one, unless it brings no news.
func (s *Server) publish(next *reading) {
	last := s.current.Load()
	if last != nil && last.site.edition == next.site.edition && last.faults.Error() == next.faults.Error() {
		return
	}
	if messages := append(next.faults, next.warnings...); len(messages) > 0 {
		s.config.Report(messages)
	}
	s.current.Store(next)
	if last != nil {
		close(last.outdated)
	}
}
