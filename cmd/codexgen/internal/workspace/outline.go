package workspace

import (
	"errors"
	"io"
	"os"
	"regexp"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"github.com/codexgen/codexgen/internal/diag"
)

var titleLine = regexp.MustCompile(`(?m)^Chapter:(.*)`)

// TitleOf returns the title of the chapter at path, or "" if none can be read.
// It checks nothing else, so that a chapter with a fault still has one.
func TitleOf(path string) string {
	text, _ := readText(path)
	if match := titleLine.FindSubmatch(text); match != nil {
		return strings.TrimSpace(string(match[1]))
	}
	return ""
}

// DemoNames returns the names in the plan at path, and checks nothing else.
func DemoNames(path string) ([]string, error) {
	text, err := readText(path)
	if err != nil {
		return nil, err
	}
	var outline struct{ Demo []struct{ Name string } }
	err = toml.Unmarshal(text, &outline)
	var names []string
	for _, demo := range outline.Demo {
		names = append(names, demo.Name)
	}
	return names, err
}

func readText(path string) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	text, err := io.ReadAll(diag.Decode(file))
	return text, errors.Join(err, file.Close())
}
