package logs

import (
	"bytes"
	"slices"
	"strings"
	"time"

	"falconer/core/device"
	"falconer/core/view"
)

// scene gathers a snapshot from records. Frequent values stay encoded until
// they are shown. Lists are shared with its clones, so they are never changed in place.
type scene struct {
	lists view.Snapshot
	status, flight, setpoint, target, gripper, torch, shape, claw,
	carrier, autopilot, fence, timing, health []byte
	// pending has the lists that are partly read.
	pending view.Snapshot

	stationTimeS float64 // at the log's first record
}

// latest returns where each stream of single values keeps its last message.
func (s *scene) latest() map[string]*[]byte {
	return map[string]*[]byte{
		Status.topic: &s.status, Flight.topic: &s.flight, Setpoint.topic: &s.setpoint, Target.topic: &s.target,
		Gripper.topic: &s.gripper, Torch.topic: &s.torch, ArmShape.topic: &s.shape, Claw.topic: &s.claw,
		Carrier.topic: &s.carrier, Autopilot.topic: &s.autopilot, Fence.topic: &s.fence, Timing.topic: &s.timing, Health.topic: &s.health,
	}
}

func (s *scene) clone() scene {
	clone := *s
	for _, message := range clone.latest() {
		*message = bytes.Clone(*message)
	}
	return clone
}

// handler returns what takes a stream into the scene, or nil.
func (s *scene) handler(c *channel) handler {
	if latest, single := s.latest()[c.topic]; single {
		return func(r *record) error {
			// A power cut can leave a last message that ends in zeros.
			if !bytes.HasSuffix(r.data, []byte("}")) {
				return errMessage
			}
			*latest = append((*latest)[:0], r.data...)
			return nil
		}
	}
	whole, part := &s.lists, &s.pending
	return handlerOf(c,
		follow(Alarms, &part.Alarms, &whole.Alarms), follow(Checks, &part.Checks, &whole.Checks),
		follow(Links, &part.Links, &whole.Links), follow(Joints, &part.Joints, &whole.Joints),
		follow(Phases, &part.Phases, &whole.Phases), follow(Tunables, &part.Tunables, &whole.Tunables),
		follow(Consoles, &part.Consoles, &whole.Consoles), follow(Missions, &part.Missions, &whole.Missions),
		follow(Points, &part.Points, &whole.Points), Parameters.Each(s.takeParameter), Messages.Each(s.takeMessage),
	)
}

// follow reads a list into part, and shows it in whole once it is complete.
func follow[T comparable](s *ListStream[T], part, whole *[]T) Subscription {
	return s.eachFrom(part, func(_ time.Duration, list []T) { *whole = list })
}

func (s *scene) takeMessage(at time.Duration, message view.Message) {
	message.TimeS = s.stationTimeS + at.Seconds()
	kept := s.lists.Messages[max(0, len(s.lists.Messages)-view.MaxMessages+1):]
	s.lists.Messages = append(slices.Clip(kept), message)
}

func (s *scene) takeParameter(_ time.Duration, p Parameter) {
	var list []device.Parameter
	if s.lists.Parameters != nil {
		list = s.lists.Parameters.List
	}
	at, found := slices.BinarySearchFunc(list, p.Name, func(old device.Parameter, name string) int {
		return strings.Compare(old.Name, name)
	})
	rest := list[at:]
	if found {
		rest = rest[1:]
	}
	if len(list) < maxListItems {
		changed := []device.Parameter{{Name: p.Name, Value: p.Value, Integer: p.Integer}}
		s.lists.Parameters = &device.Parameters{List: slices.Concat(list[:at], changed, rest), Total: p.Total}
	}
}

func (s *scene) snapshot() *view.Snapshot {
	snapshot := s.lists
	snapshot.Status, snapshot.Flight = valueOf(Status, s.status), valueOf(Flight, s.flight)
	snapshot.Setpoint, snapshot.Target = valueOf(Setpoint, s.setpoint), valueOf(Target, s.target)
	snapshot.Autopilot, snapshot.Map, snapshot.Timing = valueOf(Autopilot, s.autopilot), valueOf(Fence, s.fence), valueOf(Timing, s.timing)
	snapshot.Gripper, snapshot.Torch, snapshot.Claw = optional(Gripper, s.gripper), optional(Torch, s.torch), optional(Claw, s.claw)
	snapshot.Carrier, snapshot.Health = optional(Carrier, s.carrier), optional(Health, s.health)
	if snapshot.Torch != nil {
		snapshot.Torch.Shape = valueOf(ArmShape, s.shape)
	}
	return &snapshot
}

// valueOf gives as much of a message as can be read. One bad value need not stop a replay.
func valueOf[T any](s *Stream[T], message []byte) T {
	value, _ := s.decode(message)
	return value
}

func optional[T any](s *Stream[T], message []byte) *T {
	if len(message) == 0 || string(message) == absentMessage {
		return nil
	}
	return new(valueOf(s, message))
}
