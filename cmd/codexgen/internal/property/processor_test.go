package property

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/sys/cpu"

	"github.com/codexgen/codexgen/cmd/codexgen/internal/runner"
	"github.com/codexgen/codexgen/cmd/codexgen/internal/workspace"
	"github.com/codexgen/codexgen/emitgo"
	"github.com/codexgen/codexgen/internal/plan"
	"github.com/codexgen/codexgen/internal/testing/testenv"
)

// The Go compiler fuses a product and a sum for GOAMD64=v3 and for arm64, unless it is told not to.

func TestSameBitsWithGOAMD64v3(t *testing.T) {
	if !cpu.X86.HasAVX2 || !cpu.X86.HasFMA || !cpu.X86.HasBMI2 {
		t.Skip("this processor cannot run GOAMD64=v3")
	}
	t.Setenv("GOAMD64", "v3")
	agree(t, draw(t, true), "scalar", "plain")
}

func TestSameBitsOnARM64(t *testing.T) {
	qemu := testenv.Program(t, "qemu-aarch64")
	trials := draw(t, true)
	evaluator, err := runner.Open(t.Context(), runner.Eval, demosOf(trials), options)
	testenv.Must(t, err)
	program := exec.CommandContext(t.Context(), qemu, buildForARM64(t, demosOf(trials)))
	program.Stderr = t.Output()
	stdout, err := program.Output()
	testenv.Must(t, err)

	words := bytes.NewReader(stdout)
	for _, tr := range trials {
		want, got := runner.NewJob(tr.demo, runner.Frames{}), runner.NewJob(tr.demo, runner.Frames{})
		testenv.Must(t, evaluator.Play(t.Context(), want))
		for _, buffer := range tr.demo.Buffers {
			testenv.Must(t, binary.Read(words, binary.LittleEndian, got.Buffers[buffer]))
		}
		if err := difference(got, want); err != nil {
			t.Errorf("seed %d fails: %v\n\n%s\n%s", tr.seed, err, tr.source, tr.planText)
		}
	}
}

// mainSource steps each demo once, and writes its buffers to standard output.
const mainSource = `package main

import (
	"context"
	"encoding/binary"
	"os"
	"reflect"
)

func main() {
	for _, demo := range []interface{ Step(context.Context) error }{%s} {
		if err := demo.Step(context.Background()); err != nil {
			panic(err)
		}
		for _, buffer := range reflect.ValueOf(demo).Elem().FieldByName("Buffers").Fields() {
			binary.Write(os.Stdout, binary.LittleEndian, buffer.Interface())
		}
	}
}
`

func buildForARM64(t *testing.T, demos []*plan.Demo) (binary string) {
	batch := workspace.Batch{Demos: demos}
	var constructors []string
	for _, demo := range demos {
		constructors = append(constructors, demo.Name+"_NewDemo()")
		for _, pass := range demo.Passes {
			if !slices.Contains(batch.Chapters, pass.Entry.Chapter) {
				batch.Chapters = append(batch.Chapters, pass.Entry.Chapter)
			}
		}
	}
	program, planned := batch.ForEmitters()
	files, err := emitgo.Emit(program, planned, emitgo.Options{Package: "main"})
	testenv.Must(t, err)
	files["go.mod"] = []byte("module kernels\n\ngo 1.26\n")
	files["main.go"] = fmt.Appendf(nil, mainSource, strings.Join(constructors, ", "))

	dir := t.TempDir()
	for name, data := range files {
		testenv.Must(t, os.WriteFile(filepath.Join(dir, name), data, 0o666))
	}
	build := exec.CommandContext(t.Context(), "go", "build")
	build.Dir, build.Stderr = dir, t.Output()
	build.Env = append(build.Environ(), "GOARCH=arm64", "CGO_ENABLED=0", "GOWORK=off")
	testenv.Must(t, build.Run())
	return filepath.Join(dir, "kernels")
}
