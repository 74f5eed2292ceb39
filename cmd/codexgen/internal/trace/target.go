package trace

import (
	"context"
	"fmt"
	"slices"

	"github.com/codexgen/codexgen/cmd/codexgen/internal/runner"
	"github.com/codexgen/codexgen/internal/diag"
	"github.com/codexgen/codexgen/internal/ir/eval"
	"github.com/codexgen/codexgen/internal/plan"
)

// A Target is a thread in the last of some frames. It is known by its place, or as one that stores a word.
type Target struct {
	Demo   *plan.Demo
	Frames runner.Frames
	Pass   *plan.Pass // nil for the last that stores the word or, for a place, the picture

	Place  [3]int
	Buffer *plan.Buffer // if not nil, Word stands in for Place
	Word   int
}

// A subject is the thread that a target turns out to be.
type subject struct {
	pass     *plan.Pass
	dispatch eval.Dispatch
	thread   int
	missed   bool // no thread stores the word, and this is the one of its number
}

func (s subject) heading(target Target) string {
	text := fmt.Sprintf("demo %s, frame %d, pass %d: %s of %s", target.Demo.Name, frameOf(s.pass, target.Frames),
		slices.Index(target.Demo.Passes, s.pass)+1, ThreadName(s.pass.Entry.Axes, s.dispatch.Place(s.thread)), s.pass.Entry.FullName())
	if s.missed {
		text += fmt.Sprintf("; no thread stores %s[%d] in this frame", target.Buffer.Name, target.Word)
	}
	return text
}

// ThreadName names the thread at a place, for a message.
func ThreadName(axes bool, place [3]int) string {
	if axes {
		return fmt.Sprintf("thread (%d, %d, %d)", place[0], place[1], place[2])
	}
	return fmt.Sprint("thread ", place[0])
}

func (t Tracer) find(ctx context.Context, target Target) (subject, error) {
	if target.Buffer != nil {
		return t.findStorer(ctx, target)
	}
	pass := target.Pass
	if pass == nil {
		passes := inOrder(target.Demo)
		if show := target.Demo.Show; show != nil {
			passes = append(passes, storers(passes, show.Buffer)...)
		}
		pass = passes[len(passes)-1]
	}
	thread, ok := number(pass, target.Place)
	if !ok {
		last := [3]int{pass.Threads[0] - 1, pass.Threads[1] - 1, pass.Threads[2] - 1}
		return subject{}, diag.Errorf(pass.Pos, "this pass has no %s; its last is %s",
			ThreadName(target.Place[1]+target.Place[2] > 0 || pass.Entry.Axes, target.Place), ThreadName(pass.Entry.Axes, last))
	}
	d, err := t.dispatch(ctx, target.Demo, target.Frames, pass)
	return subject{pass: pass, dispatch: d, thread: thread}, err
}

// storers returns those of the passes that may store in b.
func storers(passes []*plan.Pass, b *plan.Buffer) []*plan.Pass {
	return slices.DeleteFunc(slices.Clone(passes), func(pass *plan.Pass) bool {
		i := slices.Index(pass.Buffers, b)
		return i < 0 || !pass.Entry.Buffers[i].Stored
	})
}

// number returns that of the thread at a place, if the pass runs one there.
func number(pass *plan.Pass, place [3]int) (n int, ok bool) {
	group, local, size := 0, 0, 1
	for axis := len(place) - 1; axis >= 0; axis-- {
		width, threads := pass.Workgroup[axis], pass.Threads[axis]
		groups := (threads + width - 1) / width
		if pass.Entry.Barrier { // Its last workgroup is whole too.
			threads = groups * width
		}
		if place[axis] >= threads {
			return 0, false
		}
		group, local, size = group*groups+place[axis]/width, local*width+place[axis]%width, size*width
	}
	return group*size + local, true
}

// findStorer goes back through the passes for a thread that stores the target's word.
func (t Tracer) findStorer(ctx context.Context, target Target) (subject, error) {
	passes := inOrder(target.Demo)
	if target.Pass != nil {
		passes = []*plan.Pass{target.Pass}
	}
	var stand *subject // for want of a better one
	for _, pass := range slices.Backward(storers(passes, target.Buffer)) {
		d, err := t.dispatch(ctx, target.Demo, target.Frames, pass)
		if err != nil {
			return subject{}, err
		}
		likely, exists := number(pass, likelyPlace(pass, target))
		s := &search{kernel: eval.Compile(pass.Entry), dispatch: d, buffer: slices.Index(pass.Buffers, target.Buffer), word: target.Word}
		var thread int
		err = runner.Limit(ctx, target.Demo, runner.Eval, t.Options.Timeout, func(ctx context.Context) (err error) {
			thread, err = s.run(ctx, likely)
			return err
		})
		if err != nil || thread >= 0 {
			return subject{pass: pass, dispatch: d, thread: thread}, err
		}
		if exists && stand == nil {
			stand = &subject{pass, d, likely, true}
		}
	}
	if stand == nil {
		return subject{}, diag.Errorf(diag.Pos{}, "no thread stores %s[%d] in frame %d of demo %s", target.Buffer.Name, target.Word, target.Frames.Last, target.Demo.Name).
			Suggest("name one with -thread")
	}
	return *stand, nil
}

// likelyPlace returns that of the thread that stores the word if each stores its own.
func likelyPlace(pass *plan.Pass, target Target) [3]int {
	if !pass.Entry.Axes {
		return [3]int{target.Word}
	}
	width := pass.Threads[0]
	if show := target.Demo.Show; show != nil && show.Buffer == target.Buffer {
		width = show.Width
	}
	return [3]int{target.Word % width, target.Word / width}
}
