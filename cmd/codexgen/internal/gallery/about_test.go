package gallery

import "testing"

func TestFirstSentence(t *testing.T) {
	for _, c := range []struct{ first, rest string }{
		{"", ""},
		{"No stop", ""},
		{"Rings.", "\n They move."},
		{"Noise, e.g. clouds or smoke.", " It drifts."},
		{"A fractal (e.g. Julia's), i.e. A set.", " More."},
		{"After J. H. Conway, cf. Fig. 3.", " More."},
		{"Cubes, balls etc. on a floor.", " More."},
		{"It grows by 1.5 along x.", " More."},
		{`Is it "alive?"`, " Yes."},
	} {
		if got := firstSentence(c.first + c.rest); got != c.first {
			t.Errorf("the first sentence of %q is %q", c.first+c.rest, got)
		}
	}
}
