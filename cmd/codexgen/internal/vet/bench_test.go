package vet_test

import (
	"testing"

	"github.com/codexgen/codexgen/cmd/codexgen/internal/runner"
	"github.com/codexgen/codexgen/cmd/codexgen/internal/vet"
	"github.com/codexgen/codexgen/cmd/codexgen/internal/workspace"
)

// BenchmarkFrame sets vetting a frame beside only evaluating it.
func BenchmarkFrame(b *testing.B) {
	batch, err := workspace.Load([]string{"../../../../testdata/gallery"}, "")
	if err != nil {
		b.Fatal(err)
	}
	checker, err := vet.NewChecker(batch)
	if err != nil {
		b.Fatal(err)
	}
	evaluator, err := runner.Open(b.Context(), runner.Eval, batch.Demos, runner.Options{})
	if err != nil {
		b.Fatal(err)
	}
	defer evaluator.Close()
	for _, demo := range batch.Demos {
		b.Run(demo.Name+"/eval", func(b *testing.B) {
			for b.Loop() {
				if err := evaluator.Play(b.Context(), runner.NewJob(demo, runner.Frames{})); err != nil {
					b.Fatal(err)
				}
			}
		})
		b.Run(demo.Name+"/vet", func(b *testing.B) {
			for b.Loop() {
				if err := checker.Play(b.Context(), demo, runner.Frames{}, runner.Options{}); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
