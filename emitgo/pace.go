package emitgo

import (
	"github.com/dave/jennifer/jen"

	"github.com/codexgen/codexgen/internal/ir"
)

const (
	// workerName is the parameter through which plain code counts its operations,
	// so that it can pause and be stopped.
	workerName = "worker"

	// mostUncounted is how many operations a function may leave for its caller to
	// count. Calls alone can take for ever, if each function calls the last twice.
	mostUncounted = 4096
)

// A pace says how some code counts its operations. A loop counts those of each turn.
type pace struct {
	operations int  // roughly, with one turn of each loop
	counts     bool // it, or something that it calls, needs the worker
}

// countsItself reports whether a function with this pace counts as it starts.
func (p pace) countsItself() bool { return p.operations > mostUncounted }

// spend spells the counting of p's operations.
func (p pace) spend() jen.Code { return jen.Id(workerName).Dot("spend").Call(jen.Lit(p.operations)) }

// A pacer finds paces, and keeps those of functions.
type pacer map[*ir.Func]pace

func (known pacer) function(fn *ir.Func) pace {
	p, ok := known[fn]
	if !ok {
		p = known.block(fn.Body)
		p.counts = p.counts || p.countsItself()
		known[fn] = p
	}
	return p
}

// call returns what a call of fn adds to its caller.
func (known pacer) call(fn *ir.Func) pace {
	p := known.function(fn)
	if p.countsItself() {
		p.operations = 1
	}
	return p
}

func (p *pace) add(q pace) { p.operations, p.counts = p.operations+q.operations, p.counts || q.counts }

func (known pacer) block(b *ir.Block) (p pace) {
	for n := range b.Nodes() {
		switch n := n.(type) {
		case ir.Literal, *ir.Var, *ir.Const, *ir.Make, *ir.Member:
		case *ir.Invoke:
			p.add(known.call(n.Func))
		case *ir.Call:
			p.add(known.call(n.Func))
			p.operations++
		case *ir.Loop:
			p.add(pace{operations: 1, counts: true})
		default:
			p.operations++
		}
	}
	return p
}
