package support

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"
)

// The limits of a plan.
const (
	cxPlanBytes       = 1 << 20
	cxPlanItems       = 20_000 // its = and [ signs
	cxPlanWords       = 1 << 29
	cxPlanBufferWords = 1 << 25
	cxPlanBuffers     = 8
	cxPlanWorkgroup   = 256
	cxPlanDepth       = 64
	cxPlanGroups      = 65535
)

// A cxCall is a call of an entry, in the chapter's names.
type cxCall struct {
	entry string
	grid  cxGrid // without a workgroup if the entry does not care
	axes  bool
	args  []cxArg
}

// A cxArg is a uniform, or the words of a buffer.
type cxArg struct {
	name  string
	value any
}

// fitsPlan reports what Go allows in c and a plan does not, since that also runs on WebGPU.
func (c cxCall) fitsPlan() error {
	if size := c.grid.workgroup; size[0]*size[1]*size[2] > cxPlanWorkgroup || size[2] > cxPlanDepth {
		return fmt.Errorf("a plan allows a workgroup %d threads, and %d on its z axis", cxPlanWorkgroup, cxPlanDepth)
	}
	if c.axes && max(c.grid.groups(0), c.grid.groups(1), c.grid.groups(2)) > cxPlanGroups {
		return fmt.Errorf("a plan allows %d workgroups on an axis", cxPlanGroups)
	}
	buffers := 0
	for _, arg := range c.args {
		words, isBuffer := arg.value.([]int32)
		if !isBuffer {
			if _, finite := cxUniformText(arg.value); !finite {
				return fmt.Errorf("%s is %v, and a plan takes only finite numbers", arg.name, arg.value)
			}
		} else if buffers++; buffers > cxPlanBuffers || len(words) == 0 || len(words) > cxPlanBufferWords {
			return fmt.Errorf("a plan allows a pass %d buffers, of 1 to %d words", cxPlanBuffers, cxPlanBufferWords)
		}
	}
	return nil
}

// demo returns the buffers and the pass of a demo that makes the call, and how many words they hold.
func (c cxCall) demo(seed func([]int32) (path string, err error)) (text string, total int, err error) {
	var args []string
	buffers := cxNames{"frame": 1} // In args, that is the frame number.
	for _, arg := range c.args {
		value, _ := cxUniformText(arg.value)
		if words, isBuffer := arg.value.([]int32); isBuffer {
			name, file := buffers.take(arg.name), ""
			if slices.ContainsFunc(words, func(word int32) bool { return word != 0 }) {
				if file, err = seed(words); err != nil {
					return "", 0, err
				}
				file = ", file = " + strconv.Quote(file)
			}
			text += fmt.Sprintf("buffers.%s = { words = %d%s }\n", cxKey(name), len(words), file)
			value, total = strconv.Quote(name), total+len(words)
		}
		args = append(args, cxKey(arg.name)+" = "+value)
	}
	sizes := "threads = " + c.sizeText(c.grid.threads)
	if c.grid.workgroup != [3]int{} {
		sizes += ", workgroup = " + c.sizeText(c.grid.workgroup)
	}
	if c.grid.shared > 0 {
		sizes += ", shared = " + strconv.Itoa(c.grid.shared)
	}
	return text + fmt.Sprintf("pass = [{ entry = %q, %s, args = { %s } }]\n", c.entry, sizes, strings.Join(args, ", ")), total, nil
}

func (c cxCall) sizeText(size [3]int) string {
	if c.axes {
		return fmt.Sprintf("[%d, %d, %d]", size[0], size[1], size[2])
	}
	return strconv.Itoa(size[0])
}

// cxUniformText spells a uniform in TOML, unless it is a NaN, an infinity or a buffer.
func cxUniformText(value any) (text string, ok bool) {
	switch value.(type) {
	case []int32:
		return "", false
	case float32, float64:
		if text = fmt.Sprint(value); !strings.ContainsAny(text, ".eNI") {
			text += ".0" // so that a zero keeps its sign
		}
		return text, !strings.ContainsAny(text, "NI")
	default:
		return fmt.Sprint(value), true
	}
}

// cxKey quotes a key of TOML if it has to.
func cxKey(name string) string {
	if strings.ContainsFunc(name, func(r rune) bool { return r > unicode.MaxASCII || !cxIsAlphanumeric(r) && r != '-' && r != '_' }) {
		return strconv.Quote(name)
	}
	return name
}

func cxIsAlphanumeric(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }

// cxNameLength is the most characters in the name of a demo or a buffer.
const cxNameLength = 64

// cxNames hands out names that a plan takes for different. It counts how often each has been asked for.
type cxNames map[string]int

// take returns a name like text: its words with hyphens between them, and a number after all but the first of its kind.
func (n cxNames) take(text string) string {
	name := []rune(strings.ToLower(strings.Join(strings.FieldsFunc(text, func(r rune) bool { return !cxIsAlphanumeric(r) }), "-")))
	if len(name) == 0 || !unicode.IsLetter(name[0]) {
		name = append([]rune("n"), name...)
	}
	const numberLength = 8
	stem := string(name[:min(len(name), cxNameLength-numberLength)])
	fold := func(name string) string { return strings.ReplaceAll(name, "-", "") }
	taken := stem
	for n[fold(taken)] > 0 {
		n[fold(stem)]++
		taken = fmt.Sprintf("%s-%d", stem, n[fold(stem)])
	}
	n[fold(taken)]++
	return taken
}
