package emitgo

import (
	"os"
	"testing"

	"github.com/codexgen/codexgen/internal/testing/testenv"
)

// The tests of testdata/sharing have workers meet at the same words, which drawn kernels are too short to do.
func TestWorkersShareWords(t *testing.T) {
	generated := must(Emit(lowered(t, "testdata/sharing/Sharing.codex"), nil, Options{}))(t)
	generated["sharing_test.go"] = must(os.ReadFile("testdata/sharing/sharing_test.go"))(t)
	dir := writeModule(t, generated)
	t.Run("native", func(t *testing.T) { goCommand(t, dir, nil, "test", "-timeout=2m") })
	t.Run("arm64", func(t *testing.T) {
		goCommand(t, dir, []string{"GOARCH=arm64", "CGO_ENABLED=0"}, "test", "-timeout=2m", "-exec", testenv.Program(t, "qemu-aarch64"))
	})
}
