package robust

import (
	"bytes"
	"maps"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/unicode/norm"

	"github.com/codexgen/codexgen/internal/testing/testenv"
)

// savedFolder returns two chapters and their plan, each as save makes it.
func savedFolder(t *testing.T, save func(string) string) folder {
	f := folder{"start.bin": read(t, "testdata/start.bin")}
	for _, name := range []string{"Main.codex", "Shades.codex", "plan.toml"} {
		f[name] = save(read(t, filepath.Join("testdata", name)))
	}
	return f
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	utf16 := func(order unicode.Endianness) func(string) string {
		return func(text string) string {
			text, err := unicode.UTF16(order, unicode.UseBOM).NewEncoder().String(text)
			testenv.Must(t, err)
			return text
		}
	}
	clean := savedFolder(t, strings.Clone)
	want, err := clean.emit(t)
	testenv.Must(t, err)
	for form, save := range map[string]func(string) string{
		"CRLF":             strings.NewReplacer("\n", "\r\n").Replace,
		"trailing blanks":  strings.NewReplacer("\n", " \t \n").Replace,
		"no final newline": strings.TrimSpace,
		"byte order mark":  func(text string) string { return "\ufeff" + text },
		"UTF-16LE":         utf16(unicode.LittleEndian),
		"UTF-16BE":         utf16(unicode.BigEndian),
		"NFD":              norm.NFD.String,
	} {
		// One file at a time, since each must agree with the others as they are.
		for name, text := range savedFolder(t, save) {
			mixed := maps.Clone(clean)
			mixed[name] = text
			if got, err := mixed.emit(t); !maps.EqualFunc(got, want, bytes.Equal) {
				t.Errorf("%s with %s gives other files: %v", name, form, err)
			}
		}
	}
}

func TestProseAndTitlesStayText(t *testing.T) {
	// A line that starts with the text has escaped from its comment, and a directive is obeyed.
	leak := regexp.MustCompile(`^\s*(LEAK|(// *(go:|\+build)|//line ).*LEAK)`)
	mark := regexp.MustCompile(`^//line Odd[A-Za-z0-9]+\.[\pL-]+:\d+$`) // for a profile; it has only the letters of a title
	for _, text := range []string{
		`*/ LEAK /*`, `""" LEAK`, `" LEAK \`, "a\rLEAK", "a\u2028LEAK\u0085LEAK\vLEAK\fLEAK", "\x00\ufeff\u202e LEAK",
		"//go:generate LEAK", "go:build LEAK", "+build LEAK", "//line LEAK:1", "\r//go:embed LEAK",
	} {
		f := savedFolder(t, strings.Clone)
		delete(f, "plan.toml")
		title := strings.NewReplacer("/", "", `\`, "", "\x00", "").Replace(text) // a file's name cannot hold these
		f["Main.codex"] = strings.NewReplacer("Café", "Odd "+title, " Names", " "+text+"\n Names", " Fades", " "+text+"\n Fades").Replace(f["Main.codex"])
		files, err := f.emit(t)
		if err != nil {
			t.Errorf("%q: %v", text, err)
		}
		for name, data := range files {
			if filepath.Ext(name) == ".sjon" && bytes.Count(data, []byte(`"""`)) != 2 {
				t.Errorf("%q ends a string in %s", text, name)
			}
			for line := range strings.FieldsFuncSeq(string(data), isLineBreak) {
				if leak.MatchString(line) && !mark.MatchString(line) {
					t.Errorf("%q breaks out in %s: %s", text, name, line)
				}
			}
		}
	}
}

// isLineBreak reports whether r ends a comment in WGSL, which has more such characters than Go.
func isLineBreak(r rune) bool { return strings.ContainsRune("\n\v\f\r\u0085\u2028\u2029", r) }
