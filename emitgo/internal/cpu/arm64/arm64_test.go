package arm64

import (
	"debug/elf"
	"encoding/binary"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/codexgen/codexgen/emitgo/internal/cpu/assembly"
	"github.com/codexgen/codexgen/emitgo/internal/cpu/tile"
	"github.com/codexgen/codexgen/emitgo/internal/cpu/vector"
	"github.com/codexgen/codexgen/internal/testing/testenv"
)

// What the assembly computes is tested by running it, in packages endtoend and property.

func TestEveryOperationIsSpelled(t *testing.T) {
	for _, op := range (NEON{}).Machine().Ops() {
		if moves := op == vector.Copy || op == vector.Declare; !moves && set.Spellings[op] == nil {
			t.Errorf("there is no row for %s", op)
		}
	}
}

func TestEveryMacroIsDefined(t *testing.T) {
	routines, _ := NEON{}.Support()
	all := fmt.Sprint(string(routines), table, sequences, *outline)
	for _, call := range regexp.MustCompile(`\b([A-Z][A-Z0-9]+)\(`).FindAllStringSubmatch(all, -1) {
		if _, isEncoded := encodings[call[1]]; !isEncoded && sequences[call[1]] == "" {
			t.Errorf("there is no row for %s", call[1])
		}
	}
}

// The allocator may give d the register of an argument that is read for the last time.
func TestTheResultIsInTheLastLineAlone(t *testing.T) {
	for op, spellings := range set.Spellings {
		for _, s := range spellings {
			for _, l := range s.Lines[:len(s.Lines)-1] {
				if slices.ContainsFunc(l[len(l)-1], func(p assembly.Piece) bool { return p.Hole == "d" }) {
					t.Errorf("%s goes on after writing its result", op)
				}
			}
		}
	}
}

func TestReservedRegistersAreLeftAlone(t *testing.T) {
	text, _ := NEON{}.Support()
	all := fmt.Sprint(string(text), table, sequences, *outline)
	if found := regexp.MustCompile(`\b(R18\w*|R2[7-9]|R30|RSP|LR)\b`).FindString(all); found != "" {
		t.Errorf("the code names %s", found)
	}
	if slices.ContainsFunc(generals, func(r int8) bool { return r == 18 || r >= 27 }) {
		t.Errorf("values are given %v", generals)
	}
}

func TestANewConstantMovesFewOthers(t *testing.T) {
	groups := make([][]tile.Constant, 40)
	for i := range uint32(120) {
		groups[i/3] = append(groups[i/3], tile.Constant{Name: fmt.Sprintf("x%x", i*i), Words: []uint32{i * i}, Reader: fmt.Sprint("let", i/3)})
	}
	before := pool(groups)
	after := pool(append(groups, []tile.Constant{{Name: "x2", Words: []uint32{2}, Reader: "new"}}))
	moved := slices.DeleteFunc(strings.Split(before, "\n"), func(line string) bool { return strings.Contains(after, line+"\n") })
	if len(moved) > 5 {
		t.Errorf("it moves %q", moved)
	}
}

// Go's assembler expands each macro, and GNU's assembles its mnemonic, with each bit of each field set in some trial.
func TestEncodingsAgreeWithAnotherAssembler(t *testing.T) {
	gnu := testenv.Program(t, "aarch64-linux-gnu-as")
	var calls, mnemonics []string
	for _, name := range slices.Sorted(maps.Keys(encodings)) {
		for _, registers := range [][3]int{{0, 0, 0}, {1, 2, 4}, {8, 16, 30}, {30, 13, 27}, {21, 30, 10}} {
			for _, i := range numbersFor(encodings[name].mnemonic) {
				numbers := map[string]int{"m": registers[0], "n": registers[1], "d": registers[2], "i": i}
				calls = append(calls, "\t"+name+"("+substitute(encodings[name].parameters, numbers)+")\n")
				mnemonics = append(mnemonics, substitute(encodings[name].mnemonic, numbers)+"\n")
			}
		}
	}
	got, want := wordsFromGo(t, strings.Join(calls, "")), wordsFromGNU(t, gnu, strings.Join(mnemonics, ""))
	if len(got) != len(calls) || len(want) != len(calls) {
		t.Fatalf("%d instructions gave %d and %d words", len(calls), len(got), len(want))
	}
	for i := range calls {
		if got[i] != want[i] {
			t.Errorf("%s is %#08x, but %s is %#08x", strings.TrimSpace(calls[i]), got[i], strings.TrimSpace(mnemonics[i]), want[i])
		}
	}
}

func numbersFor(mnemonic string) []int {
	switch {
	case strings.Contains(mnemonic, "#i"):
		return []int{1, 2, 4, 8, 16, 31}
	case strings.Contains(mnemonic, ".d[i]"):
		return []int{0, 1}
	case strings.Contains(mnemonic, "[i]"):
		return []int{0, 1, 2, 3}
	}
	return []int{0}
}

var parameter = regexp.MustCompile(`(^|[ \[#]|\b[VXWSD])[mndi]\b`)

func substitute(text string, numbers map[string]int) string {
	return parameter.ReplaceAllStringFunc(text, func(match string) string {
		return match[:len(match)-1] + strconv.Itoa(numbers[match[len(match)-1:]])
	})
}

// assemble runs an assembler, and returns what it prints and the name of its object.
func assemble(t *testing.T, source string, command ...string) (listing, object string) {
	dir := t.TempDir()
	testenv.Must(t, os.WriteFile(filepath.Join(dir, "a.s"), []byte(source), 0o666))
	cmd := exec.CommandContext(t.Context(), command[0], append(command[1:], "-o", "a.o", "a.s")...)
	cmd.Dir, cmd.Stderr = dir, t.Output()
	cmd.Env = append(cmd.Environ(), "GOARCH=arm64")
	out, err := cmd.Output()
	testenv.Must(t, err)
	return string(out), filepath.Join(dir, "a.o")
}

func wordsFromGo(t *testing.T, calls string) (words []uint32) {
	listing, _ := assemble(t, macrosFor([]byte(calls))+"TEXT ·f(SB), 4, $0\n"+calls, "go", "tool", "asm", "-S", "-p", "p")
	for _, match := range regexp.MustCompile(`WORD\t\$(\d+)`).FindAllStringSubmatch(listing, -1) {
		word, err := strconv.ParseUint(match[1], 10, 32)
		testenv.Must(t, err)
		words = append(words, uint32(word))
	}
	return words
}

func wordsFromGNU(t *testing.T, gnu, mnemonics string) []uint32 {
	_, object := assemble(t, mnemonics, gnu, "-march=armv8-a")
	file, err := elf.Open(object)
	testenv.Must(t, err)
	defer func() { testenv.Must(t, file.Close()) }()
	text := file.Section(".text")
	words := make([]uint32, text.Size/4)
	testenv.Must(t, binary.Read(text.Open(), binary.LittleEndian, words))
	return words
}
