// Package process starts children that do not outlive their work.
package process

import (
	"context"
	"os/exec"
	"time"
)

// Command is like [exec.CommandContext]. Where the system allows, the end of ctx
// also kills what the child has started, and the child dies with this process.
func Command(ctx context.Context, name string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, name, args...)
	cmd.WaitDelay = 5 * time.Second // a grandchild may hold the pipes open
	tie(cmd)
	return cmd
}
