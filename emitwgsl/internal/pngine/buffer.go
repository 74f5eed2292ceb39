package pngine

import (
	"slices"
	"strings"

	"github.com/codexgen/codexgen/emitwgsl/internal/sjon"
	"github.com/codexgen/codexgen/internal/diag"
	"github.com/codexgen/codexgen/internal/plan"
)

const wordBytes = 4

// A place is what a group binds: one of the document's buffers, or a part of one.
type place struct {
	buffer       string
	pool, turn   int // if pool is above 1, frame f binds instance (f + turn) mod pool
	offset, size int // in bytes; both 0 for the whole
}

func (at place) entry(binding int) *sjon.Form {
	entry := sjon.New("entry").Set("binding", binding).Set("buffer", at.buffer)
	if at.pool > 1 {
		entry.Set("ping-pong", at.turn)
	}
	if at.size > 0 {
		entry.Set("offset", at.offset).Set("size", at.size)
	}
	return entry
}

// period returns after how many frames all the pools have come round, or else maxPool+1.
func period(places []place) int {
	frames := 1
	midway := func(at place) bool { return at.pool > 1 && frames%at.pool != 0 }
	for frames <= maxPool && slices.ContainsFunc(places, midway) {
		frames++
	}
	return frames
}

// declareBuffers makes a pool of each set of buffers that swaps move words round.
func (p *program) declareBuffers() {
	// After the swaps, each buffer holds what its source held before them.
	source := map[*plan.Buffer]*plan.Buffer{}
	for _, b := range p.demo.Buffers {
		source[b] = b
	}
	for _, pair := range p.demo.Swaps {
		source[pair[0]], source[pair[1]] = source[pair[1]], source[pair[0]]
	}
	for _, first := range p.demo.Buffers {
		if _, declared := p.places[first]; declared {
			continue
		}
		ring := []*plan.Buffer{first}
		for b := source[first]; b != first; b = source[b] {
			ring = append(ring, b)
		}
		p.declarePool(ring)
	}
}

func (p *program) declarePool(ring []*plan.Buffer) {
	name := p.stem("buffer", ring[0].Name) + "-buffer"
	var members []string
	for turn, b := range ring {
		p.places[b] = place{buffer: name, pool: len(ring), turn: turn}
		members = append(members, b.Name)
	}
	form := p.add(named("buffer", name).Set("size", ring[0].Words*wordBytes).Set("usage", sjon.Vector("storage", "copy-src")))
	if len(ring) > maxPool {
		p.refuse(diag.Errorf(ring[0].Pos, "swaps move words round %d buffers, and a pool of pngine's holds %d", len(ring), maxPool).
			Suggest("swap each buffer with one other only"))
	} else if len(ring) > 1 {
		form.Set("pool", len(ring)).Comment("In order of :ping-pong, this is %s.", strings.Join(members, ", "))
	}
}
