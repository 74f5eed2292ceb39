package process

import (
	"bufio"
	"context"
	"io"
	"testing"
)

func TestCancelKillsGrandchildren(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	cmd := Command(ctx, "sh", "-c", "(echo started; sleep 3; echo survived) & wait")
	pipe, err := cmd.StdoutPipe()
	if err != nil {
		t.Fatal(err)
	}
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	output := bufio.NewReader(pipe)
	if _, err := output.ReadString('\n'); err != nil {
		t.Fatal(err)
	}
	cancel()
	if rest, err := io.ReadAll(output); err != nil || len(rest) > 0 {
		t.Errorf("after cancelling, read %q: %v", rest, err)
	}
	if cmd.Wait() == nil {
		t.Error("the child was not killed")
	}
}
