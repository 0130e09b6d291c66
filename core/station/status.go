package station

import (
	"fmt"

	"falconer/core/device"
	"falconer/core/mission"
	"falconer/core/safety"
	"falconer/core/view"
)

// Status returns the summary alone, which costs far less than a snapshot.
func (s *Station) Status() view.Status { return s.status(s.situation()) }

// shownPlan returns the mission under way, or else the selected one.
func (s *Station) shownPlan() mission.Plan {
	if s.run != nil {
		return s.run.plan
	}
	return s.library.plan
}

func (s *Station) status(situation safety.Situation) view.Status {
	t := &s.tick
	plan := s.shownPlan()
	status := view.Status{
		TimeS: t.Now.Seconds(), Vehicle: view.Plain(s.vehicle.Name), Variant: s.vehicle.Control.Variant,
		Simulated: s.simulated, Ready: situation.Ready(), Armed: situation.Armed, Flying: situation.Flying, TakenOver: situation.TakenOver,
		Mission: view.Plain(plan.Name), Bench: onBench(plan), Running: s.run != nil, Recording: s.recording,
		Outcome: view.Plain(s.outcome), Run: s.log.Run, Attached: s.operators.Attached(t.Now), Dropped: s.log.Dropped,
	}
	for _, link := range t.Readings.Links {
		status.Simulated = status.Simulated || link.Simulated
		status.Dropped += link.Dropped
	}
	if commander, answering := s.operators.Commander(t.Now); answering {
		status.Commander, status.CommanderID = view.Plain(commander.Name), commander.Console
	}
	if r := s.run; r != nil {
		status.PhaseIndex, status.Detail, status.Holding, status.Auto = r.index, view.Plain(r.detail), r.holding, r.auto
		moving := r.started || situation.Arming || situation.Stopping || s.due()
		status.Waiting = !moving && !r.holding
		if phase := r.phase(); phase != nil {
			status.Phase = view.Plain(phase.Name)
		}
		if r.holding {
			status.Detail = view.Plain(r.reason)
		}
	}
	var prompt string
	status.Next, prompt = s.nextAction(situation, status)
	status.Prompt = view.Plain(prompt)
	return status
}

// nextAction returns the verb that moves the mission on, and what it does.
func (s *Station) nextAction(situation safety.Situation, status view.Status) (view.Verb, string) {
	phase := situation.Phase
	switch {
	case situation.Closing:
		return "", "Shutting down"
	case situation.Stopping:
		return "", "Stopping the motors"
	case situation.Engageable():
		return view.Engage, s.withClaws("Take the vehicle from the pilot for " + s.library.plan.Name)
	case situation.TakenOver && !status.Holding:
		return "", "" // a parked vehicle is about to land
	case situation.TakenOver && situation.PositionFresh:
		return view.Resume, "Take the vehicle back"
	case situation.Parked:
		if _, overTarget := s.landingSpot(); overTarget {
			return "", "No position, and land would come down on the target; the pilot should fly clear"
		}
		return view.Land, "Have the autopilot land here"
	case situation.TakenOver:
		return "", "Waiting for the autopilot's position"
	case situation.TouchedDown:
		return "", ""
	case situation.Question:
		return view.Confirm, s.question()
	case situation.Arming:
		return "", "Arming"
	case phase == nil && situation.Flying && situation.Perched:
		return "", ""
	case phase == nil && situation.Flying && situation.HomeKnown:
		return view.Return, "Fly home and land"
	case phase == nil && situation.Flying:
		return view.Land, "Land here"
	case phase == nil && situation.Armed, situation.SetDown():
		return view.Disarm, "Disarm"
	case situation.Running && (phase == nil || !status.Waiting && !status.Holding):
		return "", ""
	case situation.Failed != nil && (!situation.Running || phase.Kind.StartsMotors() && !situation.Armed):
		return "", fmt.Sprintf("Not ready: %s: %s", situation.Failed.Name, situation.Failed.Detail)
	case phase.Kind.StartsMotors() && situation.Armed && !situation.PositionFresh:
		return view.Disarm, "Disarm, since the position is stale"
	case phase.Kind.StartsMotors() && !situation.Armed:
		return view.Arm, s.armPrompt(phase.Name)
	case phase.Text != "":
		return view.Confirm, phase.Text
	case phase.Kind.Contact() && situation.BarToContact != "" && situation.Flying && situation.HomeKnown:
		return view.Return, "Fly home and land, or wait: " + situation.BarToContact
	case phase.Kind.Contact() && situation.BarToContact != "":
		return "", "Waiting: " + situation.BarToContact
	case phase.Kind.NeedsGas() && situation.Running && situation.GasLatch != "":
		return view.Resume, "Free the gas, latched after " + situation.GasLatch
	case status.Holding:
		return view.Next, "Go on with " + phase.Name
	case situation.Running && (s.run.auto || s.run.released):
		return view.Next, "Start " + phase.Name + ", which needs an operator"
	}
	return view.Next, "Start " + phase.Name
}

func (s *Station) armPrompt(phase string) string {
	if s.run != nil {
		return "Arm to " + phase
	}
	return s.withClaws("Arm for " + s.library.plan.Name)
}

// withClaws adds what starting the selected mission vouches for.
func (s *Station) withClaws(prompt string) string {
	if claws := s.library.plan.Claws; s.claw != nil && !s.vehicle.Claw.Actuator && claws != device.ClawsUnknown {
		prompt += fmt.Sprintf(", with the claws set to %s", claws)
	}
	return prompt
}
