package logs

import (
	"falconer/core/device"
	"falconer/core/view"
)

// The streams of lists, and which changes are written at once. Others wait for the period.
var (
	Alarms = newListStream("alarms", slowPeriod, func(a, b view.Alarm) bool { return a.Cause != b.Cause })
	Checks = newListStream("checks", detailPeriod, func(a, b view.Check) bool { return a.Name != b.Name || a.OK != b.OK })
	Links  = newListStream("links", slowPeriod, func(a, b view.Link) bool {
		return a.Name != b.Name || (a.Fault == "") != (b.Fault == "")
	})
	Joints   = newListStream("joints", slowPeriod, func(a, b view.Joint) bool { return a.Name != b.Name })
	Phases   = newListStream[view.Phase]("phases", 0, nil)
	Tunables = newListStream[view.Tunable]("tunables", 0, nil)
	Consoles = newListStream[view.Console]("consoles", 0, nil)
	Missions = newListStream[view.Choice]("missions", 0, nil)
	Points   = newListStream[view.Point]("points", 0, nil)
)

// Parameter is one of the autopilot's parameters, as it arrives or changes.
type Parameter struct {
	Name    string  `json:"name"`
	Value   float64 `json:"value" log:"exact"`
	Integer bool    `json:"integer"`
	Total   int     `json:"total"` // how many the autopilot has
}

// The streams of single values, each with the flags that say which of its fields are unknown.
var (
	Status     = newStream[view.Status]("status")
	Messages   = newStream[view.Message]("messages")
	Parameters = newStream[Parameter]("parameters")
	Fence      = newStream[view.Map]("fence")
	Timing     = newStream[view.Timing]("timing")
	Carrier    = newStream[view.Carrier]("carrier")
	ArmShape   = newStream[view.ArmShape]("arm_shape")

	progressStream = newStream("progress", absence[progress]{
		when: func(p *progress) bool { return p.GNSSStartS == 0 }, fields: "gnss_start_unix_s",
	})

	Autopilot = newStream("autopilot",
		absence[view.Autopilot]{when: func(a *view.Autopilot) bool { return a.UnixS == 0 }, fields: "gnss_unix_s"},
		absence[view.Autopilot]{when: func(a *view.Autopilot) bool { return a.Fix == "" && a.Satellites == 0 }, fields: "satellites"},
	)

	Health = newStream("health", absence[view.Health]{
		when: func(h *view.Health) bool { return !h.HasTemperature }, fields: "temperature_c",
	})

	Flight = newStream("flight",
		absence[view.Flight]{
			when:   func(f *view.Flight) bool { return !f.Known },
			fields: "age_s north_m east_m height_m north_mps east_mps climb_mps",
		},
		absence[view.Flight]{
			// On a bench the attitude arrives although a position never does.
			when:   func(f *view.Flight) bool { return !f.Known && f.RollDeg == 0 && f.PitchDeg == 0 && f.HeadingDeg == 0 },
			fields: "roll_deg pitch_deg heading_deg",
		},
		absence[view.Flight]{when: func(f *view.Flight) bool { return f.BatteryV == 0 }, fields: "battery_v"},
		absence[view.Flight]{when: func(f *view.Flight) bool { return !f.Gauged }, fields: "battery_pct"},
	)

	Setpoint = newStream("setpoint",
		absence[view.Setpoint]{
			when:   func(s *view.Setpoint) bool { return s.Steering != device.SteerVelocity },
			fields: "north_mps east_mps climb_mps",
		},
		absence[view.Setpoint]{
			when:   func(s *view.Setpoint) bool { return s.Steering == device.SteerNone },
			fields: "north_mps2 east_mps2 up_mps2 yaw_rate_deg_per_s tracking_error_m",
		},
	)

	Target = newStream("target", absence[view.Target]{
		when:   func(t *view.Target) bool { return !t.Seen },
		fields: "age_s forward_m right_m up_m heading_deg",
	})

	Gripper = newStream("gripper", absence[view.Gripper]{
		when:   func(g *view.Gripper) bool { return g.Stale },
		fields: "angle_deg gap_m current_a",
	})

	Torch = newStream("torch",
		absence[view.Torch]{
			when:   func(t *view.Torch) bool { return t.Stale },
			fields: "shoulder_roll_deg shoulder_pitch_deg elbow_deg tip_forward_m tip_right_m tip_up_m flame_c cabin_c",
		},
		absence[view.Torch]{
			when:   func(t *view.Torch) bool { return !t.Seen },
			fields: "target_forward_m target_right_m target_up_m target_yaw_deg tip_error_m marker_age_s",
		},
	)

	Claw = newStream("claw", absence[view.Claw]{
		when:   func(c *view.Claw) bool { return c.Stale || !c.HasLegs },
		fields: "left_hip_deg left_knee_deg right_hip_deg right_knee_deg",
	})
)
