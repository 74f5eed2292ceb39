package gallery

import (
	"bufio"
	"context"
	"encoding/json"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"
)

// patience bounds each wait. It is long because a first build for wasm compiles the standard library.
const patience = 3 * time.Minute

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// A project is a copy of the test's kernels, to be edited.
type project struct {
	t   testing.TB
	dir string
}

func newProject(t testing.TB) project { return copyProject(t, "testdata/kernels") }

func copyProject(t testing.TB, from string) project {
	p := project{t, filepath.Join(t.TempDir(), "kernels")}
	must(t, os.CopyFS(p.dir, os.DirFS(from)))
	return p
}

// config does not name Tint, so that only a cite leads to it.
func (p project) config() Config {
	patterns := []string{filepath.Join(p.dir, "Ramp.codex"), filepath.Join(p.dir, "Drift.codex")}
	return Config{Patterns: patterns, Report: func(error) {}}
}

// whole names the project's folder.
func (p project) whole() Config { return Config{Patterns: []string{p.dir}, Report: func(error) {}} }

// edit saves by renaming, as many editors do.
func (p project) edit(name, old, replacement string) {
	p.t.Helper()
	path := filepath.Join(p.dir, name)
	text, err := os.ReadFile(path)
	must(p.t, err)
	if !strings.Contains(string(text), old) {
		p.t.Fatalf("%s lacks %q", name, old)
	}
	must(p.t, os.WriteFile(path+"~", []byte(strings.Replace(string(text), old, replacement, 1)), 0o666))
	must(p.t, os.Rename(path+"~", path))
}

// serve returns the URL of a gallery that ends with the test.
func serve(t testing.TB, config Config) string {
	url, _ := serveOn(t, config, "0")
	return url
}

// serveOn also returns a way to stop the gallery sooner.
func serveOn(t testing.TB, config Config, port string) (url string, stop func()) {
	server, err := Listen(config, "", port)
	must(t, err)
	ctx, cancel := context.WithCancel(t.Context())
	ended := make(chan error)
	go func() { ended <- server.Serve(ctx) }()
	stop = sync.OnceFunc(func() {
		cancel()
		must(t, <-ended)
	})
	t.Cleanup(stop)
	return server.URL(), stop
}

func get(t *testing.T, url, host string) (status int, body string) {
	t.Helper()
	request, err := http.NewRequestWithContext(t.Context(), http.MethodGet, url, nil)
	must(t, err)
	request.Host = host
	response, err := http.DefaultClient.Do(request)
	must(t, err)
	data, err := io.ReadAll(response.Body)
	must(t, err)
	must(t, response.Body.Close())
	return response.StatusCode, string(data)
}

func TestOnlyTheGalleryIsServed(t *testing.T) {
	url := serve(t, newProject(t).config())
	if !strings.HasPrefix(url, "http://127.0.0.1:") {
		t.Errorf("the default address is %s", url)
	}
	for _, c := range []struct {
		path, host string
		want       int
	}{
		{"", "", http.StatusOK},
		{"demos/ramp.html", "LocalHost:1", http.StatusOK},
		{"data/drift.json", "[::1]:1", http.StatusOK},
		{"demos/gone.html", "", http.StatusNotFound},
		{"", "gallery.example", http.StatusForbidden},
		{"events", "localhost.example", http.StatusForbidden},
		{"", "192.0.2.1", http.StatusForbidden},
		{"Ramp.codex", "", http.StatusNotFound},
		{"assets/", "", http.StatusNotFound},
		{"assets/..%2fserver.go", "", http.StatusNotFound},
		{"pages/demo.html", "", http.StatusNotFound},
	} {
		if got, _ := get(t, url+c.path, c.host); got != c.want {
			t.Errorf("/%s with host %q: status %d, want %d", c.path, c.host, got, c.want)
		}
	}
	for _, path := range []string{"", "demos/ramp.html"} {
		if _, html := get(t, url+path, ""); strings.Contains(html, `<img src="x"`) || !strings.Contains(html, "A ramp of &lt;img") {
			t.Errorf("/%s does not hold the chapter's prose as text:\n%s", path, html)
		}
	}
}

// listen returns a function that waits for news of which ok is true.
func listen(t *testing.T, url string) func(ok func(news) bool) news {
	response, err := (&http.Client{Timeout: patience}).Get(url + "events")
	must(t, err)
	t.Cleanup(func() { _ = response.Body.Close() })
	lines := bufio.NewScanner(response.Body)
	return func(ok func(news) bool) (n news) {
		t.Helper()
		for lines.Scan() {
			if data, found := strings.CutPrefix(lines.Text(), "data: "); found {
				if must(t, json.Unmarshal([]byte(data), &n)); ok(n) {
					return n
				}
			}
		}
		t.Fatalf("the last news was %+v: %v", n, lines.Err())
		return n
	}
}

func faulty(n news) bool { return n.Faults != "" }

func TestEverySourceIsFollowed(t *testing.T) {
	p := newProject(t)
	p.edit("Tint.codex", "* 66051", "* missing")
	await := listen(t, serve(t, p.config()))
	last := await(faulty)
	renewed := func(n news) bool { return !faulty(n) && n.Edition != last.Edition }
	for _, edit := range [][3]string{
		{"Tint.codex", "missing", "5"},
		{"Tint.codex", "5", "6"},
		{"Drift.codex", "* 3", "* 4"},
		{"codexgen.toml", "gain = 3", "gain = 4"},
		{"seeds/places.bin", "<", "="},
	} {
		p.edit(edit[0], edit[1], edit[2])
		last = await(renewed)
	}

	must(t, os.RemoveAll(p.dir))
	await(faulty)
	must(t, os.CopyFS(p.dir, os.DirFS("testdata/kernels")))
	await(renewed)
}

func TestSharedChaptersAreFollowed(t *testing.T) {
	p := newProject(t)
	must(t, os.Rename(filepath.Join(p.dir, "Tint.codex"), filepath.Join(p.dir, "Tint.txt")))
	await := listen(t, serve(t, p.config()))
	await(faulty)

	must(t, os.Mkdir(filepath.Join(p.dir, "../test"), 0o777))
	must(t, os.Rename(filepath.Join(p.dir, "Tint.txt"), filepath.Join(p.dir, "../test/Tint.codex")))
	last := await(func(n news) bool { return !faulty(n) })
	p.edit("../test/Tint.codex", "66051", "5")
	await(func(n news) bool { return !faulty(n) && n.Edition != last.Edition })
}

func TestNamesThatWindowsForbids(t *testing.T) {
	p := newProject(t).with(`"ramp"`, `"aux"`)
	url := serve(t, p.config())
	for _, path := range []string{"demos/aux.html", "demos/aux_.html", "data/aux_.json", "data/aux_.sources.json"} {
		if status, _ := get(t, url+path, ""); status != http.StatusOK {
			t.Errorf("/%s: status %d", path, status)
		}
	}
	if _, html := get(t, url, ""); strings.Contains(html, "/aux.") {
		t.Errorf("the index links to a file that Windows forbids:\n%s", html)
	}
}

func TestSimulationsAreToldApart(t *testing.T) {
	_, exhibits, err := Config{Patterns: []string{"../../../../testdata/gallery"}}.load()
	must(t, err)
	got := map[string]bool{}
	for _, e := range exhibits {
		got[e.Name] = e.Simulation
	}
	// Neon's passes load only what they have stored in the same frame, and the galaxy has no swap.
	for name, want := range map[string]bool{"julia": false, "neon": false, "fern": false, "pond": true, "galaxy": true} {
		if simulation, ok := got[name]; !ok || simulation != want {
			t.Errorf("%s: simulation is %v, want %v", name, simulation, want)
		}
	}
}
