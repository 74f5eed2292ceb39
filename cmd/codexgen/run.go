package main

import (
	"context"
	"flag"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/codexgen/codexgen/internal/diag"
	"github.com/codexgen/codexgen/internal/output"
	"github.com/codexgen/codexgen/internal/picture"
	"github.com/codexgen/codexgen/internal/plan"
	"github.com/codexgen/codexgen/internal/raster"
	"github.com/codexgen/codexgen/internal/runner"
)

var runCommand = &command{
	name:    "run",
	args:    "[-plan P] [-demo NAME] [-frames N|A:B] [-on BACKEND] [-dump DIR] [-o PICTURE] PATH...",
	summary: "run demos, and print checksums or draw a picture",
	details: `Run starts each demo from freshly seeded buffers, runs exactly the frames named, and
prints the sum of the shown buffer's words (of each buffer, if none is shown).`,
	examples: []string{
		"codexgen run -demo orbits -frames 0:60 -o orbits.png kernels",
		"codexgen run -on eval -dump out kernels",
	},
	setup: func(flags *flag.FlagSet) action {
		r := &runFlags{demoFlags: newDemoFlags(flags), on: backendFlag(flags, " (default go, the best path this processor has)")}
		flags.StringVar(&r.dump, "dump", "", "write each buffer after the last frame to `folder`/<demo>-<buffer>.bin")
		flags.StringVar(&r.picture, "o", "", "draw the last frame into a PNG `file`")
		return r.run
	},
}

type runFlags struct {
	*demoFlags
	on            *[]string
	dump, picture string
}

func (r *runFlags) run(ctx context.Context, paths []string) error {
	if len(*r.on) > 1 {
		return usagef("-on may be given only once")
	}
	if r.picture != "" && !strings.EqualFold(filepath.Ext(r.picture), ".png") {
		return usagef("-o takes a .png file")
	}
	demos, err := r.load(paths)
	if err != nil {
		return err
	}
	if err := r.checkPicture(demos); err != nil {
		return err
	}
	backend, err := runner.Open(ctx, append(*r.on, runner.Go)[0], demos, r.options)
	if err != nil {
		return err
	}
	defer backend.Close()
	printAdapters(backend)
	var files output.Set
	for _, demo := range demos {
		job := runner.NewJob(demo, r.frames)
		if err := backend.Play(ctx, job); err != nil {
			return err
		}
		fmt.Printf("%-*s  %s\n", nameWidth(demos), demo.Name, job.Checksums())
		if err := r.keep(job, &files); err != nil {
			return err
		}
	}
	return files.Write()
}

func (r *runFlags) checkPicture(demos []*plan.Demo) error {
	switch {
	case r.picture == "":
	case len(demos) > 1:
		return usagef("-o draws one demo, and there are %d: choose with -demo", len(demos))
	case demos[0].Show == nil:
		return diag.Errorf(demos[0].Pos, "demo %s has no picture to draw", demos[0].Name).
			Suggest(`add show = { pixels = "a-buffer", size = [1024, 768] }`)
	}
	return nil
}

// keep adds the files that the flags ask for of a job that has been played.
func (r *runFlags) keep(job runner.Job, files *output.Set) error {
	if r.dump != "" {
		if err := job.Dump(files, r.dump); err != nil {
			return err
		}
	}
	if r.picture == "" {
		return nil
	}
	show := job.Demo.Show
	data, err := picture.PNG(raster.Draw(show, job.Buffers[show.Buffer]))
	if err != nil {
		return err
	}
	return files.Add(r.picture, data)
}
