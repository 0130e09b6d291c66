package chart

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

func TestThinningKeepsEveryPeakInOrderAndInBounds(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, samples := range []int{100, 5000, 600_000} {
		var line Line
		var peaks []Point
		for i := range samples {
			timeS, value := float64(i)/100, random.Float64()
			if i%(samples/50) == 1 {
				value = float64((1 - 2*(len(peaks)%2)) * (2 + random.IntN(9)))
				peaks = append(peaks, Point{timeS, timeS, value})
			}
			line.Add(timeS, value)
		}
		strokes := line.strokes()
		kept := strokes[0]
		inOrder := slices.IsSortedFunc(kept, func(a, b Point) int { return cmp.Compare(a.TimeS, b.TimeS) })
		if len(strokes) != 1 || len(kept) > 4*maxBuckets || !inOrder {
			t.Errorf("%d samples became %d strokes, the first of %d points, or are out of order", samples, len(strokes), len(kept))
		}
		for _, peak := range peaks {
			if !slices.Contains(kept, peak) {
				t.Errorf("%d samples: lost %v", samples, peak)
			}
		}
	}
}

func TestALineBreaksWhereItHasNoData(t *testing.T) {
	var line Line
	for _, p := range [][2]float64{{0, 0}, {0.5, 10}, {1, math.NaN()}, {1.5, math.Inf(1)}, {2, 5}} {
		line.Add(p[0], p[1])
	}
	const want = "M0 1000l0 0 250 -1000M1000 500l0 0"
	if got := layOut([]*Line{&line, {Name: "empty"}}, Range{0, 2}, Range{0, 10}).Traces; len(got) != 1 || got[0].Path != want {
		t.Errorf("drew %v, want %s", got, want)
	}
}

func TestAPathHasOneScale(t *testing.T) {
	var line Line
	line.AddPoint(Point{0, -1, 3})
	line.AddPoint(Point{0.1, 7, 4})
	if plot := FromAbove([]*Line{&line}, 2); plot.X != (Range{-2, 8}) || plot.Y != (Range{-1.5, 8.5}) {
		t.Errorf("the axes are %v and %v", plot.X, plot.Y)
	}
}

func TestTicksAreRound(t *testing.T) {
	for axis, want := range map[Range][]string{
		{0, 146}: {"0", "20", "40", "60", "80", "100", "120", "140"}, {-0.12, 0.13}: {"-0.10", "-0.05", "0.00", "0.05", "0.10"},
		{5990.5, 5995}: {"5991", "5992", "5993", "5994", "5995"}, {3, 3}: nil,
	} {
		var got []string
		for _, tick := range axis.Ticks() {
			got = append(got, tick.Label)
		}
		if !slices.Equal(got, want) {
			t.Errorf("%v has the ticks %q, want %q", axis, got, want)
		}
	}
}
