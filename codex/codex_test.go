package codex

import (
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/codexgen/codexgen/internal/diag"
	"github.com/codexgen/codexgen/internal/typed"
)

type files map[string]string

func (f files) load(paths ...string) (chapters []*typed.Chapter, faults diag.List) {
	fsys := fstest.MapFS{}
	for path, text := range f {
		fsys[path] = &fstest.MapFile{Data: []byte(text)}
	}
	program, err := LoadFS(fsys, paths...)
	faults.Add(err)
	return program.Chapters, faults
}

func testdata(tb testing.TB, name string) string {
	text, err := os.ReadFile("testdata/" + name)
	if err != nil {
		tb.Fatal(err)
	}
	return string(text)
}

func TestValid(t *testing.T) {
	clean := testdata(t, "Valid.codex")
	for _, text := range []string{clean, "\ufeff" + strings.ReplaceAll(clean, "\n", "  \r\n")} {
		chapters, faults := files{"V.codex": text}.load("V.codex")
		if faults != nil {
			t.Fatal(faults)
		}
		twice, fill := chapters[0].Defs[0], chapters[0].Defs[6]
		if twice.Prose != "Applies a function twice." || len(twice.TypeParams) != 1 || twice.Device || !fill.Device {
			t.Errorf("twice is %+v, and fill is %+v", twice, fill)
		}
	}
}

// TestFaults checks each chunk of two files: the rules of the language, and the slips of an author
// who is used to another. A line with a fault ends in ### and a pattern for its message.
func TestFaults(t *testing.T) {
	for chunk := range strings.SplitSeq(testdata(t, "faults.txt")+"---\n"+testdata(t, "mistakes.txt"), "---\n") {
		lines := strings.Split("Chapter: F\n  cites Gpu chapter DeviceEffect\n"+chunk, "\n")
		want := make([]string, len(lines))
		for i, line := range lines {
			lines[i], want[i], _ = strings.Cut(line, "### ")
		}
		_, faults := files{"F.codex": strings.Join(lines, "\n")}.load("F.codex")
		for _, fault := range faults {
			i := fault.Pos.Line() - 1
			if want[i] == "" || !regexp.MustCompile(want[i]).MatchString(fault.Message+"; "+fault.Fix) {
				t.Errorf("want %q, got %v", want[i], fault)
			}
			want[i] = ""
		}
		if i := slices.IndexFunc(want, func(pattern string) bool { return pattern != "" }); i >= 0 {
			t.Errorf("no fault in %q", lines[i])
		}
	}
}

func TestWarnings(t *testing.T) {
	for body, want := range map[string]string{
		" fill : Integer -> Integer":                        "read as prose",
		"    fill : Integer":                                "read as prose",
		"  cites Gpu chapter Devicemath":                    "did you mean DeviceMath",
		"  fill (out) = act\n    1":                         "still open",
		"  top = 3\n  f (n) = when n is top -> 0 is _ -> n": "never taken",
		"  fill : Integer -> [Device] Integer\n  fill (out) = device-store out 0 out * 2":            "ends before this *",
		"  top = 3\n  f (p) = when p is (0, (top, n)) -> n is _ -> 1":                                "not the constant top",
		"  top = 3\n  M = | None | Some (Integer)\n  f (m) = when m is Some (top) -> 0 is None -> 1": "not the constant top",
	} {
		chapters, faults := files{"W.codex": "Chapter: W\n  cites Gpu chapter DeviceEffect\n" + body}.load("W.codex")
		if faults != nil || !strings.Contains(chapters[0].Warnings.Error(), want) {
			t.Errorf("%q: faults %v, and no warning with %q", body, faults, want)
		}
	}
}

func TestLinesThatAreDroppedAsProse(t *testing.T) {
	const chapter = "Chapter: W\n  cites Gpu chapter DeviceEffect\n  twice (n) = n * 2\n  fill : Integer, Integer -> [Device] Integer\n" +
		"  fill (out) (row) = act\n    sum <- row\n INSIDE\n    device-store out 0 sum\n  end\n  total (n) = n\n BELOW\n  other = 1\n"
	for place, lines := range map[string]map[string]bool{
		"INSIDE": {
			"device-store out 1 (twice sum)": true, "device-store out row sum": true, "sync-threads": true, "+ 1": true,
			"old <- device-store out 1 new": true, "let sum = 2 in": true, "|> (\\q -> q + 1)": true,
			"Store the sum": false, "row sum": false, "sum": false, "twice": false, "sum is 0": false, "sum = mass * speed": false,
			"sum + 1.0 .": false, "-------": false, "--- sum ---": false, "sum with row": false, "row:": false, "50% of sum": false,
		},
		"BELOW": {"+ twice n": true, "other = 1": false, "- a list": false, "\n + n": false},
	} {
		for line, want := range lines {
			chapters, faults := files{"W.codex": strings.Replace(chapter, place, line, 1)}.load("W.codex")
			if faults != nil {
				t.Fatal(faults)
			}
			if warnings := chapters[0].Warnings; strings.Contains(warnings.Error(), "is prose and is dropped") != want {
				t.Errorf("%q: want a warning: %v, got %q", line, want, warnings.Error())
			}
		}
	}
	_, faults := files{"W.codex": "Chapter: W\n  f (n) = if n > 0 then 1\n else 2\n"}.load("W.codex")
	if !strings.Contains(faults.Error(), "so it is prose") {
		t.Errorf("the fault has no note: %v", faults)
	}
}

func TestPatternsThatHideNoConstant(t *testing.T) {
	const chapter = "Chapter: W\n  top = 3\n  twice (n) = n * 2\n  f (p) = let (top, b) = p in when p is (top, twice) -> top\n"
	if chapters, faults := (files{"W.codex": chapter}).load("W.codex"); faults != nil || chapters[0].Warnings != nil {
		t.Errorf("faults %v, chapters %v", faults, chapters)
	}
}

func TestLoneCarriageReturns(t *testing.T) {
	if _, faults := (files{"M.codex": "Chapter: M\r  m = 1\r"}).load("M.codex"); !strings.Contains(faults.Error(), "carriage return") {
		t.Errorf("got %v", faults)
	}
}

func TestBatches(t *testing.T) {
	library := files{
		"app/Left.codex":               "Chapter: Left\n  cites My chapter Right\n  side = 1\n  left = right\n",
		"app/Right.codex":              "Chapter: Right\n  cites My chapter Left\n  side = 2\n  right = 3\n",
		"app/Bad.codex":                "Chapter: Bad\n  bad = 1 % 2\n",
		"app/Good.codex":               "Chapter: Good\n",
		"app/Mac.codex":                "Chapter: Mac\r  mac = 1\r",
		"codex/foreword/math/Pi.codex": "Chapter: Pi\n  pi = 3.14\n",
	}
	for _, test := range []struct{ name, body, fault string }{
		{"transitive", "cites My chapter Left\n  x = left + right", ""},
		{"ambiguous", "cites My chapter Left\n  x = side", "both Left and Right"},
		{"listed", "cites My chapter Left (side)\n  x = side", ""},
		{"listed twice", "cites My chapter Left (side)\n  cites My chapter Right (side)", "also listed"},
		{"not listed", "cites My chapter Left (sides)", "does not define sides"},
		{"checkout", "cites MATH chapter Pi\n  x = pi * 2.0", ""},
		{"unused", "cites My chapter Bad\n  cites My chapter Gone\n  x = 1", ""},
		{"used", "cites My chapter Bad\n  x = bad", "no % operator"},
		{"unreadable", "cites My chapter Mac\n  x = mac", "Mac.codex could not be read"},
		{"pages", "x = y\nPage 1 of 2", "on another page"},
		{"closers in column 3", "x = list-length [\n    1\n  ] + (\n    2\n  )", ""},
		{"own name", "int-power = True\n  x = 2 ^ 3 + 1", ""},
		{"open act", "x = act\n    1", ""},
		{"deep", "x = " + strings.Repeat("(", 1000), "nested more than"},
		{"long", "x = 1" + strings.Repeat(" + 1", 60_000), "tokens"},
		{"long names", strings.Repeat("a1", 500_000) + " = 1\n  x = b" + strings.Repeat("a1", 500_000), "is not defined"},
		{"large", strings.Repeat(" ", maxFileSize), "at most 4 MB"},
	} {
		library["app/Main.codex"] = "Chapter: Main\n  " + test.body
		chapters, faults := library.load("app/Good.codex", "app/Main.codex")
		if len(chapters)+len(faults) != 2 || (faults == nil) != (test.fault == "") || !strings.Contains(faults.Error(), test.fault) {
			t.Errorf("%s: %d chapters, and faults %v; want %q", test.name, len(chapters), faults, test.fault)
		}
	}
}

// FuzzLoad checks that any text gives either a chapter or a fault. Its seeds each lack one word of a valid chapter.
func FuzzLoad(f *testing.F) {
	valid := testdata(f, "Valid.codex")
	for _, word := range regexp.MustCompile(`[\w-]+|\S`).FindAllStringIndex(valid, -1) {
		f.Add(valid[:word[0]] + valid[word[1]:])
	}
	f.Fuzz(func(t *testing.T, text string) {
		if chapters, faults := (files{"F.codex": text}).load("F.codex"); (chapters == nil) == (faults.Error() == "") {
			t.Errorf("%d chapters, and faults %v", len(chapters), faults)
		}
	})
}
