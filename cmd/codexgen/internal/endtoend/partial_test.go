package endtoend

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/codexgen/codexgen/cmd/codexgen/internal/webgpu/webgputest"
	"github.com/codexgen/codexgen/cmd/codexgen/internal/workspace"
	"github.com/codexgen/codexgen/internal/ir"
	"github.com/codexgen/codexgen/internal/plan"
	"github.com/codexgen/codexgen/internal/testing/testenv"
)

// once returns a pass that runs one workgroup of an entry, with every uniform 1. It takes the first of some buffers.
func once(entry *ir.Entry, buffers []*plan.Buffer) *plan.Pass {
	size := [3]int{entry.Workgroup, 1, 1}
	pass := &plan.Pass{Entry: entry, Threads: size, Workgroup: size, Buffers: buffers[:len(entry.Buffers)]}
	for _, u := range entry.Uniforms() {
		value := ir.Value(1)
		if u.Type.IsReal() {
			value = u.Type.Real(1)
		}
		pass.Uniforms = append(pass.Uniforms, plan.Uniform{Value: value})
	}
	return pass
}

func TestRealModelsReachWebGPUWith32Bits(t *testing.T) {
	const least = 145
	paths, root := realModels(t), filepath.Clean(os.Getenv("COBBLESTONE"))
	for i, path := range paths { // A copy of single files keeps a chapter's later version apart.
		newer := filepath.Join(root, "newer", strings.TrimPrefix(path, root))
		if _, err := os.Stat(newer); err == nil {
			paths[i] = newer
		}
	}
	batch, err := workspace.Loader{Partial: true}.LoadChapters(paths)
	testenv.Must(t, err)
	testenv.Must(t, ir.Verify(&ir.Program{Chapters: batch.Chapters}))
	var demos []*plan.Demo
	entries := 0
	for _, chapter := range batch.Chapters {
		demo := &plan.Demo{Name: chapter.Name}
		for _, entry := range chapter.Entries {
			for len(demo.Buffers) < len(entry.Buffers) {
				demo.Buffers = append(demo.Buffers, &plan.Buffer{Name: fmt.Sprint("b", len(demo.Buffers)), Words: 64})
			}
			demo.Passes, entries = append(demo.Passes, once(entry, demo.Buffers)), entries+1
		}
		demos = append(demos, demo)
		for _, omitted := range chapter.Omitted {
			if why := omitted.Why.Error(); !strings.Contains(why, "-width 64") {
				t.Errorf("%s is left out, and not for want of 64 bits: %s", omitted.Entry.Name, why)
			}
		}
	}
	if t.Logf("%d entries", entries); entries < least {
		t.Errorf("want at least %d entries", least)
	}
	webgputest.Each(t, func(t *testing.T, runtime string) {
		r := openWebGPU(t, runtime, demos)
		for _, demo := range demos {
			t.Run(demo.Name, func(t *testing.T) { play(t, r, demo, 0, 0) })
		}
	})
}
