package support

import (
	"encoding/binary"
	"errors"
	"fmt"
	"hash/fnv"
	"io/fs"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"unicode"
)

const cxRecordHeader = "# Calls recorded by codexgen. The next recording replaces this file and its seeds.\n"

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

// cxRecorder is nil unless calls are being recorded. Entries reach the
// recorder only through it, so a program that never records links none.
var cxRecorder atomic.Pointer[func(cxCall)]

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

// Codexgen_Record writes each call of an entry, by any goroutine and until stop is called, as a demo
// of the plan at path. Its buffers are seeded as the call found them, from files in a folder beside
// the plan. A call is written before it runs, so one that never returns is there too.
//
// It replaces an earlier recording, and no other file. The error of stop names the first call that is
// left out because a plan cannot hold it.
func Codexgen_Record(path string) (stop func() error, err error) { //nolint:revive // No chapter can have a name with an underscore.
	r := &cxRecording{
		folder: strings.TrimSuffix(filepath.Base(path), ".toml") + "-seeds", dir: filepath.Dir(path),
		seeds: map[string]string{}, calls: map[string]bool{}, demos: cxNames{}, bytes: len(cxRecordHeader),
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	add := r.add
	if !cxRecorder.CompareAndSwap(nil, &add) {
		return nil, errors.New("calls are being recorded already")
	}
	if err := r.start(path); err != nil {
		cxRecorder.Store(nil)
		return nil, err
	}
	return sync.OnceValue(r.stop), nil
}

// A cxRecording is a plan that is being written.
type cxRecording struct {
	mu          sync.Mutex
	plan        *os.File // nil once it has stopped
	dir, folder string   // the plan's folder, and that of the seeds within it
	failure     error    // the first

	seeds map[string]string // the path of each, by its hash
	calls map[string]bool   // the text of each, without its name
	demos cxNames

	files, bytes, items, words int
}

func (r *cxRecording) start(path string) error {
	old, err := os.ReadFile(path)
	if err == nil && !strings.Contains(string(old), strings.TrimSpace(cxRecordHeader)) {
		return fmt.Errorf("%s is not a recording, so it is not replaced", path)
	} else if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	seeds, _ := os.ReadDir(filepath.Join(r.dir, r.folder)) // It is made with the first seed.
	for _, seed := range seeds {
		if name := r.folder + "/" + seed.Name(); strings.Contains(string(old), strconv.Quote(name)) {
			if err := os.Remove(filepath.Join(r.dir, name)); err != nil {
				return err
			}
		}
	}
	if err := os.MkdirAll(r.dir, 0o777); err != nil {
		return err
	}
	if err := os.WriteFile(path, []byte(cxRecordHeader), 0o666); err != nil {
		return err
	}
	r.plan, err = os.OpenFile(path, os.O_WRONLY|os.O_APPEND, 0)
	return err
}

func (r *cxRecording) stop() error {
	cxRecorder.Store(nil)
	r.mu.Lock()
	defer r.mu.Unlock()
	plan := r.plan
	r.plan = nil
	return errors.Join(r.failure, plan.Close())
}

func (r *cxRecording) add(call cxCall) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.plan == nil || slices.Contains(call.grid.threads[:], 0) {
		return
	}
	err := call.fitsPlan()
	if err == nil {
		err = r.write(call)
	}
	if err != nil && r.failure == nil {
		r.failure = fmt.Errorf("a call of %s is not recorded: %w", call.entry, err)
	}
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

// write adds a demo to the plan, unless it has the same one.
func (r *cxRecording) write(call cxCall) error {
	// The seeds' names are not known yet, so room is kept for the longest.
	text, words, _ := call.demo(func([]int32) (string, error) { return r.seedName(math.MaxInt32), nil })
	const heading = "\n[[demo]]\nname = %q\n"
	bytes := len(text) + len(heading) + 4*cxNameLength
	items := strings.Count(heading+text, "=") + strings.Count(heading+text, "[")
	if r.bytes+bytes > cxPlanBytes || r.items+items > cxPlanItems || words > cxPlanWords-r.words {
		return fmt.Errorf("the plan is full after %d calls", len(r.calls))
	}
	text, _, err := call.demo(r.seed)
	if err != nil || r.calls[text] {
		return err
	}
	r.calls[text], r.bytes, r.items, r.words = true, r.bytes+bytes, r.items+items, r.words+words
	_, err = r.plan.WriteString(fmt.Sprintf(heading, r.demos.take(call.entry)) + text)
	return err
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

// seed returns the path, from the plan's folder, of a file that holds the words.
func (r *cxRecording) seed(words []int32) (string, error) {
	data := make([]byte, 0, 4*len(words))
	for _, word := range words {
		data = binary.LittleEndian.AppendUint32(data, uint32(word))
	}
	hash := fnv.New128a()
	hash.Write(data)
	key := string(hash.Sum(nil))
	if name, ok := r.seeds[key]; ok {
		return name, nil
	}
	if err := os.MkdirAll(filepath.Join(r.dir, r.folder), 0o777); err != nil {
		return "", err
	}
	for {
		r.files++
		name := r.seedName(r.files)
		file, err := os.OpenFile(filepath.Join(r.dir, name), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
		if errors.Is(err, fs.ErrExist) { // It is someone else's.
			continue
		} else if err != nil {
			return "", err
		}
		_, err = file.Write(data)
		if err = errors.Join(err, file.Close()); err == nil {
			r.seeds[key] = name
		}
		return name, err
	}
}

func (r *cxRecording) seedName(n int) string { return fmt.Sprintf("%s/%d.bin", r.folder, n) }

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
