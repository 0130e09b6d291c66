package logs

import (
	"falconer/core/device"
	"falconer/core/view"
)

// The streams, each with the flags that say which of its values are unknown.
var (
	statusStream   = newStream[view.Status]("status")
	checkStream    = newStream[view.Check]("checks")
	messageStream  = newStream[view.Message]("messages")
	progressStream = newStream[progress]("progress")

	flightStream = newStream("flight",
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

	setpointStream = newStream("setpoint",
		absence[view.Setpoint]{
			when:   func(s *view.Setpoint) bool { return s.Steering != device.SteerVelocity },
			fields: "north_mps east_mps climb_mps",
		},
		absence[view.Setpoint]{
			when:   func(s *view.Setpoint) bool { return s.Steering == device.SteerNone },
			fields: "north_mps2 east_mps2 up_mps2 yaw_rate_deg_per_s tracking_error_m",
		},
	)

	targetStream = newStream("target", absence[view.Target]{
		when:   func(t *view.Target) bool { return !t.Seen },
		fields: "age_s forward_m right_m up_m heading_deg",
	})

	gripperStream = newStream("gripper", absence[view.Gripper]{
		when:   func(g *view.Gripper) bool { return g.Stale },
		fields: "angle_deg gap_m current_a",
	})

	torchStream = newStream("torch",
		absence[view.Torch]{
			when:   func(t *view.Torch) bool { return t.Stale },
			fields: "shoulder_roll_deg shoulder_pitch_deg elbow_deg tip_forward_m tip_right_m tip_up_m flame_c cabin_c",
		},
		absence[view.Torch]{
			when:   func(t *view.Torch) bool { return !t.Seen },
			fields: "target_forward_m target_right_m target_up_m target_yaw_deg tip_error_m marker_age_s",
		},
	)

	clawStream = newStream("claw", absence[view.Claw]{
		when:   func(c *view.Claw) bool { return c.Stale || !c.HasLegs },
		fields: "left_hip_deg left_knee_deg right_hip_deg right_knee_deg",
	})
)
