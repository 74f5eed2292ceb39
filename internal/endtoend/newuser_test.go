package endtoend

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/codexgen/codexgen/internal/testenv"
)

// TestNewUser follows docs/workflow.md in an empty folder, with no network.
func TestNewUser(t *testing.T) {
	if testing.Short() {
		t.Skip("installing codexgen takes a while")
	}
	testenv.Program(t, "git")
	checkout, err := filepath.Abs("../..")
	must(t, err)
	origin := copyCheckout(t, checkout)
	caches := strings.Split(command(t, "go", "env", "GOCACHE", "GOMODCACHE"), "\n")
	testscript.Run(t, testscript.Params{
		Files: []string{"testdata/newuser.txtar"},
		Setup: func(env *testscript.Env) error {
			home := filepath.Join(env.WorkDir, ".home")
			env.Vars = append(env.Vars,
				"CHECKOUT="+checkout,
				"ORIGIN="+origin,
				"ORIGIN_URL="+fileURL(origin),
				"CACHE_URL="+fileURL(filepath.Join(caches[1], "cache", "download")),
				"HOME="+home,
				"LocalAppData="+home,
				"GOPATH="+home,
				"PATH="+filepath.Join(home, "bin")+string(filepath.ListSeparator)+os.Getenv("PATH"),
				"GOCACHE="+caches[0],
				"GOMODCACHE="+caches[1],
				"GOFLAGS=-modcacherw -buildvcs=false",
				"GOPROXY=off",
				"GOSUMDB=off",
				"GOTOOLCHAIN=local",
				"GIT_ALLOW_PROTOCOL=file",
			)
			return nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){"replace": replace},
	})
}

// replace FILE OLD NEW edits a file.
func replace(ts *testscript.TestScript, _ bool, args []string) {
	ts.Check(os.WriteFile(ts.MkAbs(args[0]), []byte(strings.Replace(ts.ReadFile(args[0]), args[1], args[2], 1)), 0o666))
}

// copyCheckout copies the working tree, so that edits are tested before they are committed.
func copyCheckout(t *testing.T, root string) string {
	if _, err := os.Stat(filepath.Join(root, ".git")); err != nil {
		t.Skip("this is not a git checkout")
	}
	dir := t.TempDir()
	for name := range strings.SplitSeq(command(t, "git", "-C", root, "ls-files", "-z", "--cached", "--others", "--exclude-standard"), "\x00") {
		if data, err := os.ReadFile(filepath.Join(root, name)); err == nil { // git also lists what has been deleted
			must(t, os.MkdirAll(filepath.Dir(filepath.Join(dir, name)), 0o777))
			must(t, os.WriteFile(filepath.Join(dir, name), data, 0o666))
		}
	}
	return dir
}

func command(t *testing.T, name string, args ...string) string {
	out, err := exec.CommandContext(t.Context(), name, args...).Output()
	must(t, err)
	return strings.TrimSpace(string(out))
}

func fileURL(path string) string {
	return "file:///" + strings.TrimPrefix(filepath.ToSlash(path), "/")
}
