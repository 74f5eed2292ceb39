package runner

import (
	"encoding/binary"
	"errors"
	"fmt"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/codexgen/codexgen/cmd/codexgen/internal/output"
	"github.com/codexgen/codexgen/internal/plan"
)

// Buffers holds the words of each buffer of a demo.
type Buffers map[*plan.Buffer][]int32

// Swap exchanges the demo's pairs, as is done between frames.
func (b Buffers) Swap(demo *plan.Demo) {
	for _, pair := range demo.Swaps {
		b[pair[0]], b[pair[1]] = b[pair[1]], b[pair[0]]
	}
}

// NewJob returns a job that starts from freshly seeded buffers.
func NewJob(demo *plan.Demo, frames Frames) Job {
	buffers := Buffers{}
	for _, buffer := range demo.Buffers {
		buffers[buffer] = make([]int32, buffer.Words)
		copy(buffers[buffer], buffer.Seed)
	}
	return Job{Demo: demo, Frames: frames, Buffers: buffers}
}

// Checksum is the sum of a buffer's words, each read as unsigned.
func Checksum(words []int32) (sum uint64) {
	for _, word := range words {
		sum += uint64(uint32(word))
	}
	return sum
}

// Checksums spells the checksum of the shown buffer, or of each buffer if none is shown.
func (j Job) Checksums() string {
	if j.Demo.Show != nil {
		return strconv.FormatUint(Checksum(j.Buffers[j.Demo.Show.Buffer]), 10)
	}
	var sums []string
	for _, buffer := range j.Demo.Buffers {
		sums = append(sums, fmt.Sprintf("%s=%d", buffer.Name, Checksum(j.Buffers[buffer])))
	}
	return strings.Join(sums, " ")
}

// Dump adds a file of little-endian words in dir for each buffer.
func (j Job) Dump(files *output.Set, dir string) error {
	var errs []error
	for _, buffer := range j.Demo.Buffers {
		data, err := binary.Append(nil, binary.LittleEndian, j.Buffers[buffer])
		errs = append(errs, err, files.Add(filepath.Join(dir, j.Demo.Name+"-"+buffer.Name+".bin"), data))
	}
	return errors.Join(errs...)
}
