//go:build !purego

package support

import (
	"os"
	"os/exec"
	"strconv"
	"testing"
)

func TestGodebugTurnsPathsOff(t *testing.T) {
	if want := os.Getenv("WANT_PATH"); want != "" {
		if strconv.Itoa(cxPath) != want {
			t.Errorf("path %d, want %s", cxPath, want)
		}
		return
	}
	if os.Getenv("GODEBUG") != "" {
		t.Skip("GODEBUG may hide what this processor has")
	}
	for debug, most := range map[string]int{
		"cpu.avx512f=off":                    cxAVX2,
		"panicnil=0,cpu.avx512vl=off":        cxAVX2,
		"cpu.avx2=off":                       cxScalar,
		"cpu.avx=off":                        cxScalar,
		"cpu.all=off":                        cxScalar,
		"cpu.all=off,cpu.avx=on,cpu.avx2=on": cxAVX2,
		"cpu.fma=off":                        cxAVX512,
	} {
		cmd := exec.CommandContext(t.Context(), os.Args[0], "-test.run=^"+t.Name()+"$")
		cmd.Env = append(cmd.Environ(), "GODEBUG="+debug, "WANT_PATH="+strconv.Itoa(min(most, cxBestPath)))
		if out, err := cmd.CombinedOutput(); err != nil {
			t.Errorf("GODEBUG=%s: %v\n%s", debug, err, out)
		}
	}
}
