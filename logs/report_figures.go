package logs

import (
	"math"
	"time"

	"falconer/core/view"
	"falconer/logs/internal/chart"
)

const (
	centimetres = 100
	// hoverBandM is the hover error that the torch paper reports staying within.
	hoverBandM = 0.1
	// afterglow is how long a payload's plots go on once it is idle.
	afterglow = 3 * time.Second
	maxPlaces = 24
)

// figure is one plot of a report, as it fills.
type figure struct {
	title string  // with the unit
	topic string  // of the stream that it is drawn from
	least float64 // the smallest height worth showing
	lines []*chart.Line
}

// figureGroup is the figures of one section.
type figureGroup struct {
	title   string
	figures []*figure
}

func (f *figure) of(names ...string) *figure {
	for _, name := range names {
		f.lines = append(f.lines, &chart.Line{Name: name})
	}
	return f
}

func (f *figure) against(limit string) *figure {
	f.lines = append(f.lines, &chart.Line{Name: limit, Limit: true})
	return f
}

// add takes a value for each line in turn.
func (f *figure) add(at time.Duration, values ...float64) {
	for i, value := range values {
		f.lines[i].Add(at.Seconds(), value)
	}
}

// activity tells when a payload is at work, so that its plots leave out the rest of the run.
type activity struct{ until time.Duration }

func (a *activity) shows(at time.Duration, working bool) bool {
	if working {
		a.until = at + afterglow
	}
	return at < a.until
}

// place is where on the path something happened.
type place struct {
	name          string
	eastM, northM float64
}

// plotter fills a report's figures during a scan.
type plotter struct {
	span Span

	sections                               []figureGroup // in the page's order
	height, tracking, attitude             *figure
	parcel, jaws, current                  *figure
	torch, tip, hover, flame               *figure
	perch, tilt, gait, walked, walkingTilt *figure

	path, carrier chart.Line
	places        []place

	status                  view.Status
	flight                  view.Flight
	setpoint                view.Setpoint
	sought                  view.TargetKind // the target's kind
	held, lighting, perched bool
	reaching                bool // the arm follows a torch
	alarms                  int
	gripping, burning       activity
}

func newPlotter(span Span) *plotter {
	p := &plotter{span: span, path: chart.Line{Name: "vehicle"}, carrier: chart.Line{Name: "carrier"}}
	begin := func(title string) { p.sections = append(p.sections, figureGroup{title: title}) }
	add := func(title, topic string, least float64) *figure {
		f, group := &figure{title: title, topic: topic, least: least}, &p.sections[len(p.sections)-1]
		group.figures = append(group.figures, f)
		return f
	}
	begin("Flight")
	p.height = add("Height, m", Flight.topic, 1).of("vehicle", "carrier")
	p.tracking = add("Tracking error, cm", Setpoint.topic, 5).of("distance from the reference")
	p.attitude = add("Tilt, °", Flight.topic, 5).of("roll", "pitch")
	begin("Gripper")
	p.parcel = add("Parcel from the jaws, cm", Target.topic, 10).of("forward", "right", "up")
	p.jaws = add("Jaw angle, °", Gripper.topic, 10).of("jaws").against("expected contact")
	p.current = add("Motor current, A", Gripper.topic, 0.5).of("current").against("threshold")
	begin("Torch")
	p.torch = add("Fire point from the tip, cm", Target.topic, 10).of("forward", "right", "up")
	p.tip = add("Tip error while lighting, cm", Torch.topic, 1).of("worst axis").against("the torch paper's band")
	p.hover = add("Hover error while lighting, cm", Setpoint.topic, 1).of("distance").against("the torch paper's band")
	p.flame = add("Flame, °C", Torch.topic, 100).of("thermocouple")
	begin("Perch")
	p.perch = add("Perch from the claws, cm", Target.topic, 10).of("forward", "right", "up")
	p.tilt = add("Tilt at the perch, °", Claw.topic, 2).of("tilt").against("limit")
	begin("Walk")
	p.gait = add("Gait, °", Claw.topic, 10).of("left hip", "left knee", "right hip", "right knee")
	p.walkingTilt = add("Tilt while walking, °", Claw.topic, 2).of("tilt").against("limit")
	p.walked = add("Distance walked, m", Claw.topic, 0.1).of("by the gait").against("goal")
	return p
}

// handler decodes no samples from before the span.
func (p *plotter) handler(c *channel) handler {
	subscriptions := []Subscription{Status.Each(func(_ time.Duration, status view.Status) { p.status = status })}
	for _, samples := range []Subscription{
		Flight.Each(p.takeFlight), Carrier.Each(p.takeCarrier), Setpoint.Each(p.takeSetpoint), Target.Each(p.takeTarget),
		Gripper.Each(p.takeGripper), Torch.Each(p.takeTorch), Claw.Each(p.takeClaw), Alarms.Each(p.takeAlarms),
	} {
		subscriptions = append(subscriptions, samples.only(func(r *record) bool { return p.span.holds(r.at) }))
	}
	return handlerOf(c, subscriptions...)
}

// mark names the vehicle's place if a state has just begun.
func (p *plotter) mark(name string, begun bool) {
	if begun && p.flight.Known && len(p.places) < maxPlaces {
		p.places = append(p.places, place{name: name, eastM: p.flight.EastM, northM: p.flight.NorthM})
	}
}

func (p *plotter) takeAlarms(_ time.Duration, alarms []view.Alarm) {
	p.mark("alarm", len(alarms) > p.alarms)
	p.alarms = len(alarms)
}

func (p *plotter) takeFlight(at time.Duration, f view.Flight) {
	onBench := p.status.Bench && !p.status.Armed && !p.status.Recording
	if onBench || f.Stale || !f.Known {
		return
	}
	p.height.add(at, f.HeightM)
	p.attitude.add(at, f.RollDeg, f.PitchDeg)
	// Being carried out and back is no part of the path.
	if p.status.Running || p.status.Armed || p.status.Recording {
		first := !p.flight.Known
		p.flight = f
		p.mark("start", first)
		p.path.AddPoint(chart.Point{TimeS: at.Seconds(), X: f.EastM, Y: f.NorthM})
	}
}

func (p *plotter) takeCarrier(at time.Duration, c view.Carrier) {
	if c != (view.Carrier{}) && !c.Stale {
		p.carrier.AddPoint(chart.Point{TimeS: at.Seconds(), X: c.EastM, Y: c.NorthM})
		p.height.lines[1].Add(at.Seconds(), c.HeightM)
	}
}

func (p *plotter) takeSetpoint(at time.Duration, s view.Setpoint) {
	p.setpoint = s
	if follows(s) {
		p.tracking.add(at, centimetres*s.TrackingError)
	}
}

func (p *plotter) takeTarget(at time.Duration, t view.Target) {
	p.sought = t.Kind
	var offsets *figure
	switch {
	case t.Kind == view.TargetParcel:
		offsets = p.parcel
	case t.Kind == view.TargetPerch:
		offsets = p.perch
	case t.Kind == view.TargetTorch && p.reaching:
		offsets = p.torch
	}
	if t.Seen && offsets != nil {
		offsets.add(at, centimetres*t.ForwardM, centimetres*t.RightM, centimetres*t.UpM)
	}
}

func (p *plotter) takeGripper(at time.Duration, g view.Gripper) {
	if g.Stale {
		return
	}
	p.mark("grab", g.Held && !p.held)
	p.mark("let go", p.held && !g.Held)
	p.held = g.Held
	if p.gripping.shows(at, g.Drive != 0 || g.Held || p.sought == view.TargetParcel) {
		p.jaws.add(at, g.AngleDeg, g.ContactDeg)
		p.current.add(at, g.CurrentA, g.ThresholdA)
	}
}

func (p *plotter) takeTorch(at time.Duration, t view.Torch) {
	if t.Stale {
		return
	}
	p.mark("lighting", t.Lighting && !p.lighting)
	p.lighting, p.reaching = t.Lighting, t.Arm == view.ArmTracking
	if t.Lighting && t.Seen {
		p.tip.add(at, centimetres*t.TipErrorM, centimetres*view.TipBandM)
	}
	if t.Lighting && follows(p.setpoint) {
		p.hover.add(at, centimetres*p.setpoint.TrackingError, centimetres*hoverBandM)
	}
	if p.burning.shows(at, p.reaching || t.Valve || t.Lit) {
		p.flame.add(at, t.FlameC)
	}
}

func (p *plotter) takeClaw(at time.Duration, c view.Claw) {
	p.mark("perch", c.OnPerch && !p.perched)
	p.perched = c.OnPerch
	if c.OnPerch || p.sought == view.TargetPerch {
		p.tilt.add(at, math.Abs(c.TiltDeg), c.TiltLimitDeg)
	}
	if c.Walking && !c.Stale {
		p.gait.add(at, c.LeftHipDeg, c.LeftKneeDeg, c.RightHipDeg, c.RightKneeDeg)
		p.walkingTilt.add(at, math.Abs(c.TiltDeg), c.TiltLimitDeg)
		p.walked.add(at, c.DistanceM, c.GoalM)
	}
}
