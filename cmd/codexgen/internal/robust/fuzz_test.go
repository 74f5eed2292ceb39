package robust

import (
	"go/ast"
	"go/parser"
	"go/token"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"testing"
	"testing/fstest"

	"github.com/codexgen/codexgen/codex"
	"github.com/codexgen/codexgen/demoplan"
	"github.com/codexgen/codexgen/emitgo"
	"github.com/codexgen/codexgen/emitwgsl"
	"github.com/codexgen/codexgen/internal/diag"
	"github.com/codexgen/codexgen/internal/ir"
	"github.com/codexgen/codexgen/internal/testing/testenv"
	"github.com/codexgen/codexgen/lower"
)

func read(tb testing.TB, path string) string {
	data, err := os.ReadFile(path)
	testenv.Must(tb, err)
	return string(data)
}

// A folder holds texts by file name.
type folder map[string]string

// emit takes Main.codex, and plan.toml if there is one, through every stage. It demands
// of each that it either refuses at a position or gives something well formed.
func (f folder) emit(t *testing.T) (files map[string][]byte, err error) {
	defer func() { mustBeLocated(t, err) }()
	fsys := fstest.MapFS{}
	for name, text := range f {
		fsys[name] = &fstest.MapFile{Data: []byte(text)}
	}
	checked, err := codex.LoadFS(fsys, "Main.codex")
	if err != nil {
		return nil, err
	}
	program, err := lower.Lower(checked)
	if err != nil {
		return nil, err
	}
	testenv.Must(t, ir.Verify((*ir.Program)(program)))
	var demos *demoplan.Plan
	if fsys["plan.toml"] != nil {
		if demos, err = demoplan.Load("plan.toml", program, demoplan.Options{FS: fsys}); err != nil {
			return nil, err
		}
	}
	if files, err = emitgo.Emit(program, demos, emitgo.Options{}); err != nil {
		return nil, err
	}
	for name, text := range files {
		if filepath.Ext(name) == ".go" && !ast.IsGenerated(parseGo(t, name, text)) {
			t.Errorf("%s is not marked as generated", name)
		}
	}
	shaders, err := emitwgsl.Emit(program, demos, emitwgsl.Options{})
	if err != nil {
		return nil, err
	}
	maps.Copy(shaders, files)
	return shaders, nil
}

func mustBeLocated(t *testing.T, err error) {
	var faults diag.List
	faults.Add(err)
	for _, fault := range faults {
		if text := fault.Error(); fault.Pos.File == nil {
			t.Errorf("a fault has no position: %s", text)
		}
	}
}

func parseGo(t *testing.T, name string, text []byte) *ast.File {
	file, err := parser.ParseFile(token.NewFileSet(), name, text, parser.ParseComments|parser.SkipObjectResolution)
	testenv.Must(t, err)
	return file
}

// chapters returns the short cases, since a fuzzer makes little headway in a long one.
func chapters(f *testing.F) (texts []string) {
	paths, err := filepath.Glob("../../../../testdata/cases/*/*.codex")
	testenv.Must(f, err)
	for _, path := range append(paths, "../../../../codex/testdata/Valid.codex") {
		if text := read(f, path); len(text) < 2500 {
			texts = append(texts, text)
		}
	}
	return texts
}

func FuzzChapter(f *testing.F) {
	for _, text := range chapters(f) {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) { _, _ = folder{"Main.codex": text}.emit(t) })
}

// FuzzWords puts one word of a chapter in the place of another, which gets past the parser far more often.
func FuzzWords(f *testing.F) {
	texts, word := chapters(f), regexp.MustCompile(`\([^()\n]*\)|[\w.-]+`)
	f.Add(uint64(0))
	f.Fuzz(func(t *testing.T, seed uint64) {
		random := rand.New(rand.NewPCG(seed, 0))
		text := texts[random.IntN(len(texts))]
		words := word.FindAllStringIndex(text, -1)
		old, by := words[random.IntN(len(words))], words[random.IntN(len(words))]
		text = text[:old[0]] + text[by[0]:by[1]] + text[old[1]:]
		t.Log(text)
		_, _ = folder{"Main.codex": text}.emit(t)
	})
}

func FuzzPlan(f *testing.F) {
	chapter := read(f, "testdata/Main.codex")
	cited := read(f, "testdata/Shades.codex")
	f.Add(read(f, "testdata/plan.toml"))
	f.Fuzz(func(t *testing.T, text string) {
		_, _ = folder{"Main.codex": chapter, "Shades.codex": cited, "plan.toml": text, "start.bin": "four"}.emit(t)
	})
}
