package arm64

import (
	"cmp"
	"fmt"
	"hash/crc32"
	"slices"
	"strconv"
	"strings"

	"github.com/codexgen/codexgen/emitgo/internal/cpu/tile"
)

const poolMacros = `
#define HALVES(name, low, high) DATA pool<>+name(SB)/8, $low; DATA pool<>+(name+8)(SB)/8, $high
#define SPLAT(name, word) HALVES(name, (word<<32|word), (word<<32|word))
`

// A group of constants starts at one of so many lines of the cache, or else after the group before.
const (
	poolLines = 128
	lineBytes = 64
)

// pool lays out a file's constants, so that one instruction can load any of them, and defines their names as offsets.
// A group's place comes from a hash of its reader, and most places are empty, so an edit seldom moves another group.
func pool(groups [][]tile.Constant) string {
	start := func(group []tile.Constant) int {
		return lineBytes * int(crc32.ChecksumIEEE([]byte(group[0].Reader))%poolLines)
	}
	slices.SortStableFunc(groups, func(x, y []tile.Constant) int { return cmp.Compare(start(x), start(y)) })
	var out strings.Builder
	out.WriteString(poolMacros)
	at := 0
	for _, group := range groups {
		out.WriteString("\n// " + group[0].Reader + "\n")
		at = max((at+lineBytes-1)/lineBytes*lineBytes, start(group))
		for _, c := range group {
			out.WriteString("#define " + c.Name + " " + strconv.Itoa(at) + "\n" + declaration(c))
			at += vectorBytes
		}
	}
	fmt.Fprintf(&out, "\nGLOBL pool<>(SB), RODATA|NOPTR, $%d\n", tile.Round(max(at, poolLines*lineBytes+1)))
	return out.String()
}

func declaration(c tile.Constant) string {
	words := c.Words
	switch len(words) {
	case 1:
		return "SPLAT(" + c.Name + ", 0x" + strconv.FormatUint(uint64(words[0]), 16) + ")\n"
	case 2:
		words = []uint32{words[0], words[0] + words[1], words[0] + 2*words[1], words[0] + 3*words[1]}
	}
	return fmt.Sprintf("HALVES(%s, 0x%x%08x, 0x%x%08x)\n", c.Name, words[1], words[0], words[3], words[2])
}
