package view

// Gripper is the jaws and their motor.
type Gripper struct {
	Absent     bool     `json:"absent"` // the board has never reported
	Stale      bool     `json:"stale"`
	State      JawState `json:"state"`
	AngleDeg   float64  `json:"angle_deg"`
	ContactDeg float64  `json:"contact_deg"`
	MaxDeg     float64  `json:"max_deg"`
	GapM       float64  `json:"gap_m"`
	OpenGapM   float64  `json:"open_gap_m"`
	ParcelM    float64  `json:"parcel_width_m"`
	CurrentA   float64  `json:"current_a"`
	ThresholdA float64  `json:"threshold_a"`
	Drive      float64  `json:"drive_ratio"`
	Held       bool     `json:"held"`
}

// JawState is what the jaws are doing, or what they have met.
type JawState string

// The states of the jaws.
const (
	JawsOpen    JawState = "open"
	JawsClosing JawState = "closing"
	JawsOpening JawState = "opening"
	JawsStopped JawState = "stopped"
	JawsHolding JawState = "holding"
	JawsEmpty   JawState = "empty"
	JawsJammed  JawState = "jammed"
)

// Torch is the arm, the flame and the gas. Places are from the airframe's
// centre, in its own axes.
type Torch struct {
	Absent         bool     `json:"absent"` // the board or the servos have never reported
	Stale          bool     `json:"stale"`
	Arm            ArmState `json:"arm"`
	RollDeg        float64  `json:"shoulder_roll_deg"`
	ShoulderDeg    float64  `json:"shoulder_pitch_deg"`
	ElbowDeg       float64  `json:"elbow_deg"`
	TipForwardM    float64  `json:"tip_forward_m"`
	TipRightM      float64  `json:"tip_right_m"`
	TipUpM         float64  `json:"tip_up_m"`
	Seen           bool     `json:"target_seen"` // the target's fields and TipErrorM hold
	TargetForwardM float64  `json:"target_forward_m"`
	TargetRightM   float64  `json:"target_right_m"`
	TargetUpM      float64  `json:"target_up_m"`
	TargetYawDeg   float64  `json:"target_yaw_deg"`
	TipErrorM      float64  `json:"tip_error_m"` // on the worst axis
	Markers        int      `json:"markers"`
	MarkerAgeS     float64  `json:"marker_age_s"`
	FlameC         float64  `json:"flame_c"`
	Lit            bool     `json:"lit"`
	Valve          bool     `json:"valve_open"`
	Latched        bool     `json:"gas_latched"`
	Lighting       bool     `json:"lighting"`
	CountdownS     float64  `json:"countdown_s"` // of the lighting, or else of the burn
	CabinC         float64  `json:"cabin_c"`
	Heater         bool     `json:"heater_on"`

	Shape ArmShape `json:"shape" log:"-"`
}

// ArmState is what the arm is doing.
type ArmState string

// The states of the arm.
const (
	ArmStowed   ArmState = "stowed"
	ArmMoving   ArmState = "moving"
	ArmStopped  ArmState = "stopped"
	ArmReady    ArmState = "ready"
	ArmTracking ArmState = "tracking"
)

// TipBandM is the tip error within which the torch lights.
const TipBandM = 0.02

// ArmShape is the arm from the side, for drawing: pairs are forward and up.
type ArmShape struct {
	SkeletonM        [5][2]float64 `json:"skeleton_m"` // base to tip
	WorkspaceRadiusM [2]float64    `json:"workspace_radius_m"`
	WorkspaceHeightM float64       `json:"workspace_height_m"` // below the base
}

// Claw is the claws and the legs.
type Claw struct {
	Mode         string  `json:"mode"` // perched, hyperextended or unknown
	OnPerch      bool    `json:"on_perch"`
	DiameterMm   float64 `json:"perch_diameter_mm"`
	SqueezeN     float64 `json:"squeeze_n"` // of one claw, from the model and the weight on it
	TiltDeg      float64 `json:"tilt_deg"`
	TiltLimitDeg float64 `json:"tilt_limit_deg"` // where perching goes around or walking stops
	SlipDeg      float64 `json:"slip_deg"`       // where the vehicle falls
	HasLegs      bool    `json:"has_legs"`
	Absent       bool    `json:"absent"` // the leg board has never reported
	Stale        bool    `json:"stale"`  // the leg board is silent
	Walking      bool    `json:"walking"`
	GaitPct      float64 `json:"gait_phase_pct"`
	LeftHipDeg   float64 `json:"left_hip_deg"`
	LeftKneeDeg  float64 `json:"left_knee_deg"`
	RightHipDeg  float64 `json:"right_hip_deg"`
	RightKneeDeg float64 `json:"right_knee_deg"`
	SupportCm2   float64 `json:"support_area_cm2"` // of the polygon under the feet
	DistanceM    float64 `json:"distance_m"`
	GoalM        float64 `json:"goal_m"`
}

// Carrier is the second vehicle of a hand-over. Places are from the arming point.
type Carrier struct {
	Stale   bool    `json:"stale"`
	NorthM  float64 `json:"north_m"`
	EastM   float64 `json:"east_m"`
	HeightM float64 `json:"height_m"`
	RangeM  float64 `json:"range_m"` // between the two vehicles
	Holding bool    `json:"holding"` // it has not let the parcel go
}
