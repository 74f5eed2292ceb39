//go:build !linux

package runner

import "os/exec"

// dieWithParent has no counterpart here. A signal that can be caught still ends cmd, through its context.
func dieWithParent(*exec.Cmd) {}
