// Package webgpu runs demos on WebGPU, in Chrome or Deno, through the very modules that gen -emit js writes.
package webgpu

import (
	"bytes"
	"context"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"time"

	"github.com/coder/websocket"

	"github.com/codexgen/codexgen/cmd/codexgen/internal/process"
)

// startLimit is how long a runtime may take to start and find an adapter.
const startLimit = 2 * time.Minute

// A Session is a running host, with one demo loaded at a time. A call whose
// context ends leaves the session good only for closing.
type Session struct {
	Adapter string // the GPU or software driver, in words

	site   *site
	socket *websocket.Conn
	kill   context.CancelFunc
	ended  chan struct{} // closed once the process, its files and its site are gone
	output bytes.Buffer  // what the process printed, to be read once it has ended
}

// Start runs the host in one of the [Runtimes], until the session is closed or ctx ends.
func Start(ctx context.Context, name string) (s *Session, err error) {
	program, err := Find(name)
	if err != nil {
		return nil, err
	}
	for _, command := range launchers[name].commands {
		if s, err = start(ctx, program, command); !errors.Is(err, errNoAdapter) {
			return s, err
		}
	}
	return nil, fmt.Errorf("%w\n%s", err, launchers[name].noAdapter)
}

var errNoAdapter = errors.New("it found no adapter")

func start(ctx context.Context, program string, command command) (*Session, error) {
	site, err := newSite()
	if err != nil {
		return nil, err
	}
	s := &Session{site: site, ended: make(chan struct{})}
	if err := s.launch(ctx, program, command); err != nil {
		return nil, errors.Join(err, site.server.Close())
	}
	if err := s.connect(ctx); err != nil {
		return nil, s.explain(fmt.Errorf("%s did not start WebGPU: %w", program, err))
	}
	return s, nil
}

func (s *Session) launch(ctx context.Context, program string, command command) error {
	dir, err := os.MkdirTemp("", "codexgen-")
	if err != nil {
		return err
	}
	args, env := command(s.site.url, dir)
	ctx, s.kill = context.WithCancel(ctx)
	cmd := process.Command(ctx, program, args...)
	cmd.Dir, cmd.Stdout, cmd.Stderr = dir, &s.output, &s.output
	cmd.Env = append(cmd.Environ(), env...)
	if err := cmd.Start(); err != nil {
		s.kill()
		return errors.Join(err, os.Remove(dir))
	}
	go func() {
		_ = cmd.Wait() // it ends by being killed, or else its output says why
		_ = os.RemoveAll(dir)
		_ = s.site.server.Close()
		close(s.ended)
	}()
	return nil
}

func (s *Session) connect(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, startLimit)
	defer cancel()
	select {
	case s.socket = <-s.site.sockets:
	case <-s.ended:
		return errors.New("it exited")
	case <-ctx.Done():
		return ctx.Err()
	}
	if err := s.call(ctx, "open", nil, &s.Adapter); err != nil {
		return err
	}
	if s.Adapter == "" {
		return errNoAdapter
	}
	return nil
}

// Close kills the runtime, and waits until it is gone.
func (s *Session) Close() {
	s.kill()
	<-s.ended
	if s.socket != nil {
		_ = s.socket.CloseNow()
	}
}

// explain closes the session, and adds to err what the runtime has printed.
func (s *Session) explain(err error) error {
	s.Close()
	if printed := bytes.TrimSpace(s.output.Bytes()); len(printed) > 0 {
		s.output.Reset() // a caller may explain the error again
		return fmt.Errorf("%w\n%s", err, printed)
	}
	return err
}

// Publish offers the runtime what [Modules] returned, and returns the name by which to load it.
func (s *Session) Publish(main string, files map[string][]byte) (module string) {
	return s.site.publish(files) + main
}

// Load replaces the demo with a published one, freshly seeded, and returns the shader compiler's warnings.
func (s *Session) Load(ctx context.Context, module string) (warnings []string, err error) {
	err = s.call(ctx, "load", module, &warnings)
	return warnings, err
}

// Write sets the words of a buffer, which is known by its place in the plan.
func (s *Session) Write(ctx context.Context, buffer int, words []int32) error {
	data, err := binary.Append(nil, binary.LittleEndian, words)
	if err != nil {
		return err
	}
	if err := s.socket.Write(ctx, websocket.MessageBinary, data); err != nil {
		return err
	}
	return s.call(ctx, "write", buffer, nil)
}

// Read copies a buffer into words.
func (s *Session) Read(ctx context.Context, buffer int, words []int32) error {
	return s.call(ctx, "read", buffer, words)
}

// Play steps through the frames, and returns how long the device took over them all.
func (s *Session) Play(ctx context.Context, frames ...int) (took time.Duration, err error) {
	err = s.call(ctx, "play", frames, &took)
	return took, err
}

// call runs a method of remote.js, and decodes its answer into result.
func (s *Session) call(ctx context.Context, method string, argument, result any) error {
	request, err := json.Marshal(map[string]any{"method": method, "argument": argument})
	if err != nil {
		return err
	}
	if err := s.socket.Write(ctx, websocket.MessageText, request); err != nil {
		return err
	}
	kind, data, err := s.socket.Read(ctx)
	if err != nil {
		return s.explain(fmt.Errorf("the host stopped: %w", err))
	}
	if kind == websocket.MessageBinary {
		_, err := binary.Decode(data, binary.LittleEndian, result)
		return err
	}
	answer := struct {
		Result any
		Error  *string
	}{Result: result}
	if err := json.Unmarshal(data, &answer); err != nil || answer.Error == nil {
		return err
	}
	return errors.New(*answer.Error)
}
