package runner

import (
	"bytes"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"time"

	"github.com/codexgen/codexgen/cmd/codexgen/internal/output"
	"github.com/codexgen/codexgen/cmd/codexgen/internal/process"
	"github.com/codexgen/codexgen/internal/diag"
)

// keepBuilds is how long a program stays in the cache after its last use.
const keepBuilds = 5 * 24 * time.Hour

// ErrNoGo is why nothing can be built on a machine without the go command.
var ErrNoGo = errors.New("running generated Go needs the go command")

// A platform is what a program is built for.
type platform struct{ os, arch string }

var (
	native  = platform{runtime.GOOS, runtime.GOARCH}
	browser = platform{"js", "wasm"}
)

// build returns the path of the program made from a module's sources. Programs are
// cached by content. Each is built in a folder of its own and then moved into
// place, so commands that run at once never see half of one.
func (p platform) build(ctx context.Context, sources map[string][]byte) (string, error) {
	cache, err := os.UserCacheDir()
	if err != nil {
		return "", noCache(err)
	}
	cache = filepath.Join(cache, "codexgen", "builds")
	if err := os.MkdirAll(cache, 0o777); err != nil {
		return "", noCache(err)
	}
	toolchain, err := p.goCommand(ctx, cache, "env", "GOVERSION", "GOARCH", "GOAMD64", "GOARM64", "GOEXPERIMENT")
	if err != nil {
		return "", err
	}
	// Windows needs the extension, and no other system minds it.
	binary := filepath.Join(cache, digest(toolchain, sources)+".exe")
	if isBuilt(binary) {
		_ = os.Chtimes(binary, time.Time{}, time.Now()) // Windows may refuse while the program runs
		return binary, nil
	}
	prune(cache)
	return binary, p.compile(ctx, sources, binary)
}

func noCache(err error) error {
	return diag.Errorf(diag.Pos{}, "there is no folder to build the generated Go in: %v", err).
		Suggest("make the user's cache folder writable (on Linux, XDG_CACHE_HOME chooses it), or use -on eval")
}

func digest(toolchain []byte, sources map[string][]byte) string {
	listing := slices.Clone(toolchain)
	for _, name := range slices.Sorted(maps.Keys(sources)) {
		listing = fmt.Appendf(listing, "%x %s\n", sha256.Sum256(sources[name]), name)
	}
	return fmt.Sprintf("%.16x", sha256.Sum256(listing))
}

func (p platform) compile(ctx context.Context, sources map[string][]byte, binary string) (err error) {
	dir, err := os.MkdirTemp(filepath.Dir(binary), "build-")
	if err != nil {
		return noCache(err)
	}
	defer func() { err = errors.Join(err, os.RemoveAll(dir)) }()
	var module output.Set
	for name, source := range sources {
		if err := module.Add(filepath.Join(dir, name), source); err != nil {
			return err
		}
	}
	if err := module.Write(); err != nil {
		return err
	}
	if _, err := p.goCommand(ctx, dir, "build", "-ldflags=-w", "-o", "demos.exe"); err != nil {
		return err
	}
	return publish(filepath.Join(dir, "demos.exe"), binary)
}

// publish moves a program into the cache, unless another command has been quicker.
// That one's is the same, and may be running: then Windows does not let it be replaced.
func publish(program, binary string) error {
	if isBuilt(binary) {
		return nil
	}
	if err := os.Rename(program, binary); err != nil && !isBuilt(binary) {
		return err
	}
	return nil
}

func isBuilt(binary string) bool {
	_, err := os.Stat(binary)
	return err == nil
}

// goCommand runs the go command for the platform, whatever flags, workspace or target the user has set.
func (p platform) goCommand(ctx context.Context, dir string, args ...string) ([]byte, error) {
	var stderr bytes.Buffer
	cmd := process.Command(ctx, "go", args...)
	cmd.Dir, cmd.Stderr = dir, &stderr
	cmd.Env = append(cmd.Environ(), "GOFLAGS=-trimpath -buildvcs=false", "GOWORK=off", "GO111MODULE=on",
		"CGO_ENABLED=0", "GOOS="+p.os, "GOARCH="+p.arch)
	stdout, err := cmd.Output()
	switch {
	case errors.Is(err, exec.ErrNotFound):
		return nil, fmt.Errorf("%w: put it on PATH, or give run and bench -on eval", ErrNoGo)
	case err != nil:
		return nil, fmt.Errorf("go %s failed on the generated Go: %w\n%s", args[0], err, bytes.TrimSpace(stderr.Bytes()))
	}
	return stdout, nil
}

// prune removes what has not been used lately. What it cannot remove only takes up room.
func prune(cache string) {
	entries, _ := os.ReadDir(cache)
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && time.Since(info.ModTime()) > keepBuilds {
			_ = os.RemoveAll(filepath.Join(cache, entry.Name()))
		}
	}
}
