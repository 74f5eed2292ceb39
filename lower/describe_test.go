package lower_test

import (
	"reflect"
	"testing"
	"testing/fstest"

	"github.com/codexgen/codexgen/codex"
	"github.com/codexgen/codexgen/internal/testing/testenv"
	"github.com/codexgen/codexgen/lower"
)

const boxChapter = `Chapter: Box
  cites Gpu chapter DeviceEffect
  cites Gpu chapter Thread

  turn : Boolean, Integer, Integer -> [Device] Integer
  turn (on) (data) (at) = act
    x <- device-load data thread-idx-y
    a <- shared-store-u32 at x
    b <- sync-threads
    device-store data 0 (if on then shared-load-u32 0 else 0)
  end
`

func loadBoxes(t *testing.T, paths ...string) *codex.Program {
	file := &fstest.MapFile{Data: []byte(boxChapter)}
	checked, err := codex.LoadFS(fstest.MapFS{"A.codex": file, "B.codex": file}, paths...)
	testenv.Must(t, err)
	return checked
}

func TestEntriesAreDescribed(t *testing.T) {
	program, err := lower.Lower(loadBoxes(t, "A.codex"))
	testenv.Must(t, err)
	want := []lower.Entry{{
		Chapter: "Box", Name: "turn", Span: codex.Span{Path: "A.codex", Line: 5, Column: 3, EndLine: 5, EndColumn: 7},
		Params: []lower.Param{
			{Name: "on", Type: lower.Boolean, Binding: 1},
			{Name: "data", Type: lower.Buffer, Loaded: true, Stored: true},
			{Name: "at", Type: lower.Integer, Binding: 1, Offset: 4},
		},
		Workgroup: 64, UniformBytes: 8, SharedWords: 4096, Barrier: true, Axes: true,
	}}
	if got := program.Entries(); !reflect.DeepEqual(got, want) {
		t.Errorf("got  %+v\nwant %+v", got, want)
	}
}

func TestTwoChaptersWithOneTitleAreRefused(t *testing.T) {
	program, err := lower.Lower(loadBoxes(t, "A.codex", "B.codex"))
	found := codex.Diagnostics(err)
	if len(found) != 1 || found[0].Span.String() != "B.codex:1:10" || found[0].Notes[0].Span.String() != "A.codex:1:10" || len(program.Entries()) != 1 {
		t.Errorf("got %v and %d entries, want the second chapter refused and the first kept", err, len(program.Entries()))
	}
}
