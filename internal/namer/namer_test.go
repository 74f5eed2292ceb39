package namer_test

import (
	"strings"
	"testing"

	"github.com/codexgen/codexgen/internal/namer"
)

func names(s *namer.Scope, wants string) string {
	var given []string
	for want := range strings.FieldsSeq(wants) {
		given = append(given, s.Name(want))
	}
	return strings.Join(given, " ")
}

func TestName(t *testing.T) {
	for wants, given := range map[string]string{
		"x y x x":         "x y x_2 x_3",
		"a-b a_b":         "a_b a_b_2",
		"x_2 x x x_2":     "x_2 x x_3 x_2_2",
		"loop loop loop_": "loop_ loop_2 loop_3",
		"loop_ loop":      "loop_ loop_2",
		"_ __x 3d größe":  "v_ v__x v3d größe",
	} {
		if got := names(namer.New("loop"), wants); got != given {
			t.Errorf("names for %q = %q, want %q", wants, got, given)
		}
	}
}

func TestNestedScopes(t *testing.T) {
	outer := namer.New("loop")
	outer.Name("x")
	for _, s := range []*namer.Scope{outer.Nested(), outer.Nested().Nested(), outer} {
		if got, want := names(s, "x y loop"), "x_2 y loop_"; got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestStyles(t *testing.T) {
	for _, c := range []struct{ name, pascal, camel string }{
		{"orbit-step", "OrbitStep", "orbitStep"},
		{"Robot Arm", "RobotArm", "robotArm"},
		{"__to_f32", "ToF32", "toF32"},
		{"état", "État", "état"},
		{"3d", "X3d", "v3d"},
		{"光", "X光", "v光"},
		{"", "X", "v"},
	} {
		if pascal, camel := namer.Pascal(c.name), namer.Camel(c.name); pascal != c.pascal || camel != c.camel {
			t.Errorf("%q gives %s and %s, want %s and %s", c.name, pascal, camel, c.pascal, c.camel)
		}
	}
}
