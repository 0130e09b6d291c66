package fake

import (
	"math"

	"falconer/core/device"
	"falconer/core/view"
)

// Lab returns a vehicle with all three payloads, on the ground and ready to arm.
func Lab() *view.Snapshot {
	return &view.Snapshot{
		Status: view.Status{
			TimeS: 4, Vehicle: "lab", Variant: "ours", Simulated: true, Ready: true, Mission: "tour",
			Next: view.Arm, Prompt: "Arm for tour, with the claws set to perched",
		},
		Flight:  view.Flight{Known: true, Firmware: "px4", Mode: "HOLD", BatteryV: 50.2, BatteryPct: 98, Gauged: true},
		Gripper: &view.Gripper{State: "open", ContactDeg: 57.3, MaxDeg: 68.8, GapM: 0.22, OpenGapM: 0.22, ParcelM: 0.128, ThresholdA: 0.6},
		Torch: &view.Torch{
			Arm: "stowed", ShoulderDeg: -60, ElbowDeg: 25, TipForwardM: 1.29, TipUpM: -0.37, FlameC: 18, CabinC: 12,
			Shape: view.ArmShape{
				SkeletonM:        [5][2]float64{{0.3, 0}, {0.4, 0}, {0.5, -0.39}, {0.63, -0.54}, {1.15, -0.5}},
				WorkspaceRadiusM: [2]float64{0.65, 0.95}, WorkspaceHeightM: 0.7,
			},
		},
		Claw: &view.Claw{
			Mode: "perched", DiameterMm: 280, TiltLimitDeg: 12.6, SlipDeg: 19.4, HasLegs: true,
			LeftHipDeg: -31, LeftKneeDeg: 62, RightHipDeg: -31, RightKneeDeg: 62,
		},
		Phases: []view.Phase{
			{Name: "takeoff", LegM: 2}, {Name: "approach", LegM: 5.7, NorthM: 4, EastM: 4}, {Name: "grasp", NorthM: 4, EastM: 4},
			{Name: "carry", LegM: 4.1, NorthM: 8, EastM: 5}, {Name: "release", NorthM: 8, EastM: 5, Hazard: "releases the load"},
			{Name: "depart", NorthM: 8, EastM: 5}, {Name: "get-fire", LegM: 5.9, NorthM: 13, EastM: 2, Hazard: "opens the gas"},
			{Name: "make-fire", LegM: 7.1, NorthM: 12, EastM: -5, Hazard: "opens the gas"}, {Name: "perch", LegM: 17, NorthM: 5, EastM: -5},
			{Name: "unperch", NorthM: 5, EastM: -5}, {Name: "return", LegM: 7.2}, {Name: "walk", LegM: 1.5},
		},
		Checks: []view.Check{
			{Name: "autopilot", OK: true, Detail: "px4, simulated"}, {Name: "position", OK: true, Detail: "0.02 s old"},
			{Name: "battery", OK: true, Detail: "98%"}, {Name: "cabin", OK: true, Detail: "12 °C"},
			{Name: "disk", OK: true, Detail: "12 GB free"},
		},
		Links: []view.Link{{Name: "autopilot", Simulated: true}, {Name: "gripper", Simulated: true}, {Name: "torch", Simulated: true}},
		Missions: []view.Choice{
			{Name: "parcel", Summary: "Fetch a parcel and set it down"}, {Name: "tour", Summary: "Parcel, torch, perch and walk in one run"},
			{Name: "far", Summary: "A long way out", Refusal: "line 9: leaves the fence"},
		},
		Points:   []view.Point{{Name: "pickup"}, {Name: "drop", Captured: true}},
		Messages: []view.Message{{Number: 1, TimeS: 1, Severity: device.Info, From: "station", Text: "ready to arm"}},
		CurrentA: make([]float64, 80),

		Autopilot: view.Autopilot{Version: "1.15.4", Fix: device.FixRTK, Satellites: 21, Radio: "heard"},
		Map:       view.Map{FenceRadiusM: 16, FenceCeilingM: 10},
		Consoles:  []view.Console{{ID: 7, Name: "pilot"}, {ID: 8, Name: "spotter"}, {ID: 9, Name: "visitor", WatchOnly: true}},
		Tunables: []view.Tunable{
			{Key: "control.position_gain_per_s", Value: 1.4, ProfileValue: 1.2, Least: 0.6, Most: 2.4, Step: 0.1},
			{Key: "gripper.threshold_a", Value: 0.6, ProfileValue: 0.6, Least: 0.3, Most: 1.2, Step: 0.05},
		},
		Joints: []view.Joint{
			{Name: "jaws", Payload: "gripper"},
			{Name: "shoulder", Payload: "torch", AngleDeg: -60}, {Name: "elbow", Payload: "torch", AngleDeg: 25},
		},
		Timing: view.Timing{LateP99Ms: 0.6, LateWorstMs: 2.1, WorkP99Ms: 0.9, WorkWorstMs: 1.4},
		Health: &view.Health{
			CPUPct: 23, StationCPUPct: 9, StationMB: 31, MemoryFreeMB: 2870, DiskFreeMB: 12040, TemperatureC: 58, HasTemperature: true,
		},
		Parameters: &device.Parameters{Total: 4, List: []device.Parameter{
			{Name: "COM_OF_LOSS_T", Value: 1}, {Name: "MAV_SYS_ID", Value: 1, Integer: true},
			{Name: "MPC_XY_P", Value: float64(float32(0.95))}, {Name: "MPC_Z_P", Value: 1},
		}},
		Inspector: &device.Inspector{Flows: []device.Flow{
			{Name: "ATTITUDE", System: 1, Component: 1, RateHz: 50.2, Count: 4120, Fields: []device.Field{
				{Name: "time_boot_ms", Value: "82400"}, {Name: "roll", Value: "0.0121"}, {Name: "pitch", Value: "-0.0342"},
			}},
			{Name: "HEARTBEAT", System: 1, Component: 1, RateHz: 1, Count: 82, Fields: []device.Field{
				{Name: "type", Value: "MAV_TYPE_QUADROTOR"},
			}},
			{Name: "STATUSTEXT", System: 1, Component: 1, Count: 3},
		}},
	}
}

// Busy returns [Lab] in flight, with every payload at work at once.
func Busy() *view.Snapshot {
	s := Lab()
	s.Armed, s.Flying, s.Running, s.Run = true, true, true, "0007-tour"
	s.Phase, s.PhaseIndex, s.Detail, s.Next, s.Prompt = "make-fire", 7, "holding the tip on the target", "", ""
	s.Flight.Mode, s.Flight.HeightM, s.Flight.NorthM, s.Flight.EastM, s.Flight.HeadingDeg = "OFFBOARD", 1.93, 11.2, -4.31, -45
	s.Target = view.Target{Kind: "torch", Seen: true, AgeS: 0.05, Markers: 6, ForwardM: 0.012, UpM: -0.004, Attempt: 1}

	g := s.Gripper
	g.State, g.Held, g.AngleDeg, g.GapM, g.CurrentA = "holding", true, 57.3, 0.128, 0.72
	s.CurrentA = make([]float64, 200)
	for i := 140; i < len(s.CurrentA); i++ {
		s.CurrentA[i] = 0.2 + 0.7*math.Exp(float64(140-i)/2) + 0.52*math.Exp(float64(i-199)/6)
	}

	t := s.Torch
	t.Arm, t.Seen, t.Markers, t.MarkerAgeS, t.TipErrorM = "tracking", true, 6, 0.04, 0.012
	t.TipForwardM, t.TipUpM, t.TargetForwardM, t.TargetRightM, t.TargetUpM, t.TargetYawDeg = 1.15, -0.5, 1.16, 0.01, -0.55, 3
	t.FlameC, t.Lit, t.Valve, t.Lighting, t.CountdownS = 612, true, true, true, 23

	c := s.Claw
	c.OnPerch, c.SqueezeN, c.TiltDeg, c.GaitPct, c.DistanceM, c.GoalM = true, 412, 5.2, 45, 0.52, 1.5
	c.LeftHipDeg, c.LeftKneeDeg, c.RightHipDeg, c.RightKneeDeg = -8, 55, -44, 52

	s.Messages = append(s.Messages,
		view.Message{Number: 2, TimeS: 61, Severity: device.Warning, From: "autopilot", Text: "wind is rising"},
		view.Message{Number: 3, TimeS: 75, Severity: device.Info, From: "pilot", Text: "mark: first try"},
	)
	return s
}
