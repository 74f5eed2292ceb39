package pnginetest

import (
	"bytes"
	"context"
	"embed"
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"testing"
	"time"

	"github.com/codexgen/codexgen/cmd/codexgen/internal/process"
	"github.com/codexgen/codexgen/cmd/codexgen/internal/webgpu"
	"github.com/codexgen/codexgen/cmd/codexgen/internal/webgpu/webgputest"
)

//go:embed index.html player.js
var site embed.FS

const playLimit = 5 * time.Minute

// A Job is a document, how many frames of it to play, and the size of the canvas.
type Job struct {
	Document Document `json:"document"`
	Frames   int      `json:"frames"`
	Width    int      `json:"width"`
	Height   int      `json:"height"`

	// Exported plays it as a page from pngine's --html does: the whole first frame,
	// :init included, again and again if the document writes the time, and otherwise once.
	Exported bool `json:"exported"`
}

// A Result is what a job leaves.
type Result struct {
	Error   string             // what WebGPU refused or warned of
	Buffers map[Symbol][]int32 // each buffer that may be copied from
	Canvas  []uint8            // red, green, blue and alpha
}

// Play runs the jobs in one of [webgpu.Runtimes].
func Play(t *testing.T, runtime string, jobs []Job) []Result {
	t.Helper()
	ctx, stop := context.WithTimeout(t.Context(), playLimit)
	defer stop()
	answers := make(chan []Result, 1)
	mux := http.NewServeMux()
	mux.Handle("/", http.FileServerFS(site))
	mux.HandleFunc("/jobs", func(w http.ResponseWriter, _ *http.Request) {
		if err := json.NewEncoder(w).Encode(jobs); err != nil {
			t.Error(err)
		}
	})
	mux.HandleFunc("/results", func(_ http.ResponseWriter, r *http.Request) {
		var results []Result
		if err := json.NewDecoder(r.Body).Decode(&results); err != nil {
			t.Error(err)
		}
		answers <- results
		stop()
	})
	server := httptest.NewServer(mux)
	defer server.Close()

	dir := t.TempDir()
	args := append(webgpu.ChromeFlags(), "--user-data-dir="+dir, server.URL)
	if host := server.Listener.Addr().String(); runtime == webgpu.Deno {
		args = []string{"run", "--no-config", "--unstable-webgpu", "--allow-net=" + host, "--allow-import=" + host, server.URL + "/player.js"}
	}
	var output bytes.Buffer
	cmd := process.Command(ctx, webgputest.Path(t, runtime), args...)
	cmd.Env = append(cmd.Environ(), "DENO_DIR="+dir, "DENO_NO_UPDATE_CHECK=1", "NO_PROXY=127.0.0.1")
	cmd.Stdout, cmd.Stderr = &output, &output
	err := cmd.Run()
	if len(answers) == 0 {
		t.Fatalf("%s gave no results: %v\n%s", runtime, err, &output)
	}
	return <-answers
}
