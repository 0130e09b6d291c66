package drawing

import (
	"fmt"
	"strings"

	"gonum.org/v1/gonum/spatial/r2"

	"falconer/core/claw/linkage"
	"falconer/core/geom"
)

var svgColours = [...]string{
	InkPerch:     "#d9bf94",
	InkRib:       "#8a8f98",
	InkOuterLink: "#1f6fb2",
	InkHoberman:  "#c8501e",
	InkPad:       "#2a7d4f",
}

// ClawSVG returns an SVG document of the claw on its perch, captioned with its
// grip. It prints at full size.
func ClawSVG(result linkage.Result) []byte {
	const millimetres = 1000
	shape := result.Shape
	window := bounds(shape)
	// Strokes, margins and text are in hundredths of the figure's height, to suit any scale.
	unit := (window.MaxY - window.MinY) * millimetres / 100
	width := (window.MaxX-window.MinX)*millimetres + 24*unit
	height := 122 * unit
	place := func(p r2.Vec) r2.Vec {
		return r2.Vec{X: width/2 + p.X*millimetres, Y: 6*unit + (window.MaxY-p.Y)*millimetres}
	}

	var svg strings.Builder
	element := func(format string, args ...any) { fmt.Fprintf(&svg, format+"\n", args...) }
	circle := func(centre r2.Vec, radius float64, fill string) {
		at := place(centre)
		element(`<circle cx="%.3f" cy="%.3f" r="%.3f" fill="%s" stroke="#222222" stroke-width="%.3f"/>`,
			at.X, at.Y, radius, fill, unit/4)
	}

	element(`<svg xmlns="http://www.w3.org/2000/svg" width="%.3[1]fmm" height="%.3[2]fmm" viewBox="0 0 %.3[1]f %.3[2]f">`, width, height)
	element(`<title>Claw on its perch</title>`)
	element(`<rect width="%.3f" height="%.3f" fill="#ffffff" stroke="none"/>`, width, height)
	circle(r2.Vec{}, shape.Radius*millimetres, svgColours[InkPerch])
	joints := make(map[r2.Vec]bool)
	pieces := members(shape)
	for _, m := range pieces {
		from, to := place(m.from), place(m.to)
		element(`<line x1="%.3f" y1="%.3f" x2="%.3f" y2="%.3f" stroke="%s" stroke-width="%.3f" stroke-linecap="round"/>`,
			from.X, from.Y, to.X, to.Y, svgColours[m.ink], unit)
	}
	for _, m := range pieces {
		for _, joint := range []r2.Vec{m.from, m.to} {
			if !joints[joint] {
				joints[joint] = true
				circle(joint, 0.8*unit, "#ffffff")
			}
		}
	}
	// The caption is set large and scaled down, as some renderers distort tiny fonts.
	element(`<g transform="translate(%.3f,%.3f) scale(%.5f)">`, width/2, height-6*unit, unit/10)
	caption := fmt.Sprintf("perch %.4g mm, squeeze %.2f N, max tilt %.2f deg",
		2*shape.Radius*millimetres, result.Squeeze, geom.Degrees(result.MaxTilt))
	element(`<text font-family="sans-serif" font-size="30" text-anchor="middle" stroke="none">%s</text>`, caption)
	element(`</g>`)
	element(`</svg>`)
	return []byte(svg.String())
}
