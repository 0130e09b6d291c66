package screen

import (
	"fmt"
	"math"

	"falconer/core/device"
	"falconer/tui/layout"
)

// maxListWidth keeps a value near its label in a wide panel.
const maxListWidth = 28

// entry is a row with its label at the left and its value at the right.
func entry(name, value string, width int) string {
	return layout.Spread(name, value, min(width, maxListWidth))
}

func (s State) flightQuality() quality {
	return qualityOf(s.Snapshot.Flight.Known, s.Snapshot.Flight.Stale)
}

func (s State) vehiclePanel() layout.Panel {
	return layout.Panel{Title: "Vehicle", Note: s.flightQuality().note(), Share: 18, Draw: s.vehicleRows}
}

func (s State) vehicleRows(width, _ int) []string {
	snap, q := s.Snapshot, s.flightQuality()
	flight := snap.Flight
	var rows []string
	add := func(name, value string) { rows = append(rows, entry(name, value, width)) }
	switch q {
	case stale:
		add("age", layout.Warning.Bold(fmt.Sprintf("%.1f s old", flight.AgeS)))
	case absent:
		rows = append(rows, layout.Warning.Bold("NO POSITION"))
	}
	add("height", q.number("%.2f m", flight.HeightM))
	add("north", q.number("%.2f m", flight.NorthM))
	add("east", q.number("%.2f m", flight.EastM))
	add("speed", q.number("%.1f m/s", math.Hypot(flight.NorthMps, flight.EastMps)))
	add("climb", q.number("%+.1f m/s", flight.ClimbMps))
	add("heading", q.number("%03.0f°", flight.WholeHeading()))
	add("roll", q.number("%+.1f°", flight.RollDeg))
	add("pitch", q.number("%+.1f°", flight.PitchDeg))
	steering := qualityOf(snap.Setpoint.Steering != device.SteerNone, flight.Stale)
	add("off track", steering.number("%.2f m", snap.Setpoint.TrackingError))
	add("firmware", qualityOf(flight.Firmware != "", false).mark(flight.Firmware, layout.Normal))
	add("control", snap.Variant)
	return rows
}

// vehicleSummary is the first six readings, two to a row if they fit.
func (s State) vehicleSummary(width int) []string {
	const columnWidth = 15
	if width < 2*columnWidth+3 {
		return s.vehicleRows(width, 0)[:6]
	}
	each := min((width-3)/2, maxListWidth)
	rows := s.vehicleRows(each, 0)
	return layout.Beside(rows[:3], each+2, rows[3:6])
}

func (s State) targetPanel() layout.Panel {
	return layout.Panel{Title: "Target", Note: string(s.Snapshot.Target.Kind), Share: 19, Draw: s.targetRows}
}

func (s State) targetRows(width, _ int) []string {
	target := s.Snapshot.Target
	if target.Kind == "" {
		return []string{"none sought"}
	}
	q := qualityOf(target.Seen, s.Silence > 0)
	markers := layout.Warning.Bold("not seen")
	if target.Seen {
		markers = q.number("%.0f", float64(target.Markers)) + ", " + q.number("%.2f s", target.AgeS)
	}
	return []string{
		entry("forward", q.number("%+.3f m", target.ForwardM), width),
		entry("right", q.number("%+.3f m", target.RightM), width),
		entry("up", q.number("%+.3f m", target.UpM), width),
		entry("heading", q.number("%+.1f°", target.HeadingDeg), width),
		entry("markers", markers, width),
		entry("attempt", qualityOf(target.Attempt > 0, false).number("%.0f", float64(target.Attempt)), width),
	}
}
