package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/codexgen/codexgen/cmd/codexgen/internal/lsp/lsptest"
	"github.com/codexgen/codexgen/internal/testing/testenv"
)

const editorProject = "testdata/lsp/project"

func TestEditorScripts(t *testing.T) {
	testscript.Run(t, testscript.Params{
		Dir: "testdata/lsp",
		Setup: func(env *testscript.Env) error {
			lsptest.Setup(env)
			env.Setenv("HOME", filepath.Join(env.WorkDir, ".home"))
			return os.CopyFS(env.WorkDir, os.DirFS(editorProject))
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){"editor": lsptest.Command, "exits": exits},
	})
}

// TestNeovim starts a real editor with the lines that the manual gives for it.
func TestNeovim(t *testing.T) {
	neovim := os.Getenv("CODEXGEN_NVIM")
	if neovim == "" {
		t.Skip("CODEXGEN_NVIM does not name a Neovim")
	}
	manual, err := os.ReadFile("../../docs/editor.md")
	testenv.Must(t, err)
	script, err := filepath.Abs("testdata/lsp/neovim.lua")
	testenv.Must(t, err)
	dir := t.TempDir()
	testenv.Must(t, os.CopyFS(dir, os.DirFS(editorProject)))
	settings := regexp.MustCompile("(?s)```lua\n(.*?)```").FindSubmatch(manual)[1]
	testenv.Must(t, os.WriteFile(filepath.Join(dir, "init.lua"), settings, 0o666))

	editor := exec.CommandContext(t.Context(), neovim, "--headless", "-n", "-i", "NONE", "-u", "init.lua", "-l", script)
	editor.Dir, editor.Env = dir, append(os.Environ(), "XDG_CACHE_HOME="+dir, "XDG_STATE_HOME="+dir)
	if out, err := editor.CombinedOutput(); err != nil || !strings.Contains(string(out), "all done") {
		t.Fatalf("%v\n%s", err, out)
	}
}

// BenchmarkEditor times the command from an edit to its faults, or to the answer to a request that follows it.
// It edits the chapter that CODEXGEN_EDIT names, or else the gallery's largest.
func BenchmarkEditor(b *testing.B) {
	path := os.Getenv("CODEXGEN_EDIT")
	if path == "" {
		path = largestChapter(b, "../../testdata/gallery")
	}
	path, err := filepath.Abs(path)
	testenv.Must(b, err)
	server := exec.CommandContext(b.Context(), "codexgen", "lsp")
	server.Dir = filepath.Dir(path)
	editor, err := lsptest.Start(b.Context(), server)
	testenv.Must(b, err)
	name, text, edits := filepath.Base(path), editor.Text(path), 0
	lastGid := lsptest.Object{
		"textDocument": lsptest.Object{"uri": editor.URI(name)},
		"position":     lsptest.Position(text[:strings.LastIndex(text, "gid")+1]),
	}
	for _, method := range []string{"faults", "hover", "completion", "semanticTokens/full"} {
		b.Run(method, func(b *testing.B) {
			for b.Loop() {
				edits++
				testenv.Must(b, editor.Type(b.Context(), name, fmt.Sprintf("%s\n  edits-so-far : Integer = %d\n", text, edits)))
				if method != "faults" {
					if answer, err := editor.Call(b.Context(), "textDocument/"+method, lastGid); answer == nil {
						b.Fatal("no answer: ", err)
					}
					b.StopTimer()
				}
				testenv.Must(b, editor.Await(b.Context(), ""))
				b.StartTimer()
			}
			for _, fault := range editor.Faults[name] {
				if fault.(lsptest.Object)["severity"] == 1.0 {
					b.Fatal("a fault cuts the work short: ", fault)
				}
			}
		})
	}
	testenv.Must(b, editor.Stop(b.Context()))
}

func largestChapter(b *testing.B, dir string) (largest string) {
	paths, err := filepath.Glob(filepath.Join(dir, "*.codex"))
	testenv.Must(b, err)
	var most int64
	for _, path := range paths {
		if info, err := os.Stat(path); err == nil && info.Size() > most {
			largest, most = path, info.Size()
		}
	}
	return largest
}
