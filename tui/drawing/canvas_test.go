package drawing

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"
	"unicode/utf8"
)

func TestPictures(t *testing.T) {
	for _, c := range []struct {
		name string
		draw func(*Canvas)
		want []string
	}{
		{"blank", func(*Canvas) {}, []string{"    ", "    "}},
		{"dot", func(c *Canvas) { c.Line(0, 0, 0, 0, 0) }, []string{"    ", "⡀   "}},
		{"diagonal", func(c *Canvas) { c.Line(0, 0, 7, 7, 0) }, []string{"  ⡠⠊", "⡠⠊  "}},
		{"frame", func(c *Canvas) { c.Rect(0, 0, 7, 7, 0) }, []string{"⡏⠉⠉⢹", "⣇⣀⣀⣸"}},
		{"dashes", func(c *Canvas) { c.DashedLine(0, 7, 7, 7, 0) }, []string{"⠉ ⠉ ", "    "}},
		{"far ends", func(c *Canvas) { c.Line(-1e300, 0, 1e300, 0, 0) }, []string{"    ", "⣀⣀⣀⣀"}},
		{"one far end", func(c *Canvas) { c.Line(1e300, 1e300, 0, 0, 0) }, []string{"  ⡠⠊", "⡠⠊  "}},
		{"outside", func(c *Canvas) { c.Line(-5, 3, 3, -5, 0) }, []string{"    ", "    "}},
		{"not finite", func(c *Canvas) { c.Line(0, 0, 3, math.NaN(), 0) }, []string{"    ", "    "}},
		{"stretched", func(c *Canvas) {
			c.Stretch(Window{MinX: 10, MaxX: 20, MinY: -1, MaxY: 1})
			c.Line(10, -1, 20, 1, 0)
		}, []string{"  ⡠⠊", "⡠⠊  "}},
		{"constant plot", func(c *Canvas) {
			c.Stretch(Window{MaxX: 1, MinY: 5, MaxY: 5})
			c.Line(0, 5, 1, 5, 0)
		}, []string{"    ", "⠉⠉⠉⠉"}},
	} {
		canvas := NewCanvas(4, 2)
		c.draw(canvas)
		if got := canvas.Rows(nil); !slices.Equal(got, c.want) {
			t.Errorf("%s: got %q, want %q", c.name, got, c.want)
		}
	}
}

func TestPaintGetsRunsOfOneInk(t *testing.T) {
	canvas := NewCanvas(6, 1)
	canvas.Line(0, 0, 7, 0, 0)
	canvas.Line(4, 3, 7, 3, 2)
	got := canvas.Rows(func(ink int, text string) string { return fmt.Sprintf("<%d%s>", ink, text) })
	if want := "<0⣀⣀><2⣉⣉>  "; got[0] != want {
		t.Errorf("got %q, want %q", got[0], want)
	}
}

func TestFittedCircleIsRoundAndClosed(t *testing.T) {
	canvas := NewCanvas(40, 10)
	canvas.Fit(Window{MinX: 2, MaxX: 4, MinY: -1, MaxY: 1})
	canvas.Circle(3, 0, 1, 0)

	const centreX, centreY, radius = 39.5, 19.5, 19.5
	var bearings []float64
	for y := range 40 {
		for x := range 80 {
			if canvas.cells[y/4*40+x/2].dots&dotBits[y%4][x%2] == 0 {
				continue
			}
			across, down := float64(x)-centreX, float64(y)-centreY
			if math.Abs(math.Hypot(across, down)-radius) > 0.51 {
				t.Errorf("dot %d, %d is off the circle", x, y)
			}
			bearings = append(bearings, math.Atan2(down, across))
		}
	}
	slices.Sort(bearings)
	previous := -math.Pi
	for _, bearing := range append(bearings, math.Pi) {
		if (bearing-previous)*radius > 1.5 {
			t.Errorf("gap before bearing %.2f", bearing)
		}
		previous = bearing
	}
}

func TestAnyNumbersLeaveTheCanvasItsSize(t *testing.T) {
	values := []float64{0, 1, -1, 3.5, 40, 1e-320, 1e18, -1e18, math.MaxFloat64, -math.MaxFloat64, math.Inf(1), math.Inf(-1), math.NaN()}
	random := rand.New(rand.NewPCG(1, 2))
	pick := func() float64 { return values[random.IntN(len(values))] }
	for range 20000 {
		cols, rows := random.IntN(12)-2, random.IntN(8)-2
		canvas := NewCanvas(cols, rows)
		for _, setWindow := range []func(Window){canvas.Fit, canvas.Stretch} {
			canvas.Circle(pick(), pick(), pick(), 1)
			setWindow(Window{pick(), pick(), pick(), pick()})
			canvas.DashedLine(pick(), pick(), pick(), pick(), 2)
			canvas.Rect(pick(), pick(), pick(), pick(), 3)
		}
		picture := canvas.Rows(nil)
		wrongWidth := func(row string) bool { return utf8.RuneCountInString(row) != max(cols, 0) }
		if len(picture) != max(rows, 0) || slices.ContainsFunc(picture, wrongWidth) {
			t.Fatalf("a canvas of %d by %d gave %q", cols, rows, picture)
		}
	}
}
