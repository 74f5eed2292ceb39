package main

import (
	"errors"
	"strings"
	"testing"
	"testing/synctest"
	"time"
)

func TestProgress(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var terminal strings.Builder
		p, failure := &progress{terminal: &terminal, began: time.Now().Add(-time.Minute)}, errors.New("failed")
		err := p.during("1/2 orbits", func() error {
			time.Sleep(progressBeat * 3 / 2)
			p.reach(3, 4)
			time.Sleep(progressBeat)
			return failure
		})
		want := "[1m0s] 1/2 orbits\r[1m0s] 1/2 orbits 75%\r" + strings.Repeat(" ", 21) + "\r"
		if got := terminal.String(); got != want || !errors.Is(err, failure) {
			t.Errorf("got %q and %v, want %q and the work's error", got, err, want)
		}
	})
}
