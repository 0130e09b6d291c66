package trials

import (
	"math"
	"testing"
	"time"

	"github.com/bluenviron/gomavlib/v3/pkg/dialects/common"
	"github.com/bluenviron/gomavlib/v3/pkg/message"

	"falconer/core/device"
	navigation "falconer/core/flight"
	"falconer/core/geom"
	"falconer/core/view"
	"falconer/drivers/mavlink"
)

// These stories are played against recordings of PX4 SIH and ArduCopter SITL.
// A recording does not obey, so the operator asks for each thing when the
// recorded one did, and nothing here depends on what the setpoints hold.

const steersByReceiver = "steering by its satellite receiver"

func TestRealFirmwareRefusesToArmInWords(t *testing.T) {
	reasons := map[device.Firmware]string{
		device.PX4:        "the compass count is 1, but SYS_HAS_MAG asks for 3",
		device.ArduCopter: "Battery 1 below minimum arming voltage",
	}
	onBothRecordings(t, "takeover", "parcel", func(r *rehearsal, firmware device.Firmware) {
		r.untilSetpoints()
		r.ask(view.Arm)
		r.wait(3 * time.Second)
		r.expect(r.status().Outcome == "the autopilot did not arm" && !r.status().Armed, "the run to have ended")
		r.expect(r.said(string(firmware)+" refused the command") && r.said(reasons[firmware]), "the refusal and its reason")

		refusedAt := r.now
		r.refused(view.Arm, reasons[firmware])
		r.untilSetpoints() // by when the fault has been mended
		r.expect(r.commandedSince(refusedAt) == 0, "no second attempt unasked")
		r.expect(r.status().Ready, "readiness")
	})
}

func TestATakeOverOnRealFirmwareSilencesTheStation(t *testing.T) {
	pilotModes := map[device.Firmware]struct {
		name   string
		number uint32
	}{device.PX4: {"Position", 3 << 16}, device.ArduCopter: {"Loiter", 5}}
	onBothRecordings(t, "takeover", "parcel", func(r *rehearsal, firmware device.Firmware) {
		r.untilSetpoints()
		r.wait(3 * time.Second) // past the refusal
		r.takeOff()

		mode := pilotModes[firmware]
		takenAt := r.when(r.recording.telemetry, "the take-over", func(msg message.Message) bool {
			switch m := msg.(type) {
			case *common.MessageHeartbeat:
				return m.CustomMode == mode.number
			case *common.MessageCurrentMode:
				return m.CustomMode == mode.number
			}
			return false
		})
		r.wait(takenAt - r.now)
		r.expect(r.commandedSince(takenAt-time.Second) > 40, "the station to have been steering")
		r.expect(r.status().TakenOver && r.said("switched to "+mode.name), "the take-over on the tick that tells of it")
		r.staysSilentUntilResume(takenAt)
	})
}

// The station before this one was killed in flight, some seconds earlier.
func TestARestartOverRealFirmwareSendsNothing(t *testing.T) {
	leftIn := map[device.Firmware]string{device.PX4: "Hold", device.ArduCopter: "Guided"}
	onBothRecordings(t, "restart", "parcel", func(r *rehearsal, firmware device.Firmware) {
		r.wait(2 * time.Second)
		status := r.status()
		r.expect(status.Flying && status.TakenOver && status.Mission == view.MissionManual, "a flying vehicle that is not the station's")
		r.expect(r.flightView().Mode == leftIn[firmware], "the mode %s", leftIn[firmware])
		r.staysSilentUntilResume(0)
		r.refused(view.Return, "the arming point is unknown")
		r.land()
	})
}

func TestRealFlightsRaiseNoFalseAlarm(t *testing.T) {
	for _, name := range []string{"parcel", "get-fire"} {
		t.Run(name, func(t *testing.T) {
			onBothRecordings(t, name, name, func(r *rehearsal, firmware device.Firmware) {
				var farthest float64
				r.takeOff()
				r.eachTick = func() {
					snapshot := r.snapshot()
					r.expect(len(snapshot.Alarms) == 0, "no alarm, but %+v", snapshot.Alarms)
					r.expect(!snapshot.TakenOver && !snapshot.Flight.Stale, "the station to keep steering")
					farthest = max(farthest, math.Hypot(snapshot.Flight.NorthM, snapshot.Flight.EastM))
				}
				r.land()
				r.expect(farthest > 2, "a flight, not one of %.1f m", farthest)
				r.expect(r.status().Outcome == "landed on request", "the landing to end the run")
				r.expect(r.said(steersByReceiver) == (firmware == device.PX4), "the receiver to be steered by on PX4 alone")
			})
		})
	}
}

func TestTheReceiverIsNearerTheTruthThanPX4sEstimate(t *testing.T) {
	onBothRecordings(t, "parcel", "parcel", func(r *rehearsal, firmware device.Firmware) {
		navigator := navigation.NewNavigator()
		var armedAt mavlink.Truth
		var origin geom.Vec3
		var ours, theirs, samples float64 // sums of squares, and their number
		r.eachTick = func() {
			autopilot, truth := &r.readings.Autopilot, r.vehicle.Autopilot().Truth()
			r.expect(navigator.Update(r.now, autopilot) == geom.Vec3{}, "no jump")
			if !autopilot.Status.Value.Armed {
				armedAt, origin = truth.Value, navigator.State.Position
			}
			if !navigator.State.ByReceiver {
				return
			}
			actual := origin.Add(armedAt.Place.OffsetTo(truth.Value.Place)).Add(geom.Down(armedAt.Altitude - truth.Value.Altitude))
			actual = actual.AddScaled(truth.Value.Velocity, (r.now - truth.At).Seconds())
			motion := autopilot.Motion
			estimated := motion.Value.Position.AddScaled(motion.Value.Velocity, (r.now - motion.At).Seconds())
			ours += math.Pow(navigator.State.Position.Sub(actual).Norm(), 2)
			theirs += math.Pow(estimated.Sub(actual).Norm(), 2)
			samples++
		}
		r.playOut()
		if firmware == device.ArduCopter {
			r.expect(samples == 0, "ArduCopter's own estimate to be kept")
			return
		}
		ours, theirs = math.Sqrt(ours/samples), math.Sqrt(theirs/samples)
		r.t.Logf("for %.0f s: %.3f m rms by the receiver, %.3f m by PX4's estimate", samples/100, ours, theirs)
		r.expect(samples > 4000, "the receiver to be steered by for most of the flight")
		r.expect(ours < theirs/2, "less than half the error")
	})
}

// takeOff leaves the station steering, at the gate after its take-off.
func (r *rehearsal) takeOff() {
	r.t.Helper()
	r.untilSetpoints()
	r.ask(view.Arm)
	r.until("arming", func(now view.Status) bool { return now.Armed || r.recording.ended() })
	r.ask(view.Next)
}

// staysSilentUntilResume ends with the station holding the vehicle again.
func (r *rehearsal) staysSilentUntilResume(since time.Duration) {
	r.t.Helper()
	for _, verb := range []view.Verb{view.Next, view.Hold, view.Land} {
		r.refused(verb, "confirm resume")
	}
	r.untilSetpoints()
	r.expect(r.now-since > 5*time.Second && r.commandedSince(since) == 0, "silence, not %d frames", r.commandedSince(since))
	r.ask(view.Resume)
	r.wait(3 * time.Second)
	r.expect(r.status().Holding && !r.status().TakenOver && r.commandedSince(r.now-time.Second) > 40, "the station to hold the vehicle")
}

// land has the station ask for Land mode in the 5 s before the recording enters
// it, since any other change of mode is a take-over. It plays to the end.
func (r *rehearsal) land() {
	r.t.Helper()
	// A station that steers by the receiver first tries to fly the descent itself,
	// until the recorded vehicle stops and so seems to be held up.
	const descent = 4 * time.Second
	askBy := r.whenOrdered(common.MAV_CMD_NAV_LAND) - time.Second
	r.wait(askBy - descent - r.now)
	if !r.said(steersByReceiver) || r.status().Mission == view.MissionManual {
		r.wait(askBy - r.now)
	}
	r.ask(view.Land)
	r.playOut()
	r.expect(!r.status().Armed && !r.status().Running, "the landing to be seen through")
}
