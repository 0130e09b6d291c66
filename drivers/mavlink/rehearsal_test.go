package mavlink_test

import (
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"falconer/configs"
	"falconer/core/device"
	"falconer/core/profile"
	"falconer/core/safety"
	"falconer/core/testkit"
	"falconer/core/view"
	"falconer/drivers/link"
	"falconer/drivers/mavlink"
	"falconer/drivers/sim/airframe"
	"falconer/drivers/sim/autopilot"
)

// rehearsal joins the driver to the simulated autopilot, 20 ms away.
type rehearsal struct {
	*testing.T
	now      time.Duration
	profile  *profile.Profile
	driver   *mavlink.Driver
	pilot    *autopilot.Autopilot
	body     *airframe.Body
	port     link.Port
	commands device.Commands
	readings device.Readings
	notices  string
	sent     []byte
}

func onBothSimulators(t *testing.T, story func(*rehearsal)) {
	for _, flavour := range []string{"px4", "arducopter"} {
		t.Run(flavour, func(t *testing.T) {
			p, err := configs.LoadProfile(configs.Options{Vehicle: "courier", Sets: []string{"sim.autopilot=" + flavour}})
			testkit.Check(t, err)
			rng := rand.New(rand.NewPCG(1, 1))
			near, far := link.Pipe(20 * ms)
			r := &rehearsal{T: t, profile: p, driver: mavlink.New(p.Autopilot), port: near}
			r.pilot, r.body = autopilot.New(p, far, rng), airframe.New(p, rng)
			r.commands.Flight.Setpoint.Steering = device.SteerVelocity
			r.run(1500 * ms)
			story(r)
		})
	}
}

func (r *rehearsal) run(span time.Duration) {
	for end := r.now + span; r.now < end; r.now += tick {
		r.pilot.Step(r.now, tick.Seconds(), r.body)
		r.port.Receive(r.now, r.driver.Receive)
		r.readings.Notices = nil
		health := r.driver.Report(r.now, &r.readings)
		r.readings.Links = []device.Link{health}
		for _, notice := range r.readings.Notices {
			r.notices += notice.Text + "\n"
		}
		r.driver.Transmit(r.now, &r.commands, func(data []byte) {
			r.sent = append(r.sent, data...)
			r.port.Send(r.now, data)
		})
		r.commands.Flight.Order, r.commands.Parameter = device.OrderNone, device.Parameter{}
	}
}

func (r *rehearsal) order(order device.Order) {
	r.commands.Flight.Order = order
	r.run(time.Second)
}

func (r *rehearsal) set(name string, value float64) {
	r.commands.Parameter = device.Parameter{Name: name, Value: value}
	r.run(100 * ms)
}

// either picks by firmware.
func (r *rehearsal) either(onPX4, onCopter string) string {
	if r.readings.Autopilot.Status.Value.Firmware == device.PX4 {
		return onPX4
	}
	return onCopter
}

func (r *rehearsal) failedChecks() (failed []view.Check) {
	for _, check := range safety.Preflight(r.now, &r.readings, r.profile, true) {
		if !check.OK {
			failed = append(failed, check)
		}
	}
	return failed
}

func (r *rehearsal) wantReady() {
	r.Helper()
	if failed := r.failedChecks(); failed != nil {
		r.Fatalf("pre-flight fails: %+v", failed)
	}
}

func (r *rehearsal) wantNotice(part string) {
	r.Helper()
	if !strings.Contains(r.notices, part) {
		r.Fatalf("no notice says %q:\n%s", part, r.notices)
	}
}
