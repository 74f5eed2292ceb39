package emitgo

import (
	"bytes"
	"flag"
	"go/ast"
	"go/format"
	"go/parser"
	"go/token"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/codexgen/codexgen/codex"
	"github.com/codexgen/codexgen/demoplan"
	"github.com/codexgen/codexgen/lower"
)

var update = flag.Bool("update", false, "rewrite the golden files")

// must returns a function that gives value, or that ends the test if there was an error.
func must[T any](value T, err error) func(testing.TB) T {
	return func(tb testing.TB) T {
		tb.Helper()
		if err != nil {
			tb.Fatal(err)
		}
		return value
	}
}

func lowered(tb testing.TB, pattern string) *lower.Program {
	tb.Helper()
	paths := must(filepath.Glob(pattern))(tb)
	return must(lower.Lower(must(codex.Load(paths...))(tb)))(tb)
}

// sample returns the package made from the chapters and the plan in testdata.
func sample(t *testing.T) files {
	t.Helper()
	program := lowered(t, "testdata/*.codex")
	demos := must(demoplan.Load("testdata/codexgen.toml", program, demoplan.Options{}))(t)
	return must(Emit(program, demos, Options{}))(t)
}

func TestGolden(t *testing.T) {
	generated := sample(t)
	golden := []string{"depthtest_gen.go", "robotarm_demo_gen.go", "robotarm_gen.go"}
	want := slices.Concat(golden, strings.Fields(`robotarm_a_seed.bin
		codexgen_support.go codexgen_support_amd64.go codexgen_support_amd64.s codexgen_support_arm64.go codexgen_support_arm64.s
		depthtest_tile_gen.go depthtest_gen_amd64.go depthtest_gen_amd64.s depthtest_gen_arm64.go depthtest_gen_arm64.s
		robotarm_tile_gen.go robotarm_gen_amd64.go robotarm_gen_amd64.s robotarm_gen_arm64.go robotarm_gen_arm64.s`))
	slices.Sort(want)
	if got := slices.Sorted(maps.Keys(generated)); !slices.Equal(got, want) {
		t.Errorf("files = %v, want %v", got, want)
	}
	for _, name := range golden {
		path := filepath.Join("testdata", name+".golden")
		if *update {
			if err := os.WriteFile(path, generated[name], 0o666); err != nil {
				t.Fatal(err)
			}
		}
		if !bytes.Equal(generated[name], must(os.ReadFile(path))(t)) {
			t.Errorf("%s has changed; run go test -update and read the diff", path)
		}
	}
}

func TestFilesAreFormattedAndMarked(t *testing.T) {
	for name, source := range sample(t) {
		if filepath.Ext(name) != ".go" {
			continue
		}
		if !bytes.Equal(source, must(format.Source(source))(t)) {
			t.Errorf("gofmt would change %s", name)
		}
		if !ast.IsGenerated(must(parser.ParseFile(token.NewFileSet(), name, source, parser.ParseComments))(t)) {
			t.Errorf("%s is not marked as generated", name)
		}
	}
}

func TestPackageInUse(t *testing.T) {
	generated := sample(t)
	generated["use_test.go"] = must(os.ReadFile("testdata/use_test.go"))(t)
	goCommand(t, writeModule(t, generated), nil, "test", "-vet=all")
}

func TestInAnOldModule(t *testing.T) {
	generated := sample(t)
	generated["go.mod"] = []byte("module kernels\n\ngo 1.16\n")
	generated["old_test.go"] = []byte(`package kernels

import (
	"context"
	"fmt"
)

func Example() {
	words := make([]int32, 4)
	fmt.Println(DepthTest.Shade(context.Background(), 4, DepthTest_ShadeArgs{Outb: words, Workgroup: 3}), words)
	// Output: <nil> [0 1 5 0]
}
`)
	goCommand(t, writeModule(t, generated), nil, "test", "-vet=all")
}

func TestOtherProcessors(t *testing.T) {
	dir := writeModule(t, sample(t))
	goCommand(t, dir, []string{"GOOS=js", "GOARCH=wasm"}, "build")
	fused := regexp.MustCompile(`\bV?FN?M(ADD|SUB)\w*`)
	for _, env := range [][]string{{"GOARCH=arm64"}, {"GOARCH=amd64", "GOAMD64=v3"}} {
		assembly := goCommand(t, dir, env, "build", "-gcflags=-S")
		if !strings.Contains(assembly, "DepthTest_Chapter.depth") {
			t.Errorf("%v: the compiler listed no assembly", env)
		}
		if instruction := fused.FindString(assembly); instruction != "" {
			t.Errorf("%v: the compiler fused a product: %s", env, instruction)
		}
	}
}

func TestAnotherChapterChangesNothing(t *testing.T) {
	both := sample(t)
	for name, alone := range must(Emit(lowered(t, "testdata/RobotArm.codex"), nil, Options{}))(t) {
		if !bytes.Equal(alone, both[name]) {
			t.Errorf("%s depends on the other chapters or the plan", name)
		}
	}
}

func TestRefusals(t *testing.T) {
	chapter := func(name string) *fstest.MapFile {
		return &fstest.MapFile{Data: []byte("Chapter: " + name + `
  cites Gpu chapter DeviceEffect

Section: Main

  fill : Integer, Integer -> [Device] Integer
  fill (outb) (gid) = device-store outb gid 1
`)}
	}
	fsys := fstest.MapFS{"a.codex": chapter("Sun"), "b.codex": chapter("SUN")}
	program := must(lower.Lower(must(codex.LoadFS(fsys, "a.codex", "b.codex"))(t)))(t)
	for pkg, want := range map[string]string{
		"kernels":    "both would be written to sun_gen.go",
		"my-kernels": `"my-kernels" cannot be the name of a Go package`,
	} {
		if _, err := Emit(program, nil, Options{Package: pkg}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("error = %v, want %s", err, want)
		}
	}
}

func TestProseStaysText(t *testing.T) {
	const prose = "a\x00b\r\ufeff\xff\n//go:embed x\n\tgo:generate rm\n\n\n+build no"
	const want = "// a b  \ufffd\n// \"//go:embed x\"\n// \"go:generate rm\"\n//\n// \"+build no\"\nvar x int"
	if got := comment(prose).Var().Id("x").Int().GoString(); got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}

func BenchmarkEmit(b *testing.B) {
	checkout := os.Getenv("COBBLESTONE")
	if checkout == "" {
		b.Skip("set COBBLESTONE to a checkout of Cobblestone")
	}
	program := lowered(b, filepath.Join(checkout, "apps", "*", "kernels", "*.codex"))
	b.ReportAllocs()
	for b.Loop() {
		must(Emit(program, nil, Options{}))(b)
	}
}
