package parcel

import (
	"time"

	"falconer/core/geom"
	"falconer/core/task"
	"falconer/core/view"
)

// Show implements [task.Payload].
func (p *Payload) Show(t *task.Tick, snapshot *view.Snapshot) {
	g, settings := p.gripper, p.vehicle.Gripper
	snapshot.Gripper = &view.Gripper{
		Absent: !t.Readings.Gripper.Present, Stale: !g.Fresh, State: g.State(), Held: g.loaded(), Drive: g.drive,
		AngleDeg: geom.Degrees(g.Reading.Angle), ContactDeg: geom.Degrees(g.contact), MaxDeg: settings.MaxDeg,
		GapM: g.Gap(), OpenGapM: settings.Linkage().Gap(0), ParcelM: p.vehicle.Parcel.WidthM,
		CurrentA: g.Reading.Current, ThresholdA: settings.ThresholdA,
	}
	snapshot.Carrier = p.showCarrier(t, snapshot.Flight)
	snapshot.CurrentA = p.trace.peaks
	if p.seeking() {
		snapshot.Target = p.descent.Show(t, view.TargetParcel)
	}
}

// showCarrier places the carrier by where the snapshot has the vehicle. It is nil until one is heard.
func (p *Payload) showCarrier(t *task.Tick, own view.Flight) *view.Carrier {
	c := &p.carrier
	if !c.known {
		return nil
	}
	away := c.position.Sub(t.Vehicle().Position)
	return &view.Carrier{
		Stale: !c.live, Holding: !c.taken, RangeM: away.Norm(),
		NorthM: own.NorthM + away.X, EastM: own.EastM + away.Y, HeightM: own.HeightM - away.Z,
	}
}

// trace keeps the recent current for the plot. It only ever appends, so a
// snapshot can share its slice.
type trace struct {
	peaks []float64
	peak  float64
	from  time.Duration
}

func (r *trace) add(now time.Duration, current float64) {
	const kept = 400
	r.peak = max(r.peak, current)
	if (now - r.from).Seconds() >= view.TraceStepS {
		r.peaks = append(r.peaks[max(0, len(r.peaks)-kept+1):], r.peak)
		r.peak, r.from = 0, now
	}
}
