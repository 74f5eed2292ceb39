package webgpu

import (
	"crypto/rand"
	"crypto/sha256"
	_ "embed"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"path"
	"strings"
	"sync"

	"github.com/coder/websocket"
)

//go:embed remote.js
var remoteJS []byte

// A site serves a runtime its scripts, and takes its socket.
type site struct {
	url     *url.URL
	server  http.Server
	sockets chan *websocket.Conn

	files   sync.Map                     // the bytes at each path below url
	scripts map[[sha256.Size]byte]string // the path at which each was first served
	folders int
}

func newSite() (*site, error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return nil, err
	}
	s := &site{
		// The secret path keeps other users of this machine from posing as the host, or reading the demos.
		url:     &url.URL{Scheme: "http", Host: listener.Addr().String(), Path: "/" + rand.Text() + "/"},
		sockets: make(chan *websocket.Conn, 1),
		scripts: map[[sha256.Size]byte]string{},
	}
	s.files.Store("", []byte(`<!doctype html><script type="module" src="remote.js"></script>`))
	s.files.Store("remote.js", remoteJS)
	s.addScript(runtimeFile, RuntimeJS())

	mux := http.NewServeMux()
	mux.HandleFunc(s.url.Path+"{file...}", s.serveFile)
	mux.HandleFunc(s.url.Path+"socket", func(w http.ResponseWriter, r *http.Request) {
		if socket, err := websocket.Accept(w, r, nil); err == nil {
			socket.SetReadLimit(-1)
			s.sockets <- socket
		}
	})
	s.server.Handler = mux
	go func() { _ = s.server.Serve(listener) }() // if it fails, no host connects
	return s, nil
}

func (s *site) serveFile(w http.ResponseWriter, r *http.Request) {
	name := r.PathValue("file")
	data, ok := s.files.Load(name)
	if !ok {
		http.NotFound(w, r)
		return
	}
	if strings.HasSuffix(name, ".js") {
		w.Header().Set("Content-Type", "text/javascript")
	}
	_, _ = w.Write(data.([]byte))
}

// publish serves files in a folder of their own, and returns its path.
func (s *site) publish(files map[string][]byte) (folder string) {
	s.folders++
	folder = fmt.Sprintf("%d/", s.folders)
	for name, data := range files {
		// What a demo's text imports depends on its folder.
		if path.Ext(name) == ".js" && !strings.HasSuffix(name, demoSuffix) {
			s.addScript(folder+name, data)
		} else {
			s.files.Store(folder+name, data)
		}
	}
	return folder
}

// addScript makes a script that is served already stand for that one, so that
// demos which share a chapter share its module, and compile its shader once.
func (s *site) addScript(name string, text []byte) {
	sum := sha256.Sum256(text)
	if first, ok := s.scripts[sum]; ok {
		text = fmt.Appendf(nil, "export * from %q;", s.url.JoinPath(first))
	} else {
		s.scripts[sum] = name
	}
	s.files.Store(name, text)
}
