package check

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// A row that says what Codex lacks must go once a built-in chapter has it.
func TestCounterpartsAreTrue(t *testing.T) {
	paths, _ := filepath.Glob("../../builtin/*.codex")
	declared := map[string]bool{"True": true, "False": true}
	for _, path := range paths {
		text, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		private := false
		for line := range strings.Lines(string(text)) {
			if section, ok := strings.CutPrefix(line, "Section: "); ok {
				private = strings.HasPrefix(section, "Private")
			} else if fields := strings.Fields(line); !private && strings.HasPrefix(line, "  ") && len(fields) > 1 && fields[1] == ":" {
				declared[fields[0]] = true
			}
		}
	}
	for _, c := range counterparts {
		if c.ours != "" && !declared[c.ours] {
			t.Errorf("%s: no built-in chapter has %s", c.names, c.ours)
		}
	}
	for name := range declared {
		if c, ok := findCounterpart(name); ok && c.advice != "" && c.ours != name {
			t.Errorf("%s is built in, but the advice is: %s", name, c.advice)
		}
	}
}
