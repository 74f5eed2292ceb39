package codexgen_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/mod/modfile"

	"github.com/codexgen/codexgen/internal/testing/testenv"
)

// The examples must work for a program that cannot import our internal packages.
func TestExamplesRunInAnotherModule(t *testing.T) {
	root, err := os.Getwd()
	testenv.Must(t, err)
	files := map[string][]byte{}
	for _, name := range []string{"go.mod", "go.sum", "example_test.go"} {
		files[name], err = os.ReadFile(name)
		testenv.Must(t, err)
	}
	mod, err := modfile.Parse("go.mod", files["go.mod"], nil) // With our requirements it needs no download.
	testenv.Must(t, err)
	ours := mod.Module.Mod.Path
	testenv.Must(t, mod.AddModuleStmt("example.com/outside"))
	testenv.Must(t, mod.AddRequire(ours, "v0.0.0"))
	testenv.Must(t, mod.AddReplace(ours, "", root, ""))
	files["go.mod"] = modfile.Format(mod.Syntax)

	cmd := exec.CommandContext(t.Context(), "go", "test", "-vet=off", "-v", ".")
	cmd.Dir = t.TempDir()
	cmd.Env = append(cmd.Environ(), "GOWORK=off")
	for name, data := range files {
		testenv.Must(t, os.WriteFile(filepath.Join(cmd.Dir, name), data, 0o666))
	}
	out, err := cmd.CombinedOutput()
	if want := strings.Count(string(files["example_test.go"]), "\nfunc Example"); err != nil || strings.Count(string(out), "--- PASS: Example") != want {
		t.Errorf("want %d examples to pass: %v\n%s", want, err, out)
	}
}
