package runner

import (
	"bytes"
	"context"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"time"

	"github.com/codexgen/codexgen/cmd/codexgen/internal/process"
	"github.com/codexgen/codexgen/cmd/codexgen/internal/runner/harness"
	"github.com/codexgen/codexgen/internal/plan"
)

// A child runs generated Go, in a new process for each job, since this one cannot load it.
type child struct {
	command []string
	path    string
	workers int
}

func newChild(ctx context.Context, path string, demos []*plan.Demo, options Options) (*child, error) {
	c, target := &child{path: path, workers: options.Workers}, native
	if options.Emulate || Emulates(path) {
		program, err := findEmulator(path)
		if err != nil {
			return nil, err
		}
		c.command, target = []string{program}, emulated
	}
	sources, err := childSources(demos)
	if err != nil {
		return nil, err
	}
	binary, err := target.build(ctx, sources)
	if err != nil {
		return nil, err
	}
	c.command = append(c.command, binary)
	return c, c.call(ctx, harness.Request{}, func(io.Writer, io.Reader) error { return nil })
}

func (c *child) play(ctx context.Context, job Job) error {
	request := harness.Request{Demo: job.Demo.Name, Frames: job.Frames, Watch: -1}
	if job.Watch != nil {
		request.Watch = slices.Index(job.Demo.Buffers, job.Demo.Show.Buffer)
	}
	return c.call(ctx, request, func(to io.Writer, from io.Reader) error {
		if err := sendBuffers(to, job); err != nil {
			return err
		}
		for frame := job.Frames.First; frame <= job.Frames.Last; frame++ {
			var news any = new(bool)
			if job.Watch != nil {
				news = job.Buffers[job.Demo.Show.Buffer]
			}
			if err := binary.Read(from, binary.LittleEndian, news); err != nil {
				return err
			}
			job.played(frame)
		}
		for _, buffer := range job.Demo.Buffers {
			if err := binary.Read(from, binary.LittleEndian, job.Buffers[buffer]); err != nil {
				return err
			}
		}
		return nil
	})
}

func (c *child) time(ctx context.Context, job Job) (best time.Duration, err error) {
	request := harness.Request{Demo: job.Demo.Name, Frames: job.Frames, Time: true}
	err = c.call(ctx, request, func(to io.Writer, from io.Reader) error {
		if err := sendBuffers(to, job); err != nil {
			return err
		}
		return binary.Read(from, binary.LittleEndian, &best)
	})
	return best, err
}

func sendBuffers(to io.Writer, job Job) error {
	for _, buffer := range job.Demo.Buffers {
		if err := binary.Write(to, binary.LittleEndian, job.Buffers[buffer]); err != nil {
			return err
		}
	}
	return nil
}

// call starts a process with the request, lets talk use its pipes, and waits for it to end.
func (c *child) call(ctx context.Context, request harness.Request, talk func(to io.Writer, from io.Reader) error) error {
	request.Path, request.Workers = c.path, c.workers
	argument, err := json.Marshal(request)
	if err != nil {
		return err
	}
	var stderr bytes.Buffer
	cmd := process.Command(ctx, c.command[0], slices.Concat(c.command[1:], []string{string(argument)})...)
	cmd.Stderr = &stderr
	to, toErr := cmd.StdinPipe()
	from, fromErr := cmd.StdoutPipe()
	if err := errors.Join(toErr, fromErr); err != nil {
		return err
	}
	if err := cmd.Start(); err != nil {
		return err
	}
	talkErr := talk(to, from) // it fails when the child dies, and then Wait knows why
	switch err := cmd.Wait(); {
	case cmd.ProcessState.ExitCode() == harness.ExitNoPath:
		return fmt.Errorf("the %s back end is %w on this machine", c.path, ErrUnavailable)
	case err != nil:
		return fmt.Errorf("the generated Go failed on %s: %w\n%s", c.path, err, bytes.TrimSpace(stderr.Bytes()))
	}
	return talkErr
}
