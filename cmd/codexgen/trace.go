package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/codexgen/codexgen/cmd/codexgen/internal/runner"
	"github.com/codexgen/codexgen/cmd/codexgen/internal/trace"
	"github.com/codexgen/codexgen/internal/diag"
	"github.com/codexgen/codexgen/internal/plan"
)

var traceCommand = &command{
	name:    "trace",
	args:    "[-plan P] [-demo NAME] [-frames N|A:B] [-pass PASS] -thread N|-at X,Y|-word BUFFER:N [-in NAME] PATH...",
	summary: "print what one thread does: its calls, lets, branches, loads and stores",
	details: `Trace plays a demo up to the last frame named, and prints what one thread does there, in
the chapter's own names and with positions. The middle of a long loop is left out.`,
	examples: []string{
		"codexgen trace -demo orbits -at 512,384 kernels",
		"codexgen trace -demo orbits -frames 30 -pass step -thread 7 -in pull kernels",
	},
	setup: setupTrace,
}

type traceFlags struct {
	*demoFlags
	on         *[]string
	tracer     trace.Tracer
	pass       string
	thread, at []int
	buffer     string
	word       int
}

func setupTrace(flags *flag.FlagSet) action {
	t := &traceFlags{demoFlags: newDemoFlags(flags)}
	t.on = backendFlag(flags, "\nthat runs the frames and passes before the thread's (default go)")
	flags.StringVar(&t.pass, "pass", "", "the `pass`, by its entry's name or its number from 1 (default the last that stores the word or the picture)")
	flags.Func("thread", "trace the thread of this `number`, or at X,Y or X,Y,Z", func(text string) (err error) {
		t.thread, err = parseNumbers(text, 1, 3, "N, X,Y or X,Y,Z")
		return err
	})
	flags.Func("at", "trace the thread that stores the `pixel` X,Y", func(text string) (err error) {
		t.at, err = parseNumbers(text, 2, 2, "X,Y")
		return err
	})
	flags.Func("word", "trace the thread that stores the `word` BUFFER:N", func(text string) error {
		buffer, index, _ := strings.Cut(text, ":")
		word, err := strconv.ParseUint(index, 10, 31)
		if t.buffer, t.word = buffer, int(word); err != nil || buffer == "" {
			return errors.New("want BUFFER:N")
		}
		return nil
	})
	flags.StringVar(&t.tracer.Within, "in", "", "show only the calls of the definition of this `name`")
	flags.IntVar(&t.tracer.Turns, "turns", 2, "show `n` turns at each end of a loop")
	return t.run
}

// parseNumbers reads numbers from 0 up, with commas between them.
func parseNumbers(text string, least, most int, want string) (numbers []int, err error) {
	parts := strings.Split(text, ",")
	for _, part := range parts {
		n, err := strconv.ParseUint(strings.TrimSpace(part), 10, 31)
		if err != nil || len(parts) < least || len(parts) > most {
			return nil, fmt.Errorf("want %s", want)
		}
		numbers = append(numbers, int(n))
	}
	return numbers, nil
}

func (t *traceFlags) run(ctx context.Context, paths []string) error {
	switch given := slices.DeleteFunc([]bool{t.thread != nil, t.at != nil, t.buffer != ""}, func(b bool) bool { return !b }); {
	case len(given) != 1:
		return usagef("name the thread with one of -thread, -at and -word")
	case len(*t.on) > 1:
		return usagef("-on may be given only once")
	case t.tracer.Turns < 1:
		return usagef("-turns takes a number from 1 up")
	}
	demos, err := t.load(paths)
	if err != nil {
		return err
	}
	if len(demos) > 1 {
		return usagef("choose one demo with -demo: %s", strings.Join(names(demos, func(d *plan.Demo) string { return d.Name }), ", "))
	}
	target, err := t.target(demos[0])
	if err != nil {
		return err
	}
	t.tracer.Source, t.tracer.Backend, t.tracer.Options = t.batch.SourceOf, append(*t.on, runner.Go)[0], t.options
	return t.tracer.Print(ctx, os.Stdout, target)
}

func names[T any](items []T, name func(T) string) (list []string) {
	for _, item := range items {
		list = append(list, name(item))
	}
	return list
}

func (t *traceFlags) target(demo *plan.Demo) (target trace.Target, err error) {
	target = trace.Target{Demo: demo, Frames: t.frames.of(demo)}
	copy(target.Place[:], t.thread)
	if t.pass != "" {
		target.Pass, err = findPass(demo, t.pass)
	}
	switch {
	case err != nil:
	case t.at != nil:
		target.Buffer, target.Word, err = findPixel(demo, target.Pass, t.at[0], t.at[1])
	case t.buffer != "":
		target.Word = t.word
		target.Buffer, err = findWord(demo, t.buffer, t.word)
	}
	return target, err
}

func findPass(demo *plan.Demo, name string) (*plan.Pass, error) {
	var found []*plan.Pass
	var choices []string
	for i, pass := range demo.Passes {
		choices = append(choices, fmt.Sprintf("%d (%s)", i+1, pass.Entry.Name))
		if name == strconv.Itoa(i+1) || name == pass.Entry.Name || name == pass.Entry.FullName() {
			found = append(found, pass)
		}
	}
	if len(found) != 1 {
		return nil, diag.Errorf(demo.Pos, "demo %s has %d passes that go by %q", demo.Name, len(found), name).
			Suggest("choose from: %s", strings.Join(choices, ", "))
	}
	return found[0], nil
}

// findPixel returns a pixel's word: in the shown buffer or, for a pass that does not take that, in its own picture.
func findPixel(demo *plan.Demo, pass *plan.Pass, x, y int) (*plan.Buffer, int, error) {
	show := demo.Show
	if show == nil || show.Sprites {
		return nil, 0, diag.Errorf(demo.Pos, "demo %s shows no buffer of pixels", demo.Name).Suggest("use -thread or -word")
	}
	if x >= show.Width || y >= show.Height {
		return nil, 0, diag.Errorf(demo.Pos, "demo %s is %d by %d, so it has no pixel %d,%d", demo.Name, show.Width, show.Height, x, y)
	}
	if pass != nil && !slices.Contains(pass.Buffers, show.Buffer) {
		for i, buffer := range pass.Buffers {
			if pass.Entry.Buffers[i].Stored && buffer.Words == show.Width*show.Height {
				return buffer, y*show.Width + x, nil
			}
		}
	}
	return show.Buffer, y*show.Width + x, nil
}

func findWord(demo *plan.Demo, name string, word int) (*plan.Buffer, error) {
	known := names(demo.Buffers, func(b *plan.Buffer) string { return b.Name })
	i := slices.Index(known, name)
	if i < 0 {
		return nil, diag.Errorf(demo.Pos, "demo %s has no buffer %q", demo.Name, name).Suggest("choose from: %s", strings.Join(known, ", "))
	}
	if buffer := demo.Buffers[i]; word >= buffer.Words {
		return nil, diag.Errorf(buffer.Pos, "%s has %d words, so it has no word %d", name, buffer.Words, word)
	}
	return demo.Buffers[i], nil
}
