package webgputest

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/codexgen/codexgen/internal/testing/testenv"
)

// Folder returns a temporary folder that holds the files.
func Folder(t *testing.T, files map[string][]byte) string {
	dir := t.TempDir()
	for name, data := range files {
		testenv.Must(t, os.WriteFile(filepath.Join(dir, name), data, 0o666))
	}
	return dir
}

// CheckTypes fails the test unless tsc --strict passes both the scripts and the declarations among the files.
func CheckTypes(t *testing.T, files map[string][]byte) {
	t.Helper()
	packages := filepath.Join(filepath.Dir(testenv.GoEnv(t, "GOMOD")), "node_modules")
	testenv.Program(t, "node")
	tsc := testenv.Program(t, filepath.Join(packages, ".bin", "tsc"))

	dir := Folder(t, files)
	names := []string{filepath.Join(packages, "@webgpu", "types", "dist", "index.d.ts")}
	for name := range files {
		if kind := filepath.Ext(name); kind == ".js" || kind == ".ts" {
			names = append(names, name)
		}
	}
	config, err := json.Marshal(map[string]any{"files": names, "compilerOptions": map[string]any{
		"strict": true, "checkJs": true, "noEmit": true, "skipDefaultLibCheck": true,
		"target": "es2023", "module": "preserve", "types": []string{},
	}})
	testenv.Must(t, err)
	testenv.Must(t, os.WriteFile(filepath.Join(dir, "tsconfig.json"), config, 0o666))
	if output, err := exec.CommandContext(t.Context(), tsc, "--project", dir).CombinedOutput(); err != nil {
		t.Errorf("tsc: %v\n%s", err, output)
	}
}
