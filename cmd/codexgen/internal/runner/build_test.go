package runner

import (
	"os"
	"testing"

	"github.com/codexgen/codexgen/internal/testing/testenv"
)

func TestABuildNeverReplacesAProgram(t *testing.T) {
	t.Chdir(t.TempDir())
	for _, name := range []string{"first", "second"} {
		testenv.Must(t, os.WriteFile(name, []byte(name), 0o666))
		testenv.Must(t, publish(name, "cached.exe"))
	}
	if got, _ := os.ReadFile("cached.exe"); string(got) != "first" {
		t.Errorf("the cache holds the %s program", got)
	}
}
