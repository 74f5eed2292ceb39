package arm64

import (
	"fmt"
	"hash/crc32"
	"maps"
	"math/bits"
	"slices"
	"strconv"
	"strings"
)

const poolMacros = `
#define HALVES(name, low, high) DATA pool<>+name(SB)/8, $low; DATA pool<>+(name+8)(SB)/8, $high
#define SPLAT(name, word) HALVES(name, (word<<32|word), (word<<32|word))

`

// pool lays out a file's constants, so that one instruction can load any of them. It returns the definitions of their
// names, as offsets, and their data. A place comes from a hash of the name, so that a new constant moves few others.
func pool(constants map[string][]uint32) (names, data string) {
	places := make([]string, 1<<bits.Len(uint(len(constants)+len(constants)/4)))
	for _, name := range slices.Sorted(maps.Keys(constants)) {
		place := int(crc32.ChecksumIEEE([]byte(name)) % uint32(len(places)))
		for places[place] != "" {
			place = (place + 1) % len(places)
		}
		places[place] = name
	}
	var defined, declared strings.Builder
	for place, name := range places {
		if name == "" {
			continue
		}
		defined.WriteString("#define " + name + " " + strconv.Itoa(vectorBytes*place) + "\n")
		if words := constants[name]; len(words) == 1 {
			declared.WriteString("SPLAT(" + name + ", 0x" + strconv.FormatUint(uint64(words[0]), 16) + ")\n")
		} else {
			fmt.Fprintf(&declared, "HALVES(%s, 0x%08x%08x, 0x%08x%08x)\n", name, words[1], words[0], words[3], words[2])
		}
	}
	return "\n" + defined.String(), fmt.Sprintf("%s%sGLOBL pool<>(SB), RODATA|NOPTR, $%d\n", poolMacros, &declared, vectorBytes*len(places))
}
