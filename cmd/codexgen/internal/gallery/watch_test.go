package gallery

import (
	"context"
	"testing"
	"time"

	"github.com/fsnotify/fsnotify"
)

// On Windows, fsnotify's Add waits for the goroutine that sends events. A reading calls
// Add, so events must be taken while one is under way, and must still lead to another.
func TestEventsAreTakenDuringAReading(t *testing.T) {
	w, err := newWatcher(nil)
	must(t, err)
	defer func() { must(t, w.Close()) }()
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	send := func(name string) {
		for range cap(w.Events) + 2 {
			select {
			case w.Events <- fsnotify.Event{Name: name, Op: fsnotify.Write}:
			case <-ctx.Done():
				t.Fatalf("an event for %s was not taken", name)
			}
		}
	}

	send("notes.txt") // as during the first reading, which comes before run
	readings := 0
	must(t, w.run(ctx, func() {
		if readings++; readings == 1 {
			send("Ramp.codex")
		} else {
			cancel()
		}
	}))
	if readings < 2 {
		t.Error("a save during a reading was missed")
	}
}
