package screen

import (
	"fmt"
	"math"

	"falconer/core/geom"
	"falconer/core/view"
	"falconer/tui/drawing"
	"falconer/tui/layout"
)

func (s State) gripperQuality() quality {
	return qualityOf(!s.Snapshot.Gripper.Absent, s.Snapshot.Gripper.Stale)
}

func (s State) gripperPage() []layout.Band {
	if s.Snapshot.Gripper == nil {
		return s.notFitted("Gripper")
	}
	jaws := s.jawsPanel()
	jaws.Share = 27
	readings := layout.Panel{Title: "Readings", Note: s.gripperQuality().note(), Share: 20, Draw: s.gripperRows}
	gripper := s.Snapshot.Gripper
	current := s.currentPanel()
	current.Share = 1
	angle := s.plotPanel("Angle", s.gripperQuality().number("%.1f°", gripper.AngleDeg),
		plot{signal: jawAngle, format: "%.0f", most: gripper.MaxDeg, limit: gripper.ContactDeg})
	if s.narrow() {
		return s.column(s.fitted(readings), band(plotRows, current), band(plotRows, angle),
			band(pictureRows, jaws), s.fitted(s.targetPanel()))
	}
	return s.abovePlots(9, []layout.Panel{jaws, readings, s.targetPanel()}, current, angle)
}

func (s State) jawState() string {
	switch gripper := s.Snapshot.Gripper; {
	case gripper.Stale:
		return stale.note()
	case gripper.State == view.JawsJammed || gripper.State == view.JawsEmpty:
		return layout.Alarm.Bold(string(gripper.State))
	case gripper.Held:
		return layout.Good.Bold(string(gripper.State))
	default:
		return layout.Accent.Bold(string(gripper.State))
	}
}

func (s State) gripperSummary() []string {
	return []string{s.jawState(), s.gripperQuality().number("%.1f°", s.Snapshot.Gripper.AngleDeg), s.currentFigures()}
}

func (s State) gripperRows(width, _ int) []string {
	gripper, q := s.Snapshot.Gripper, s.gripperQuality()
	held := "no"
	if gripper.Held {
		held = "yes"
	}
	return []string{
		entry("angle", q.number("%.1f°", gripper.AngleDeg), width),
		entry("contact at", fresh.number("%.1f°", gripper.ContactDeg), width),
		entry("end stop", fresh.number("%.1f°", gripper.MaxDeg), width),
		entry("gap", q.number("%.0f mm", gripper.GapM*1000), width),
		entry("parcel", fresh.number("%.0f mm", gripper.ParcelM*1000), width),
		entry("current", q.number("%.2f A", gripper.CurrentA), width),
		entry("threshold", fresh.number("%.2f A", gripper.ThresholdA), width),
		entry("drive", q.number("%+.0f%%", gripper.Drive*100), width),
		entry("held", q.mark(held, layout.Normal), width),
	}
}

func (s State) jawsPanel() layout.Panel {
	q := s.gripperQuality()
	return layout.Panel{Title: "Gripper angle", Share: 18, Draw: func(width, height int) []string {
		figures := layout.Spread(q.number("%.1f°", s.Snapshot.Gripper.AngleDeg), s.jawState(), width)
		return append([]string{figures}, q.picture(width, height-1, s.drawJaws)...)
	}}
}

// drawJaws shows the gripper from behind. The gap and the parcel's width are to
// scale, in units of half the open gap; the links are schematic.
func (s State) drawJaws(c *drawing.Canvas) {
	const (
		pivot, inset  = 0.36, 0.27
		drop, finger  = 0.6, 0.65 // of an upright arm's end, and from there to its pad
		pad, halfTall = 0.22, 0.36
	)
	gripper, target := s.Snapshot.Gripper, s.Snapshot.Target
	unit := gripper.OpenGapM / 2
	c.Fit(drawing.Window{MinX: -1.3, MaxX: 1.3, MinY: -1.52, MaxY: 0.16})
	c.Rect(-pivot, 0, pivot, 0.16, inkFrame)

	// A parcel that is neither held nor seen is only an outline of where it will be.
	x, y := 0.0, -drop*math.Sin(geom.Radians(gripper.ContactDeg))-finger
	line, ink := c.DashedLine, inkFrame
	if gripper.Held {
		line, ink = c.Line, inkObject
	} else if target.Kind == view.TargetParcel && target.Seen {
		line, ink = c.Line, inkObject
		x, y = x+target.RightM/unit, y+target.UpM/unit
	}
	half := gripper.ParcelM / 2 / unit
	for _, side := range [2]float64{-1, 1} {
		line(x-half, y+side*halfTall, x+half, y+side*halfTall, ink)
		line(x+side*half, y-halfTall, x+side*half, y+halfTall, ink)
	}

	elbow := -drop * math.Sin(geom.Radians(gripper.AngleDeg))
	for _, side := range [2]float64{-1, 1} {
		inner := side * gripper.GapM / 2 / unit
		outer := inner + side*inset
		c.Line(side*pivot, 0, outer, elbow, inkMoving)
		c.Line(outer, elbow, outer, elbow-finger, inkMoving)
		c.Line(outer, elbow-finger, inner, elbow-finger, inkMoving)
		c.Rect(inner, elbow-finger-pad, inner+side*inset/3, elbow-finger+pad, inkMoving)
	}
}

// currentFigures compares the current with its threshold.
func (s State) currentFigures() string {
	gripper, q := s.Snapshot.Gripper, s.gripperQuality()
	relation := " < "
	if gripper.CurrentA >= gripper.ThresholdA {
		relation = layout.Alarm.Bold(" ≥ ")
	}
	return q.number("%.2f A", gripper.CurrentA) + relation + layout.Warning.Paint(fmt.Sprintf("%.2f A", gripper.ThresholdA))
}

func (s State) currentPanel() layout.Panel {
	return layout.Panel{Title: "Current threshold", Note: s.gripperQuality().note(), Share: 22, Draw: s.currentRows}
}

func (s State) currentRows(width, height int) []string {
	threshold := s.Snapshot.Gripper.ThresholdA
	current := plot{signal: jawCurrent, format: "%.2f", most: 1.6 * threshold, limit: threshold}
	return append([]string{s.currentFigures()}, s.plotted(current, width, height-1)...)
}

// Threshold returns the gripper's current threshold, if it can be tuned.
func (s State) Threshold() (view.Tunable, bool) {
	for _, tunable := range s.Snapshot.Tunables {
		if tunable.Key == "gripper.threshold_a" {
			return tunable, true
		}
	}
	return view.Tunable{}, false
}
