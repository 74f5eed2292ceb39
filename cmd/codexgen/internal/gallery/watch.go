package gallery

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"github.com/fsnotify/fsnotify"

	"github.com/codexgen/codexgen/cmd/codexgen/internal/workspace"
	"github.com/codexgen/codexgen/internal/diag"
)

// settleTime is how long files must be quiet before they are read, since one save may be several writes and renames.
const settleTime = 30 * time.Millisecond

// A watcher tells when the sources may have changed. It watches folders, because
// an editor that saves by renaming ends a watch on the file.
type watcher struct {
	*fsnotify.Watcher
	patterns []string
	inputs   map[string]bool // each file and folder that has mattered so far
	faulty   bool            // the sources have a fault, which any file might mend
	failure  error           // why a folder cannot be watched
	due      *time.Timer

	mu      sync.Mutex
	touched map[string]bool // the paths of the events that run has yet to see
	stirred chan struct{}   // holds a token while there are any
}

func newWatcher(patterns []string) (*watcher, error) {
	notifier, err := fsnotify.NewWatcher()
	if err != nil {
		return nil, fmt.Errorf("cannot watch the sources: %w", err)
	}
	w := &watcher{
		Watcher: notifier, patterns: patterns, inputs: map[string]bool{}, due: time.NewTimer(settleTime),
		touched: map[string]bool{}, stirred: make(chan struct{}, 1),
	}
	go w.drain()
	return w, nil
}

// drain takes events until the watcher is closed, and waits for nothing else.
// On Windows, Add and Close do not return while an event is waiting to be taken.
func (w *watcher) drain() {
	for {
		select {
		case event, open := <-w.Events:
			if !open {
				return
			}
			w.touch(event.Name)
		case _, open := <-w.Errors: // events were lost
			if !open {
				return
			}
			w.due.Reset(settleTime)
		}
	}
}

func (w *watcher) touch(path string) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.touched[path] = true
	select {
	case w.stirred <- struct{}{}:
	default:
	}
}

func (w *watcher) takeTouched() []string {
	w.mu.Lock()
	defer w.mu.Unlock()
	defer clear(w.touched)
	return slices.Collect(maps.Keys(w.touched))
}

// follow adds the files that have just been read, and those at fault.
func (w *watcher) follow(paths []string, faults diag.List) {
	w.faulty = len(faults) > 0
	for _, fault := range faults {
		if fault.Pos.File != nil {
			paths = append(paths, fault.Pos.File.Path)
		}
	}
	for _, path := range paths {
		w.inputs[resolve(path)] = true
		w.inputs[resolve(filepath.Dir(path))] = true // not the same folder, if the file is a link
	}
	for _, folder := range workspace.Folders(w.patterns) {
		w.inputs[resolve(folder)] = true
	}
	watched := w.WatchList()
	for path := range w.inputs {
		if folder := nearestFolder(path); !slices.Contains(watched, folder) {
			watched = append(watched, folder)
			w.add(folder)
		}
	}
}

func (w *watcher) add(folder string) {
	switch err := w.Add(folder); {
	case err == nil, errors.Is(err, fs.ErrNotExist):
		w.due.Reset(settleTime) // a save between the reading and the watch would be missed
	case !errors.Is(err, fs.ErrPermission):
		w.failure = fmt.Errorf("cannot watch %s: %w", folder, err)
	}
}

// run calls changed after each burst of changes, until ctx ends.
func (w *watcher) run(ctx context.Context, changed func()) error {
	for w.failure == nil {
		select {
		case <-w.stirred:
			if slices.ContainsFunc(w.takeTouched(), w.matters) {
				w.due.Reset(settleTime)
			}
		case <-w.due.C:
			changed()
		case <-ctx.Done():
			return nil
		}
	}
	return w.failure
}

func (w *watcher) matters(path string) bool {
	return w.faulty || w.inputs[path] || workspace.IsSource(path) || isFolder(path)
}

// resolve spells a path as events do.
func resolve(path string) string {
	if abs, err := filepath.Abs(path); err == nil {
		path = abs
	}
	if target, err := filepath.EvalSymlinks(path); err == nil {
		return target
	}
	return path
}

// nearestFolder returns path or the first folder above it that exists, so that one which is removed is seen to come back.
func nearestFolder(path string) string {
	for !isFolder(path) && path != filepath.Dir(path) {
		path = filepath.Dir(path)
	}
	return path
}

func isFolder(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}
