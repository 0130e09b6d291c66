package vision

import (
	"image"
	"image/color"
	"image/draw"
	"math"
	"slices"
	"testing"
)

const testThreshold = 60

// render draws Gaussian spots, a patch of glare and hot pixels on a noisy dark ground.
func render(d dice, spots []Pixel) *image.Gray {
	const sigma, peak, reach = 1.6, 220, 6
	img := image.NewGray(image.Rect(0, 0, torchLens.Width, torchLens.Height))
	for i := range img.Pix {
		img.Pix[i] = uint8(20 + d.Uint32()%8)
	}
	for _, centre := range spots {
		for y := int(centre.V) - reach; y <= int(centre.V)+reach; y++ {
			for x := int(centre.U) - reach; x <= int(centre.U)+reach; x++ {
				light := peak * math.Exp(-centre.distanceSquared(Pixel{U: float64(x), V: float64(y)})/(2*sigma*sigma))
				img.SetGray(x, y, color.Gray{Y: uint8(min(float64(img.GrayAt(x, y).Y)+light, 255))})
			}
		}
	}
	draw.Draw(img, image.Rect(5, 5, 105, 45), image.White, image.Point{}, draw.Src)
	for x := 200; x < 1200; x += 20 {
		img.SetGray(x, 3, color.Gray{Y: 255})
	}
	return img
}

func TestFindBlobsCentresSpotsAndSkipsHotPixelsAndGlare(t *testing.T) {
	d := newDice(14)
	var spots []Pixel
	for i := range 20 {
		spots = append(spots, Pixel{U: 50 + 60*float64(i) + d.Float64(), V: d.between(100, 900)})
	}
	blobs := FindBlobs(render(d, spots), testThreshold)
	if len(blobs) != len(spots) {
		t.Fatalf("found %d blobs, want %d", len(blobs), len(spots))
	}
	for _, spot := range spots {
		if !slices.ContainsFunc(blobs, func(blob Pixel) bool { return blob.distanceSquared(spot) < 0.1*0.1 }) {
			t.Errorf("no blob within 0.1 px of %v", spot)
		}
	}
}

func TestFindBlobsJoinsBranchesAndKeepsImageCoordinates(t *testing.T) {
	img := image.NewGray(image.Rect(0, 0, 40, 30))
	for y, row := range []string{
		"#.#.#...#...",
		"#.#.#....#..",
		"#####.......",
		"..........##", // cut by the edge
	} {
		for x, mark := range row {
			if mark == '#' {
				img.SetGray(10+x, 10+y, color.Gray{Y: 200})
			}
		}
	}
	got := FindBlobs(img.SubImage(image.Rect(7, 8, 22, 20)).(*image.Gray), testThreshold)
	if want := []Pixel{{U: 12, V: 123.0 / 11}, {U: 18.5, V: 10.5}}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
	if got := FindBlobs(&image.Gray{}, 0); len(got) != 0 {
		t.Errorf("an empty image gave %v", got)
	}
}

func TestFindBlobsKeepsTheBrightest(t *testing.T) {
	const spots = 2 * MaxBlobs
	img := image.NewGray(image.Rect(0, 0, 4*spots+4, 5))
	for i := range spots {
		shade := image.NewUniform(color.Gray{Y: uint8(100 + i)})
		draw.Draw(img, image.Rect(4*i+2, 1, 4*i+3, 4), shade, image.Point{}, draw.Src)
	}
	got := FindBlobs(img, testThreshold)
	if len(got) != MaxBlobs || got[0].U != 4*spots-2 || got[MaxBlobs-1].U != 4*MaxBlobs+2 {
		t.Errorf("got %v", got)
	}
}

func TestNextBrightAgreesWithPlainComparison(t *testing.T) {
	for threshold := range 256 {
		for value := range 256 {
			row := slices.Repeat([]uint8{uint8(threshold)}, 19)
			at, want := (threshold+value)%len(row), len(row)
			row[at] = uint8(value)
			if value > threshold {
				want = at
			}
			if got := nextBright(row, 0, uint8(threshold)); got != want {
				t.Fatalf("%d against %d: got %d, want %d", value, threshold, got, want)
			}
		}
	}
}

func TestRenderedFramesGiveThePose(t *testing.T) {
	const frames = 20
	c, d := torchConstellation(), newDice(15)
	var misses []float64
	for range frames {
		f := d.frame(conditions{hidden: 6, farGlints: 5, nearGlints: 1, ownTorch: true}, d.between(0.5, 1.5))
		for _, match := range d.observe(torchLens, f.truth, torchMarkers, 0) {
			f.blobs = append(f.blobs, match.Image)
		}
		fix, _, err := c.Locate(FindBlobs(render(d, f.blobs), testThreshold), f.down, nil)
		if err != nil {
			continue
		}
		if f.wrong(fix) {
			t.Errorf("got %+v, want %+v", fix.Pose, f.truth)
		}
		misses = append(misses, fix.Pose.Position.Sub(f.truth.Position).Norm())
	}
	if len(misses) < frames*9/10 {
		t.Fatalf("located %d of %d frames", len(misses), frames)
	}
	// The median, because a glint that merges with a marker shifts its blob.
	slices.Sort(misses)
	median := misses[len(misses)/2]
	t.Logf("%d of %d located: median %.2f mm, worst %.1f mm", len(misses), frames, 1000*median, 1000*slices.Max(misses))
	if median > 0.0003 {
		t.Error("want a median error within 0.3 mm")
	}
}

func BenchmarkFindBlobs(b *testing.B) {
	d := newDice(16)
	img := render(d, d.frame(conditions{farGlints: 8}, 1).blobs)
	for b.Loop() {
		FindBlobs(img, testThreshold)
	}
}
