package trials

import (
	"cmp"
	"time"

	"falconer/cmd/internal/usage"
	"falconer/cmd/internal/vehicle"
	"falconer/core/device"
	"falconer/core/mission"
	"falconer/core/profile"
	"falconer/core/station"
	"falconer/core/view"
	"falconer/logs"
)

// flight is a station and a simulated vehicle in lockstep, on simulated time.
type flight struct {
	station   *station.Station
	vehicle   *vehicle.Vehicle
	devices   station.Devices // the vehicle, as the station reaches it
	recorder  *logs.Recorder  // nil for no log
	now       time.Duration
	busyUntil time.Duration   // with a tick that overruns
	commands  device.Commands // of the last tick

	turn        station.Turn
	checkpoints station.Checkpoints
}

func newFlight(p *profile.Profile, m mission.Mission, seed uint64, faults []string) (*flight, error) {
	owner, err := station.New(p, []mission.Mission{m}, m.Name)
	if err != nil {
		return nil, usage.Error{Cause: err}
	}
	devices, err := vehicle.Open(vehicle.Simulated(p), owner, seed, faults, nil)
	return &flight{station: owner, vehicle: devices, devices: devices}, err
}

// idle runs for a span with no request, and so with nothing to refuse.
func (f *flight) idle(span time.Duration) {
	for until := f.now + span; f.now < until; {
		_ = f.tick(view.Request{})
	}
}

// tick runs one period, with a request unless its verb is empty, and returns any refusal.
func (f *flight) tick(request view.Request) (refusal error) {
	disturbance := f.vehicle.Disturbance()
	f.now += station.Period
	if f.now < f.busyUntil && request.Verb == "" {
		f.commands = device.Commands{}
		return nil
	}
	f.busyUntil = f.now + disturbance.Work
	var log station.LogState
	if f.recorder != nil {
		log.Run = f.recorder.State().Run // its faults must not make a seed fly differently
	}
	turn := &f.turn
	turn.Now, turn.Readings = f.now, *f.devices.Read(f.now)
	turn.Log, turn.Requests = disturbance.Spoil(log), turn.Requests[:0]
	if request.Verb != "" && !disturbance.OperatorLost {
		turn.Requests = append(turn.Requests, request)
	}
	var checkpoint *station.Checkpoint
	if f.recorder != nil {
		checkpoint = f.checkpoints.Take(f.station)
	}
	refusal = cmp.Or(f.station.Play(turn)...)
	f.commands = turn.Commands
	f.devices.Write(f.now, f.commands)
	if f.recorder != nil {
		f.recorder.Note(turn, checkpoint)
		f.recorder.Record(f.now, f.station.Snapshot(), f.devices.Traffic())
	}
	return refusal
}
