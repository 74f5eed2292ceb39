package runner

import (
	"context"
	"math"
	"slices"
	"time"

	"github.com/codexgen/codexgen/cmd/codexgen/internal/webgpu"
	"github.com/codexgen/codexgen/internal/diag"
	"github.com/codexgen/codexgen/internal/plan"
)

// A gpu runs the generated JavaScript and WGSL in Chrome or Deno, in one process for all its jobs.
type gpu struct {
	name    string
	session *webgpu.Session
	modules map[*plan.Demo]string
	warn    func(string)
	warned  map[string]bool
}

func newGPU(ctx context.Context, name string, demos []*plan.Demo, warn func(string)) (g *gpu, adapter string, err error) {
	g = &gpu{name: name, modules: map[*plan.Demo]string{}, warn: warn, warned: map[string]bool{}}
	if g.session, err = webgpu.Start(ctx, name); err != nil {
		return nil, "", err
	}
	for _, demo := range demos {
		main, files, err := webgpu.Modules(demo)
		if err != nil {
			g.session.Close()
			return nil, "", err
		}
		g.modules[demo] = g.session.Publish(main, files)
	}
	return g, g.session.Adapter, nil
}

func (g *gpu) play(ctx context.Context, job Job) (err error) {
	defer g.locate(job, &err)
	if err := g.load(ctx, job); err != nil {
		return err
	}
	for frame := job.Frames.First; frame <= job.Frames.Last; frame++ {
		if _, err := g.session.Play(ctx, frame); err != nil {
			return err
		}
		if job.watches(frame) {
			shown := job.Demo.Show.Buffer
			if err := g.session.Read(ctx, slices.Index(job.Demo.Buffers, shown), job.Buffers[shown]); err != nil {
				return err
			}
		}
		job.played(frame)
	}
	for i, buffer := range job.Demo.Buffers {
		if err := g.session.Read(ctx, i, job.Buffers[buffer]); err != nil {
			return err
		}
	}
	return nil
}

// A runtime may learn milliseconds late that work is done, so frames are timed in batches.
const (
	batchTime = 100 * time.Millisecond // a batch grows until it takes this long
	batches   = 3                      // how many of that length are timed
)

func (g *gpu) time(ctx context.Context, job Job) (best time.Duration, err error) {
	defer g.locate(job, &err)
	if err := g.load(ctx, job); err != nil {
		return 0, err
	}
	wanted := job.Frames.Wanted()
	for frame := job.Frames.First; frame <= wanted.First; frame++ { // the driver's compiling, the once passes and the lead
		if _, err := g.session.Play(ctx, frame); err != nil {
			return 0, err
		}
	}
	best = math.MaxInt64
	for size, timed := 1, 0; timed < batches; {
		frames := make([]int, size)
		for i := range frames {
			frames[i] = wanted.First + i%wanted.Count()
		}
		took, err := g.session.Play(ctx, frames...)
		if err != nil {
			return 0, err
		}
		if took < batchTime {
			size *= 2
		} else {
			best, timed = min(best, took/time.Duration(size)), timed+1
		}
	}
	return best, nil
}

func (g *gpu) load(ctx context.Context, job Job) error {
	warnings, err := g.session.Load(ctx, g.modules[job.Demo])
	if err != nil {
		return err
	}
	for _, warning := range warnings {
		if g.warn != nil && !g.warned[warning] {
			g.warned[warning] = true
			g.warn(warning)
		}
	}
	for i, buffer := range job.Demo.Buffers {
		if words := job.Buffers[buffer]; !isFresh(buffer, words) {
			if err := g.session.Write(ctx, i, words); err != nil {
				return err
			}
		}
	}
	return nil
}

// isFresh reports whether words are those with which the buffer starts.
func isFresh(buffer *plan.Buffer, words []int32) bool {
	if buffer.Seed == nil {
		return Checksum(words) == 0
	}
	return slices.Equal(words, buffer.Seed)
}

// locate puts an error of the host's, if there is one, at the job's demo.
func (g *gpu) locate(job Job, err *error) {
	if *err != nil {
		*err = diag.Errorf(job.Demo.Pos, "demo %s failed on %s: %v", job.Demo.Name, g.name, *err)
	}
}
