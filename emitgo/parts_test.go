package emitgo

import (
	"fmt"
	"go/ast"
	"strings"
	"testing"

	"github.com/codexgen/codexgen/demoplan"
	"github.com/codexgen/codexgen/emitgo/internal/cpu"
	"github.com/codexgen/codexgen/emitgo/internal/irtest"
	"github.com/codexgen/codexgen/internal/diag"
	"github.com/codexgen/codexgen/internal/ir"
	"github.com/codexgen/codexgen/internal/plan"
)

func TestNoPlainFunctionIsHuge(t *testing.T) {
	repeated := func(form, joint string) string {
		var all []string
		for i := range 2000 {
			all = append(all, strings.ReplaceAll(form, "#", fmt.Sprint(i)))
		}
		return strings.Join(all, joint)
	}
	for name, body := range map[string]string{
		"guarded stores": "act\n" + repeated("    if x > # then device-store dst (x + #) x else 0", "\n") + "\n  end",
		"a chain":        repeated("if x == # then device-store dst x #", "\n    else ") + " else 0",
		"a loop":         repeated("if x == # then many dst (x * 3 + #)", "\n    else ") + " else device-store dst 0 x",
		"an expression":  "device-store dst 0 (" + repeated("# / x", " + ") + ")",
	} {
		helper := "  many : Integer, Integer -> [Device] Integer\n  many (dst) (x) = " + body
		c := newChapter(irtest.Storing(t, helper, "many dst gid").Chapter)
		c.entries = nil // which leaves the plain functions
		var faults diag.List
		for _, decl := range parse(c.generate(Options{Package: "p"}, &faults)[c.fileName()], 0).Decls {
			count := 0
			for range ast.Preorder(decl) {
				count++
			}
			if count > 8*partSize {
				t.Errorf("%s: a declaration has %d nodes", name, count)
			}
		}
	}
}

func TestNoScalarFunctionIsHuge(t *testing.T) {
	const steps, mostStatements, mostDepth = 1500, 7000, 300
	repeated := func(form string, count int) (all string) {
		for i := range count {
			all += strings.ReplaceAll(form, "#", fmt.Sprint(i))
		}
		return all
	}
	stores := repeated("    x# <- device-load src (x + #)\n    if x# > # then device-store dst (x + #) x# else 0\n", steps)
	for name, body := range map[string]string{
		"guarded stores": stores,
		"a barrier":      "    sync-threads\n" + stores,
		"uniform tests":  repeated("    if n > # then device-store dst (x + #) (n * #) else 0\n", steps),
		"a chain":        "    " + repeated("if x == # then device-store dst (x * #) (device-load src (x + #))\n    else ", 200) + "0\n",
	} {
		helper := "  many : Integer, Integer, Integer, Integer -> [Device] Integer\n  many (dst) (src) (n) (x) = act\n" + body + "  end"
		k := must(cpu.Compile(irtest.Storing(t, helper, "many dst src n gid"), "k", cpu.Targets[:1]))(t)
		statements := map[ast.Node]int{} // by function
		ast.PreorderStack(parse(append([]byte("package p\n"), k.Paths[0].Text...), 0), nil, func(n ast.Node, around []ast.Node) bool {
			if _, ok := n.(ast.Stmt); !ok {
				return true
			}
			function := around[1]
			for _, outer := range around {
				if _, ok := outer.(*ast.FuncLit); ok {
					function = outer
				}
			}
			if statements[function]++; statements[function] > mostStatements || len(around) > mostDepth {
				t.Fatalf("%s: a function has %d statements, %d deep", name, statements[function], len(around))
			}
			return true
		})
	}
}

const partsMain = `package main

import (
	"context"
	"fmt"
	"reflect"
)

func compare[D interface{ Step(context.Context) error }](newDemo func() D) {
	var demos []D
	for _, cxPath = range []int{cxPlain, cxScalar} {
		demos = append(demos, newDemo())
		if err := demos[len(demos)-1].Step(Codexgen_WithWorkers(context.Background(), 1)); err != nil {
			panic(err)
		}
	}
	if !reflect.DeepEqual(demos[0], demos[1]) {
		fmt.Printf("%T differs\n", demos[0])
	}
}

func main() {
`

// exercise returns a demo that runs an entry on small numbers.
func exercise(e *ir.Entry) *plan.Demo {
	const threads = 64
	pass := &plan.Pass{Entry: e, Threads: [3]int{threads, 1, 1}, Workgroup: [3]int{e.Workgroup, 1, 1}, Uniforms: make([]plan.Uniform, len(e.Uniforms()))}
	for _, b := range e.Buffers {
		buffer := &plan.Buffer{Name: b.Name, Words: 16 * threads}
		for i := range int32(buffer.Words) {
			buffer.Seed = append(buffer.Seed, i*37%101-20)
		}
		pass.Buffers = append(pass.Buffers, buffer)
	}
	return &plan.Demo{Name: e.Chapter.Name + "-" + e.Name, Buffers: pass.Buffers, Passes: []*plan.Pass{pass}}
}

// Parts of two operations cut every kind of block that the cases have.
func TestPartsComputeWhatTheWholeDoes(t *testing.T) {
	program, demos := lowered(t, "../testdata/cases/[cl]*/*.codex"), &demoplan.Plan{}
	const walk = `  walk : Integer, Integer, Integer -> [Device] Integer
  walk (dst) (x) (i) =
    if i > 9 then x
    else if int-rem x 7 == 3 then x * 2 + i
    else if x > 40 then walk dst (x / 2 - i) (i + 1)
    else act
      device-store dst (100 + x + i) x
      if x == 8 then i - x * 3 else walk dst (x * 3 + 1) (i + 1)
    end
`
	program.Chapters = append(program.Chapters, irtest.Storing(t, walk, "walk dst gid 0").Chapter)
	for _, c := range program.Chapters {
		for _, e := range c.Entries {
			demos.Demos = append(demos.Demos, exercise(e))
		}
	}
	generated := must(Emit(program, demos, Options{Package: "main", NoAssembly: true, partSize: 2}))(t)
	main := []byte(partsMain)
	for _, demo := range Demos(demos) {
		main = fmt.Appendf(main, "compare(%s)\n", demo.Constructor)
	}
	generated["main.go"] = append(main, "}\n"...)
	if !strings.Contains(fmt.Sprintf("%s", generated), "if again {") {
		t.Error("no part leaves a loop in both ways")
	}
	if !strings.Contains(fmt.Sprintf("%s", generated), "if part_") {
		t.Error("no closure can end its tile")
	}
	if wrong := goCommand(t, writeModule(t, generated), nil, "run", "."); wrong != "" {
		t.Error(wrong)
	}
}
