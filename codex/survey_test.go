package codex_test

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/codexgen/codexgen/codex"
	"github.com/codexgen/codexgen/internal/survey"
	"github.com/codexgen/codexgen/internal/testing/testenv"
)

// surveyOf returns the survey of a chapter, having checked what holds whatever its faults.
func surveyOf(t *testing.T, fsys fs.FS, path string) *survey.File {
	t.Helper()
	surveyed, err := codex.Dialect{}.Survey(fsys, path)
	if err != nil {
		text, _ := fs.ReadFile(fsys, path)
		t.Fatalf("%v\n%s", err, text)
	}
	file, end := surveyed.Files[0], int32(0)
	for _, w := range file.Words {
		if w.Pos.Start < end || w.Pos.End <= w.Pos.Start {
			t.Fatalf("%s: %q is out of order", w.Pos, w.Text())
		}
		if end = w.Pos.End; w.Object != nil && w.Kind != survey.Chapter && w.Object.Name != w.Text() {
			t.Fatalf("%s: %s names %s", w.Pos, w.Text(), w.Object.Name)
		}
	}
	for o := range file.Root.Within() {
		if o.Pos.Start < o.Extent.Start || o.Pos.End > o.Extent.End {
			t.Fatalf("%s: %s is outside its declaration", o.Pos, o.Name)
		}
	}
	return file
}

func TestSurveyKnowsEveryNameOfASoundChapter(t *testing.T) {
	patterns := []string{"../testdata/gallery/*.codex", "../testdata/cases/*/*.codex"}
	if checkout := os.Getenv("COBBLESTONE"); checkout != "" {
		patterns = append(patterns, filepath.Join(checkout, "apps/*/kernels/*.codex"), filepath.Join(checkout, "newer/*/*/*/*.codex"))
	}
	for _, pattern := range patterns {
		paths, err := filepath.Glob(pattern)
		testenv.Must(t, err)
		for _, path := range paths {
			fsys, name := os.DirFS(filepath.Dir(path)), filepath.Base(path)
			file := surveyOf(t, fsys, name)
			if _, err := codex.LoadFS(fsys, name); err != nil {
				continue
			}
			for i, w := range file.Words {
				if isQuire := i > 0 && file.Words[i-1].Text() == "cites"; w.Kind == survey.Unknown && !isQuire && w.Text() != "_" {
					t.Errorf("%s: %s is unknown", w.Pos, w.Text())
				}
			}
		}
	}
}

const everyForm = `Chapter: Forms
  cites Gpu chapter Thread (make-thread-index)

Section: All

  Pair (a) = record { left : a, right : a }
  Shape = | Dot | Line (Integer) (Pair Real)
  Span = unit family Inch
    Foot = 12
  effect Log where
    note : Integer -> [Log] Nothing

  size : Shape, Integer between 0 and 9 clamping -> Integer
  size (shape) (most) = when shape
    is Line (n) (p) when n > 0 -> let (a, b) = (p.left, p.right) in real-to-int (a + b)
    is _ -> (\k -> k + most) (Pair { left = 1, right = 2 }).left

  run (out) = act
    index <- note out
    let twice = index
    in for item in [twice] -> item
  end
`

// A chapter that is being typed is any of these.
func TestSurveyOfAChapterWithAWordMissingOrCutShort(t *testing.T) {
	chapter := func(text string) fs.FS { return fstest.MapFS{"Forms.codex": {Data: []byte(text)}} }
	for _, w := range surveyOf(t, chapter(everyForm), "Forms.codex").Words {
		for _, text := range []string{everyForm[:w.Pos.End], everyForm[:w.Pos.Start] + everyForm[w.Pos.End:]} {
			file := surveyOf(t, chapter(text), "Forms.codex")
			if near := file.NameAt(w.Pos.Start); near != nil && near.Choices != nil {
				for _, choice := range near.Choices() {
					if choice.Object == nil {
						t.Fatalf("a choice for %s is nil in\n%s", near.Text(), text)
					}
				}
			}
		}
	}
}

// A stray character at the end of each equation keeps the checker from seeing any of them.
func TestSurveyReadsABrokenEquationAsTheCheckerDoes(t *testing.T) {
	declared := func(text string) (places []int32) {
		for _, w := range surveyOf(t, fstest.MapFS{"Forms.codex": {Data: []byte(text)}}, "Forms.codex").Words {
			if w.Object != nil {
				places = append(places, w.Pos.Start, w.Object.Pos.Start)
			}
		}
		return places
	}
	sound := strings.NewReplacer(".left\n\n", ".left  \n\n", "  end\n", "  end  \n").Replace(everyForm)
	if want, got := declared(sound), declared(strings.ReplaceAll(sound, "  \n", " $\n")); !slices.Equal(got, want) {
		t.Errorf("names and their declarations start at\n%v, want\n%v", got, want)
	}
}
