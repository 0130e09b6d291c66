package design

import (
	"encoding/json"
	"fmt"

	"github.com/spf13/cobra"

	"falconer/cmd/internal/usage"
	"falconer/core/geom"
	"falconer/core/parcel/jaws"
)

// jawCount is how many jaws share the parcel's weight and the motor's torque.
const jawCount = 2

type gripperInput struct {
	WidthMM          float64 `json:"width_mm"`
	MassKG           float64 `json:"mass_kg"`
	Friction         float64 `json:"friction"`
	AccelerationMPS2 float64 `json:"acceleration_mps2"`
	MotorTorqueNM    float64 `json:"motor_torque_nm"`
	PivotMM          float64 `json:"pivot_mm"`
	InsetMM          float64 `json:"inset_mm"`
	ArmMM            float64 `json:"arm_mm"`
	MaxAngleDeg      float64 `json:"max_angle_deg"`
}

type gripperReport struct {
	gripperInput
	JawAngleDeg  float64 `json:"jaw_angle_deg"`
	JawForceN    float64 `json:"jaw_force_n"`
	JawTorqueNM  float64 `json:"jaw_torque_nm"`
	MinGearRatio float64 `json:"min_gear_ratio"`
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
		Short:   "Work out the jaw angle, force, torque and gear ratio that hold a parcel",
		Example: "  falconer design gripper --width-mm 128 --mass-kg 0.2",
		Args:    noArguments,
		RunE: func(command *cobra.Command, _ []string) error {
			if err := require(command, "width-mm", "mass-kg"); err != nil {
				return err
			}
			report, err := input.solve()
			if err != nil {
				return usage.Errorf("%w", err)
			}
			if asJSON {
				return json.NewEncoder(command.OutOrStdout()).Encode(report)
			}
			_, err = fmt.Fprintf(command.OutOrStdout(),
				"jaw_angle_deg   %.2f\njaw_force_n     %.3f\njaw_torque_nm   %.4f\nmin_gear_ratio  %.2f\n",
				report.JawAngleDeg, report.JawForceN, report.JawTorqueNM, report.MinGearRatio)
			return err
		},
	}
	for _, q := range input.quantities() {
		command.Flags().Float64Var(q.value, q.flag, q.initial, q.help)
	}
	command.Flags().BoolVar(&asJSON, "json", false, "print one JSON object")
	return command
}

// solve applies the parcel paper's eqs. 1, 2, 8 and 25. As printed, eqs. 1 and
// 8 both leave out the number of jaws.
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
	force := in.MassKG * (geom.Gravity + in.AccelerationMPS2) / (jawCount * in.Friction)
	torque := force * geometry.Arm
	return gripperReport{
		gripperInput: *in,
		JawAngleDeg:  geom.Degrees(angle),
		JawForceN:    force,
		JawTorqueNM:  torque,
		MinGearRatio: jawCount * torque / in.MotorTorqueNM,
	}, nil
}
