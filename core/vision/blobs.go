package vision

import (
	"cmp"
	"encoding/binary"
	"image"
	"slices"
)

// MaxBlobs is the most spots that [FindBlobs] returns and that
// [Constellation.Locate] accepts. A full search grows as its cube.
const MaxBlobs = 24

// The area of a marker's spot in pixels. Less is a hot pixel; more is glare.
const (
	minBlobArea = 2
	maxBlobArea = 2500
)

// FindBlobs returns the centres of the connected spots that are brighter than
// threshold, each pixel weighted by its excess. It leaves out single pixels,
// patches of more than 2500 pixels, and spots cut by the image's edge, whose
// centres would be biased. The brightest in total come first, and any beyond
// [MaxBlobs] are left out.
func FindBlobs(img *image.Gray, threshold uint8) []Pixel {
	spots := slices.DeleteFunc(findSpots(img, threshold), func(s spot) bool {
		return s.area < minBlobArea || s.area > maxBlobArea || s.cut
	})
	slices.SortStableFunc(spots, func(a, b spot) int { return cmp.Compare(b.weight, a.weight) })
	centres := make([]Pixel, min(len(spots), MaxBlobs))
	for i := range centres {
		centres[i] = Pixel{U: spots[i].momentU / spots[i].weight, V: spots[i].momentV / spots[i].weight}
	}
	return centres
}

// spot sums a connected region. One that was merged is empty but for its parent.
type spot struct {
	parent                   int
	area                     int
	weight, momentU, momentV float64
	cut                      bool
}

// run is a stretch of bright pixels in one row, from start up to but not including end.
type run struct{ start, end, spot int }

// findSpots joins each row's runs to those that they touch in the row above,
// corners included.
func findSpots(img *image.Gray, threshold uint8) []spot {
	var spots []spot
	var above, current []run
	bounds := img.Rect
	for y := bounds.Min.Y; y < bounds.Max.Y; y++ {
		row := img.Pix[img.PixOffset(bounds.Min.X, y):][:bounds.Dx()]
		touching := above
		for x := nextBright(row, 0, threshold); x < len(row); x = nextBright(row, x, threshold) {
			start, added := x, spot{parent: len(spots)}
			for ; x < len(row) && row[x] > threshold; x++ {
				weight := float64(row[x] - threshold)
				added.weight += weight
				added.momentU += weight * float64(bounds.Min.X+x)
			}
			added.area = x - start
			added.momentV = added.weight * float64(y)
			added.cut = start == 0 || x == len(row) || y == bounds.Min.Y || y == bounds.Max.Y-1
			spots = append(spots, added)
			current = append(current, run{start: start, end: x, spot: added.parent})

			for len(touching) > 0 && touching[0].end < start {
				touching = touching[1:]
			}
			for i := 0; i < len(touching) && touching[i].start <= x; i++ {
				merge(spots, touching[i].spot, added.parent)
			}
		}
		above, current = current, above[:0]
	}
	return spots
}

func merge(spots []spot, first, second int) {
	into, from := &spots[root(spots, first)], &spots[root(spots, second)]
	if into == from {
		return
	}
	into.area += from.area
	into.weight += from.weight
	into.momentU += from.momentU
	into.momentV += from.momentV
	into.cut = into.cut || from.cut
	*from = spot{parent: into.parent}
}

func root(spots []spot, i int) int {
	for spots[i].parent != i {
		spots[i].parent = spots[spots[i].parent].parent
		i = spots[i].parent
	}
	return i
}

// nextBright returns the first index from x on whose pixel exceeds threshold,
// or the row's length. Nearly all of an image is dark, so it compares eight
// pixels at once.
func nextBright(row []uint8, x int, threshold uint8) int {
	const ones, topBits = 0x0101010101010101, 0x8080808080808080
	headroom := uint64(255-threshold) * ones
	for ; x+8 <= len(row); x += 8 {
		pixels := binary.LittleEndian.Uint64(row[x:])
		// A pixel is bright if adding the headroom carries out of its byte.
		lowSum := pixels&^topBits + headroom&^topBits
		if (pixels&headroom|(pixels|headroom)&lowSum)&topBits != 0 {
			break
		}
	}
	for x < len(row) && row[x] <= threshold {
		x++
	}
	return x
}
