package screen

import (
	"cmp"
	"fmt"
	"math"

	"falconer/core/view"
	"falconer/tui/drawing"
	"falconer/tui/layout"
)

// The widths of the torch's text, in brief and in full.
const torchBriefWidth, torchFullWidth = 29, 36

// torchQuality returns the quality of the torch's own readings and of its target's.
func (s State) torchQuality() (own, target quality) {
	torch := s.Snapshot.Torch
	return qualityOf(!torch.Absent, torch.Stale), qualityOf(torch.Seen, torch.Stale)
}

func (s State) torchNote() string {
	if s.Snapshot.Torch.Stale {
		return stale.note()
	}
	return layout.Accent.Paint(string(s.Snapshot.Torch.Arm))
}

func (s State) torchPanel() layout.Panel {
	own, _ := s.torchQuality()
	return layout.Panel{Title: "Torch pose", Note: s.torchNote(), Share: 44, Draw: func(width, height int) []string {
		if full := s.torchRows(); height >= len(full) && width >= torchFullWidth+20 {
			return own.illustrated(full, torchFullWidth, width, height, s.drawArm)
		}
		return own.illustrated(s.torchBrief(), torchBriefWidth, width, height, s.drawArm)
	}}
}

func (s State) torchPage() []layout.Band {
	if s.Snapshot.Torch == nil {
		return s.notFitted("Torch")
	}
	own, _ := s.torchQuality()
	readings := fixedPanel("Torch pose", torchFullWidth+3, s.torchRows())
	readings.Note = s.torchNote()
	arm := layout.Panel{Title: "Arm and workspace", Note: "from the side", Share: max(s.Width-1-readings.Share, 1)}
	arm.Draw = func(width, height int) []string { return own.picture(width, height, s.drawArm) }
	miss := s.plotPanel("Tip error", s.tipError(),
		plot{signal: tipError, format: "%.0f", most: 5, limit: view.TipBandM * 100, clipped: true})
	flame := s.plotPanel("Flame", s.flame(), plot{signal: flameHeat, format: "%.0f", most: 800})
	if s.narrow() {
		return s.column(s.fitted(readings), band(plotRows, miss), band(plotRows, flame), band(pictureRows, arm))
	}
	return s.abovePlots(len(s.torchRows()), []layout.Panel{readings, arm}, miss, flame)
}

func (s State) torchSummary() []string {
	return []string{"valve " + s.valve(), s.flame(), "error " + s.tipError()}
}

func (s State) torchBrief() []string {
	torch := s.Snapshot.Torch
	own, target := s.torchQuality()
	// The question mark of a stale value takes the place of the space before it.
	return []string{
		"target" + target.columns("%+.2f", 6, torch.TargetForwardM, torch.TargetRightM, torch.TargetUpM) +
			target.columns("%+.0f°", 5, torch.TargetYawDeg),
		"tip   " + own.columns("%+.2f", 6, torch.TipForwardM, torch.TipRightM, torch.TipUpM) + " m",
		"error " + layout.Right(s.tipError(), 8) + " " + s.tipGauge(9),
		"joints" + own.columns("%+.0f°", 6, torch.RollDeg, torch.ShoulderDeg, torch.ElbowDeg),
		layout.Spread("markers "+s.markers(), s.countdown(), torchBriefWidth),
		layout.Spread("flame "+s.flame(), "valve "+s.valve(), torchBriefWidth),
	}
}

func (s State) torchRows() []string {
	torch := s.Snapshot.Torch
	own, target := s.torchQuality()
	heater := "heater off"
	if torch.Heater {
		heater = "heater on"
	}
	return []string{
		field("", " forward   right      up"),
		field("target", target.columns("%+.3f", 8, torch.TargetForwardM, torch.TargetRightM, torch.TargetUpM)+" m"),
		field("tip", own.columns("%+.3f", 8, torch.TipForwardM, torch.TipRightM, torch.TipUpM)+" m"),
		field("error", layout.Right(s.tipError(), 8)+" "+s.tipGauge(12)),
		field("facing", target.columns("%+.1f°", 8, torch.TargetYawDeg)),
		field("markers", "  "+s.markers()),
		field("", "    roll   pitch   elbow"),
		field("joints", own.columns("%+.1f°", 8, torch.RollDeg, torch.ShoulderDeg, torch.ElbowDeg)),
		field("flame", s.flame()),
		field("valve", s.valve()),
		field("countdown", cmp.Or(s.countdown(), absent.mark("", layout.Normal))),
		field("cabin", own.number("%.1f°C", torch.CabinC)+"  "+own.mark(heater, layout.Normal)),
	}
}

func (s State) tipError() string {
	_, target := s.torchQuality()
	return target.number("%.1f cm", s.Snapshot.Torch.TipErrorM*100)
}

func (s State) tipGauge(width int) string {
	_, target := s.torchQuality()
	band := fmt.Sprintf(" %.0f cm", view.TipBandM*100)
	errorM := 0.0 // the gauge stands empty, beside a figure that says why
	if target == fresh {
		errorM = s.Snapshot.Torch.TipErrorM
	}
	return fresh.gauge(errorM, view.TipBandM, width) + band
}

func (s State) markers() string {
	torch := s.Snapshot.Torch
	own, target := s.torchQuality()
	if target == absent && own == fresh && torch.Markers == 0 {
		return "not seen"
	}
	age := qualityOf(target == fresh, false) // a stale age would understate itself
	return own.number("%.0f", float64(torch.Markers)) + ", " + age.number("%.2f s", torch.MarkerAgeS)
}

func (s State) flame() string {
	torch := s.Snapshot.Torch
	own, _ := s.torchQuality()
	if torch.Lit {
		return own.mark(fmt.Sprintf("%.0f°C LIT", torch.FlameC), layout.Warning+layout.Strong)
	}
	return own.number("%.0f°C", torch.FlameC)
}

func (s State) valve() string {
	own, _ := s.torchQuality()
	switch torch := s.Snapshot.Torch; {
	case torch.Valve:
		return own.mark("OPEN", layout.Warning+layout.Strong)
	case torch.Latched && s.Snapshot.Armed:
		return own.mark("LATCHED", layout.Alarm)
	case torch.Latched: // as after every disarm
		return own.mark("latched", layout.Normal)
	default:
		return own.mark("shut", layout.Normal)
	}
}

// countdown is the time left to light or to burn, or empty when neither runs.
func (s State) countdown() string {
	own, _ := s.torchQuality()
	switch torch := s.Snapshot.Torch; {
	case torch.Lighting:
		return "light " + own.number("%.0f s", torch.CountdownS)
	case torch.Valve:
		return "burn " + own.number("%.0f s", torch.CountdownS)
	default:
		return ""
	}
}

// drawArm shows the arm from the right, in metres forward and up from the airframe's centre.
func (s State) drawArm(c *drawing.Canvas) {
	const margin, flame = 0.06, 0.035
	torch := s.Snapshot.Torch
	shape := torch.Shape
	base, tip := shape.SkeletonM[0], shape.SkeletonM[len(shape.SkeletonM)-1]
	window := drawing.Window{
		MinX: base[0] - 3*margin, MaxX: base[0] + shape.WorkspaceRadiusM[1] + margin,
		MinY: base[1] - shape.WorkspaceHeightM - margin, MaxY: base[1] + 2*margin,
	}
	for _, node := range shape.SkeletonM {
		window.MinX, window.MaxX = min(window.MinX, node[0]), max(window.MaxX, node[0])
		window.MinY, window.MaxY = min(window.MinY, node[1]), max(window.MaxY, node[1])
	}
	c.Fit(window)
	c.Rect(base[0]-3*margin, base[1], base[0], base[1]+margin, inkFrame)
	drawWorkspace(c, shape)
	if torch.Seen {
		x, y := torch.TargetForwardM, torch.TargetUpM
		c.Line(x, y, x, y-4*margin, inkObject)
		c.Line(x-margin/2, y, x+margin/2, y, inkObject)
	}
	for i, node := range shape.SkeletonM[1:] {
		from := shape.SkeletonM[i]
		c.Line(from[0], from[1], node[0], node[1], inkMoving)
		c.Circle(from[0], from[1], margin/4, inkMoving)
	}
	if torch.Lit {
		c.Circle(tip[0], tip[1]+flame, flame, inkLimit)
	}
}

// drawWorkspace outlines the part of the shell between the base's level and the workspace's floor.
func drawWorkspace(c *drawing.Canvas, shape view.ArmShape) {
	const steps = 12
	base := shape.SkeletonM[0]
	var ends [2][2]float64
	for i, radius := range shape.WorkspaceRadiusM {
		sweep := math.Asin(min(shape.WorkspaceHeightM/radius, 1))
		x, y := base[0]+radius, base[1]
		for step := 1; step <= steps; step++ {
			sin, cos := math.Sincos(sweep * float64(step) / steps)
			nextX, nextY := base[0]+radius*cos, base[1]-radius*sin
			c.DashedLine(x, y, nextX, nextY, inkFrame)
			x, y = nextX, nextY
		}
		ends[i] = [2]float64{x, y}
	}
	c.DashedLine(base[0]+shape.WorkspaceRadiusM[0], base[1], base[0]+shape.WorkspaceRadiusM[1], base[1], inkFrame)
	c.DashedLine(ends[0][0], ends[1][1], ends[1][0], ends[1][1], inkFrame)
}
