package safety

import (
	"errors"
	"fmt"
	"time"

	"falconer/core/view"
)

// LateAfter is the age of a screen past which only hold, gas-off and mark count.
const LateAfter = 4 * time.Second

// Timely refuses a request made at a screen that no longer shows what it would
// do. GateAt is when the present gate or question arose.
func Timely(request view.Request, now, gateAt time.Duration) error {
	if request.SeenS == 0 || harmless(request.Verb) {
		return nil
	}
	switch request.Verb {
	case view.Present, view.Leave:
		return nil
	case view.Next, view.Auto, view.Confirm, view.Skip, view.Repeat, view.Resume, view.Engage, view.Arm:
		if request.SeenS < gateAt.Seconds() {
			return errors.New("the mission has moved on since that screen; look, and ask again")
		}
	}
	age := now.Seconds() - request.SeenS
	if current := age >= 0 && age <= LateAfter.Seconds(); !current {
		return fmt.Errorf("that screen was %.0f s old; look, and ask again", age)
	}
	return nil
}
