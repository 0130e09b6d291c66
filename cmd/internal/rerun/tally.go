package rerun

import "math"

// Difference is one command at a tick where the rerun departs from the run.
type Difference struct {
	TimeS    float64 `json:"time_s"`
	Phase    string  `json:"phase"` // the rerun's; empty with no mission under way
	Command  string  `json:"command"`
	Recorded Value   `json:"recorded"`
	Rerun    Value   `json:"rerun"`
}

// Deviation is how far one command differs over the whole run.
type Deviation struct {
	Command string `json:"command"`
	Ticks   uint64 `json:"differing_ticks"` // beyond the tolerance
	// The rest is left out for a command that is a word.
	Largest    float64 `json:"largest,omitzero"`
	LargestAtS float64 `json:"largest_at_s,omitzero"`
	RMS        float64 `json:"rms,omitzero"` // over all ticks
}

// tally builds one command's deviation.
type tally struct {
	Deviation
	unequal bool
	norm    float64 // the root of the sum of the squares
}

// add reports whether two values differ by more than the tolerance.
func (t *tally) add(was, is Value, atS, tolerance float64) bool {
	if was == is {
		return false
	}
	t.unequal = true
	if was.word == "" && is.word == "" {
		gap := math.Abs(is.number - was.number)
		t.norm = math.Hypot(t.norm, gap)
		if gap > t.Largest {
			t.Largest, t.LargestAtS = gap, atS
		}
		if gap <= tolerance {
			return false
		}
	}
	t.Ticks++
	return true
}

func (t tally) deviation(command string, ticks uint64) Deviation {
	t.Command, t.RMS = command, t.norm/math.Sqrt(float64(ticks))
	return t.Deviation
}
