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

func TestARealLoosensOnlyWhatItReaches(t *testing.T) {
	for _, entry := range load(t).Chapters[0].Entries {
		pass := &plan.Pass{Entry: entry}
		for _, buffer := range entry.Buffers {
			pass.Buffers = append(pass.Buffers, &plan.Buffer{Name: buffer.Name})
		}
		for _, c := range checksOf(pass, &plan.Demo{}) {
			want := map[string]string{"exact": "exact", "loose": "2 a word", "reals": "0.001 a word", "edgy": "2 a word, 0.3% out"}[c.buffer.Name]
			if c.rule() != want {
				t.Errorf("%s: %s has tolerance %s, want %s", entry.Name, c.buffer.Name, c.rule(), want)
			}
		}
	}
}

func TestLevelsAreSuggestedForColours(t *testing.T) {
	demo := load(t).Demos[0]
	for got, suggested := range map[int32]bool{0x132030: true, 0x802030: false} {
		d := &Difference{
			check: check{pass: demo.Passes[1], buffer: demo.Buffers[0], tolerance: integerTolerance},
			demo:  demo, want: []int32{0x102030}, got: []int32{got},
		}
		if d.tally = d.compare(d.want, d.got); !d.failed || strings.Contains(d.Fault().Fix, "tolerance = { levels = 4 }") != suggested {
			t.Errorf("%#x: failed is %v, with %v", got, d.failed, d.Fault())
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
		{"a level of a number's top byte", check{tolerance: integerTolerance}, 0, 1 << 24, far},
		{"a level of a sprite's place", check{tolerance: spriteTolerance}, 0, 1 << 8, far},
		{"the ends of the range", check{tolerance: integerTolerance}, math.MinInt32, math.MaxInt32, far},
		{"small Reals", floats, bits(-0.0002), bits(0.0002), near},
		{"large Reals", floats, bits(50000), bits(50040), near},
		{"different Reals", floats, bits(1), bits(1.01), far},
		{"two NaNs", floats, 0x7FC00000, -1, equal},
		{"one NaN", floats, bits(1), 0x7FC00000, far},
		{"infinities", floats, bits(math.Inf(1)), bits(math.Inf(-1)), far},
		{"the sign of an exact zero", check{floats: true}, 0, math.MinInt32, far},
	} {
		if got := test.check.distance(0, test.want, test.got); got != test.distance {
			t.Errorf("%s: got %d, want %d", test.name, got, test.distance)
		}
	}
}

func TestOutliers(t *testing.T) {
	c, want := check{tolerance: tolerance{outliers: edgeOutliers}}, make([]int32, 1000)
	for out, fails := range map[int]bool{3: false, 4: true} {
		got := append(slices.Repeat([]int32{9}, out), want[out:]...)
		if c.compare(want, got).failed != fails {
			t.Errorf("%d words of 1000: want failure to be %v", out, fails)
		}
	}
}

// A tamperer plays one frame on WebGPU, with a piece of the shader replaced.
type tamperer struct {
	session  *webgpu.Session
	old, new string
}

func (p tamperer) Play(ctx context.Context, job runner.Job) error {
	main, files, err := webgpu.Modules(job.Demo)
	if err != nil {
		return err
	}
	files["Mixed.js"] = []byte(strings.Replace(string(files["Mixed.js"]), p.old, p.new, 1))
	_, err = p.session.Load(ctx, p.session.Publish(main, files))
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
		{"one pixel, where no Real decides", shade, "64 * i32(gid < 1) + ", "FAIL 0.1% out", "shade[0] (x 0, y 0) is 64"},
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
