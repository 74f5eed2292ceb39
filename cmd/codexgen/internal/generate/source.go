package generate

import (
	"cmp"
	"os"
	"path/filepath"
	"strings"

	"github.com/codexgen/codexgen/cmd/codexgen/internal/workspace"
)

// A source is how a record names a chapter's file or a plan: by its path from the output
// folder, with slashes, or in one of these two ways.
const (
	builtIn = "(built in)"

	// faraway starts the end of a path that would tell where two checkouts lie on one machine.
	faraway = ".../"
)

func isFaraway(source string) bool { return strings.HasPrefix(source, faraway) }

// endAlike reports whether two faraway sources may be one file, as in a clone and in an archive of it.
func endAlike(a, b string) bool {
	end := func(source string) string { return "/" + strings.TrimPrefix(source, faraway) }
	return isFaraway(a) && isFaraway(b) && (strings.HasSuffix(a, end(b)) || strings.HasSuffix(b, end(a)))
}

// A vantage turns the paths of a command into the sources of one output folder, and back.
type vantage struct {
	dir      string // the output folder, with no link in its path
	project  string // the repository, or else the module, that holds it; "" if none does
	absolute bool   // the command names it by an absolute path
}

func newVantage(dir string) vantage {
	v := vantage{dir: workspace.RealPath(dir), absolute: filepath.IsAbs(dir)}
	v.project = cmp.Or(rootAbove(v.dir, ".git"), rootAbove(v.dir, "go.mod"))
	return v
}

// rootAbove returns the nearest folder from dir upwards that holds a file of that name, or "".
func rootAbove(dir, marker string) string {
	if path := workspace.FindAbove(dir, marker); path != "" {
		return filepath.Dir(path)
	}
	return ""
}

// source returns how the record names the file at path.
func (v vantage) source(path string) string {
	route, ok := v.route(path)
	strays := v.project != "" && !holds(v.project, filepath.Join(v.dir, route))
	if ok && (!strays || !v.absolute && !filepath.IsAbs(path)) {
		return filepath.ToSlash(route)
	}
	dir := workspace.RealFolder(path)
	end, _ := filepath.Rel(cmp.Or(rootAbove(dir, ".git"), filepath.Dir(dir)), dir) // each is above dir
	return faraway + filepath.ToSlash(filepath.Join(end, filepath.Base(path)))
}

// usedSource is like source, for a file that the one at user cites. The loader spells such
// a path in full or as another argument did, and neither must show in the record.
func (v vantage) usedSource(path, user string) string {
	if path = workspace.Absolute(path); filepath.IsAbs(user) {
		return v.source(path)
	}
	return v.source(nearPath(path))
}

// route returns the way to path that climbs least. It follows a link that leads
// nearer, and goes by the name of one that leads away. There is none to another drive.
func (v vantage) route(path string) (best string, ok bool) {
	path = workspace.Absolute(path)
	climb := func(route string) int { return strings.Count(route, ".."+string(filepath.Separator)) }
	for dir, rest := path, ""; dir != filepath.Dir(dir); {
		dir, rest = filepath.Dir(dir), filepath.Join(filepath.Base(dir), rest)
		route, err := filepath.Rel(v.dir, filepath.Join(workspace.RealPath(dir), rest))
		if err == nil && (!ok || climb(route) < climb(best)) {
			best, ok = route, true
		}
	}
	return best, ok
}

// path returns where a source lies, if the record tells.
func (v vantage) path(source string) (string, bool) {
	if source == builtIn || isFaraway(source) {
		return "", false
	}
	path := filepath.Join(v.dir, filepath.FromSlash(source))
	if v.absolute {
		return path, true
	}
	return nearPath(path), true
}

// nearPath spells an absolute path from the working folder, for messages.
func nearPath(path string) string {
	if near, err := filepath.Rel(workspace.Absolute("."), path); err == nil {
		return near
	}
	return path
}

// describe spells a source for a message.
func (v vantage) describe(source string) string {
	path, _ := v.path(source)
	return cmp.Or(path, source)
}

func holds(dir, path string) bool {
	rel, err := filepath.Rel(dir, path)
	return err == nil && filepath.IsLocal(rel)
}

func sameFile(a, b string) bool {
	infoA, errA := os.Stat(a)
	infoB, errB := os.Stat(b)
	return errA == nil && errB == nil && os.SameFile(infoA, infoB)
}
