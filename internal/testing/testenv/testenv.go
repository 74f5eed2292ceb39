// Package testenv holds what the tests of several packages share. Chiefly it finds the programs
// that some need. Without one a test is skipped, unless CODEXGEN_NO_SKIP is set, as it is in CI: then it fails.
package testenv

import (
	"os"
	"os/exec"
	"strings"
	"testing"
)

// Must ends the test if there is an error.
func Must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// GoEnv returns a setting of the go command, for a test that gives it another home folder.
func GoEnv(t testing.TB, name string) string {
	t.Helper()
	value, err := exec.CommandContext(t.Context(), "go", "env", name).Output()
	Must(t, err)
	return strings.TrimSpace(string(value))
}

// Program returns the path of a program on PATH.
func Program(t testing.TB, name string) string {
	t.Helper()
	path, err := exec.LookPath(name)
	Need(t, err)
	return path
}

// Need skips the test, or fails it in CI, if looking for a program gave an error.
func Need(t testing.TB, err error) {
	t.Helper()
	switch {
	case err == nil:
	case os.Getenv("CODEXGEN_NO_SKIP") != "":
		t.Fatalf("CODEXGEN_NO_SKIP is set, but %v", err)
	default:
		t.Skip(err)
	}
}
