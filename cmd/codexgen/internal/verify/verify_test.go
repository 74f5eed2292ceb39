package verify

import (
	"context"
	"errors"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/codexgen/codexgen/cmd/codexgen/internal/runner"
	"github.com/codexgen/codexgen/cmd/codexgen/internal/webgpu"
	"github.com/codexgen/codexgen/cmd/codexgen/internal/webgpu/webgputest"
	"github.com/codexgen/codexgen/cmd/codexgen/internal/workspace"
	"github.com/codexgen/codexgen/internal/plan"
	"github.com/codexgen/codexgen/internal/testing/testenv"
)

func load(t *testing.T) *workspace.Batch {
	batch, err := workspace.Load([]string{"testdata"}, "")
	testenv.Must(t, err)
	return batch
}

func TestOnlyWhatARealDecidesIsInexact(t *testing.T) {
	for _, entry := range load(t).Chapters[0].Entries {
		inexact := inexactBuffers(entry)
		for _, buffer := range entry.Buffers {
			if got := slices.Contains(inexact, buffer); got != strings.HasPrefix(buffer.Name, "loose") {
				t.Errorf("%s: %s is inexact: %v", entry.Name, buffer.Name, got)
			}
		}
	}
}

func TestDistance(t *testing.T) {
	bits := func(x float64) int32 { return int32(math.Float32bits(float32(x))) }
	pixels, floats := check{tolerance: pixelTolerance}, check{tolerance: floatTolerance, floats: true}
	for _, test := range []struct {
		name      string
		check     check
		want, got int32
		distance  distance
	}{
		{"one bit", check{}, 4, 5, far},
		{"levels", pixels, 0x102030, 0x121E30, near},
		{"a level more", pixels, 0x102030, 0x102330, far},
		{"a carry between bytes", pixels, 0x00FF, 0x0100, far},
		{"a carry in a number", check{tolerance: integerTolerance}, -1, 1, near},
		{"the ends of the range", check{tolerance: plan.Tolerance{Within: 2}}, math.MinInt32, math.MaxInt32, far},
		{"small Reals", floats, bits(-0.0002), bits(0.0002), near},
		{"large Reals", floats, bits(50000), bits(50040), near},
		{"different Reals", floats, bits(1), bits(1.01), far},
		{"two NaNs", floats, 0x7FC00000, -1, equal},
		{"one NaN", floats, bits(1), 0x7FC00000, far},
		{"infinities", floats, bits(math.Inf(1)), bits(math.Inf(-1)), far},
		{"the sign of an exact zero", check{floats: true}, 0, math.MinInt32, far},
	} {
		if got := test.check.distance(test.want, test.got); got != test.distance {
			t.Errorf("%s: got %d, want %d", test.name, got, test.distance)
		}
	}
}

// A tamperer plays one frame on WebGPU, with a piece of the shader replaced.
type tamperer struct {
	session  *webgpu.Session
	old, new string
}

func (p tamperer) Play(ctx context.Context, job runner.Job) error {
	demo, err := webgpu.Describe(job.Demo)
	if err != nil {
		return err
	}
	demo.Shaders[0].Code = strings.Replace(demo.Shaders[0].Code, p.old, p.new, 1)
	_, err = p.session.Load(ctx, demo)
	errs := []error{err}
	for i, buffer := range job.Demo.Buffers {
		errs = append(errs, p.session.Write(ctx, i, job.Buffers[buffer]))
	}
	_, err = p.session.Play(ctx, job.Frames.First)
	for i, buffer := range job.Demo.Buffers {
		errs = append(errs, p.session.Read(ctx, i, job.Buffers[buffer]))
	}
	return errors.Join(append(errs, err)...)
}

func TestTamperedShaderFails(t *testing.T) {
	trial := newTrial(load(t).Demos[0])
	reference, err := runner.Open(t.Context(), runner.Eval, trial.alone, runner.Options{})
	testenv.Must(t, err)
	const shade, sum = "by_value_loose_store(gid, ", "by_value_exact_store(gid, "
	tests := []struct{ name, old, added, verdict, fault string }{
		{"untouched", sum, "", "equal", ""},
		{"one bit of one integer", sum, "i32(gid == 77) + ", "FAIL 0.1% out",
			"frame 4: after Mixed.by-value, sums[77] (x 37, y 1) is 1156 (0x00000484) on gpu but 1155 (0x00000483) on go"},
		{"one level of every pixel", shade, "1 + ", "close", ""},
		{"three pixels", shade, "64 * i32(gid < 3) + ", "0.3% out", ""},
		{"four pixels", shade, "64 * i32(gid < 4) + ", "FAIL 0.4% out", "shade[0] (x 0, y 0) is 64"},
	}
	webgputest.Each(t, func(t *testing.T, runtime string) {
		session, err := webgpu.Start(t.Context(), runtime)
		testenv.Must(t, err)
		defer session.Close()
		for _, test := range tests {
			subjects := []Subject{{Player: tamperer{session, test.old, test.old + test.added}, Name: "gpu"}}
			outcomes, err := trial.Run(t.Context(), runner.Frames{First: 4, Last: 6}, reference, subjects)
			testenv.Must(t, err)
			if rows := NewTable([]*Trial{trial}, subjects).Rows(trial, outcomes); !strings.Contains(rows, "  "+test.verdict+"\n") {
				t.Errorf("%s: no %q in\n%s", test.name, test.verdict, rows)
			}
			var fault string
			if first := outcomes[0].First; first != nil {
				fault = first.Fault().Error()
			}
			if (fault == "") != (test.fault == "") || !strings.Contains(fault, test.fault) {
				t.Errorf("%s: got fault %q, want %q", test.name, fault, test.fault)
			}
		}
	})
}

// A drifter gets one word of the sums wrong in each pass, and notes what it was given there.
type drifter struct {
	*runner.Runner
	given []int32
}

func (d *drifter) Play(ctx context.Context, job runner.Job) error {
	sums := job.Demo.Buffers[slices.IndexFunc(job.Demo.Buffers, func(b *plan.Buffer) bool { return b.Name == "sums" })]
	d.given = append(d.given, job.Buffers[sums][0])
	err := d.Runner.Play(ctx, job)
	job.Buffers[sums][0]++
	return err
}

func TestEveryPassStartsFromTheReference(t *testing.T) {
	trial := newTrial(load(t).Demos[0])
	reference, err := runner.Open(t.Context(), runner.Eval, trial.alone, runner.Options{})
	testenv.Must(t, err)
	subject := &drifter{Runner: reference}
	_, err = trial.Run(t.Context(), runner.Frames{Last: 2}, reference, []Subject{{Player: subject}})
	testenv.Must(t, err)
	if want := []int32{0, 1, 1, 1001}; !slices.Equal(subject.given, want) {
		t.Errorf("the passes started from %v, want %v", subject.given, want)
	}
}
