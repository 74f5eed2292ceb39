package pnginetest

import (
	_ "embed"
	"fmt"
	"strings"
	"testing"
)

//go:embed testdata/valid.sjon
var valid string

func TestConstantsAreWrittenIn(t *testing.T) {
	d, err := Read([]byte(valid))
	if err != nil {
		t.Fatal(err)
	}
	if code := d["code"].code(); !strings.Contains(code, "\nconst lanes: u32 = 1;") || strings.Contains(code, "override") {
		t.Errorf("the override is still there:%s", code)
	}
}

func TestBadDocumentsAreRefused(t *testing.T) {
	const frame = "(frame"
	var passes strings.Builder
	for i := range 32 {
		fmt.Fprintf(&passes, "(compute-pass :name p%d :pipeline pipe :bind-groups [group] (dispatch :workgroups [1]))", i)
	}
	other := func(lanes int) string {
		return fmt.Sprintf("(compute-pipeline :name other :layout auto (compute :module code :entry scale (constant :name lanes :value %d)))", lanes)
	}
	for _, c := range []struct{ old, new, want string }{
		{"block", "\xff", "not UTF-8"},
		{"[1 1]", "[1, 1]", `line 19: "1," is neither`},
		{":value 1", ":value 1u", `"1u" is neither`},
		{":name main", ":name café", "is neither"},
		{":name main", ":name nil", "is neither"},
		{"pass])", "pass]", "expected a form"},
		{`""")`, ")", "never ends"},
		{`""")`, `"""")`, "expected a form"},
		{":size 16", ":size 16 :size 16", "duplicate_key"},
		{"(data", "(words", "unknown_form words"},
		{frame, "(dispatch :workgroups [1])" + frame, "unknown_form dispatch"},
		{"(dispatch", "(draw", "unknown_form draw"},
		{":float32", ":int32", "unknown_key"},
		{":name main", "", "missing_required_key :name"},
		{":usage [storage]", "", "missing_required_key :usage"},
		{"(dispatch :workgroups [1 1])", "", "no dispatch"},
		{"(write-buffer :buffer clock :data pngine-inputs)", "", "positional_missing"},
		{"(compute :", "(compute :module code :entry scale) (compute :", "positional_too_many"},
		{":module code", ":module gone", "not_cross_ref"},
		{":buffer field", ":buffer gains", "not_cross_ref"},
		{"[storage]", "[writable]", "not_member"},
		{"[1 1]", "1", "wrong_underlying"},
		{":size 16", ":size large", "wrong_underlying"},
		{"[1 1]", "[1 1 1 1]", "a vector of 4"},
		{"[pass pass]", "[" + strings.Repeat("pass ", 2049) + "]", "a vector of 2049"},
		{":layout auto", ":layout group", "union_no_branch_matched"},
		{":binding 0", ":binding -1", "number_below_min"},
		{"[1 1]", "[65536]", "number_above_max"},
		{":size 16", ":size 16.5", "number_not_integer"},
		{":name main", ":name canvas", "reserved"},
		{":name main", ":name pass", "declared twice"},
		{"*= gain", "*= TAU", "replace TAU"},
		{":size 16", "", "no size"},
		{":size 16", ":size 134217732", "larger than"},
		{":data gains", ":data gains :size 8", "smaller than its data"},
		{" 2e3]", "]", "needs 16 bytes"},
		{":entry scale", ":entry scal", "no compute entry point"},
		{":name lanes", ":name lane", "no override"},
		{frame, other(2) + frame, "two values"},
		{":value 1", ":value 257", "past WebGPU's limits"},
		{"(constant :name lanes :value 1)", "", "no constant fixes"},
		{":offset 0", ":offset 4", "outside its buffer"},
		{":offset 0", ":offset 2", "multiple of 4"},
		{"[indirect]", "[storage]", "lacks the usage indirect"},
		{"(entry :binding 1 :buffer gain", "(entry :binding 1 :buffer gain :offset 0", "unknown_key :offset"},
		{":buffer clock", ":buffer field", "the time needs"},
		{"[uniform copy-dst]", "[uniform]", "setUniform needs"},
		{"(compute-pass :name pass :pipeline pipe", other(1) + "(compute-pass :name pass :pipeline other", "another pipeline"},
		{"(entry :binding 1", "(entry :binding 2", "no group binds 1"},
		{"(entry :binding 1", "(entry :binding 2 :buffer gain) (entry :binding 1", "surplus"},
		{"[uniform]", "[storage]", "lacks the usage uniform"},
		{":perform [pass pass]", ":init [pass pass] :perform []", "listed again"},
		{":perform", ":init [pass] :perform", "listed again"},
		{frame, passes.String() + frame, "more than 32 passes"},
		{frame, "(frame :name second :perform [])" + frame, "only the first frame"},
		{"fn scale() {", "fn scale() {" + strings.Repeat(" ", 512<<10), "no room"},
	} {
		_, err := Read([]byte(strings.Replace(valid, c.old, c.new, 1)))
		if err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s as %.60s: got %v, want %q", c.old, c.new, err, c.want)
		}
	}
}
