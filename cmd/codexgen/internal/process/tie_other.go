//go:build !linux

package process

import "os/exec"

// tie has no counterpart here. A signal that can be caught still ends cmd, through its context.
func tie(*exec.Cmd) {}
