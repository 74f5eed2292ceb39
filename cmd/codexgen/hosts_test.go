package main

import (
	"debug/elf"
	"encoding/binary"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/codexgen/codexgen/internal/testing/testenv"
)

// TestSameFilesFromArm has the command, built for arm64, check what this processor generates.
func TestSameFilesFromArm(t *testing.T) {
	if testing.Short() {
		t.Skip("building for another processor takes a while")
	}
	qemu, program := testenv.Program(t, "qemu-aarch64"), filepath.Join(t.TempDir(), "codexgen")
	run := func(name string, args ...string) {
		t.Helper()
		if output, err := exec.CommandContext(t.Context(), name, args...).CombinedOutput(); err != nil {
			t.Fatalf("%s: %v\n%.2000s", args, err, output)
		}
	}
	t.Setenv("GOOS", "linux")
	t.Setenv("GOARCH", "arm64")
	t.Setenv("CGO_ENABLED", "0")
	run("go", "build", "-o", program, ".")

	for _, batch := range []string{
		"-emit go,asm,wgsl,sjon,js testdata/hosts ../../testdata/gallery",
		"-emit go,asm -width 64 testdata/hosts",
	} {
		args := append([]string{"-pkg", "kernels", "-o", t.TempDir()}, strings.Fields(batch)...)
		run("codexgen", append([]string{"gen"}, args...)...)
		run(qemu, append([]string{program, "gen", "-check"}, args...)...)
	}

	// No chapter is sure to reach the operands for which a fused product rounds otherwise.
	for _, function := range fusing(t, program) {
		t.Errorf("%s fuses a product and a sum on Arm; put the product in a conversion", function)
	}
}

// fusing lists the functions of the compiler's stages that have a fused multiply-add in an arm64 program.
func fusing(t *testing.T, program string) (functions []string) {
	const fusedClass = 0x1F // the top byte of FMADD, FMSUB, FNMADD and FNMSUB
	file, err := elf.Open(program)
	testenv.Must(t, err)
	defer func() { testenv.Must(t, file.Close()) }()
	symbols, err := file.Symbols()
	testenv.Must(t, err)
	text := file.Section(".text")
	code, err := text.Data()
	testenv.Must(t, err)
	for _, s := range symbols {
		name, ours := strings.CutPrefix(s.Name, "github.com/codexgen/codexgen/")
		if !ours || strings.HasPrefix(name, "cmd/") || elf.ST_TYPE(s.Info) != elf.STT_FUNC {
			continue
		}
		for instruction := range slices.Chunk(code[s.Value-text.Addr:][:s.Size], 4) {
			if binary.LittleEndian.Uint32(instruction)>>24 == fusedClass {
				functions = append(functions, name)
				break
			}
		}
	}
	return functions
}
