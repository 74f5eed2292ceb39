//go:build !race

package main

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"golang.org/x/tools/txtar"
)

// series joins n copies of a format, in which $i counts from 1 and $h from 0.
func series(n int, format string) string {
	var text strings.Builder
	for i := range n {
		text.WriteString(strings.ReplaceAll(strings.ReplaceAll(format, "$i", fmt.Sprint(i+1)), "$h", fmt.Sprint(i)))
	}
	return text.String()
}

// storing returns a chapter whose entry stores value, and then has more.
func storing(value, more string) string {
	return `Chapter: Big
  cites Gpu chapter DeviceEffect
  step : Integer, Integer -> [Device] Integer
  step (out) (gid) = device-store out gid (` + value + ")\n" + more
}

// TestHugeInput converts each input with 1 GB of memory. It is refused with the message, unless that is empty or a warning.
func TestHugeInput(t *testing.T) {
	if testing.Short() {
		t.Skip("reading some megabytes of input takes a few seconds")
	}
	const plan = "[[demo]]\nname = 'big'\npass = [{ entry = 'Big.step', threads = 1, args.out = 'out' }]\n"
	for _, test := range []struct{ name, chapter, plan, message string }{
		{name: "file", chapter: storing("1", strings.Repeat(" prose\n", 1<<20)), message: "at most 4 MB"},
		{name: "brackets", chapter: storing(strings.Repeat("(", 50_000), ""), message: "nested more than 256 deep"},
		{name: "tokens", chapter: storing(strings.Repeat("1+", 1<<17), ""), message: "more than 100000 tokens"},
		{name: "minus signs", chapter: storing(strings.Repeat("- ", 90_000)+"gid", "")},
		{name: "sum", chapter: storing(strings.Repeat("gid * gid + ", 20_000)+"1", "")},
		{name: "lets", chapter: storing("let v0 = gid in "+series(10_000, "let v$i = v$h * gid in ")+"v10000", "")},
		{name: "else ifs", chapter: storing(series(10_000, "if gid == $i then $h else ")+"0", ""), message: "too long for WGSL"},
		{name: "lambdas", chapter: storing("("+strings.Repeat(`\x -> `, 10_000)+"1) 1", ""), message: "nested more than 256 deep"},
		{name: "faults", chapter: storing("1", series(50_000, "  f$i = %\n")), message: "and 49000 more"},
		{name: "faults in a line", chapter: storing(strings.Repeat("what + ", 40_000)+"1", ""), message: "what is not defined"},
		{name: "calls", chapter: storing("f2000 gid", "  f0 (x) = x\n"+series(2000, "  f$i (x) = f$h x + 1\n")), message: "nested more than 1000 deep"},
		{name: "doubling calls", chapter: storing("f60 gid", "  f0 (x) = x * x + 1\n"+series(60, "  f$i (x) = f$h (f$h x)\n")), message: "warning: step runs as plain scalar Go"},
		{name: "doubling loops", chapter: storing("f9 gid", "  sum (x) (i) = if i >= 600 then x else sum (x * x + i) (i + 1)\n  f0 (x) = sum x 0\n"+series(9, "  f$i (x) = f$h (f$h x)\n"))},
		{name: "doubling constants", chapter: storing("c60", "  c0 = 3\n"+series(60, "  c$i = c$h * c$h + 1\n"))},
		{name: "doubling constant calls", chapter: storing("c", "  c = f60 3\n  f0 (x) = x * x + 1\n"+series(60, "  f$i (x) = f$h (f$h x)\n"))},
		{name: "doubling types", chapter: storing("let v0 = gid in "+series(60, "let v$i = (v$h, v$h) in ")+"1", ""), message: "more than 1000 parts"},
		{name: "doubling records", chapter: storing("let v0 = R0 { a = gid } in "+series(60, "let v$i = R$i { a = v$h, b = v$h } in ")+"f v60",
			"  f : R60 -> Integer\n  f (r) = 1\n  R0 = record { a : Integer }\n"+series(60, "  R$i = record { a : R$h, b : R$h }\n")), message: "too large"},
		{name: "chained records", chapter: storing("1", "  R0 = record { a : Integer }\n"+series(5000, "  R$i = record { a : R$h }\n")), message: "at most 1000 types"},
		{name: "cites itself", chapter: storing("1", "  cites My chapter Big\n")},
		{name: "constant cycle", chapter: storing("a", "  a : Integer = b + 1\n  b : Integer = a + 1\n"), message: "is recursive"},
		{name: "plan", plan: strings.Repeat("# more\n", 1<<20), message: "at most 1 MB"},
		{name: "plan brackets", plan: "a = " + strings.Repeat("[", 15_000), message: "nested more than"},
		{name: "plan dots", plan: strings.Repeat("a.", 100_000) + "a = 1", message: "unknown key"},
		{name: "plan keys", plan: series(70_000, "k$i = 1\n"), message: "at most 20000 keys"},
		{name: "buffer", plan: plan + "buffers.out.words = 2_000_000_000", message: "128 MiB"},
	} {
		t.Run(test.name, func(t *testing.T) {
			files := map[string]string{"Big.codex": test.chapter, "codexgen.toml": test.plan}
			if test.chapter == "" {
				files["Big.codex"] = storing("1", "")
			}
			cmd := exec.CommandContext(t.Context(), "sh", "-c", "ulimit -d 1048576 && ulimit -t 60 && exec codexgen gen -o out .")
			cmd.Dir = folderOf(t, files)
			output, _ := cmd.CombinedOutput()
			refused := test.message != "" && !strings.HasPrefix(test.message, "warning")
			if cmd.ProcessState.Success() == refused || cmd.ProcessState.ExitCode() > exitFault || !bytes.Contains(output, []byte(test.message)) {
				t.Errorf("%v, want %q:\n%.300s", cmd.ProcessState, test.message, output)
			}
		})
	}
}

func folderOf(t *testing.T, files map[string]string) string {
	dir := t.TempDir()
	for name, text := range files {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

// TestInterruptLeavesNoProcess stops a kernel that never ends, as Ctrl-C and as kill -9 do.
func TestInterruptLeavesNoProcess(t *testing.T) {
	archive, err := txtar.ParseFile("testdata/endless.txtar")
	if err != nil {
		t.Fatal(err)
	}
	files := map[string]string{}
	for _, file := range archive.Files {
		files[filepath.Base(file.Name)] = string(file.Data)
	}
	dir := folderOf(t, files)
	for _, signal := range []os.Signal{os.Interrupt, os.Kill} {
		cmd := exec.CommandContext(t.Context(), "codexgen", "run", ".")
		cmd.Dir = dir
		if err := cmd.Start(); err != nil {
			t.Fatal(err)
		}
		await(t, "the kernel to start", func() bool { return isSpinning(dir) })
		if err := cmd.Process.Signal(signal); err != nil {
			t.Fatal(err)
		}
		if cmd.Wait() == nil {
			t.Errorf("%v: codexgen reports success", signal)
		}
		await(t, "the kernel to stop", func() bool { return !isSpinning(dir) })
	}
}

// isSpinning reports whether a process in dir has been asked to run the demo spin.
func isSpinning(dir string) bool {
	processes, _ := filepath.Glob("/proc/[0-9]*")
	return slices.ContainsFunc(processes, func(process string) bool {
		if cwd, _ := os.Readlink(process + "/cwd"); cwd != dir {
			return false
		}
		args, _ := os.ReadFile(process + "/cmdline")
		return bytes.Contains(args, []byte(`"spin"`))
	})
}

func await(t *testing.T, what string, done func() bool) {
	for deadline := time.Now().Add(2 * time.Minute); !done(); time.Sleep(20 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatal("gave up waiting for", what)
		}
	}
}
