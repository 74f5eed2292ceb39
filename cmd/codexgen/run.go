package main

import (
	"context"
	"flag"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/codexgen/codexgen/cmd/codexgen/internal/output"
	"github.com/codexgen/codexgen/cmd/codexgen/internal/picture"
	"github.com/codexgen/codexgen/cmd/codexgen/internal/runner"
	"github.com/codexgen/codexgen/internal/plan"
)

var runCommand = &command{
	name:    "run",
	args:    "[-plan P] [-demo NAME] [-frames N|A:B] [-on BACKEND] [-dump DIR] [-o PICTURE] PATH...",
	summary: "run demos, and print checksums or draw a picture",
	details: `Run starts each demo from freshly seeded buffers, runs the frames named, and prints the
sum of the shown buffer's words (of each buffer, if none is shown). With a lone N, a
simulation runs from frame 0 up to N.`,
	examples: []string{
		"codexgen run -frames 0:60 -o picture.png kernels",
		"codexgen run -demo orbits -frames 0:99 -o orbits.gif kernels",
		"codexgen run -plan cobblestone -frames 0:30 -o sheet.png 'apps/*/kernels'",
		"codexgen run -on eval -dump out kernels",
	},
	setup: func(flags *flag.FlagSet) action {
		r := &runFlags{demoFlags: newDemoFlags(flags)}
		r.on = backendFlag(flags, "\n(default go, the best path this processor has)")
		flags.StringVar(&r.dump, "dump", "", "write each buffer after the last frame to `folder`/<demo>-<buffer>.bin")
		flags.StringVar(&r.picture, "o", "", "draw the last frame into a .png `file`, or every frame into a .gif; several demos make a contact sheet")
		return r.run
	},
}

type runFlags struct {
	*demoFlags
	on            *[]string
	dump, picture string
}

// pictureFormats holds the encoder for each extension that -o may have.
var pictureFormats = map[string]func(*picture.Album) ([]byte, error){".png": (*picture.Album).PNG, ".gif": (*picture.Album).GIF}

func (r *runFlags) format() string { return strings.ToLower(filepath.Ext(r.picture)) }

func (r *runFlags) animated() bool { return r.format() == ".gif" }

func (r *runFlags) run(ctx context.Context, paths []string) error {
	if len(*r.on) > 1 {
		return usagef("-on may be given only once")
	}
	if r.picture != "" && pictureFormats[r.format()] == nil {
		return usagef("-o takes a .png or .gif file")
	}
	demos, err := r.load(paths)
	if err != nil {
		return err
	}
	if err := r.inputs.Spare(r.picture); err != nil {
		return err
	}
	p := &player{runFlags: r, progress: newProgress(), files: output.Set{Inputs: r.inputs}}
	if p.album, err = r.newAlbum(demos); err != nil {
		return err
	}
	err = p.progress.during("preparing", func() (err error) {
		p.backend, err = runner.Open(ctx, append(*r.on, runner.Go)[0], demos, r.options)
		return err
	})
	if err != nil {
		return err
	}
	defer p.backend.Close()
	printAdapters(p.backend)
	return p.playAll(ctx, demos)
}

// newAlbum returns nil if no picture is asked for.
func (r *runFlags) newAlbum(demos []*plan.Demo) (*picture.Album, error) {
	switch {
	case r.picture == "":
		return nil, nil
	case r.animated():
		return picture.NewAlbum(demos, r.frames.Count())
	}
	return picture.NewAlbum(demos, 1)
}

// A player runs demos one after another, and gathers the files that the flags ask for.
type player struct {
	*runFlags
	backend  *runner.Runner
	progress *progress
	album    *picture.Album
	files    output.Set
}

func (p *player) playAll(ctx context.Context, demos []*plan.Demo) error {
	for i, demo := range demos {
		job := runner.NewJob(demo, p.frames.of(demo))
		task := fmt.Sprintf("%d/%d %s", i+1, len(demos), demo.Name)
		if err := p.progress.during(task, func() error { return p.play(ctx, job) }); err != nil {
			return err
		}
		fmt.Printf("%-*s  %s\n", nameWidth(demos), demo.Name, job.Checksums())
	}
	if p.album != nil {
		if err := p.progress.during("encoding", p.encode); err != nil {
			return err
		}
	}
	return p.files.Write()
}

func (p *player) play(ctx context.Context, job runner.Job) error {
	job.Progress = func(frame int) { p.progress.reach(frame-job.Frames.First+1, job.Frames.Count()) }
	drawn := p.album != nil && job.Demo.Show != nil
	if drawn && p.animated() {
		job.Watch = func(shown []int32) { p.album.Add(job.Demo, shown) }
	}
	if err := p.backend.Play(ctx, job); err != nil {
		return err
	}
	if drawn && !p.animated() {
		p.album.Add(job.Demo, job.Buffers[job.Demo.Show.Buffer])
	}
	if p.dump == "" {
		return nil
	}
	return job.Dump(&p.files, p.dump)
}

func (p *player) encode() error {
	data, err := pictureFormats[p.format()](p.album)
	if err != nil {
		return err
	}
	return p.files.Add(p.picture, data)
}
