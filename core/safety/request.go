// Package safety decides what an operator may ask for. Every request, from a
// key or a script, passes [Check].
package safety

import (
	"cmp"
	"errors"
	"fmt"

	"falconer/core/mission"
	"falconer/core/view"
)

// Situation is what the decision rests on.
type Situation struct {
	Armed, Flying, Perched bool
	AtRod                  bool // the claws are on a perch, or just above it
	Arming                 bool // the autopilot has been asked and has not answered
	Stopping               bool // it has been asked to stop the motors and has not answered
	TouchedDown            bool // a landing needs only the autopilot's disarming
	TakenOver              bool
	Parked                 bool // in the autopilot's hold at the station's own request, with no position
	Closing                bool // the station is shutting down
	PositionFresh          bool
	HomeKnown              bool
	Running                bool
	// Phase is the one under way, or at whose gate the vehicle waits. With no
	// run it is the selected mission's first. It is nil when none is left.
	Phase    *mission.Phase
	Waiting  bool // the phase has not started, or was interrupted
	Question bool // the phase under way can be vouched for
	// Failed is the first pre-flight check that fails, or nil.
	Failed   *view.Check
	GasLatch string
	HasJaws  bool
	Loaded   bool // they hold a parcel, or are about to

	Previous     *mission.Phase // the one before Phase, or nil
	Diverted     bool           // the rest of the mission has been given up
	InContact    bool           // the vehicle is within reach of a target, or still getting clear
	BarToContact string         // the alarm that keeps contact phases from starting
	Hover        Hover
	// Piloted is a run with no mission, of a vehicle that was armed from elsewhere.
	Piloted          bool
	OpensWithTakeoff bool // the selected mission does
	Recording        bool // by hand
	LogFault         string
}

// Check returns why a request is refused, or nil.
func Check(request view.Request, s Situation) error {
	verb := request.Verb
	if verb.NeedsConfirmation() && !request.Confirmed {
		return fmt.Errorf("%s needs confirmation", verb)
	}
	switch verb {
	case view.Mark, view.GasOff, view.StopMotors, view.Take, view.Give:
		return nil
	case view.RecordStart:
		return cmp.Or(refuse(s.Recording, "already recording"), refuse(s.LogFault != "", s.LogFault))
	case view.RecordStop:
		return refuse(!s.Recording, "no recording was started by hand")
	}
	switch {
	case s.Closing:
		return errors.New("the station is shutting down")
	case s.Stopping:
		return errors.New("the motors are being stopped")
	case verb == view.Resume:
		return s.resume()
	case verb == view.Engage:
		return s.engage()
	case verb == view.Tune:
		return refuse(!s.Waiting && s.Phase.Kind.Contact(), "not during a contact phase")
	case s.TakenOver && (!s.Parked || verb != view.Land):
		return errors.New("the station does not have the vehicle; confirm resume to take it back")
	case s.TouchedDown && (verb == view.Hold || verb == view.Land || verb == view.Return):
		return errors.New("the vehicle has touched down, and the autopilot is about to disarm")
	}
	switch verb {
	case view.Arm:
		return s.arm()
	case view.Disarm:
		return cmp.Or(refuse(!s.Armed && !s.Arming, "not armed"), refuse(s.Flying, "in the air; land first, or use the motor stop"))
	case view.Next, view.Auto:
		return s.proceed(verb)
	case view.Confirm:
		return s.confirm()
	case view.Hold, view.Abort:
		return refuse(!s.Running, "no mission is under way")
	case view.Land, view.Return:
		return cmp.Or(refuse(s.Perched, "a perched vehicle stays perched"), refuse(!s.Flying, "not in the air"),
			refuse(verb == view.Return && !s.HomeKnown, "the arming point is unknown; land instead"))
	case view.Select, view.Capture:
		return cmp.Or(refuse(s.Running || s.Armed, "a mission is under way"),
			refuse(verb == view.Capture && !s.PositionFresh, "the position is unknown"))
	case view.OpenJaws:
		return cmp.Or(refuse(!s.HasJaws, "no gripper is fitted"), refuse(s.Armed, "only with the motors off"),
			refuse(s.Running && !s.Waiting, "a phase is under way"))
	case view.Nudge:
		return s.nudge(request.Nudge)
	case view.Repeat:
		return s.repeat()
	case view.Skip:
		return s.reorder(verb, s.Phase, skippable)
	case view.Jog:
		return s.jog(request.Value)
	case view.SetParameter:
		return refuse(s.Armed || s.Arming, "only with the motors off")
	}
	return fmt.Errorf("unknown request %q", verb)
}

// Ready reports whether a confirmed arm would be accepted.
func (s Situation) Ready() bool {
	next := !s.Running || s.Phase != nil && s.Phase.Kind.StartsMotors()
	return next && s.Failed == nil && !s.Armed && !s.Arming && !s.Stopping && !s.Closing
}

// SetDown reports whether a pilot has left the vehicle on the ground, armed,
// before a phase that flies. Its payload would take that for the bench.
func (s Situation) SetDown() bool {
	if !s.Armed || s.Flying || s.Phase == nil {
		return false
	}
	kind := s.Phase.Kind
	settling := kind == mission.Land || kind == mission.Perch && (s.AtRod || s.Perched)
	return !kind.StartsMotors() && !settling
}

func (s Situation) resume() error {
	return cmp.Or(
		refuse(!s.TakenOver && s.GasLatch == "", "there is nothing to resume"),
		refuse(s.TakenOver && !s.PositionFresh, "the position is stale"),
	)
}

func (s Situation) arm() error {
	return cmp.Or(
		refuse(s.Armed || s.Arming, "already armed"),
		s.preflight(),
		refuse(s.Running && (s.Phase == nil || !s.Phase.Kind.StartsMotors()), "the next phase runs with the motors off"),
	)
}

func (s Situation) proceed(verb view.Verb) error {
	switch {
	case s.Phase == nil && s.Running:
		return errors.New("no phase is left; land or return")
	case s.Phase == nil:
		return s.preflight()
	case !s.Waiting && verb == view.Auto:
		return nil
	case !s.Waiting:
		return fmt.Errorf("%s is still under way", s.Phase.Name)
	case s.Arming:
		return errors.New("the autopilot is still arming")
	case s.Phase.Kind.StartsMotors() && !s.Armed:
		return errors.New("arm first")
	case s.Phase.Kind.StartsMotors() && !s.PositionFresh:
		return errors.New("the position is stale")
	case s.SetDown():
		return errors.New("the vehicle is on the ground; disarm, or let the pilot take off again")
	case !s.Running && s.Failed != nil:
		return s.preflight()
	case s.Phase.Text != "":
		return fmt.Errorf("confirm first: %s", s.Phase.Text)
	case s.Phase.Kind.Contact() && s.BarToContact != "":
		return fmt.Errorf("no contact while %s", s.BarToContact)
	case s.Phase.Kind.NeedsGas() && s.GasLatch != "":
		return fmt.Errorf("the gas is latched shut after %s; confirm resume to free it", s.GasLatch)
	}
	return nil
}

func (s Situation) confirm() error {
	atGate := s.Waiting && s.Phase != nil && s.Phase.Text != ""
	if atGate && !s.Running {
		return s.preflight()
	}
	return refuse(!atGate && !s.Question, "there is nothing to confirm")
}

func (s Situation) preflight() error {
	if s.Failed == nil {
		return nil
	}
	return fmt.Errorf("pre-flight: %s", s.Failed)
}

func refuse(when bool, reason string) error {
	if when {
		return errors.New(reason)
	}
	return nil
}
