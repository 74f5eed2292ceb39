package runner

import (
	"fmt"
	"os/exec"
)

// emulator runs programs for Linux on arm64, on any processor.
const emulator = "qemu-aarch64"

var emulated = platform{"linux", "arm64"}

// Emulates reports whether the back end of that name runs under an emulator here. It gives the right words, and a time that means nothing.
func Emulates(name string) bool { return name == NEON && native.arch != emulated.arch }

func findEmulator(path string) (string, error) {
	program, err := exec.LookPath(emulator)
	if err != nil {
		return "", fmt.Errorf("the %s back end is %w: it needs an arm64 processor, or Linux with %s (Debian's package qemu-user)", path, ErrUnavailable, emulator)
	}
	return program, nil
}
