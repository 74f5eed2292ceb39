package gallery

import (
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"os"
	"regexp"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/codexgen/codexgen/cmd/codexgen/internal/runner"
	"github.com/codexgen/codexgen/internal/diag"
)

const (
	headerTimeout = 10 * time.Second
	reconnectTime = 500 * time.Millisecond // how often a page looks for a server that has stopped
)

var demoPage = regexp.MustCompile(`^demos/([^/]+)\.html$`)

// A Server serves a gallery that follows its sources.
type Server struct {
	config   Config
	listener net.Listener
	public   bool     // it listens beyond loopback
	names    []string // the host names that it answers to
	watcher  *watcher
	current  atomic.Pointer[reading]
}

// Listen reads the sources and opens the port, on loopback if host is empty. A fault
// at a place in a source is for the page to show; any other is returned.
func Listen(config Config, host, port string) (_ *Server, err error) {
	s := &Server{config: config, names: []string{"localhost", host}}
	if s.watcher, err = newWatcher(config.Patterns); err != nil {
		return nil, err
	}
	first := s.read(&reading{site: newSite(nil, true)})
	if first.faults != nil && !slices.ContainsFunc(first.faults, func(d *diag.Diagnostic) bool { return d.Pos.File != nil }) {
		return nil, errors.Join(first.faults, s.watcher.Close())
	}
	if s.listener, err = net.Listen("tcp", net.JoinHostPort(cmp.Or(host, "127.0.0.1"), port)); err != nil {
		fault := diag.Errorf(diag.Pos{}, "%v", err).Suggest("choose another address with -addr; port 0 is any free one")
		return nil, errors.Join(fault, s.watcher.Close())
	}
	if s.public = !s.listener.Addr().(*net.TCPAddr).IP.IsLoopback(); s.public {
		if machine, err := os.Hostname(); err == nil {
			s.names = append(s.names, machine, machine+".local")
		}
	}
	s.publish(first)
	return s, nil
}

// URL returns the address of the index.
func (s *Server) URL() string {
	addr := *s.listener.Addr().(*net.TCPAddr)
	if addr.IP.IsUnspecified() {
		addr.IP = net.IPv4(127, 0, 0, 1)
	}
	return "http://" + addr.String() + "/"
}

// Serve answers requests and follows the sources, until ctx ends.
func (s *Server) Serve(ctx context.Context) error {
	group, ctx := errgroup.WithContext(ctx)
	mux := http.NewServeMux()
	mux.HandleFunc("GET /events", s.serveEvents)
	mux.HandleFunc("GET /{name...}", s.serveFile)
	server := &http.Server{
		Handler:           s.guard(mux),
		BaseContext:       func(net.Listener) context.Context { return ctx },
		ReadHeaderTimeout: headerTimeout,
	}
	group.Go(func() error {
		if err := server.Serve(s.listener); !errors.Is(err, http.ErrServerClosed) {
			return err
		}
		return nil
	})
	group.Go(func() error {
		err := s.watcher.run(ctx, func() { s.publish(s.read(s.current.Load())) })
		return errors.Join(err, s.watcher.Close(), server.Close())
	})
	return group.Wait()
}

// guard keeps out a page of another site that has pointed its own name at this machine.
func (s *Server) guard(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if !s.answersTo((&url.URL{Host: r.Host}).Hostname()) {
			http.Error(w, "This gallery does not answer to that host name. Use its address, or give the name in -addr.", http.StatusForbidden)
			return
		}
		w.Header().Set("Cache-Control", "no-cache")
		w.Header().Set("X-Content-Type-Options", "nosniff")
		w.Header().Set("Cross-Origin-Resource-Policy", "same-origin")
		next.ServeHTTP(w, r)
	})
}

func (s *Server) answersTo(host string) bool {
	if addr, err := netip.ParseAddr(host); err == nil {
		return s.public || addr.IsLoopback()
	}
	return host != "" && slices.ContainsFunc(s.names, func(name string) bool { return strings.EqualFold(name, host) })
}

func (s *Server) serveFile(w http.ResponseWriter, r *http.Request) {
	name := cmp.Or(r.PathValue("name"), indexFile)
	current := s.current.Load()
	contents, found := current.site.files[name]
	if demo := demoPage.FindStringSubmatch(name); !found && demo != nil {
		contents = current.site.missing(demo[1])
	} else if !found {
		http.NotFound(w, r)
		return
	}
	data, err := contents(r.Context())
	if errors.Is(err, runner.ErrNoGo) {
		err = diag.Errorf(diag.Pos{}, "wasm and thumbnails need the go command").Suggest("put it on PATH, and start codexgen serve again")
	}
	if err != nil {
		if r.Context().Err() == nil && current.isNew(err) {
			s.config.Report(err)
		}
		http.Error(w, err.Error(), http.StatusInternalServerError)
		return
	}
	if !found {
		w.Header().Set("Content-Type", "text/html; charset=utf-8")
		w.WriteHeader(http.StatusNotFound)
		_, _ = w.Write(data) // a browser that has left needs no answer
		return
	}
	w.Header().Set("ETag", fmt.Sprintf(`"%.16x"`, sha256.Sum256(data)))
	http.ServeContent(w, r, name, time.Time{}, bytes.NewReader(data))
}

// serveEvents sends the news of this reading and of each later one, as server-sent events.
func (s *Server) serveEvents(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("Content-Type", "text/event-stream")
	_, _ = fmt.Fprintf(w, "retry: %d\n", reconnectTime.Milliseconds()) // the next write fails too
	for {
		current := s.current.Load()
		event, _ := json.Marshal(current.news()) // strings always encode
		if _, err := fmt.Fprintf(w, "data: %s\n\n", event); err != nil || http.NewResponseController(w).Flush() != nil {
			return
		}
		select {
		case <-current.outdated:
		case <-r.Context().Done():
			return
		}
	}
}
