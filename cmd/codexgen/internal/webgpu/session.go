package webgpu

import (
	"bytes"
	"context"
	"crypto/rand"
	_ "embed"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"os"
	"time"

	"github.com/coder/websocket"

	"github.com/codexgen/codexgen/cmd/codexgen/internal/process"
)

//go:embed remote.js
var remoteJS string

// startLimit is how long a runtime may take to start and find an adapter.
const startLimit = 2 * time.Minute

// A Session is a running host, with one demo loaded at a time. A call whose
// context ends leaves the session good only for closing.
type Session struct {
	Adapter string // the GPU or software driver, in words

	socket *websocket.Conn
	kill   context.CancelFunc
	ended  chan struct{} // closed once the process and its files are gone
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
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return nil, err
	}
	// The secret path keeps other users of this machine from posing as the host.
	site := &url.URL{Scheme: "http", Host: listener.Addr().String(), Path: "/" + rand.Text() + "/"}
	sockets := make(chan *websocket.Conn, 1)
	server := &http.Server{Handler: routes(site.Path, sockets)}
	go func() { _ = server.Serve(listener) }() // if it fails, no host connects
	defer func() { _ = server.Close() }()      // which leaves the socket open

	s := &Session{ended: make(chan struct{})}
	if err := s.launch(ctx, program, command, site); err != nil {
		return nil, err
	}
	if err := s.connect(ctx, sockets); err != nil {
		return nil, s.explain(fmt.Errorf("%s did not start WebGPU: %w", program, err))
	}
	return s, nil
}

func routes(root string, sockets chan<- *websocket.Conn) http.Handler {
	mux := http.NewServeMux()
	file := func(name, kind, text string) {
		mux.HandleFunc(root+name, func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Type", kind)
			_, _ = io.WriteString(w, text)
		})
	}
	file("{$}", "text/html", `<!doctype html><script type="module" src="remote.js"></script>`)
	file("remote.js", "text/javascript", remoteJS)
	file("host.js", "text/javascript", HostJS)
	mux.HandleFunc(root+"socket", func(w http.ResponseWriter, r *http.Request) {
		if socket, err := websocket.Accept(w, r, nil); err == nil {
			socket.SetReadLimit(-1)
			sockets <- socket
		}
	})
	return mux
}

func (s *Session) launch(ctx context.Context, program string, command command, site *url.URL) error {
	dir, err := os.MkdirTemp("", "codexgen-")
	if err != nil {
		return err
	}
	args, env := command(site, dir)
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
		close(s.ended)
	}()
	return nil
}

func (s *Session) connect(ctx context.Context, sockets <-chan *websocket.Conn) error {
	ctx, cancel := context.WithTimeout(ctx, startLimit)
	defer cancel()
	select {
	case s.socket = <-sockets:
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

// Load replaces the demo with one whose buffers are zero, and returns the shader compiler's warnings.
func (s *Session) Load(ctx context.Context, demo *Demo) (warnings []string, err error) {
	err = s.call(ctx, "load", demo, &warnings)
	return warnings, err
}

// Write sets the words of a buffer.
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
