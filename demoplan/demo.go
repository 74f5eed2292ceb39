package demoplan

import (
	"maps"
	"math"
	"slices"

	"github.com/pelletier/go-toml/v2/unstable"

	"github.com/codexgen/codexgen/internal/diag"
	"github.com/codexgen/codexgen/internal/ir"
	"github.com/codexgen/codexgen/internal/plan"
)

// A checker turns the nodes of a plan into demos, going on after each fault.
type checker struct {
	Options
	dir      string                 // where the plan's files are
	chapters map[string]*ir.Chapter // those that have entries
	entries  map[string]*ir.Entry   // by full name
	faults   diag.List

	buffers    map[string]*plan.Buffer // of the demo being read
	sideways   []photo                 // its images that are stored on their side
	totalWords int64                   // in the buffers of all the demos so far
}

func (c *checker) plan(root *node) *plan.Plan {
	c.table(root, "a plan", "demo")
	result, names := &plan.Plan{}, nameSet{}
	for _, n := range c.sections(root.get("demo"), "demo") {
		if !c.table(n, "a demo", "name", "buffers", "pass", "swap", "show", "first", "period", "layout") {
			continue
		}
		demo := c.demo(n, names)
		for _, buffer := range demo.Buffers {
			if buffer.SeedPath != "" {
				result.SeedPaths = append(result.SeedPaths, buffer.SeedPath)
			}
		}
		if !slices.ContainsFunc(demo.Passes, func(p *plan.Pass) bool { return p.Entry == nil }) {
			result.Demos = append(result.Demos, demo)
		}
	}
	return result
}

func (c *checker) demo(n *node, names nameSet) *plan.Demo {
	demo := &plan.Demo{
		Pos:     n.pos,
		Buffers: c.declareBuffers(n.get("buffers")),
		First:   int32(c.integer(n.get("first"), math.MinInt32, math.MaxInt32)),
		Period:  int32(c.integer(n.get("period"), 1, math.MaxInt32)),

		ExplicitLayout: c.explicitLayout(n.get("layout")),
	}
	if name := c.need(n, "name", `"orbits"`); c.is(name, unstable.String) {
		demo.Name, demo.Pos = name.text, name.pos
		c.declare(names, "demo", name.text, name.pos)
	}
	for _, pair := range c.children(n.get("swap"), unstable.Array) {
		demo.Swaps = append(demo.Swaps, c.swap(pair))
	}
	demo.Show = c.show(n.get("show"))
	for _, p := range c.sideways {
		if show := demo.Show; show != nil && !show.Sprites && show.Width*show.Height > 0 {
			c.fitSideways(p, show, n.get("show").get("size"))
		}
	}
	c.sideways = nil

	passes := n.get("pass")
	if (passes == nil || len(passes.children) == 0) && !n.misspells("pass") {
		c.faults.Errorf(demo.Pos, "this demo has no pass").Suggest("add a [[demo.pass]] with entry, threads and args")
	}
	for _, pass := range c.sections(passes, "demo.pass") {
		if c.table(pass, "a pass", "entry", "threads", "args", "once", "workgroup", "shared") {
			demo.Passes = append(demo.Passes, c.pass(pass))
		}
	}
	return demo
}

func (c *checker) explicitLayout(n *node) bool {
	if !c.is(n, unstable.String) {
		return false
	}
	if n.text != "auto" && n.text != "explicit" {
		c.faults.Errorf(n.pos, "there is no layout %q", n.text).Suggest(`write "auto" or "explicit"`)
	}
	return n.text == "explicit"
}

// buffer returns the buffer that n names, or nil.
func (c *checker) buffer(n *node) *plan.Buffer {
	if !c.is(n, unstable.String) {
		return nil
	}
	if c.buffers[n.text] == nil {
		c.faults.Errorf(n.pos, "this demo has no buffer %q", n.text).
			Suggest("declare it under [demo.buffers]").
			DidYouMean(n.text, maps.Keys(c.buffers))
	}
	return c.buffers[n.text]
}

func (c *checker) swap(n *node) [2]*plan.Buffer {
	first, second := c.pair(n, `[["a", "b"]]`)
	a, b := c.buffer(first), c.buffer(second)
	switch {
	case !sized(a) || !sized(b):
	case a == b:
		c.faults.Errorf(second.pos, "%s is swapped with itself", a.Name).Suggest("name two buffers")
	case a.Words != b.Words:
		c.faults.Errorf(n.pos, "%s has %d words and %s has %d, so they cannot be swapped", a.Name, a.Words, b.Name, b.Words).
			Suggest("give both the same size")
	}
	return [2]*plan.Buffer{a, b}
}
