package emitwgsl

import (
	"slices"

	"github.com/codexgen/codexgen/internal/diag"
	"github.com/codexgen/codexgen/internal/ir"
)

// barrier writes sync-threads, which orders every access of a workgroup. WGSL's
// workgroupBarrier orders shared memory alone, and storageBarrier buffers alone.
func (f *function) barrier() {
	if f.fenced[f.source] {
		f.line("storageBarrier();")
	}
	f.line("workgroupBarrier();")
}

// fencedFuncs returns the functions whose barriers must order buffers too: those of each entry
// that touches, ahead of some barrier, a buffer that it stores to. One that only gathers from
// its inputs and stores its result at the end is spared the cost.
func fencedFuncs(c *ir.Chapter) map[*ir.Func]bool {
	var reached ir.Reach
	for _, e := range c.Entries {
		if x := (&exchange{waits: map[sequel]bool{}}); e.Barrier {
			if x.function(e.Func, false); x.found {
				reached.AddFunc(e.Func)
			}
		}
	}
	fenced := map[*ir.Func]bool{}
	for _, f := range reached.Funcs {
		fenced[f] = true
	}
	return fenced
}

// An exchange goes backwards through an entry. Its methods are told whether a barrier
// may come after a part, and report whether one may come after that part's start.
type exchange struct {
	waits map[sequel]bool
	found bool // a barrier may follow an access to a buffer that is stored to
}

// A sequel is a function, and whether a barrier may follow its call.
type sequel struct {
	fn    *ir.Func
	waits bool
}

func (x *exchange) function(f *ir.Func, after bool) bool {
	key := sequel{f, after}
	if _, known := x.waits[key]; !known {
		x.waits[key] = x.block(f.Body, after, false)
	}
	return x.waits[key]
}

func (x *exchange) block(b *ir.Block, afterYield, afterAgain bool) (waits bool) {
	switch e := b.Exit.(type) {
	case *ir.Yield:
		waits = afterYield
	case *ir.Again:
		waits = afterAgain
	case *ir.If:
		then := x.block(e.Then, afterYield, afterAgain)
		waits = x.block(e.Else, afterYield, afterAgain) || then
	case *ir.Loop:
		waits = x.block(e.Body, afterYield, afterYield)
		if waits && !afterYield { // The barrier of one turn follows the turn before.
			x.block(e.Body, afterYield, true)
		}
	default:
		panic(diag.Unhandled(e))
	}
	for _, s := range slices.Backward(b.Stmts) {
		waits = x.stmt(s, waits)
	}
	return waits
}

func (x *exchange) stmt(s ir.Stmt, after bool) bool {
	switch s := s.(type) {
	case *ir.Barrier:
		return true
	case *ir.Call:
		return x.function(s.Func, after)
	case *ir.Nest:
		return x.block(s.Body, after, false)
	case *ir.Load:
		x.touch(s.Buffer, after)
	case *ir.Store:
		x.touch(s.Buffer, after)
	case *ir.Atomic:
		x.touch(s.Buffer, after)
	case *ir.Let:
	default:
		panic(diag.Unhandled(s))
	}
	return after
}

func (x *exchange) touch(b *ir.Buffer, waits bool) {
	x.found = x.found || waits && b.Stored && b != b.Entry.Shared
}
