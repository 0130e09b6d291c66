package sheets

import (
	"fmt"
	"io"
	"strings"

	"codeberg.org/go-pdf/fpdf"

	"falconer/core/geom"
)

// Paper is a size of page, upright.
type Paper struct {
	Name          string
	width, height float64
}

// ParsePaper knows A4 and Letter.
func ParsePaper(name string) (Paper, error) {
	for _, paper := range []Paper{{"A4", 210, 297}, {"Letter", 215.9, 279.4}} {
		if strings.EqualFold(strings.TrimSpace(name), paper.Name) {
			return paper, nil
		}
	}
	return Paper{}, fmt.Errorf("unknown paper %q; use a4 or letter", name)
}

const (
	margin        = 12 // printers cannot reach the edge
	edgeRoom      = 6  // round a piece, for the names of its edges
	headingHeight = 10
	footHeight    = 16
	rulerLength   = 100

	textGrey = 90
)

// room is the largest piece that fits on a page.
func (p Paper) room() rectangle {
	return rectangle{0, 0, p.width, p.height - headingHeight - footHeight}.grown(-margin - edgeRoom)
}

// Write draws the pieces down the pages, and returns how many pages that took.
func (s Set) Write(out io.Writer) (pages int, err error) {
	d := document{fpdf.NewCustom(&fpdf.InitType{UnitStr: "mm", Size: fpdf.SizeType{Wd: s.paper.width, Ht: s.paper.height}})}
	d.SetTitle(s.about, false)
	d.SetAutoPageBreak(false, 0)
	foot := s.paper.height - margin - footHeight
	top := foot
	for _, p := range s.pieces {
		height := headingHeight + p.cut.height + 2*edgeRoom
		if top+height > foot {
			d.AddPage()
			d.drawFoot(foot, s.about)
			top = margin
		}
		d.SetFont("Helvetica", "B", 10)
		d.Text(margin, top+4, p.title)
		d.SetFont("Helvetica", "", 9)
		d.Text(margin, top+8.5, p.advice)
		d.TransformBegin()
		d.TransformTranslate((s.paper.width-p.cut.width)/2-p.cut.x, top+headingHeight+edgeRoom-p.cut.y)
		d.drawPiece(p)
		d.TransformEnd()
		top += height
	}
	return d.PageCount(), d.Output(out)
}

type document struct{ *fpdf.Fpdf }

func (d document) drawFoot(top float64, about string) {
	d.SetLineWidth(0.15)
	d.SetFont("Helvetica", "", 7)
	base := top + 5
	d.Line(margin, base, margin+rulerLength, base)
	for mm := 0; mm <= rulerLength; mm++ {
		x, length := margin+float64(mm), 1.5
		if mm%10 == 0 {
			length = 3.5
			d.centredText(x, base+3, fmt.Sprint(mm))
		}
		d.Line(x, base, x, base-length)
	}
	d.SetFont("Helvetica", "", 9)
	d.Text(margin+rulerLength+6, base, fmt.Sprintf("Print at 100%%: this ruler must be %d mm long.", rulerLength))
	d.Text(margin, top+footHeight-2, fmt.Sprintf("%s. Page %d", about, d.PageNo()))
}

func (d document) drawPiece(p piece) {
	d.ClipRect(p.cut.x, p.cut.y, p.cut.width, p.cut.height, false)
	for _, b := range p.prints {
		d.drawBlock(b)
	}
	d.ClipEnd()
	if p.uncut {
		return
	}
	// The line lies just outside, so that none of it is left in a quiet zone or a seam.
	line := p.cut.grown(0.15)
	d.SetDashPattern([]float64{2, 1.5}, 0)
	d.Rect(line.x, line.y, line.width, line.height, "D")
	d.SetDashPattern(nil, 0)

	right, up := p.face.Axes()
	d.nameEdges(p.cut, right, up)
	if p.centred {
		d.drawTicks(p.cut, p.prints[0].rectangle)
	}
	if p.hasRoomForCaption() {
		d.drawCaption(p.name, toward(up))
	}
}

// drawBlock fills all the black cells as one shape, which leaves no hairlines between them.
func (d document) drawBlock(b block) {
	cell := b.width / float64(len(b.cells[0]))
	for row, cells := range b.cells {
		for column, white := range cells {
			if white {
				continue
			}
			left, right := b.x+float64(column)*cell, b.x+float64(column+1)*cell
			top, bottom := b.y+float64(row)*cell, b.y+float64(row+1)*cell
			d.MoveTo(left, top)
			d.LineTo(right, top)
			d.LineTo(right, bottom)
			d.LineTo(left, bottom)
			d.ClosePath()
		}
	}
	d.DrawPath("F")
}

// nameEdges writes beside each edge which way it must point.
func (d document) nameEdges(cut rectangle, right, up geom.Vec3) {
	const gap, capHeight = 2.5, 2
	d.SetFont("Helvetica", "", 8)
	name := func(direction geom.Vec3) string { return strings.ToUpper(toward(direction)) }
	middleX, middleY := cut.x+cut.width/2, cut.y+cut.height/2
	d.centredText(middleX, cut.y-gap, name(up))
	d.centredText(middleX, cut.y+cut.height+gap+capHeight, name(up.Scale(-1)))
	d.upwardText(cut.x-gap, middleY, name(right.Scale(-1)))
	d.upwardText(cut.x+cut.width+gap+capHeight, middleY, name(right))
}

// drawTicks marks where a marker's centre lines meet the cut.
func (d document) drawTicks(cut, marker rectangle) {
	const inside, outside = 1, 2
	if x := marker.x + marker.width/2; x >= cut.x && x <= cut.x+cut.width {
		d.Line(x, cut.y-outside, x, cut.y+inside)
		d.Line(x, cut.y+cut.height-inside, x, cut.y+cut.height+outside)
	}
	if y := marker.y + marker.height/2; y >= cut.y && y <= cut.y+cut.height {
		d.Line(cut.x-outside, y, cut.x+inside, y)
		d.Line(cut.x+cut.width-inside, y, cut.x+cut.width+outside, y)
	}
}

// drawCaption puts a piece's name in its corner, under an arrow to its top edge.
func (d document) drawCaption(name, direction string) {
	const middle = captionSize / 2.0
	d.SetTextColor(textGrey, textGrey, textGrey)
	d.Line(middle, 2, middle, 6.5)
	d.Line(middle, 2, middle-1.2, 3.8)
	d.Line(middle, 2, middle+1.2, 3.8)
	d.SetFont("Helvetica", "", 6)
	d.centredText(middle, 9, direction)
	d.centredText(middle, 12, name)
	d.SetTextColor(0, 0, 0)
}

func (d document) centredText(x, baseline float64, text string) {
	d.Text(x-d.GetStringWidth(text)/2, baseline, text)
}

// upwardText is centred, and reads up the page.
func (d document) upwardText(baseline, y float64, text string) {
	d.TransformBegin()
	d.TransformRotate(90, baseline, y)
	d.centredText(baseline, y, text)
	d.TransformEnd()
}
