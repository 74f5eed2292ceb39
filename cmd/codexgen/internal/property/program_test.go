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

	"github.com/codexgen/codexgen/cmd/codexgen/internal/runner"
	"github.com/codexgen/codexgen/cmd/codexgen/internal/workspace"
	"github.com/codexgen/codexgen/emitgo"
	"github.com/codexgen/codexgen/internal/testing/testenv"
)

// mainSource takes a path. It steps each demo once, and writes its buffers to standard output.
const mainSource = `package main

import (
	"context"
	"encoding/binary"
	"os"
	"reflect"
)

var place = func(words []int32) []int32 { return words }

func main() {
	if err := cxUsePath(os.Args[1]); err != nil {
		panic(err)
	}
	for _, demo := range []interface{ Step(context.Context) error }{%s} {
		buffers := reflect.ValueOf(demo).Elem().FieldByName("Buffers")
		for _, buffer := range buffers.Fields() {
			words := (*[]int32)(buffer.Addr().UnsafePointer())
			*words = place(*words)
		}
		if err := demo.Step(context.Background()); err != nil {
			panic(err)
		}
		for _, buffer := range buffers.Fields() {
			binary.Write(os.Stdout, binary.LittleEndian, buffer.Interface())
		}
	}
}
`

// generate returns the files of a program that runs the trials.
func generate(t *testing.T, trials []*trial) map[string][]byte {
	batch := workspace.Batch{Demos: demosOf(trials)}
	var constructors []string
	for _, demo := range batch.Demos {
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
	return files
}

func build(t *testing.T, files map[string][]byte, env ...string) (program string) {
	dir := t.TempDir()
	for name, data := range files {
		testenv.Must(t, os.WriteFile(filepath.Join(dir, name), data, 0o666))
	}
	command := exec.CommandContext(t.Context(), "go", "build")
	command.Dir, command.Stderr = dir, t.Output()
	command.Env = slices.Concat(command.Environ(), []string{"CGO_ENABLED=0", "GOWORK=off"}, env)
	testenv.Must(t, command.Run())
	return filepath.Join(dir, "kernels")
}

// sameAsEvaluator runs commands that each print the buffers of all the trials.
func sameAsEvaluator(t *testing.T, trials []*trial, commands ...[]string) {
	evaluator, err := runner.Open(t.Context(), runner.Eval, demosOf(trials), options)
	testenv.Must(t, err)
	want := make([]runner.Job, len(trials))
	for i, tr := range trials {
		want[i] = runner.NewJob(tr.demo, runner.Frames{})
		if err := evaluator.Play(t.Context(), want[i]); err != nil {
			t.Fatalf("the evaluator refuses seed %d: %v\n\n%s\n%s", tr.seed, err, tr.source, tr.planText)
		}
	}
	for _, command := range commands {
		program := exec.CommandContext(t.Context(), command[0], command[1:]...)
		program.Stderr = t.Output()
		stdout, exit := program.Output()
		words := bytes.NewReader(stdout)
		for i, tr := range trials {
			got := runner.NewJob(tr.demo, runner.Frames{})
			for _, buffer := range tr.demo.Buffers {
				if binary.Read(words, binary.LittleEndian, got.Buffers[buffer]) != nil {
					t.Fatalf("seed %d stops %v: %v\n\n%s\n%s", tr.seed, command[1:], exit, tr.source, tr.planText)
				}
			}
			if err := difference(got, want[i]); err != nil {
				t.Errorf("seed %d fails %v: %v\n\n%s\n%s", tr.seed, command[1:], err, tr.source, tr.planText)
			}
		}
	}
}
