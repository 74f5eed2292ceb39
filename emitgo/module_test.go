package emitgo

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"
)

// writeModule writes generated files as the root package of a new module, and returns its folder.
func writeModule(t testing.TB, generated files) string {
	t.Helper()
	dir := t.TempDir()
	write := func(name string, data []byte) {
		if err := os.WriteFile(filepath.Join(dir, name), data, 0o666); err != nil {
			t.Fatal(err)
		}
	}
	write("go.mod", []byte("module kernels\n\ngo 1.23\n"))
	for name, data := range generated {
		write(name, data)
	}
	return dir
}

// goCommand runs the go command in dir, and returns what it prints.
func goCommand(t testing.TB, dir string, env []string, args ...string) string {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), "go", args...)
	cmd.Dir = dir
	cmd.Env = append(cmd.Environ(), append(env, "GOWORK=off")...)
	out, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("%v go %v: %v\n%s", env, args, err, out)
	}
	return string(out)
}
