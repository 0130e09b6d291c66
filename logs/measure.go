package logs

import (
	"context"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"falconer/core/geom"
	"falconer/core/view"
)

// maxLightingSamples is well over the longest lighting.
const maxLightingSamples = 10_000

// Metric is a figure that a run may yield. Each is the station's own estimate.
type Metric struct {
	Name  string // with its unit, for files
	Label string // for people
	// Unit is the one shown to people, of which Scale make one of Name's.
	Unit     string
	Scale    float64
	Decimals int
	// ofSuccess says that the figure means nothing for a run that failed.
	ofSuccess bool
}

// The metrics. Where a run has several of a kind, the largest stands.
var (
	missionTime = Metric{Name: "mission_time_s", Label: "time", Unit: "s", Scale: 1, Decimals: 1, ofSuccess: true}
	lightTime   = Metric{Name: "light_time_s", Label: "lighting", Unit: "s", Scale: 1, Decimals: 1, ofSuccess: true}
	trackingRMS = Metric{Name: "tracking_rms_m", Label: "tracking RMS", Unit: "cm", Scale: 100, Decimals: 1}
	grabError   = Metric{Name: "grab_error_m", Label: "grab error", Unit: "cm", Scale: 100, Decimals: 1}
	attempts    = Metric{Name: "attempts", Label: "attempts", Scale: 1, Decimals: 1}
	tipP95      = Metric{Name: "tip_p95_m", Label: "tip p95", Unit: "cm", Scale: 100, Decimals: 1}
	hoverP95    = Metric{Name: "hover_p95_m", Label: "hover p95", Unit: "cm", Scale: 100, Decimals: 1}
	perchTilt   = Metric{Name: "tilt_deg", Label: "perch tilt", Unit: "°", Scale: 1, Decimals: 1}
	walkSpeed   = Metric{Name: "speed_mps", Label: "walk", Unit: "cm/s", Scale: 100, Decimals: 1}
)

// Metrics returns every metric, in the order for showing them.
func Metrics() []Metric {
	return []Metric{missionTime, lightTime, trackingRMS, grabError, attempts, tipP95, hoverP95, perchTilt, walkSpeed}
}

// Format words a value in the unit for people, without naming that unit.
func (m Metric) Format(value float64) string {
	text := strconv.FormatFloat(value*m.Scale, 'f', m.Decimals, 64)
	if m.Unit == "" { // a count
		return strings.TrimSuffix(text, ".0")
	}
	return text
}

// Measures is what a run measured, and what its log's two ends do not say of its settings.
type Measures struct {
	// Values has the metrics that apply. Only a success has times.
	Values map[Metric]float64
	// Tuned has the values in turn, while the mission ran, of each setting that was not always the profile's.
	Tuned map[string][]float64
	// MissionText is as in [Summary].
	MissionText string
}

// Measure reads the whole log, and decodes only what the metrics need.
func (l *Log) Measure(ctx context.Context) (Measures, error) {
	m, missionText := newMeasurer(), l.MissionText
	err := l.scan(ctx, &router{subscribe: subscriberOf(m.handler), metadata: missionInto(&missionText)})
	measures := m.finish(l.Result())
	measures.MissionText = missionText
	return measures, err
}

// measurer takes the measures during a scan.
type measurer struct {
	Measures
	status   view.Status
	statusAt time.Duration
	tunables []view.Tunable
	working  time.Duration

	setpoint view.Setpoint
	squares  float64 // of the tracking error
	steered  int

	target view.Target
	held   bool

	lighting      bool
	lightingSince time.Duration
	tip, hover    []float64

	walking   bool
	walkSince time.Duration
	walkedM   float64
	walkedFor time.Duration
}

func newMeasurer() *measurer {
	return &measurer{Measures: Measures{Values: map[Metric]float64{}, Tuned: map[string][]float64{}}}
}

func (m *measurer) handler(c *channel) handler {
	return handlerOf(c,
		Status.Each(m.takeStatus), Tunables.Each(m.takeTunables),
		Setpoint.Each(m.takeSetpoint).only(func(*record) bool { return m.status.Flying }),
		Target.Each(m.takeTarget).whileSet("seen"),
		Gripper.Each(m.takeGripper).whileSet("held"),
		Torch.Each(m.takeTorch).whileSet("lighting"),
		Claw.Each(m.takeClaw).whileSet("on_perch", "walking"),
	)
}

func (m *measurer) keepLargest(metric Metric, value float64) {
	if geom.Finite(value * value) { // a mean and a deviation must stay finite too
		m.Values[metric] = max(m.Values[metric], value)
	}
}

func (m *measurer) takeStatus(at time.Duration, status view.Status) {
	if status.Running && !m.status.Running && m.working > 0 {
		// An older log may begin with the end of the mission before.
		fresh := newMeasurer()
		fresh.tunables, fresh.held = m.tunables, m.held
		*m = *fresh
	}
	if was := m.status; was.Running && !was.Waiting && !was.Holding {
		m.working += at - m.statusAt
	}
	m.status, m.statusAt = status, at
	m.noteTuning()
}

func (m *measurer) takeTunables(_ time.Duration, tunables []view.Tunable) {
	m.tunables = tunables
	m.noteTuning()
}

func (m *measurer) noteTuning() {
	if !m.status.Running {
		return
	}
	for _, tunable := range m.tunables {
		m.Tuned[tunable.Key] = slices.Compact(append(m.Tuned[tunable.Key], tunable.Value))
	}
}

// follows reports whether the vehicle had a reference. The error is exactly
// zero without one, as in the autopilot's own landing.
func follows(setpoint view.Setpoint) bool { return setpoint.TrackingError > 0 }

func (m *measurer) takeSetpoint(_ time.Duration, setpoint view.Setpoint) {
	m.setpoint = setpoint
	if follows(setpoint) {
		m.squares += setpoint.TrackingError * setpoint.TrackingError
		m.steered++
	}
}

func (m *measurer) takeTarget(_ time.Duration, target view.Target) {
	m.target = target
	if target.Attempt > 0 {
		m.keepLargest(attempts, float64(target.Attempt))
	}
}

func (m *measurer) takeGripper(_ time.Duration, gripper view.Gripper) {
	if t := m.target; gripper.Held && !m.held && t.Seen {
		m.keepLargest(grabError, math.Hypot(math.Hypot(t.ForwardM, t.RightM), t.UpM))
	}
	m.held = gripper.Held
}

func (m *measurer) takeTorch(at time.Duration, torch view.Torch) {
	switch {
	case torch.Lighting && !m.lighting:
		m.lightingSince = at
	case m.lighting && !torch.Lighting:
		m.keepLargest(lightTime, (at - m.lightingSince).Seconds())
		m.endLighting()
	}
	m.lighting = torch.Lighting
	if !m.lighting {
		return
	}
	if torch.Seen && len(m.tip) < maxLightingSamples {
		m.tip = append(m.tip, torch.TipErrorM)
	}
	if m.status.Flying && follows(m.setpoint) && len(m.hover) < maxLightingSamples {
		m.hover = append(m.hover, m.setpoint.TrackingError)
	}
}

func (m *measurer) endLighting() {
	for metric, samples := range map[Metric][]float64{tipP95: m.tip, hoverP95: m.hover} {
		if len(samples) > 0 {
			slices.Sort(samples)
			m.keepLargest(metric, geom.Percentile(samples, 95))
		}
	}
	m.tip, m.hover = m.tip[:0], m.hover[:0]
}

func (m *measurer) takeClaw(at time.Duration, claw view.Claw) {
	if claw.OnPerch {
		m.keepLargest(perchTilt, math.Abs(claw.TiltDeg))
	}
	switch {
	case claw.Walking && !m.walking:
		m.walkSince = at
	case claw.Walking:
		m.walkedM, m.walkedFor = math.Abs(claw.DistanceM), at-m.walkSince
	default:
		m.endWalk()
	}
	m.walking = claw.Walking
}

func (m *measurer) endWalk() {
	if m.walkedFor > 0 {
		m.keepLargest(walkSpeed, m.walkedM/m.walkedFor.Seconds())
	}
}

func (m *measurer) finish(result Verdict) Measures {
	m.endLighting()
	m.endWalk()
	for _, tunable := range m.tunables {
		if slices.Equal(m.Tuned[tunable.Key], []float64{tunable.ProfileValue}) {
			delete(m.Tuned, tunable.Key)
		}
	}
	if m.working > 0 && !m.status.Running {
		m.keepLargest(missionTime, m.working.Seconds())
	}
	if m.steered > 0 {
		m.keepLargest(trackingRMS, math.Sqrt(m.squares/float64(m.steered)))
	}
	maps.DeleteFunc(m.Values, func(metric Metric, _ float64) bool { return metric.ofSuccess && result != Success })
	return m.Measures
}

// InTurn words the values that a setting had during a run, such as "4 then 4.5".
func InTurn(values []float64) string {
	const most = 4
	var words []string
	for _, value := range values {
		words = append(words, fmt.Sprint(value))
	}
	if len(words) > most {
		words = slices.Replace(words, most-2, len(words)-1, fmt.Sprintf("%d others", len(words)-most+1))
	}
	return strings.Join(words, " then ")
}
