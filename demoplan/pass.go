package demoplan

import (
	"maps"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2/unstable"

	"github.com/codexgen/codexgen/internal/ir"
	"github.com/codexgen/codexgen/internal/plan"
)

// pass reads a [[demo.pass]]. Its Entry is nil if the program has no such entry.
func (c *checker) pass(n *node) *plan.Pass {
	entry, threads, workgroup := c.need(n, "entry", `"Chapter.entry"`), c.need(n, "threads", "1024"), n.get("workgroup")
	pass := &plan.Pass{Pos: n.pos, Entry: c.entry(entry), Once: c.boolean(n.get("once"))}
	if pass.Entry != nil && pass.Entry.Func == nil { // It is omitted, so what it takes is not known.
		pass.Pos = entry.pos
		return pass
	}
	pass.Threads, pass.Workgroup = c.extent(threads, pass.Entry), c.extent(workgroup, pass.Entry)
	if pass.Entry == nil {
		return pass
	}
	pass.Pos = entry.pos
	if workgroup == nil {
		pass.Workgroup[0] = pass.Entry.Workgroup
	}
	if count := len(pass.Entry.Buffers); count > plan.MaxPassBuffers {
		c.faults.Errorf(entry.pos, "%s takes %d buffers, and WebGPU allows a pass %d", entry.text, count, plan.MaxPassBuffers).
			Suggest("join some of them, or split the entry")
	}
	pass.Shared = c.shared(n.get("shared"), pass.Entry)
	c.limitWorkgroup(workgroup, pass.Workgroup)
	c.limitThreads(threads, pass)
	c.arguments(n, pass)
	return pass
}

// entry returns the entry that n names as Chapter.entry, or nil.
func (c *checker) entry(n *node) *ir.Entry {
	if !c.is(n, unstable.String) {
		return nil
	}
	if entry := c.entries[n.text]; entry != nil {
		return entry
	}
	dot := strings.LastIndexByte(n.text, '.')
	if dot < 0 {
		fault := c.faults.Errorf(n.pos, "%q does not name its chapter", n.text).Suggest(`write "Chapter.%s"`, n.text)
		for _, name := range slices.Sorted(maps.Keys(c.entries)) {
			if c.entries[name].Name == n.text {
				fault.Suggest("did you mean %s?", name)
				break
			}
		}
		return nil
	}
	title, name := n.text[:dot], n.text[dot+1:]
	if chapter := c.chapters[title]; chapter != nil {
		c.unknownEntry(n, chapter, name)
	} else if c.Absent == nil || !c.Absent(title) {
		c.faults.Errorf(n.pos, "chapter %q is not among those given, or has no entry", title).
			Suggest("name its file too, or write the title as its Chapter: line has it").
			DidYouMean(title, maps.Keys(c.chapters))
	}
	return nil
}

func (c *checker) unknownEntry(n *node, chapter *ir.Chapter, name string) {
	var names []string
	for _, entry := range chapter.Entries {
		names = append(names, entry.Name)
	}
	c.faults.Errorf(n.pos, "chapter %s has no entry %q", chapter.Name, name).
		Suggest("its entries are: %s", strings.Join(names, ", ")).
		DidYouMean(name, slices.Values(names))
}

// extent reads a number, or a list with one for each axis. What is left out or wrong is 1.
func (c *checker) extent(n *node, entry *ir.Entry) [3]int {
	extent, numbers := [3]int{1, 1, 1}, []*node{n}
	if n != nil && n.kind == unstable.Array {
		numbers = n.children
	}
	switch {
	case len(numbers) == 0 || len(numbers) > len(extent):
		c.faults.Errorf(n.pos, "%s takes one, two or three numbers", n.key)
	case len(numbers) > 1 && entry != nil && !entry.Axes:
		c.faults.Errorf(n.pos, "%s uses no y or z index, so %s takes one number", entry.FullName(), n.key).
			Suggest("write the product of these")
	default:
		for axis, number := range numbers {
			extent[axis] = max(int(c.integer(number, 1, maxThreads)), 1)
		}
	}
	return extent
}

// shared reads the words of shared memory that a pass states, if it does.
func (c *checker) shared(n *node, entry *ir.Entry) int {
	if n != nil && entry.Shared == nil {
		c.faults.Errorf(n.pos, "%s uses no shared memory", entry.FullName()).Suggest("remove this key")
	}
	return int(c.integer(n, 1, ir.MaxSharedWords))
}

// volume is a float so that it cannot overflow.
func volume(extent [3]int) float64 {
	return float64(extent[0]) * float64(extent[1]) * float64(extent[2])
}

func (c *checker) limitWorkgroup(n *node, size [3]int) {
	if volume(size) > maxWorkgroupThreads || size[2] > maxWorkgroupDepth {
		c.faults.Errorf(n.pos, "WebGPU allows a workgroup %d threads in all, and %d on its z axis", maxWorkgroupThreads, maxWorkgroupDepth).
			Suggest("use a smaller workgroup")
	}
}

func (c *checker) limitThreads(n *node, pass *plan.Pass) {
	if volume(pass.Threads) > maxThreads {
		c.faults.Errorf(n.pos, "a pass may have %d threads at most", maxThreads).Suggest("give each thread more of the work")
		return
	}
	for axis, threads := range pass.Threads {
		if groups := (threads-1)/pass.Workgroup[axis] + 1; pass.Entry.Axes && groups > maxAxisWorkgroups {
			c.faults.Errorf(n.pos, "this makes %d workgroups on the %c axis, and WebGPU allows %d", groups, "xyz"[axis], maxAxisWorkgroups).
				Suggest("use fewer threads on that axis, or a workgroup that is larger on it")
		}
	}
}
