package main

import (
	"bytes"
	"context"
	"image"
	"image/color"
	"image/png"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp"

	"github.com/codexgen/codexgen/cmd/codexgen/internal/browsertest"
	"github.com/codexgen/codexgen/internal/testing/testenv"
)

// TestPageOfTheManual runs the commands of docs/web.md in an empty folder, and watches the page that it shows.
func TestPageOfTheManual(t *testing.T) {
	manual, err := os.ReadFile("../../docs/web.md")
	testenv.Must(t, err)
	// Without a GPU, Chrome can show a WebGPU canvas only if it composes the page on the same software driver.
	tab, cancel := context.WithTimeout(browsertest.Open(t,
		chromedp.Flag("enable-features", "Vulkan"), chromedp.Flag("use-vulkan", "swiftshader"), chromedp.Flag("use-angle", "swiftshader"),
	), 2*time.Minute)
	defer cancel()
	t.Chdir(t.TempDir())
	for _, command := range regexp.MustCompile(`(?m)^    codexgen (.*)`).FindAllSubmatch(manual, -1) {
		if output, err := exec.CommandContext(t.Context(), "codexgen", strings.Fields(string(command[1]))...).CombinedOutput(); err != nil {
			t.Fatalf("%s: %v\n%s", command[0], err, output)
		}
	}
	page := regexp.MustCompile("(?s)```html\n(.*?)```").FindSubmatch(manual)[1]
	testenv.Must(t, os.WriteFile("site/index.html", page, 0o666))
	server := httptest.NewServer(http.FileServer(http.Dir("site")))
	defer server.Close()
	testenv.Must(t, chromedp.Do(tab, chromedp.Navigate(server.URL)))

	var first []byte
	for {
		shot, err := chromedp.Run(tab, chromedp.CaptureScreenshot())
		if err != nil {
			t.Fatalf("the rings did not move (seen at all: %v): %v", first != nil, err)
		}
		picture, err := png.Decode(bytes.NewReader(shot))
		testenv.Must(t, err)
		switch {
		case !showsRings(picture):
		case first == nil:
			first = shot
		case !bytes.Equal(shot, first):
			return
		}
	}
}

// showsRings reports whether a row of a page has the starter's colours: many, and none more red or green than blue.
func showsRings(picture image.Image) bool {
	colours := map[color.Color]bool{}
	for x := range picture.Bounds().Dx() {
		colour := picture.At(x, 240)
		if red, green, blue, _ := colour.RGBA(); red > blue || green > blue {
			return false
		}
		colours[colour] = true
	}
	return len(colours) > 50
}
