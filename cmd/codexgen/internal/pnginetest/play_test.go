package pnginetest_test

import (
	"fmt"
	"image"
	"slices"
	"strings"
	"testing"

	"github.com/codexgen/codexgen/cmd/codexgen/internal/pnginetest"
	"github.com/codexgen/codexgen/cmd/codexgen/internal/runner"
	"github.com/codexgen/codexgen/cmd/codexgen/internal/webgpu/webgputest"
	"github.com/codexgen/codexgen/internal/plan"
	"github.com/codexgen/codexgen/internal/raster"
	"github.com/codexgen/codexgen/internal/testing/testenv"
)

// Each variant is a way to play every demo.
var variants = []struct {
	frames, scale      int
	explicit, exported bool
}{{1, 1, false, false}, {5, 1, true, true}, {8, 3, false, false}}

// A trial is a job, and the same frames as Go plays them.
type trial struct {
	name string
	job  pnginetest.Job
	want runner.Job
}

func trials(t *testing.T) (all []trial) {
	demos := probes(t)
	goBackend, err := runner.Open(t.Context(), runner.Go, demos, runner.Options{})
	testenv.Must(t, err)
	defer goBackend.Close()
	for _, demo := range demos {
		for _, v := range variants {
			if demo.Name == "dispatches" && v.frames != 5 { // It is slow, and the same at every frame.
				continue
			}
			demo.ExplicitLayout = v.explicit
			job := pnginetest.Job{Document: document(t, demo), Frames: v.frames, Width: 1, Height: 1, Exported: v.exported}
			if demo.Show != nil {
				job.Width, job.Height = demo.Show.Width*v.scale, demo.Show.Height*v.scale
			}
			want := runner.NewJob(demo, runner.Frames{Last: v.frames - 1})
			testenv.Must(t, goBackend.Play(t.Context(), want))
			all = append(all, trial{fmt.Sprintf("%s/%+v", demo.Name, v), job, want})
		}
	}
	return all
}

func TestProgramsAgreeWithGo(t *testing.T) {
	webgputest.Each(t, func(t *testing.T, runtime string) {
		all := trials(t)
		var jobs []pnginetest.Job
		for _, trial := range all {
			jobs = append(jobs, trial.job)
		}
		results := pnginetest.Play(t, runtime, jobs)
		for i, trial := range all {
			t.Run(trial.name, func(t *testing.T) { trial.check(t, results[i]) })
		}
	})
}

func (tr trial) check(t *testing.T, got pnginetest.Result) {
	if got.Error != "" {
		t.Fatal(got.Error)
	}
	demo := tr.want.Demo
	for _, b := range demo.Buffers {
		if words, want := got.Buffers[holder(demo, b)], tr.want.Buffers[b]; !slices.Equal(words, want) {
			t.Errorf("%s differs: got %.200s, want %.200s", b.Name, fmt.Sprint(words), fmt.Sprint(want))
		}
	}
	if demo.Show == nil {
		return
	}
	want := raster.Draw(demo.Show, tr.want.Buffers[demo.Show.Buffer])
	canvas := image.NewRGBA(image.Rect(0, 0, tr.job.Width, tr.job.Height))
	canvas.Pix = got.Canvas
	scale := tr.job.Width / demo.Show.Width
	for i := range tr.job.Width * tr.job.Height {
		x, y := i%tr.job.Width, i/tr.job.Width
		if got, want := canvas.RGBAAt(x, y), want.RGBAAt(x/scale, y/scale); got != want {
			t.Fatalf("pixel %d, %d is %v, want %v", x, y, got, want)
		}
	}
}

// holder returns the buffer that b's words are in once the last frame has made its swaps.
func holder(demo *plan.Demo, b *plan.Buffer) pnginetest.Symbol {
	for _, pair := range demo.Swaps {
		if i := slices.Index(pair[:], b); i >= 0 {
			b = pair[1-i]
		}
	}
	return pnginetest.Symbol(strings.NewReplacer("ü", "u00FC", "ä", "u00E4").Replace(b.Name) + "-buffer")
}
