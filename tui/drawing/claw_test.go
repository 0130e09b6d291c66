package drawing

import (
	"encoding/xml"
	"math"
	"strings"
	"testing"

	"falconer/core/claw/linkage"
)

func paperClaw(t *testing.T) linkage.Result {
	t.Helper()
	result, err := linkage.Solve(linkage.Paper())
	if err != nil {
		t.Fatal(err)
	}
	return result
}

func TestClawFillsTheCanvasFromLinkageDownToPerch(t *testing.T) {
	canvas := NewCanvas(60, 22)
	Claw(canvas, paperClaw(t))
	names := [...]string{InkPerch: "perch", InkRib: "rib", InkOuterLink: "outer", InkHoberman: "hoberman", InkPad: "pad"}
	rows := canvas.Rows(func(ink int, _ string) string { return names[ink] })
	if top, bottom := rows[0], rows[len(rows)-1]; !strings.Contains(top, "hoberman") || !strings.Contains(bottom, "perch") {
		t.Errorf("top row %q, bottom row %q", top, bottom)
	}
	for _, name := range names {
		if !strings.Contains(strings.Join(rows, ""), name) {
			t.Errorf("no %s is drawn", name)
		}
	}
}

func TestSVGIsFullSizeAndOnThePage(t *testing.T) {
	var svg struct {
		Page struct {
			Width  float64 `xml:"width,attr"`
			Height float64 `xml:"height,attr"`
		} `xml:"rect"`
		Circles []struct {
			X      float64 `xml:"cx,attr"`
			Y      float64 `xml:"cy,attr"`
			Radius float64 `xml:"r,attr"`
		} `xml:"circle"`
		Lines []struct {
			X1 float64 `xml:"x1,attr"`
			Y1 float64 `xml:"y1,attr"`
			X2 float64 `xml:"x2,attr"`
			Y2 float64 `xml:"y2,attr"`
		} `xml:"line"`
	}
	if err := xml.Unmarshal(ClawSVG(paperClaw(t)), &svg); err != nil {
		t.Fatal(err)
	}
	if len(svg.Lines) != 32 || len(svg.Circles) == 0 {
		t.Fatalf("%d lines and %d circles", len(svg.Lines), len(svg.Circles))
	}
	if perch := svg.Circles[0]; perch.Radius != 20 {
		t.Errorf("the perch's radius is %g mm", perch.Radius)
	}
	rib := svg.Lines[0]
	if length := math.Hypot(rib.X2-rib.X1, rib.Y2-rib.Y1); math.Abs(length-25.19) > 0.01 {
		t.Errorf("the first rib is %g mm long", length)
	}
	for _, c := range svg.Circles {
		if min(c.X, c.Y, svg.Page.Width-c.X, svg.Page.Height-c.Y) < c.Radius {
			t.Errorf("circle %+v leaves the page", c)
		}
	}
}
