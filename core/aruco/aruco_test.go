package aruco

import (
	"slices"
	"testing"

	"falconer/core/testkit"
)

// The original dictionary is defined by a rule: each row carries two bits of the id.
func TestTheOriginalDictionaryFollowsItsRule(t *testing.T) {
	const o, x = true, false
	words := [4][]bool{{o, x, x, x, x}, {o, x, o, o, o}, {x, o, x, x, o}, {x, o, o, o, x}}
	d := testkit.Must(Lookup(" DICT_ARUCO_ORIGINAL"))
	for id := 0; id < d.Size; id += 7 {
		pattern := testkit.Must(d.Pattern(id))
		for row := range 5 {
			if got, want := pattern[row+1][1:6], words[id>>(8-2*row)&3]; !slices.Equal(got, want) {
				t.Fatalf("marker %d, row %d: %v, want %v", id, row, got, want)
			}
		}
	}
}

func TestEachDictionaryEndsAtItsSize(t *testing.T) {
	for _, d := range dictionaries() {
		if _, err := d.Pattern(d.Size - 1); err != nil {
			t.Error(err)
		}
		if _, err := d.Pattern(d.Size); err == nil {
			t.Errorf("%s has a marker %d", d.Name, d.Size)
		}
	}
	if _, err := Lookup("4x4"); err == nil {
		t.Error("a family is no dictionary")
	}
}
