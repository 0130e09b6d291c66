package screen

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/spatial/r2"

	"falconer/core/geom"
	"falconer/core/view"
	"falconer/tui/drawing"
	"falconer/tui/layout"
)

// MostZoom bounds [Place.Zoom] each way.
const MostZoom = 6

func (s State) mapPage() []layout.Band {
	const legendWidth = 25
	centre, reach := s.mapWindow()
	chart := layout.Panel{Title: "Map, north up", Note: s.flightQuality().note(), Share: max(s.Width-legendWidth, 1)}
	chart.Draw = func(width, height int) []string {
		// A cell is twice as high as it is wide.
		cellM := 2 * reach / float64(min(width, 2*(height-1)))
		rows := s.stationQuality().picture(width, height-1, func(c *drawing.Canvas) {
			c.Fit(drawing.Window{MinX: centre.X - reach, MaxX: centre.X + reach, MinY: centre.Y - reach, MaxY: centre.Y + reach})
			s.drawMap(c, cellM)
		})
		return append(rows, scaleBar(cellM, width))
	}
	legend := layout.Panel{Title: "Legend", Share: legendWidth, Draw: s.legendRows}
	if s.narrow() {
		return s.column(band(max(s.contentRows(2)-4, pictureRows), chart), s.fitted(legend))
	}
	return s.whole(chart, legend)
}

func scaleBar(cellM float64, width int) string {
	lengthM := roundedUp(8 * cellM)
	cells := math.Round(lengthM / cellM)
	if fits := cells >= 2 && cells < float64(width); !fits {
		return ""
	}
	return "├" + string(slices.Repeat([]rune{'─'}, int(cells)-1)) + "┤" + fmt.Sprintf(" %.3g m", lengthM)
}

func site(phase view.Phase) r2.Vec { return r2.Vec{X: phase.EastM, Y: phase.NorthM} }

func (s State) vehiclePlace() r2.Vec {
	return r2.Vec{X: s.Snapshot.Flight.EastM, Y: s.Snapshot.Flight.NorthM}
}

// mapWindow returns a square round the plan or, zoomed in, round the vehicle.
// It moves in steps, since each move redraws the whole map.
func (s State) mapWindow() (centre r2.Vec, reach float64) {
	const leastReachM, margin = 3, 1.15
	var low, high r2.Vec
	include := func(at r2.Vec) {
		low, high = r2.Vec{X: min(low.X, at.X), Y: min(low.Y, at.Y)}, r2.Vec{X: max(high.X, at.X), Y: max(high.Y, at.Y)}
	}
	for _, phase := range s.Snapshot.Phases {
		include(site(phase))
	}
	centre = r2.Scale(0.5, r2.Add(low, high))
	reach = max((high.X-low.X)/2, (high.Y-low.Y)/2, leastReachM) * margin
	moving := []r2.Vec{s.vehiclePlace()}
	if carrier := s.Snapshot.Carrier; carrier != nil {
		moving = append(moving, r2.Vec{X: carrier.EastM, Y: carrier.NorthM})
	}
	for _, at := range moving {
		if away := max(math.Abs(at.X-centre.X), math.Abs(at.Y-centre.Y)); away > reach {
			reach = roundedUp(away)
		}
	}
	reach = math.Ldexp(reach, -s.Zoom)
	if s.Zoom > 0 {
		centre = r2.Vec{X: math.Round(moving[0].X/reach) * reach, Y: math.Round(moving[0].Y/reach) * reach}
	}
	return centre, reach
}

func (s State) drawMap(c *drawing.Canvas, cellM float64) {
	snap := s.Snapshot
	if snap.Map.FenceRadiusM > 0 {
		c.Circle(0, 0, snap.Map.FenceRadiusM, inkExcess)
	}
	var from r2.Vec
	for _, phase := range snap.Phases {
		c.DashedLine(from.X, from.Y, phase.EastM, phase.NorthM, inkFrame)
		from = site(phase)
	}
	if s.History != nil {
		track := s.History.track
		for i := 1; i < len(track); i++ {
			c.Line(track[i-1].X, track[i-1].Y, track[i].X, track[i].Y, inkMoving)
		}
	}
	// Phases may share a site, which takes the number of the first.
	for i, phase := range snap.Phases {
		first := slices.IndexFunc(snap.Phases, func(p view.Phase) bool { return r2.Norm(r2.Sub(site(p), site(phase))) < 2*cellM })
		if first == i && r2.Norm(site(phase)) > cellM {
			c.Label(phase.EastM, phase.NorthM, fmt.Sprint(i+1), inkLabel)
		}
	}
	c.Label(0, 0, "H", inkLabel)
	if carrier := snap.Carrier; carrier != nil {
		c.Label(carrier.EastM, carrier.NorthM, "C", inkLabel)
	}
	if !snap.Flight.Known {
		return
	}
	here := s.vehiclePlace()
	east, north := math.Sincos(geom.Radians(snap.Flight.HeadingDeg))
	c.Line(here.X, here.Y, here.X+3*cellM*east, here.Y+3*cellM*north, inkLimit)
	if target := snap.Target; target.Seen {
		c.Label(here.X+target.ForwardM*east+target.RightM*north, here.Y+target.ForwardM*north-target.RightM*east, "T", inkLabel)
	}
	c.Label(here.X, here.Y, "@", inkVehicle)
}

func (s State) legendRows(width, _ int) []string {
	const sameSiteM = 0.5
	snap, q := s.Snapshot, s.flightQuality()
	fromHome := r2.Norm(s.vehiclePlace())
	row := func(sign, name, value string) string { return entry(layout.Strong.Paint(sign)+" "+name, value, width) }
	rows := []string{
		row("@", "height", q.number("%.1f m", snap.Flight.HeightM)),
		row("H", "home", q.number("%.1f m", fromHome)),
		row("T", cmp.Or(string(snap.Target.Kind), "target"),
			qualityOf(snap.Target.Seen, s.Silence > 0).number("%.2f m", math.Hypot(snap.Target.ForwardM, snap.Target.RightM))),
	}
	if carrier := snap.Carrier; carrier != nil {
		load := "empty"
		if carrier.Holding {
			load = "holding"
		}
		heard := qualityOf(true, carrier.Stale)
		rows = append(rows, row("C", "carrier", heard.number("%.1f m", carrier.RangeM)), row(" ", "", heard.mark(load, layout.Normal)))
	}
	if fence := snap.Map; fence.FenceRadiusM > 0 {
		rows = append(rows, row(" ", "to fence", q.number("%.0f m", fence.FenceRadiusM-fromHome)),
			row(" ", "to ceiling", q.number("%.0f m", fence.FenceCeilingM-snap.Flight.HeightM)))
	}
	rows = append(rows, "solid: track", "dashed: plan", "ring: fence", "")
	var previous r2.Vec
	listing := false // the phases at home need no number
	for i, phase := range snap.Phases {
		switch moved := r2.Norm(r2.Sub(site(phase), previous)) > sameSiteM; {
		case moved:
			rows, listing = append(rows, layout.Fit(layout.Strong.Paint(fmt.Sprint(i+1)), 3)+phase.Name), true
		case listing:
			rows[len(rows)-1] = layout.Join([]string{rows[len(rows)-1], phase.Name}, ", ", width)
		}
		previous = site(phase)
	}
	return rows
}
