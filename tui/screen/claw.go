package screen

import (
	"fmt"
	"math"
	"strings"

	"falconer/tui/drawing"
	"falconer/tui/layout"
)

// The widths of the claw's text, in brief and in full.
const clawBriefWidth, clawFullWidth = 22, 30

// The claw modes that have their own drawing.
const perched, hyperextended = "perched", "hyperextended"

// clawQuality returns the quality of the grip's figures and of the legs'. The
// first come from the station's model and the second from the leg board.
func (s State) clawQuality() (grip, legs quality) {
	claw := s.Snapshot.Claw
	return qualityOf(true, s.Silence > 0), qualityOf(claw.HasLegs && !claw.Absent, claw.Stale)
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
	if s.Width < fullWidth || s.Height < fullHeight {
		return s.whole(s.clawPanel())
	}
	grip, legs := s.clawQuality()
	readings := fixedPanel("Claw mode", clawFullWidth+3, s.clawRows())
	readings.Note = legs.note()
	sketch := func(title string, q quality, draw func(*drawing.Canvas)) layout.Panel {
		return layout.Panel{Title: title, Share: (s.Width - readings.Share) / 2, Draw: func(width, height int) []string {
			return q.picture(width, height, draw)
		}}
	}
	claw := sketch("Claw", grip, s.drawClaw)
	if !s.Snapshot.Claw.HasLegs {
		claw.Share *= 2
		return s.whole(readings, claw)
	}
	return s.whole(readings, claw, sketch("Legs", legs, s.drawLegs))
}

func (s State) clawSummary() string {
	if s.Snapshot.Claw == nil {
		return ""
	}
	return field("claw", s.clawMode()+label("  tilt ")+s.tilt())
}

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
		return mode + label(" pose, no grip")
	case claw.Mode == hyperextended:
		return mode
	default:
		return mode + label(" not confirmed")
	}
}

func (s State) tilt() string {
	claw := s.Snapshot.Claw
	return s.flightQuality().number("%.1f", math.Abs(claw.TiltDeg)) + label(fmt.Sprintf("/%.1f°", claw.TiltLimitDeg))
}

func (s State) walked() string {
	claw := s.Snapshot.Claw
	_, legs := s.clawQuality()
	if claw.GoalM == 0 || legs == absent {
		return legs.number("%.2f m", claw.DistanceM)
	}
	return legs.number("%.2f", claw.DistanceM) + label(fmt.Sprintf("/%.2f m", claw.GoalM))
}

func (s State) clawBrief() []string {
	claw := s.Snapshot.Claw
	grip, legs := s.clawQuality()
	squeeze := label("squeeze ") + grip.number("%.0f N", claw.SqueezeN)
	return []string{
		s.clawMode(),
		layout.Spread(fmt.Sprintf("Ø%.0f mm", claw.DiameterMm), squeeze, clawBriefWidth),
		layout.Spread(label("tilt ")+s.tilt(), s.flightQuality().gauge(claw.TiltDeg, claw.TiltLimitDeg, 6), clawBriefWidth),
		layout.Spread(label("gait ")+legs.number("%.0f%%", claw.GaitPct), s.walked(), clawBriefWidth),
		label("hip  L") + legs.columns("%+.0f°", 6, claw.LeftHipDeg) + label("  R") + legs.columns("%+.0f°", 6, claw.RightHipDeg),
		label("knee L") + legs.columns("%+.0f°", 6, claw.LeftKneeDeg) + label("  R") + legs.columns("%+.0f°", 6, claw.RightKneeDeg),
	}
}

func (s State) clawRows() []string {
	claw := s.Snapshot.Claw
	grip, legs := s.clawQuality()
	return []string{
		s.clawMode(),
		"",
		field("perch", fmt.Sprintf("Ø%.0f mm", claw.DiameterMm)),
		field("squeeze", grip.number("%.1f N", claw.SqueezeN)+label(" a claw")),
		field("tilt", s.tilt()),
		field("", s.flightQuality().gauge(claw.TiltDeg, claw.TiltLimitDeg, clawFullWidth-labelWidth-2)),
		field("slips at", qualityOf(claw.SlipDeg > 0, false).number("%.1f°", claw.SlipDeg)),
		"",
		field("gait", legs.number("%.0f%%", claw.GaitPct)),
		field("distance", s.walked()),
		field("support", qualityOf(claw.SupportCm2 > 0, claw.Stale).number("%.0f cm²", claw.SupportCm2)),
		"",
		field("", label("    left   right")),
		field("hip", legs.columns("%+.1f°", 8, claw.LeftHipDeg, claw.RightHipDeg)),
		field("knee", legs.columns("%+.1f°", 8, claw.LeftKneeDeg, claw.RightKneeDeg)),
	}
}
