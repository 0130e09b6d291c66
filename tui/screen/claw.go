package screen

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"falconer/core/device"
	"falconer/tui/drawing"
	"falconer/tui/layout"
)

// The widths of the claw's text, in brief and in full.
const clawBriefWidth, clawFullWidth = 22, 30

// The claw modes that have their own drawing.
const perched, hyperextended = string(device.ClawsPerched), string(device.ClawsHyperextended)

// clawQuality returns the quality of the grip's figures and of the legs'. The
// first come from the station's model and the second from the leg board.
func (s State) clawQuality() (grip, legs quality) {
	claw := s.Snapshot.Claw
	return s.stationQuality(), qualityOf(claw.HasLegs && !claw.Absent, claw.Stale)
}

func (s State) clawPanel() layout.Panel {
	grip, legs := s.clawQuality()
	draw, q := s.drawClaw, grip
	if claw := s.Snapshot.Claw; claw.Mode == hyperextended && claw.HasLegs {
		draw, q = s.drawLegs, legs
	}
	return layout.Panel{Title: "Claw mode", Note: legs.note(), Share: 35, Draw: func(width, height int) []string {
		if full := s.clawRows(); height >= len(full) && width >= clawFullWidth+16 {
			return q.illustrated(full, clawFullWidth, width, height, draw)
		}
		return q.illustrated(s.clawBrief(), clawBriefWidth, width, height, draw)
	}}
}

func (s State) clawPage() []layout.Band {
	if s.Snapshot.Claw == nil {
		return s.notFitted("Claw")
	}
	grip, legs := s.clawQuality()
	readings := fixedPanel("Claw mode", clawFullWidth+3, s.clawRows())
	readings.Note = legs.note()
	sketch := func(title string, q quality, draw func(*drawing.Canvas)) layout.Panel {
		return layout.Panel{Title: title, Share: max((s.Width-readings.Share)/2, 1), Draw: func(width, height int) []string {
			return q.picture(width, height, draw)
		}}
	}
	claw := s.Snapshot.Claw
	sketches := []layout.Panel{sketch("Claw", grip, s.drawClaw)}
	plots := []layout.Panel{
		s.plotPanel("Tilt", s.tilt(), plot{signal: clawTilt, format: "%.0f", most: 1.5 * claw.TiltLimitDeg, limit: claw.TiltLimitDeg}),
		s.plotPanel("Squeeze", grip.number("%.0f N", claw.SqueezeN), plot{signal: clawSqueeze, format: "%.0f", most: 10}),
	}
	if claw.HasLegs {
		side := sketch("Legs", legs, s.drawLegs)
		side.Note = "left dashed"
		sketches = append(sketches, side)
		hip := plot{signal: leftHip, format: "%.0f", least: -60, most: 30}
		plots = append(plots, s.plotPanel("Left hip", legs.number("%+.0f°", claw.LeftHipDeg), hip))
	} else {
		sketches[0].Share *= 2
	}
	if !s.narrow() {
		return s.abovePlots(len(s.clawRows()), append([]layout.Panel{readings}, sketches...), plots...)
	}
	bands := []layout.Band{s.fitted(readings)}
	for _, panel := range slices.Concat(plots, sketches) {
		bands = append(bands, band(plotRows, panel))
	}
	return s.column(bands...)
}

func (s State) clawSummary() []string { return []string{s.clawMode(), "tilt " + s.tilt()} }

func (s State) clawMode() string {
	claw := s.Snapshot.Claw
	grip, legs := s.clawQuality()
	style := layout.Accent
	if claw.Mode != perched && claw.Mode != hyperextended {
		style = layout.Warning
	}
	mode := grip.mark(strings.ToUpper(claw.Mode), style+layout.Strong)
	switch {
	case claw.Walking:
		return mode + " " + legs.mark("walking", layout.Good)
	case claw.OnPerch:
		return mode + " " + grip.mark("on the perch", layout.Good)
	case claw.Mode == perched:
		return mode + " pose, no grip"
	case claw.Mode == hyperextended:
		return mode
	default:
		return mode + " not confirmed"
	}
}

func (s State) tilt() string {
	claw := s.Snapshot.Claw
	return s.flightQuality().number("%.1f", math.Abs(claw.TiltDeg)) + fmt.Sprintf("/%.1f°", claw.TiltLimitDeg)
}

func (s State) walked() string {
	claw := s.Snapshot.Claw
	_, legs := s.clawQuality()
	if claw.GoalM == 0 || legs == absent {
		return legs.number("%.2f m", claw.DistanceM)
	}
	return legs.number("%.2f", claw.DistanceM) + fmt.Sprintf("/%.2f m", claw.GoalM)
}

func (s State) clawBrief() []string {
	claw := s.Snapshot.Claw
	grip, legs := s.clawQuality()
	squeeze := "squeeze " + grip.number("%.0f N", claw.SqueezeN)
	return []string{
		s.clawMode(),
		layout.Spread(fmt.Sprintf("Ø%.0f mm", claw.DiameterMm), squeeze, clawBriefWidth),
		layout.Spread("tilt "+s.tilt(), s.flightQuality().gauge(claw.TiltDeg, claw.TiltLimitDeg, 6), clawBriefWidth),
		layout.Spread("gait "+legs.number("%.0f%%", claw.GaitPct), s.walked(), clawBriefWidth),
		"hip  L" + legs.columns("%+.0f°", 6, claw.LeftHipDeg) + "  R" + legs.columns("%+.0f°", 6, claw.RightHipDeg),
		"knee L" + legs.columns("%+.0f°", 6, claw.LeftKneeDeg) + "  R" + legs.columns("%+.0f°", 6, claw.RightKneeDeg),
	}
}

func (s State) clawRows() []string {
	claw := s.Snapshot.Claw
	grip, legs := s.clawQuality()
	return []string{
		s.clawMode(),
		field("perch", fmt.Sprintf("Ø%.0f mm", claw.DiameterMm)),
		field("squeeze", grip.number("%.1f N", claw.SqueezeN)+" a claw"),
		field("tilt", s.tilt()),
		field("", s.flightQuality().gauge(claw.TiltDeg, claw.TiltLimitDeg, clawFullWidth-labelWidth-2)),
		field("slips at", qualityOf(claw.SlipDeg > 0, false).number("%.1f°", claw.SlipDeg)),
		field("gait", legs.number("%.0f%%", claw.GaitPct)),
		field("distance", s.walked()),
		field("support", qualityOf(claw.SupportCm2 > 0, claw.Stale).number("%.0f cm²", claw.SupportCm2)),
		field("", "    left   right"),
		field("hip", legs.columns("%+.1f°", 8, claw.LeftHipDeg, claw.RightHipDeg)),
		field("knee", legs.columns("%+.1f°", 8, claw.LeftKneeDeg, claw.RightKneeDeg)),
	}
}
