// Package station owns the vehicle: it checks requests, runs the mission and
// turns readings into commands, a hundred times a second.
package station

import (
	"fmt"
	"time"

	"falconer/core/approach"
	"falconer/core/claw"
	"falconer/core/device"
	"falconer/core/flight"
	"falconer/core/geom"
	"falconer/core/mission"
	"falconer/core/parcel"
	"falconer/core/profile"
	"falconer/core/safety"
	"falconer/core/task"
	"falconer/core/torch"
	"falconer/core/view"
)

// Station decides everything and touches nothing: the same readings and
// requests give the same commands. It serves one goroutine.
type Station struct {
	given     *profile.Profile // as it was built with
	vehicle   *profile.Profile // its own copy, since tuning changes it
	simulated bool             // by its profile; a device can also say so of itself
	payloads  []task.Payload
	joggers   []task.Jogger
	// The same payloads by kind; nil when not fitted.
	parcel *parcel.Payload
	torch  *torch.Payload
	claw   *claw.Payload

	tick      task.Tick
	readings  device.Readings // the tick's, less the frames of a frozen camera
	images    images
	alarms    safety.Alarms
	log       LogState
	operators safety.Operators
	journal   journal
	library   library
	control   control
	run       *run // nil when no mission is under way
	outcome   string
	origin    geom.Vec3 // the vehicle's centre when the run began, or now if none has; under a perch, as on the ground
	homeKnown bool      // the origin is a place where the vehicle stood
	stranded  bool      // the vehicle was found on a perch, with no ground known
	closing   bool
	home      geom.Vec3 // the origin, or for a run begun on a perch the one before
	checks    []view.Check
	checkedAt time.Duration
	order     device.FlightCommand // waiting to be sent
	gateAt    time.Duration        // when the present gate or question arose
	recording bool                 // by hand
	tuning    tuning
	jog       jog
	joints    []task.Joint // scratch
	lists     lists

	perchHeight device.Sample[float64] // of the perch above the origin, if the vehicle rested on one
}

// New returns a station with one of the missions selected.
func New(shared *profile.Profile, missions []mission.Mission, selected string) (*Station, error) {
	vehicle := new(*shared)
	s := &Station{
		given: new(*shared), vehicle: vehicle, simulated: vehicle.Simulated(),
		library: newLibrary(vehicle, missions), tuning: newTuning(vehicle),
	}
	navigator := flight.NewNavigator()
	s.tick = task.Tick{
		Readings: &s.readings, Navigator: navigator, Pilot: flight.NewPilot(vehicle, &navigator.State),
		Say: func(severity device.Severity, text string) { s.journal.add(s.tick.Now, severity, "station", text) },
	}
	if err := s.fit(); err != nil {
		return nil, err
	}
	if selected != "" {
		if err := s.library.choose(selected); err != nil {
			return nil, err
		}
	}
	s.checks, s.checkedAt = []view.Check{{Name: "devices", Detail: "not read yet"}}, -checkEvery
	return s, nil
}

// fit builds the payloads that the profile has.
func (s *Station) fit() error {
	planner, err := approach.NewPlanner(s.vehicle)
	if err != nil {
		return err
	}
	if s.vehicle.Gripper.Fitted {
		if s.parcel, err = parcel.New(s.vehicle, planner); err != nil {
			return err
		}
		s.add(s.parcel)
	}
	if s.vehicle.Torch.Fitted {
		if s.torch, err = torch.New(s.vehicle); err != nil {
			return err
		}
		s.add(s.torch)
	}
	if s.vehicle.Claw.Fitted {
		if s.claw, err = claw.New(s.vehicle, planner); err != nil {
			return err
		}
		s.add(s.claw)
	}
	return nil
}

func (s *Station) add(payload task.Payload) {
	s.payloads = append(s.payloads, payload)
	if jogger, jointed := payload.(task.Jogger); jointed {
		s.joggers = append(s.joggers, jogger)
	}
}

// Sense starts a tick. Requests may follow, and then [Station.Act].
func (s *Station) Sense(now time.Duration, readings *device.Readings, log LogState) {
	t := &s.tick
	// A loop that was held up must not integrate the whole pause at once.
	t.Dt = geom.Clamp((now - t.Now).Seconds(), Period.Seconds()/10, 5*Period.Seconds())
	const movingRadPS = 0.001 // less than a gyro's noise
	s.readings = *readings
	s.readings.Frames = s.images.sift(readings.Frames, t.Flying && readings.Autopilot.Attitude.Value.Rate.Norm() > movingRadPS)
	t.Now, t.Commands = now, device.Commands{}
	s.alarms.NextTick()
	for _, notice := range readings.Notices {
		s.journal.add(now, notice.Severity, string(notice.From), notice.Text)
	}
	s.log = log

	jump := t.Navigator.Update(now, &readings.Autopilot)
	t.Pilot.Begin(t.Dt, readings.Autopilot.Status.Value.Firmware)
	s.supervise(jump)
	t.Flying = s.control.launched && s.control.engaged
	for _, payload := range s.payloads {
		payload.Sense(t)
	}
	if s.run != nil && s.control.stopping == device.OrderNone {
		s.watch()
	} else if s.recording {
		s.watchLog()
	}
	s.clearAlarms()
	// In the air, only a pilot's vehicle has a mission still to start.
	if now-s.checkedAt >= checkEvery && (!t.Flying || s.run.piloted) {
		s.check()
	}
}

// Act ends the tick and returns its commands.
func (s *Station) Act() device.Commands {
	t := &s.tick
	if s.closing {
		s.close()
	}
	if s.run != nil && s.control.stopping == device.OrderNone {
		s.advance()
	}
	s.stepJog()
	for _, payload := range s.payloads {
		payload.Command(t)
	}
	if t.Commands.Flight.Order != device.OrderNone && s.order.Order == device.OrderNone && s.control.engaged {
		s.order = t.Commands.Flight
	}
	t.Commands.Flight, s.order = s.order, device.FlightCommand{}
	t.Commands.Flight.Setpoint = s.setpoint()
	return t.Commands
}

func (s *Station) setpoint() device.Setpoint {
	t := &s.tick
	switch {
	case !s.control.engaged:
		t.Pilot.Reset()
		return s.parting()
	case !s.control.launched || !s.obeyed() || s.landing():
		t.Pilot.Steer(device.Setpoint{Steering: device.SteerVelocity})
	}
	return t.Pilot.Setpoint()
}

func (s *Station) say(severity device.Severity, format string, args ...any) {
	s.tick.Say(severity, fmt.Sprintf(format, args...))
}

// Plan returns the mission under way, or the one that a pilot's climb may be
// the start of. It returns false when there is no run.
func (s *Station) Plan() (mission.Plan, bool) {
	if s.run == nil {
		return mission.Plan{}, false
	}
	if s.run.piloted && s.homeKnown {
		return s.library.plan, true
	}
	return s.run.plan, true
}

// Lighting returns the hover set-point while a lighting's clock runs.
func (s *Station) Lighting() (hover geom.Vec3, underWay bool) {
	if s.torch == nil {
		return geom.Vec3{}, false
	}
	return s.torch.Lighting()
}
