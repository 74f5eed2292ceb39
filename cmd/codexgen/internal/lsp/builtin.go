package lsp

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/codexgen/codexgen/internal/diag"
)

// An editor can show only files, so a chapter that is built in is copied to the user's cache when it is first needed.

// isBuiltin holds because the server gives the stages only absolute paths.
func isBuiltin(source *diag.File) bool { return !filepath.IsAbs(source.Path) }

var copiesFolder = filepath.Join("codexgen", "builtin")

func isBuiltinCopy(path string) bool {
	return strings.HasSuffix(filepath.Dir(filepath.Dir(path)), string(filepath.Separator)+copiesFolder)
}

// copyName is the path of a copy within the cache. It changes with the text.
func copyName(source *diag.File) string {
	name := strings.TrimPrefix(filepath.Base(source.Path), "(built in) ")
	if filepath.Ext(name) == "" {
		name += ".codex"
	}
	sum := sha256.Sum256([]byte(source.Text))
	return filepath.Join(copiesFolder, fmt.Sprintf("%x", sum[:6]), name)
}

// copyOut returns the path of a copy that cannot be written to.
func copyOut(source *diag.File) (string, error) {
	cache, err := os.UserCacheDir()
	if err != nil {
		return "", err
	}
	path := filepath.Join(cache, copyName(source))
	if _, err := os.Stat(path); err == nil {
		return path, nil
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return "", err
	}
	draft, err := os.CreateTemp(filepath.Dir(path), ".draft")
	if err != nil {
		return "", err
	}
	_, err = draft.WriteString(source.Text)
	if err := errors.Join(err, draft.Close(), os.Chmod(draft.Name(), 0o444)); err != nil {
		return "", errors.Join(err, os.Remove(draft.Name()))
	}
	return path, os.Rename(draft.Name(), path)
}
