// Package harness is the part of a child process that is not generated. Package
// runner builds a copy of this file with the generated Go, so it imports only the
// standard library.
//
// The child's one argument is a [Request] in JSON. It reads the demo's buffers from
// standard input, and answers on standard output, all in little-endian words.
package harness

import (
	"context"
	"encoding/binary"
	"encoding/json"
	"fmt"
	"math"
	"os"
	"time"
)

// A Request is all that one child process does.
type Request struct {
	Path    string // go, avx512, avx2, neon, scalar or plain
	Workers int
	Demo    string // if empty, the child only finds out whether it has the path
	Frames  Frames
	Watch   int  // the buffer to send after each frame, or -1 for a mere true; all are sent after the last
	Time    bool // send the result of [Frames.Best], and no buffers
}

// ExitNoPath is the exit status of a child whose processor lacks the path asked for.
const ExitNoPath = 3

// Frames is a run of frames, with both ends included.
type Frames struct {
	First, Last int
	Lead        int // so many at the start only lead up to the rest, and are not watched, timed or compared
}

// Count returns how many frames there are.
func (f Frames) Count() int { return f.Last - f.First + 1 }

// Wanted returns the frames after the lead.
func (f Frames) Wanted() Frames { return Frames{First: f.First + f.Lead, Last: f.Last} }

// Timing goes on until it has had both of these.
const (
	leastRuns = 3
	leastTime = 300 * time.Millisecond
)

// Best steps through the lead, and then the wanted frames again and again. It returns the time of the quickest step.
func (f Frames) Best(step func(frame int) error) (time.Duration, error) {
	wanted := f.Wanted()
	for frame := f.First; frame < wanted.First; frame++ {
		if err := step(frame); err != nil {
			return 0, err
		}
	}
	best, began := time.Duration(math.MaxInt64), time.Now()
	for run := 0; run < leastRuns || time.Since(began) < leastTime; run++ {
		start := time.Now()
		if err := step(wanted.First + run%wanted.Count()); err != nil {
			return 0, err
		}
		best = min(best, time.Since(start))
	}
	return best, nil
}

// A Demo is the parts of a generated demo, which has a type of its own.
type Demo struct {
	Step    func(ctx context.Context) error
	Frame   *int
	Buffers []*[]int32 // by pointer, since a step may exchange the slices
}

// A Package is what the generated main function hands over.
type Package struct {
	UsePath     func(name string) error
	WithWorkers func(ctx context.Context, n int) context.Context
	NewDemo     func(name string) Demo
}

// Main answers the request on the command line.
func (p Package) Main() {
	var request Request
	exitOn(json.Unmarshal([]byte(os.Args[1]), &request), 1)
	exitOn(p.UsePath(request.Path), ExitNoPath)
	if request.Demo != "" {
		exitOn(request.serve(p.WithWorkers(context.Background(), request.Workers), p.NewDemo(request.Demo)), 1)
	}
}

func exitOn(err error, status int) {
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(status)
	}
}

func (r Request) serve(ctx context.Context, demo Demo) error {
	step := func(frame int) error {
		*demo.Frame = frame
		return demo.Step(ctx)
	}
	for _, buffer := range demo.Buffers {
		if err := binary.Read(os.Stdin, binary.LittleEndian, *buffer); err != nil {
			return err
		}
	}
	if r.Time {
		best, err := r.Frames.Best(step)
		if err != nil {
			return err
		}
		return send(best)
	}
	for frame := r.Frames.First; frame <= r.Frames.Last; frame++ {
		if err := step(frame); err != nil {
			return err
		}
		var news any = true
		if r.Watch >= 0 {
			news = *demo.Buffers[r.Watch]
		}
		if err := send(news); err != nil {
			return err
		}
	}
	for _, buffer := range demo.Buffers {
		if err := send(*buffer); err != nil {
			return err
		}
	}
	return nil
}

func send(data any) error { return binary.Write(os.Stdout, binary.LittleEndian, data) }
