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
)

const cxRecordHeader = "# Calls recorded by codexgen. The next recording replaces this file and its seeds.\n"

// cxRecorder is nil unless calls are being recorded. Entries reach the
// recorder only through it, so a program that never records links none.
var cxRecorder atomic.Pointer[func(cxCall)]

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
