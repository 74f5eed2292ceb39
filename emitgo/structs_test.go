package emitgo

import "testing"

// A test in the generated package calls helpers with records, as docs/go.md shows.
func TestHelpersTakeRecords(t *testing.T) {
	generated := must(Emit(lowered(t, "../testdata/cases/language/Shapes.codex"), nil, Options{NoAssembly: true}))(t)
	generated["helper_test.go"] = []byte(`package kernels

import (
	"context"
	"fmt"
)

func Example() {
	p := shapes_Point{x: 1, y: 2}
	fmt.Println(Shapes.plus(p, shapes_origin), shapes_corners[2])
	fmt.Println(Shapes.area(shapes_Figure{tag: shapes_figureDot, dot: p}))
	fmt.Println(Shapes.divide(17, 5))
	fmt.Println(Shapes.span(9, 4).from, Shapes.worth(shapes_Words{type_: 1, func_: 10}))
	fmt.Println(Shapes.walk(&cxWorker{ctx: context.Background()}, 1, p, p, shapes_home))
	// Output:
	// {7 -2} {-3 8}
	// 33
	// 3 2
	// 4 21
	// {12 18}
}
`)
	goCommand(t, writeModule(t, generated), nil, "test", "-vet=all")
}
