package output

import (
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/codexgen/codexgen/internal/testing/testenv"
)

func TestLineEndsMatterOnlyInBinaryFiles(t *testing.T) {
	t.Chdir(t.TempDir())
	var set Set
	for _, name := range []string{"a.wgsl", "a.bin"} {
		testenv.Must(t, os.WriteFile(name, []byte("a\r\n"), 0o666))
		testenv.Must(t, set.Add(name, []byte("a\n")))
	}
	got, err := set.Differences()
	testenv.Must(t, err)
	if want := []Difference{{"a.bin", Stale, "Binary files a.bin and a.bin differ\n"}}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}

	testenv.Must(t, set.Write())
	for name, want := range map[string]string{"a.wgsl": "a\r\n", "a.bin": "a\n"} {
		if got, _ := os.ReadFile(name); string(got) != want {
			t.Errorf("%s holds %q, want %q", name, got, want)
		}
	}
}

func TestFailedWriteLeavesNoFile(t *testing.T) {
	t.Chdir(t.TempDir())
	if err := os.Symlink("nowhere", "link"); err != nil {
		t.Skip(err)
	}
	var set Set
	testenv.Must(t, set.Add("a.go", nil))
	testenv.Must(t, set.Add("link/b.go", nil))
	if set.Write() == nil {
		t.Error("wrote through a broken link")
	}
	if left, _ := filepath.Glob("*"); !slices.Equal(left, []string{"link"}) {
		t.Errorf("the folder holds %v", left)
	}
}

func TestPathsThatDifferInCaseCollide(t *testing.T) {
	var set Set
	testenv.Must(t, set.Add("Ramp.wgsl", nil))
	if set.Add("RAMP.wgsl", nil) == nil {
		t.Error("both were taken")
	}
}

func TestARewriteKeepsTheMode(t *testing.T) {
	t.Chdir(t.TempDir())
	testenv.Must(t, os.WriteFile("a.wgsl", nil, 0o666))
	testenv.Must(t, os.Chmod("a.wgsl", 0o750))
	before, err := os.Stat("a.wgsl")
	testenv.Must(t, err)
	var set Set
	testenv.Must(t, set.Add("a.wgsl", []byte("new")))
	testenv.Must(t, set.Write())
	after, err := os.Stat("a.wgsl")
	testenv.Must(t, err)
	if after.Mode() != before.Mode() || after.Size() != 3 {
		t.Errorf("the file has mode %v and %d bytes, want %v and 3", after.Mode(), after.Size(), before.Mode())
	}
}

func TestDraftsAreSweptAndARunningOneStillArrives(t *testing.T) {
	t.Chdir(t.TempDir())
	running := newDraft(file{path: "b.go", data: []byte("b")})
	testenv.Must(t, running.create())
	var set Set
	for _, name := range []string{".codexgen-notes", "a.go"} {
		testenv.Must(t, os.WriteFile(name, nil, 0o666))
	}
	testenv.Must(t, set.Add("a.go", nil))
	testenv.Must(t, set.Write())
	if left, _ := filepath.Glob("*"); !slices.Equal(left, []string{".codexgen-notes", "a.go"}) {
		t.Errorf("the folder holds %v", left)
	}
	testenv.Must(t, running.move())
	if got, _ := os.ReadFile("b.go"); string(got) != "b" {
		t.Errorf("b.go holds %q", got)
	}
}

func TestNothingIsRemovedThroughALink(t *testing.T) {
	t.Chdir(t.TempDir())
	outside := t.TempDir()
	testenv.Must(t, os.WriteFile(filepath.Join(outside, "a.json"), nil, 0o666))
	if err := os.Symlink(outside, "data"); err != nil {
		t.Skip(err)
	}
	var set Set
	set.Remove(".", "data")
	set.Remove(".", "data/a.json")
	if got := set.Leftovers(); len(got) > 0 {
		t.Errorf("%v would be removed", got)
	}
}
