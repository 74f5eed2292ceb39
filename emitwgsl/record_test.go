package emitwgsl_test

import (
	"os"
	"strings"
	"testing"

	"github.com/aymanbagabas/go-udiff"

	"github.com/codexgen/codexgen/codex"
	"github.com/codexgen/codexgen/emitwgsl"
	"github.com/codexgen/codexgen/internal/testing/awkward"
	"github.com/codexgen/codexgen/internal/testing/testenv"
	"github.com/codexgen/codexgen/lower"
)

// These are cases, so that every back end runs them too.
func TestRecordsKeepTheirShape(t *testing.T) {
	const cases = "../testdata/cases/"
	checked, err := codex.Load(cases+"language/Shapes.codex", cases+"language/Steering.codex", cases+"device/Cursors.codex")
	testenv.Must(t, err)
	program, err := lower.Lower(checked)
	testenv.Must(t, err)
	files, err := emitwgsl.Emit(program, nil, emitwgsl.Options{NoSJON: true})
	testenv.Must(t, err)
	for _, name := range []string{"Shapes.wgsl", "Steering.wgsl", "Cursors.wgsl"} {
		if *update {
			testenv.Must(t, os.WriteFile("testdata/"+name, files[name], 0o666))
		}
		if diff := udiff.Unified("want", "got", read(t, name), string(files[name])); diff != "" {
			t.Error(diff)
		}
	}
}

func TestRecordsAtTheLimits(t *testing.T) {
	halfRead := func(n int) string { // Only another function tells that the weight is not needed.
		return strings.Replace(awkward.ListOfRecords(n, "0.5"), "if row.weight > 0.0 then row.count else -1", "size row", 1) +
			"\n  size : Row -> Integer\n  size (row) = row.count * 2\n"
	}
	for _, c := range []struct{ name, source, want, unwanted string }{
		{"a list", awkward.ListOfRecords(512, "0.5"), "const rows = array<Row, 512>(\n  Row(1, 0.5),\n", "rows_count"},
		{"a longer list", awkward.ListOfRecords(513, "0.5"), "let row = Row(rows_count_at(", "array<Row"},
		{"a short list that is half read", halfRead(64), "let row = rows_at(", "rows_count"},
		{"a longer list that is half read", halfRead(65), "let row = Row(rows_count_at(", "array<Row"},
		{"a list that is not finite", awkward.ListOfRecords(3, "1.0 / 0.0"), "bitcast<f32>(rows_weight[i])", "array<Row"},
		{"deep records", awkward.NestedRecords(20, 1), "struct R11 {\n  f1: R10,\n}", "struct R12"},
		{"wide records", awkward.NestedRecords(2, 12), "fn make2(x: i32) -> Make2Result {", "struct R2"},
	} {
		if code := shader(t, c.source); !strings.Contains(code, c.want) || strings.Contains(code, c.unwanted) {
			t.Errorf("%s: want %q and no %q in\n%.2000s", c.name, c.want, c.unwanted, code)
		}
	}
}

func TestOneFieldIsOneLine(t *testing.T) {
	source := awkward.ListOfRecords(50, "0.5")
	diff := udiff.Unified("", "", shader(t, source), shader(t, strings.Replace(source, "count = 7,", "count = 7777777,", 1)))
	if _, hunks, _ := strings.Cut(diff, "@@"); strings.Count(hunks, "\n-") != 1 || strings.Count(hunks, "\n+") != 1 {
		t.Errorf("want one line changed, got\n%s", diff)
	}
}
