package property

import (
	"regexp"
	"slices"
	"testing"

	"golang.org/x/sys/cpu"

	"github.com/codexgen/codexgen/cmd/codexgen/internal/runner"
	"github.com/codexgen/codexgen/internal/testing/testenv"
)

// guardSource takes, after the path, the side of each buffer on which a page faults.
// Scratch memory is guarded too, and starts full of rubbish.
const guardSource = `package main

import (
	"os"
	"syscall"
	"unsafe"
)

func must(err error) {
	if err != nil {
		panic(err)
	}
}

func guarded(words int) []int32 {
	page := os.Getpagesize()
	size := (4*words + page - 1) / page * page
	memory, err := syscall.Mmap(-1, 0, size+2*page, syscall.PROT_NONE, syscall.MAP_ANON|syscall.MAP_PRIVATE)
	must(err)
	must(syscall.Mprotect(memory[page:][:size], syscall.PROT_READ|syscall.PROT_WRITE))
	all := unsafe.Slice((*int32)(unsafe.Pointer(&memory[page])), size/4)
	for i := range all {
		all[i] = 0x5a5a5a5a
	}
	if os.Args[2] == "start" {
		return all[:words:words]
	}
	return all[len(all)-words:]
}

func init() {
	place = func(words []int32) []int32 {
		return append(guarded(len(words))[:0], words...)
	}
}
`

// underGuard runs the trials on every Go path, where a stray access faults and a tile pauses every few turns.
func underGuard(t *testing.T, trials []*trial) {
	for batch := range slices.Chunk(trials, 2*batchSize) {
		files := generate(t, batch)
		files["guard.go"] = []byte(guardSource)
		patch(t, files, `(cxBudget\s+=) 1 << \d+`, "$1 37")
		patch(t, files, `\bt\.borrow\(`, "guarded(")
		program := build(t, files)
		commands := [][]string{{program, "plain", "end"}, {program, "scalar", "end"}}
		for path, has := range map[string]bool{"avx2": cpu.X86.HasAVX2, "avx512": cpu.X86.HasAVX512VL, "neon": !runner.Emulates(runner.NEON)} {
			if has {
				commands = append(commands, []string{program, path, "start"}, []string{program, path, "end"})
			}
		}
		sameAsEvaluator(t, batch, commands...)
		if runner.Emulates(runner.NEON) {
			t.Run("emulated", func(t *testing.T) {
				qemu, program := testenv.Program(t, "qemu-aarch64"), build(t, files, "GOARCH=arm64")
				sameAsEvaluator(t, batch, []string{qemu, program, "neon", "start"}, []string{qemu, program, "neon", "end"})
			})
		}
	}
}

func patch(t *testing.T, files map[string][]byte, pattern, replacement string) {
	old := regexp.MustCompile(pattern)
	for name, text := range files {
		if old.Match(text) {
			files[name] = old.ReplaceAll(text, []byte(replacement))
			return
		}
	}
	t.Fatalf("the generated code has no %s", pattern)
}
