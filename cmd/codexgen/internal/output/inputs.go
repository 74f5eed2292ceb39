package output

import (
	"io/fs"
	"os"
	"slices"

	"github.com/codexgen/codexgen/internal/diag"
)

// Inputs are the files that a command has read, by whatever path they are reached.
type Inputs []fs.FileInfo

// NewInputs passes over a path that leads to no file.
func NewInputs(paths []string) Inputs {
	var inputs Inputs
	for _, path := range paths {
		if info, err := os.Stat(path); err == nil {
			inputs = append(inputs, info)
		}
	}
	return inputs
}

// Has reports whether path leads to one of the inputs.
func (in Inputs) Has(path string) bool {
	info, err := os.Stat(path)
	return err == nil && slices.ContainsFunc(in, func(input fs.FileInfo) bool { return os.SameFile(input, info) })
}

// Spare returns a fault if writing to path would overwrite an input.
func (in Inputs) Spare(path string) error {
	if !in.Has(path) {
		return nil
	}
	return diag.Errorf(diag.Pos{}, "%s: the command reads this file, and will not overwrite it", path).Suggest("write to another place")
}
