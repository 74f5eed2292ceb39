// Package bindings compares what two versions of a shader ask of a page. It reads
// their text, since the older may be from Codex's own plug, or from another release.
package bindings

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// An entry is an entry point, with what a page must give it.
type entry struct {
	stem     string   // its name, less _main
	bindings []string // as "0 src"
	uniforms []string // as "k: i32", in order
}

// Changes returns a sentence for each way in which an entry point of the shader before would need another page after.
func Changes(before, after string) (changes []string) {
	now := parse(after)
	for _, was := range parse(before) {
		point := was.stem + "_main"
		i := slices.IndexFunc(now, func(e *entry) bool { return e.stem == was.stem })
		if i < 0 {
			changes = append(changes, point+" is gone")
			continue
		}
		if !slices.Equal(was.bindings, now[i].bindings) {
			changes = append(changes, fmt.Sprintf("the bindings of %s change from %s to %s", point, list(was.bindings), list(now[i].bindings)))
		}
		if !slices.Equal(was.uniforms, now[i].uniforms) {
			changes = append(changes, fmt.Sprintf("the uniforms of %s change from %s to %s", point, list(was.uniforms), list(now[i].uniforms)))
		}
	}
	return changes
}

func list(items []string) string { return "(" + cmp.Or(strings.Join(items, ", "), "none") + ")" }

var (
	entryPoint = regexp.MustCompile(`@compute\s[^;{]*?\bfn\s+(\w+)_main\b`)
	variable   = regexp.MustCompile(`@binding\((\d+)\)\s*var<(storage|uniform)[^>]*>\s*(\w+)\s*:\s*(\w+)`)
	structure  = regexp.MustCompile(`\bstruct\s+(\w+)\s*\{([^}]*)\}`)
	member     = regexp.MustCompile(`(\w+)\s*:\s*(\w+)`)
)

func parse(shader string) (entries []*entry) {
	for _, match := range entryPoint.FindAllStringSubmatch(shader, -1) {
		entries = append(entries, &entry{stem: match[1]})
	}
	members := map[string][]string{}
	for _, match := range structure.FindAllStringSubmatch(shader, -1) {
		for _, m := range member.FindAllStringSubmatch(match[2], -1) {
			members[match[1]] = append(members[match[1]], m[1]+": "+m[2])
		}
	}
	// Each entry numbers its variables from 0, and they stand in the order of the entries.
	var owner *entry
	rest := entries
	for _, match := range variable.FindAllStringSubmatch(shader, -1) {
		number, isUniform, name := match[1], match[2] == "uniform", match[3]
		if number == "0" {
			i := slices.IndexFunc(rest, func(e *entry) bool { return name == "u_"+e.stem || !isUniform && strings.HasPrefix(name, e.stem+"_") })
			if owner = nil; i >= 0 {
				owner, rest = rest[i], rest[i+1:]
			}
		}
		switch {
		case owner == nil:
		case isUniform:
			owner.bindings, owner.uniforms = append(owner.bindings, number+" uniforms"), members[match[4]]
		default:
			owner.bindings = append(owner.bindings, number+" "+strings.TrimSuffix(strings.TrimPrefix(name, owner.stem+"_"), "_buf"))
		}
	}
	return entries
}
