package workspace

import (
	"os"
	"path/filepath"
)

// Absolute returns the absolute path of a file. It starts from the working folder
// itself, not from a link to it, since that is where a leading .. starts.
func Absolute(path string) string {
	abs, err := filepath.Abs(path)
	if err != nil {
		return path
	}
	// Windows has paths that are neither absolute nor from the working folder, such as C:name.
	if work, _ := os.Getwd(); abs == filepath.Join(work, path) && !filepath.IsAbs(path) {
		return filepath.Join(RealPath(work), path)
	}
	return abs
}

// RealPath returns one spelling for a path, by whatever links it is reached. Its end need not exist.
func RealPath(path string) string {
	path = Absolute(path)
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return resolved
	} else if path == filepath.Dir(path) {
		return path
	}
	return filepath.Join(RealPath(filepath.Dir(path)), filepath.Base(path))
}

// RealFolder returns the [RealPath] of a file's folder.
func RealFolder(file string) string { return RealPath(filepath.Dir(file)) }

// FindAbove returns the path of the nearest file of that name in dir or above it, or "".
func FindAbove(dir, name string) string {
	for dir = Absolute(dir); ; dir = filepath.Dir(dir) {
		path := filepath.Join(dir, name)
		if _, err := os.Stat(path); err == nil {
			return path
		}
		if dir == filepath.Dir(dir) {
			return ""
		}
	}
}
