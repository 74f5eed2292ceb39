package endtoend

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/codexgen/codexgen/internal/testing/testenv"
)

// TestNewUser follows docs/workflow.md in an empty folder, with no network.
func TestNewUser(t *testing.T) {
	if testing.Short() {
		t.Skip("installing codexgen takes a while")
	}
	testenv.Program(t, "git")
	checkout, err := filepath.Abs("../../../..")
	testenv.Must(t, err)
	origin := copyCheckout(t, checkout)
	modules := testenv.GoEnv(t, "GOMODCACHE")
	testscript.Run(t, testscript.Params{
		Files: []string{"testdata/newuser.txtar"},
		Setup: func(env *testscript.Env) error {
			home := filepath.Join(env.WorkDir, ".home")
			env.Vars = append(env.Vars,
				"CHECKOUT="+checkout,
				"ORIGIN="+origin,
				"ORIGIN_URL="+fileURL(origin),
				"CACHE_URL="+fileURL(filepath.Join(modules, "cache", "download")),
				"HOME="+home,
				"LocalAppData="+home,
				"GOPATH="+home,
				"PATH="+filepath.Join(home, "bin")+string(filepath.ListSeparator)+os.Getenv("PATH"),
				"GOCACHE="+testenv.GoEnv(t, "GOCACHE"),
				"GOMODCACHE="+modules,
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
	names, err := exec.CommandContext(t.Context(), "git", "-C", root, "ls-files", "-z", "--cached", "--others", "--exclude-standard").Output()
	testenv.Must(t, err)
	for name := range strings.SplitSeq(string(names), "\x00") {
		if data, err := os.ReadFile(filepath.Join(root, name)); err == nil { // git also lists what has been deleted
			testenv.Must(t, os.MkdirAll(filepath.Dir(filepath.Join(dir, name)), 0o777))
			testenv.Must(t, os.WriteFile(filepath.Join(dir, name), data, 0o666))
		}
	}
	return dir
}

func fileURL(path string) string {
	return "file:///" + strings.TrimPrefix(filepath.ToSlash(path), "/")
}
