package property

import (
	"cmp"
	"context"
	"slices"
	"time"
)

// shrink returns the smallest variant of a failed trial that it finds in the
// time allowed. It does not use rapid's shrinker, which would need a build for
// each of thousands of tries: here a batch of tries shares one.
func shrink(ctx context.Context, failed *trial, backends []string) *trial {
	if failed.backend != "" {
		backends = []string{failed.backend}
	}
	tried := map[[2]int]bool{}
	for start := time.Now(); time.Since(start) < *shrinkTime; {
		edits := slices.DeleteFunc(failed.body.edits(), func(e edit) bool { return tried[e.key()] })
		if len(edits) == 0 {
			break
		}
		slices.SortStableFunc(edits, func(a, b edit) int { return cmp.Compare(b.saving(), a.saving()) })
		edits = edits[:min(len(edits), batchSize)]

		// Each edit is tried alone, and then more and more together of those that keep the failure.
		var alone, together []kernel
		for _, e := range edits {
			alone, tried[e.key()] = append(alone, failed.edited(e)), true
		}
		k := failed.kernel
		for i, tr := range try(ctx, alone, backends) {
			if tr.failure == nil {
				continue
			}
			tried[edits[i].key()] = false
			if next := k.edited(edits[i]); next.body.size() < k.body.size() {
				k, together = next, append(together, next)
			}
		}
		for _, tr := range try(ctx, together, backends) {
			if tr.failure != nil {
				failed = tr
			}
		}
	}
	return failed
}

// try judges the variants of a kernel, but for those that use a variable whose binding was cut out.
func try(ctx context.Context, variants []kernel, backends []string) []*trial {
	trials := prepare(variants)
	if valid := slices.DeleteFunc(slices.Clone(trials), func(tr *trial) bool { return tr.refusal != nil }); len(valid) > 0 {
		judge(ctx, valid, backends)
	}
	return trials
}

func (k kernel) edited(e edit) kernel {
	k.body = e.apply(k.body)
	return k
}

// An edit puts a smaller phrase of the same sort in the place of another.
type edit struct{ old, smaller *phrase }

func (e edit) saving() int { return e.old.size() - e.smaller.size() }

// key is the same for an edit as for its counterpart in an edited kernel.
func (e edit) key() [2]int { return [2]int{e.old.id, e.smaller.id} }

func (e edit) apply(p *phrase) *phrase {
	if p.id == e.old.id {
		return e.smaller
	}
	copied := *p
	copied.parts = nil
	for _, part := range p.parts {
		copied.parts = append(copied.parts, e.apply(part))
	}
	return &copied
}

func (p *phrase) size() int {
	size := len(holePattern.ReplaceAllString(p.form, ""))
	for _, part := range p.parts {
		size += part.size()
	}
	return size
}

// edits returns the ways to make one of the phrases within p smaller.
func (p *phrase) edits() (edits []edit) {
	for _, part := range p.parts {
		if grammar[part.sort] == nil {
			continue
		}
		for _, smaller := range append(part.within(part.sort), simplest(part.sort)) {
			if e := (edit{part, smaller}); e.saving() > 0 {
				edits = append(edits, e)
			}
		}
		edits = append(edits, part.edits()...)
	}
	return edits
}

// within returns the outermost phrases of a sort that p holds.
func (p *phrase) within(sort string) (found []*phrase) {
	for _, part := range p.parts {
		if part.sort == sort {
			found = append(found, part)
		} else {
			found = append(found, part.within(sort)...)
		}
	}
	return found
}
