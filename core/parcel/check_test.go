package parcel

import (
	"testing"

	"falconer/core/mission"
	"falconer/core/testkit"
)

func TestPreflightRefusesAParcelThatWouldSlip(t *testing.T) {
	grasp := []mission.Phase{{Kind: mission.Takeoff}, {Kind: mission.Grasp}}
	for _, row := range []struct {
		set    string
		phases []mission.Phase
		ok     bool
	}{
		{"parcel.mass_kg=2.3", grasp, true},
		{"parcel.mass_kg=2.31", grasp, false},
		{"parcel.mass_kg=2.31", grasp[:1], true},
		{"gripper.friction=0.05", grasp, false},
		{"gripper.gear_ratio=4", grasp, false},
	} {
		payload := testkit.Must(New(courier("vehicle.mass_kg=35", row.set), nil))
		if check := payload.checkMargin(row.phases); check.OK != row.ok {
			t.Errorf("%s with %d phases: %+v", row.set, len(row.phases), check)
		}
	}
}
