package servo

import (
	"testing"
	"time"

	"falconer/core/profile"
	"falconer/drivers/dynamixel"
)

// Addresses are written out, so that the test does not share the driver's table.
func TestTheLockAndTheWatchdogFollowTheManual(t *testing.T) {
	bus := NewBus(profile.Arm{ServoIDs: [3]int{1, 2, 3}, CountsPerTurn: profile.Triple{4096, 4096, 4096}})
	for _, step := range []struct {
		what   string
		at     time.Duration
		write  []byte
		result dynamixel.Result
		moving bool
	}{
		{"velocity mode", 0, []byte{11, 0, 1}, dynamixel.Done, false},
		{"torque on", 0, []byte{64, 0, 1}, dynamixel.Done, false},
		{"a mode under torque", 0, []byte{11, 0, 3}, dynamixel.NoAccess, false},
		{"a goal over the limit", 0, []byte{104, 0, 129, 0, 0, 0}, dynamixel.OverLimit, false},
		{"half a goal", 0, []byte{104, 0, 50, 0}, dynamixel.BadLength, false},
		{"a goal", 0, []byte{104, 0, 50, 0, 0, 0}, dynamixel.Done, true},
		{"a 2 s watchdog", time.Minute, []byte{98, 0, 100}, dynamixel.Done, true},
		{"a goal in time", time.Minute + 2*time.Second, []byte{104, 0, 60, 0, 0, 0}, dynamixel.Done, true},
		{"a late goal", time.Minute + 4010*time.Millisecond, []byte{104, 0, 70, 0, 0, 0}, dynamixel.OutOfRange, false},
		{"clearing the watchdog", 2 * time.Minute, []byte{98, 0, 0}, dynamixel.Done, false},
		{"a new goal", 3 * time.Minute, []byte{104, 0, 70, 0, 0, 0}, dynamixel.Done, true},
	} {
		result := dynamixel.Failed
		bus.Receive(step.at, dynamixel.Packet{ID: 1, Instruction: dynamixel.Write, Parameters: step.write}.Append(nil), func(answer []byte) {
			new(dynamixel.Parser).Feed(answer, func(p dynamixel.Packet) { result = dynamixel.Result(p.Parameters[0]) })
		})
		if rates, _ := bus.Goals(step.at); result != step.result || (rates[0] > 0) != step.moving {
			t.Errorf("%s: %s at %v rad/s, want %s", step.what, result, rates[0], step.result)
		}
	}
}
