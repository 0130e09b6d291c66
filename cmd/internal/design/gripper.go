package design

import (
	"encoding/json"
	"fmt"
	"io"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"falconer/cmd/internal/usage"
	"falconer/core/geom"
	"falconer/core/parcel/jaws"
)

type gripperInput struct {
	WidthMM          float64  `json:"width_mm"`
	MassKG           float64  `json:"mass_kg"`
	Friction         float64  `json:"friction"`
	AccelerationMPS2 float64  `json:"acceleration_mps2"`
	MotorTorqueNM    float64  `json:"motor_torque_nm"`
	PivotMM          float64  `json:"pivot_mm"`
	InsetMM          float64  `json:"inset_mm"`
	ArmMM            float64  `json:"arm_mm"`
	MaxAngleDeg      float64  `json:"max_angle_deg"`
	MotorRPM         float64  `json:"motor_rpm"`
	Gears            []string `json:"gears"`
	GearEfficiency   float64  `json:"gear_efficiency"`
}

type gripperReport struct {
	gripperInput
	JawAngleDeg   float64 `json:"jaw_angle_deg"`
	JawForceN     float64 `json:"jaw_force_n"`
	JawTorqueNM   float64 `json:"jaw_torque_nm"`
	MinGearRatio  float64 `json:"min_gear_ratio"`
	GearRatio     float64 `json:"gear_ratio"`
	JawRateDegPS  float64 `json:"rate_deg_per_s"`
	GripForceN    float64 `json:"grip_force_n"`
	MaxMassKG     float64 `json:"max_mass_kg"`
	PayloadMargin float64 `json:"payload_margin"`
	Holds         bool    `json:"holds"`
}

// quantity is a numeric flag and the range that it accepts.
type quantity struct {
	flag               string
	value              *float64
	initial, low, high float64
	help               string
}

// quantities starts from the parcel paper's friction and its 12 m/s² with
// gravity. The paper gives neither the bare motor's torque nor the jaws' dimensions.
func (in *gripperInput) quantities() []quantity {
	return []quantity{
		{"width-mm", &in.WidthMM, 0, 1, 10000, "parcel width between the jaws (required)"},
		{"mass-kg", &in.MassKG, 0, 0.001, 1000, "parcel mass (required)"},
		{"friction", &in.Friction, 0.8, 0.01, 10, "static friction between jaw and parcel"},
		{"acceleration-mps2", &in.AccelerationMPS2, 2.19, 0, 200, "greatest upward acceleration, on top of gravity"},
		{"motor-torque-nm", &in.MotorTorqueNM, 0.1, 0.0001, 1000, "motor torque before the gears"},
		{"motor-rpm", &in.MotorRPM, 310, 0.1, 100000, "motor speed before the gears"},
		{"gear-efficiency", &in.GearEfficiency, 0.64, 0.01, 1, "share of the torque that the gears pass on"},
		{"pivot-mm", &in.PivotMM, 40, 0, 10000, "from the centre line to a jaw's pivot"},
		{"inset-mm", &in.InsetMM, 30, 0, 10000, "from the end of a jaw's arm inward to its face"},
		{"arm-mm", &in.ArmMM, 100, 1, 10000, "length of a jaw's arm"},
		{"max-angle-deg", &in.MaxAngleDeg, 68.75, 1, 180, "how far a jaw can close"},
	}
}

func gripperCommand() *cobra.Command {
	var (
		input  gripperInput
		asJSON bool
	)
	command := &cobra.Command{
		Use:     "gripper --width-mm W --mass-kg M",
		Short:   "Work out the jaw angle, force, torque, gear train and payload margin for a parcel",
		Example: "  falconer design gripper --width-mm 128 --mass-kg 0.2",
		Args:    noArguments,
		RunE: func(command *cobra.Command, _ []string) error {
			if err := require(command, "width-mm", "mass-kg"); err != nil {
				return err
			}
			report, err := input.solve()
			if err != nil {
				return usage.Wrap(err)
			}
			if asJSON {
				return json.NewEncoder(command.OutOrStdout()).Encode(report)
			}
			return report.writeText(command.OutOrStdout())
		},
	}
	for _, q := range input.quantities() {
		command.Flags().Float64Var(q.value, q.flag, q.initial, q.help)
	}
	command.Flags().StringSliceVar(&input.Gears, "gears", []string{"1:30", "20:36"},
		"the gear train's `STAGES` from the motor on, as driving:driven teeth")
	command.Flags().BoolVar(&asJSON, "json", false, "print one JSON object")
	return command
}

// solve checks the input, and sizes the jaws as pre-flight does.
func (in *gripperInput) solve() (gripperReport, error) {
	for _, q := range in.quantities() {
		if !(*q.value >= q.low && *q.value <= q.high) {
			return gripperReport{}, fmt.Errorf("--%s must be from %g to %g, not %g", q.flag, q.low, q.high, *q.value)
		}
	}
	geometry := jaws.Linkage{
		Pivot: in.PivotMM / millimetresPerMetre,
		Inset: in.InsetMM / millimetresPerMetre,
		Arm:   in.ArmMM / millimetresPerMetre,
	}
	maxAngle := geom.Radians(in.MaxAngleDeg)
	angle, ok := geometry.AngleFor(in.WidthMM / millimetresPerMetre)
	if !ok || angle > maxAngle {
		return gripperReport{}, fmt.Errorf("a width of %g mm does not fit: these jaws span %.1f to %.1f mm",
			in.WidthMM, max(geometry.Gap(maxAngle), 0)*millimetresPerMetre, max(geometry.Gap(0), 0)*millimetresPerMetre)
	}
	ratio, err := gearRatio(in.Gears)
	if err != nil {
		return gripperReport{}, err
	}
	sizing := jaws.Load{
		Mass: in.MassKG, Friction: in.Friction, Acceleration: in.AccelerationMPS2, Arm: geometry.Arm,
		MotorTorque: in.MotorTorqueNM, GearRatio: ratio, Efficiency: in.GearEfficiency,
	}.Size()
	const degPerSPerRPM = 6
	return gripperReport{
		gripperInput:  *in,
		JawAngleDeg:   geom.Degrees(angle),
		JawForceN:     sizing.NeededForce,
		JawTorqueNM:   sizing.NeededTorque,
		MinGearRatio:  sizing.MinGearRatio,
		GearRatio:     ratio,
		JawRateDegPS:  degPerSPerRPM * in.MotorRPM / ratio,
		GripForceN:    sizing.GripForce,
		MaxMassKG:     sizing.MaxMass,
		PayloadMargin: sizing.Margin,
		Holds:         sizing.Holds(),
	}, nil
}

// gearRatio multiplies out a train of stages, each as driving:driven teeth. A
// worm has as many teeth as starts.
func gearRatio(stages []string) (float64, error) {
	const maxStages, maxTeeth = 8, 100000
	if len(stages) == 0 || len(stages) > maxStages {
		return 0, fmt.Errorf("--gears takes 1 to %d stages", maxStages)
	}
	ratio := 1.0
	for _, stage := range stages {
		first, second, _ := strings.Cut(stage, ":")
		driving, drivingErr := strconv.Atoi(strings.TrimSpace(first))
		driven, drivenErr := strconv.Atoi(strings.TrimSpace(second))
		if drivingErr != nil || drivenErr != nil || min(driving, driven) < 1 || max(driving, driven) > maxTeeth {
			return 0, fmt.Errorf("--gears: write each stage as driving:driven teeth from 1 to %d, such as 1:30, not %.20q", maxTeeth, stage)
		}
		ratio *= float64(driven) / float64(driving)
	}
	return ratio, nil
}

func (r gripperReport) writeText(out io.Writer) error {
	_, err := fmt.Fprintf(out, `jaw_angle_deg   %.2f
jaw_force_n     %.3f
jaw_torque_nm   %.4f
min_gear_ratio  %.2f
gear_ratio      %.2f
rate_deg_per_s  %.1f
grip_force_n    %.2f
max_mass_kg     %.3f
payload_margin  %.2f
holds           %t
`, r.JawAngleDeg, r.JawForceN, r.JawTorqueNM, r.MinGearRatio, r.GearRatio,
		r.JawRateDegPS, r.GripForceN, r.MaxMassKG, r.PayloadMargin, r.Holds)
	return err
}
