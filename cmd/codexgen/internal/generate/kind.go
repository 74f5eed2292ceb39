package generate

import (
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/codexgen/codexgen/cmd/codexgen/internal/output"
	"github.com/codexgen/codexgen/internal/namer"
)

// A kind is the files that are written and removed together.
type kind struct {
	extensions []string
	wanted     func(Target) bool
}

// Assembly and seeds go with the Go: beside newer Go they would break the build, or be wrong.
var goKind = &kind{[]string{".go", ".s", ".bin"}, func(t Target) bool { return t.Go }}

var jsKind = &kind{[]string{".js", ".ts"}, func(t Target) bool { return t.JS }}

var kinds = []*kind{
	goKind,
	jsKind,
	{[]string{".wgsl"}, func(t Target) bool { return t.WGSL }},
	{[]string{".sjon"}, func(t Target) bool { return t.SJON }},
}

func kindOf(name string) *kind {
	if jsName.MatchString(name) { // as a module's seeds are
		return jsKind
	}
	for _, k := range kinds {
		if slices.Contains(k.extensions, filepath.Ext(name)) {
			return k
		}
	}
	panic("no kind of file is named like " + name)
}

var (
	goName      = regexp.MustCompile(`^([^_]+)_(?:(?:tile_|demo_)?gen(?:_amd64|_arm64)?\.(?:go|s)|.+_seed\.bin)$`)
	jsName      = regexp.MustCompile(`^([^.]+)(?:\.demo)?\.(?:js|d\.ts|[^.]+_seed\.bin)$`)
	supportName = regexp.MustCompile(`^(?:codexgen_support(?:_amd64|_arm64)?\.(?:go|s)|codexgen-runtime\.js)$`)
)

// isOutputName tells a file that an emitter named from a copy that someone has kept, where no record does.
func isOutputName(name string, owner output.Owner) bool {
	if owner == (output.Owner{}) {
		return supportName.MatchString(name)
	}
	if match := jsName.FindStringSubmatch(name); match != nil && owner.Kind == output.Demo {
		return match[1] == namer.File(owner.Name)
	} else if match != nil {
		return match[1] == namer.File(namer.Pascal(owner.Name))
	}
	if match := goName.FindStringSubmatch(name); match != nil {
		return match[1] == strings.ToLower(namer.Pascal(owner.Name))
	}
	stem := strings.TrimSuffix(name, filepath.Ext(name))
	if owner.Kind == output.Demo {
		stem = strings.TrimSuffix(stem, ".demo")
	}
	return namer.File(stem) == namer.File(owner.Name)
}
