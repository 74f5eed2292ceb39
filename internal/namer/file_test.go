package namer_test

import (
	"testing"

	"github.com/codexgen/codexgen/internal/namer"
)

func TestFile(t *testing.T) {
	for name, want := range map[string]string{
		"Robot Arm": "Robot Arm", "Auxin": "Auxin", "com10": "com10", "Été": "Été", "A.aux": "A.aux",
		"Aux": "Aux_", "nul": "nul_", "COM1": "COM1_", "lpt²": "lpt²_", "Con .v2": "Con_ .v2", "CONIN$": "CONIN$_",
		"What?": "What_", `a<b>:"c"|*\/`: "a_b___c_____", "a\tb": "a_b",
	} {
		if got := namer.File(name); got != want {
			t.Errorf("%q gives %q, want %q", name, got, want)
		}
	}
}
