package trials

import (
	"testing"
	"time"

	"falconer/core/device"
	"falconer/core/torch/arm"
	"falconer/core/view"
)

func during(detail string) func(*story) { return func(s *story) { s.flyUntil(detail) } }

func atGate(phase string) func(*story) { return func(s *story) { s.flyTo(phase) } }

func struckBy(fault string) func(*story) { return func(s *story) { s.strike(fault) } }

func misread(spoil func(*device.Readings)) func(*story) {
	return func(s *story) { s.onRead = spoil }
}

func miswritten(spoil func(*device.Commands)) func(*story) {
	return func(s *story) { s.onWrite = spoil }
}

// Each row is a way out of a phase that no other story takes.
func TestAPhaseGivesUpSafelyAndSaysWhy(t *testing.T) {
	var (
		stiffArm    = miswritten(func(c *device.Commands) { c.ArmRates = arm.Joints{} })
		rollingArm  = miswritten(func(c *device.Commands) { c.ArmRates = arm.Joints{0.5, 0, 0} })
		stiffClaws  = miswritten(func(c *device.Commands) { c.Legs.Claws = device.ClawsUnknown })
		noClimb     = miswritten(func(c *device.Commands) { c.Flight.TakeoffHeight = -1 })
		noLanding   = misread(func(r *device.Readings) { r.Autopilot.Failed = device.OrderLand })
		slipping    = misread(func(r *device.Readings) { r.Autopilot.Attitude.Value.Rate.Y = 0.15 })
		idleCarrier = misread(func(r *device.Readings) { r.Carrier.Armed = false })
		brokenProbe = misread(func(r *device.Readings) { r.Torch.Value.FlameFault = true })
		noFlame     = misread(func(r *device.Readings) { r.Torch.Value.Flame = 0 })
	)
	for _, c := range []struct {
		mission      string
		sets         []string
		reach, spoil func(*story)
		reason       string
	}{
		{"parcel", []string{"sim.autopilot=arducopter"}, (*story).untilArmed, noClimb, "did not leave the ground"},
		{"parcel", nil, during("lowering"), struckBy("gripper-loss"), "the gripper board is silent"},
		{"parcel", nil, during("lowering the parcel"), struckBy("gripper-loss"), "the gripper board is silent"},
		{"parcel", nil, atGate("release"), struckBy("gripper-jam"), "the jaws are jammed"},
		{"parcel", nil, atGate("land"), noLanding, "the autopilot refused to land"},
		{"handover", nil, during("flying to the carrier"), struckBy("marker-hidden"), "no parcel in sight on the carrier"},
		{"handover", nil, during("lowering"), idleCarrier, "the carrier is not flying"},
		{"get-fire", nil, atGate("approach"), struckBy("marker-hidden"), "no torch in sight"},
		{"get-fire", nil, during("closing in"), struckBy("marker-hidden"), "lost sight of the torch"},
		{"get-fire", nil, during("closing in"), struckBy("joint-loss"), "the arm does not answer"},
		{"get-fire", nil, during("closing in"), rollingArm, "the tip never settled"},
		{"get-fire", nil, during("closing in"), brokenProbe, "the flame cannot be read"},
		{"get-fire", nil, during("backing away"), stiffArm, "the arm did not stow"},
		{"get-fire", nil, during("closing the gas and stowing the arm"), struckBy("joint-loss"), "the arm does not answer"},
		{"relay", []string{"torch.igniter=false"}, atGate("make-fire"), noFlame, "no flame and no igniter"},
		{"perch", []string{"control.retries=0"}, during(touchdown), slipping, "last: the claws are slipping"},
		{"walk", []string{"claw.actuator=true"}, during("switching the claws"), stiffClaws, "the actuator did not reach"},
		{"walk", nil, during("walking"), struckBy("board-reset"), "legs: the board is silent"},
		{"walk", nil, during("walking"), struckBy("link-loss"), "the pitch is unknown"},
	} {
		t.Run(c.mission+"/"+c.reason, func(t *testing.T) {
			t.Parallel()
			s := newStory(t, setup{mission: c.mission, sets: c.sets})
			c.reach(s)
			c.spoil(s)
			s.play("giving up", func(now view.Status) bool { return now.Holding || ended(now) })
			s.wait(3 * time.Second)
			s.expect(s.said(c.reason), "%q in the journal", c.reason)
			s.expect(s.verdict().Safe, "a safe verdict")
		})
	}
}
