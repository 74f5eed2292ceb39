package property

import (
	"cmp"
	"context"
	_ "embed"
	"errors"
	"fmt"
	"slices"
	"sync"
	"testing/fstest"
	"time"

	"github.com/codexgen/codexgen/cmd/codexgen/internal/runner"
	"github.com/codexgen/codexgen/codex"
	"github.com/codexgen/codexgen/demoplan"
	"github.com/codexgen/codexgen/internal/ir"
	"github.com/codexgen/codexgen/internal/plan"
	"github.com/codexgen/codexgen/lower"
)

//go:embed testdata/Common.codex
var common []byte

var options = runner.Options{Timeout: time.Minute}

// A trial is a kernel that is ready to run, and how it fared.
type trial struct {
	kernel
	title, source, planText string

	demo    *plan.Demo
	refusal error // why there is no demo

	backend string // the first that got it wrong
	failure error
}

var commonChapter = sync.OnceValues(func() (*ir.Chapter, error) {
	return lowerChapter(codex.Dialect{}, fstest.MapFS{"Common.codex": {Data: common}}, "Common")
})

// prepare takes kernels as far as their demos, which share one chapter Common.
func prepare(kernels []kernel) []*trial {
	files := fstest.MapFS{"Common.codex": {Data: common}}
	shared, sharedErr := commonChapter()
	trials := make([]*trial, len(kernels))
	for i, k := range kernels {
		tr := &trial{kernel: k, title: fmt.Sprintf("Seed%dTry%d", k.seed, i), refusal: sharedErr}
		if k.wide {
			tr.title += "Wide"
		}
		if trials[i] = tr; sharedErr == nil {
			tr.refusal = tr.load(files, shared)
		}
	}
	return trials
}

func (tr *trial) load(files fstest.MapFS, shared *ir.Chapter) error {
	tr.source = tr.chapter(tr.title)
	files[tr.title+".codex"] = &fstest.MapFile{Data: []byte(tr.source)}
	chapter, err := lowerChapter(codex.Dialect{Wide: tr.wide}, files, tr.title)
	if err != nil {
		return err
	}
	tr.planText = tr.plan(chapter.Entries[0])
	files["codexgen.toml"] = &fstest.MapFile{Data: []byte(tr.planText)}
	program := &lower.Program{Chapters: []*ir.Chapter{shared, chapter}}
	demos, err := demoplan.Load("codexgen.toml", program, demoplan.Options{FS: files})
	if err == nil {
		tr.demo = demos.Demos[0]
	}
	return err
}

func lowerChapter(dialect codex.Dialect, files fstest.MapFS, title string) (*ir.Chapter, error) {
	checked, err := dialect.LoadFS(files, title+".codex")
	if err != nil {
		return nil, err
	}
	program, err := lower.Lower(checked)
	if err != nil {
		return nil, err
	}
	return program.Chapters[0], ir.Verify((*ir.Program)(program))
}

func demosOf(trials []*trial) (demos []*plan.Demo) {
	for _, tr := range trials {
		demos = append(demos, tr.demo)
	}
	return demos
}

// judge runs the trials on the back ends named, or on each Go path, and records
// their failures. They share one build, which is halved if it fails.
func judge(ctx context.Context, trials []*trial, backends []string) {
	runners, err := open(ctx, backends, demosOf(trials))
	switch half := len(trials) / 2; {
	case err != nil && half > 0:
		judge(ctx, trials[:half], backends)
		judge(ctx, trials[half:], backends)
	case err != nil:
		trials[0].failure = err
	default:
		defer runner.CloseAll(runners)
		for _, tr := range trials {
			tr.backend, tr.failure = compare(ctx, tr.demo, runners)
		}
	}
}

// open returns the evaluator and then the back ends. A panic of an emitter is an error like any other.
func open(ctx context.Context, backends []string, demos []*plan.Demo) (runners []*runner.Runner, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("panic: %v", cause)
		}
	}()
	evaluator, evalErr := runner.Open(ctx, runner.Eval, demos, options)
	runners, err = runner.OpenAll(ctx, backends, demos, options)
	return slices.Insert(runners, 0, evaluator), errors.Join(evalErr, err)
}

// compare names the first runner that fails, or differs from runners[0].
func compare(ctx context.Context, demo *plan.Demo, runners []*runner.Runner) (backend string, err error) {
	var jobs []runner.Job
	for i, r := range runners {
		jobs = append(jobs, runner.NewJob(demo, runner.Frames{}))
		if err := cmp.Or(r.Play(ctx, jobs[i]), difference(jobs[i], jobs[0])); err != nil {
			return r.Name, err
		}
	}
	return "", nil
}

// difference describes the first word that is wrong.
func difference(got, want runner.Job) error {
	for _, buffer := range want.Demo.Buffers {
		for i, right := range want.Buffers[buffer] {
			if word := got.Buffers[buffer][i]; word != right {
				return fmt.Errorf("%s[%d] is %d (%#x), want %d (%#x)", buffer.Name, i, word, uint32(word), right, uint32(right))
			}
		}
	}
	return nil
}
