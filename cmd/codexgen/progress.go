package main

import (
	"fmt"
	"io"
	"os"
	"sync/atomic"
	"time"

	"golang.org/x/term"
)

// progressBeat is how often the line is drawn. Work that is quicker shows nothing.
const progressBeat = 250 * time.Millisecond

// A progress is a line on the terminal that says what a long command is doing.
type progress struct {
	terminal io.Writer // nil if standard error is something else
	began    time.Time
	percent  atomic.Int64 // of the task in hand; 0 if it is not known
	shown    int          // how long the line on the terminal is
}

func newProgress() *progress {
	p := &progress{began: time.Now()}
	if term.IsTerminal(int(os.Stderr.Fd())) {
		p.terminal = os.Stderr
	}
	return p
}

// during shows the task until work returns, and then wipes the line.
func (p *progress) during(task string, work func() error) error {
	if p.terminal == nil {
		return work()
	}
	p.percent.Store(0)
	done := make(chan error)
	go func() { done <- guarded(work) }()
	for beats := time.Tick(progressBeat); ; {
		select {
		case err := <-done:
			p.show("")
			return err
		case <-beats:
			line := fmt.Sprintf("[%v] %s", time.Since(p.began).Truncate(time.Second), task)
			if percent := p.percent.Load(); percent > 0 {
				line += fmt.Sprintf(" %d%%", percent)
			}
			p.show(line)
		}
	}
}

// reach records that so many of the task's steps are done.
func (p *progress) reach(done, steps int) { p.percent.Store(100 * int64(done) / int64(steps)) }

// show leaves the cursor at the start of the line, for whatever is printed next.
// Spaces wipe the line before, since a Windows console may print an escape as it is.
func (p *progress) show(line string) {
	_, _ = fmt.Fprintf(p.terminal, "%-*s\r", p.shown, line)
	p.shown = len(line)
}
