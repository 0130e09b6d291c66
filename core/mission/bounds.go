package mission

import (
	"cmp"
	"fmt"
	"math"
	"slices"
)

// Lengths in metres.
const (
	lowestFlight    = 0.5
	groundClearance = 0.1
	// fenceMargin keeps sites far enough inside the fence for gusts and misplaced targets.
	fenceMargin = 1.0
	// rounding lets a limit pass when it is typed as its error printed it.
	rounding = 0.0051
)

// checkBounds refuses a site that is too far out, too high or too low.
func (c *compiler) checkBounds(step Step, site Site) error {
	// Working on a target puts the landing gear this far below it, and the
	// vehicle this far beside and above it on the way.
	lowest, beside, above := lowestFlight, 0.0, 0.0
	gear, standOff := c.vehicle.Vehicle.GearHeightM, c.vehicle.Control.StandOffM
	switch step.Do {
	case DoTakeoff, DoGoto:
	case DoGrasp, DoRelease:
		lowest, above = gear-c.vehicle.Gripper.PositionM[2]+groundClearance, standOff
	case DoHandover:
		lowest, above = c.vehicle.Carrier.ParcelHeightM+2*lowestFlight, standOff+c.vehicle.Carrier.ClearanceM
	case DoPerch:
		lowest, above = groundClearance, standOff
	case DoLight:
		work := c.vehicle.Arm.WorkPointM
		lowest, beside, above = gear-work[2]+lowestFlight, work[0]+standOff, max(work[2], clearance)
	case DoWalk:
		c.walked += *step.DistanceM
		return c.checkReach(site.Position.Level().Norm()+math.Abs(c.walked), 0)
	default:
		return nil
	}
	err := cmp.Or(c.checkReach(site.Position.Level().Norm(), beside), c.checkHeight(-site.Position.Z, lowest, above))
	if err != nil && step.At != "" {
		return fmt.Errorf("at %s (line %d): %w", step.At, c.mission.Points[step.At].Line, err)
	}
	return err
}

func (c *compiler) checkReach(reach, beside float64) error {
	radius := c.vehicle.Fence.RadiusM
	if farthest := radius - fenceMargin - beside; reach > farthest+rounding {
		return fmt.Errorf("%.2f m out leaves the fence, whose radius is %g m; keep within %.2f m, or raise fence.radius_m", reach, radius, farthest)
	}
	return nil
}

func (c *compiler) checkHeight(height, lowest, above float64) error {
	ceiling := c.vehicle.Fence.CeilingM
	if highest := ceiling - fenceMargin - above; height > highest+rounding {
		return fmt.Errorf("%.2f m up leaves the fence, whose ceiling is %g m; keep to %.2f m, or raise fence.ceiling_m", height, ceiling, highest)
	}
	if height < lowest-rounding && c.plan.Flies {
		return fmt.Errorf("%.2f m is too near the ground; the least is %.2f m", height, lowest)
	}
	return nil
}

// checkReturnHeight wants a height that clears every target, since a return
// can begin anywhere.
func (c *compiler) checkReturnHeight() error {
	if !c.plan.Flies {
		return nil
	}
	m, why := c.mission, "under this fence"
	lowest, highest := lowestFlight, c.vehicle.Fence.CeilingM-fenceMargin
	for _, target := range c.route.targets {
		if target.Top > lowest {
			lowest, why = target.Top, fmt.Sprintf("above the target of line %d and under this fence", target.line)
		}
	}
	if m.ReturnHeightM >= lowest-rounding && m.ReturnHeightM <= highest+rounding {
		return nil
	}
	allowed := fmt.Sprintf("from %.2f to %.2f to be %s", lowest, highest, why)
	if m.ReturnHeightLine > 0 {
		return Error{m.File, m.ReturnHeightLine, "return_height_m must be " + allowed}
	}
	takeoff := m.Steps[slices.IndexFunc(m.Steps, func(s Step) bool { return s.Do == DoTakeoff })]
	return Error{m.File, takeoff.Line, "a mission that flies needs return_height_m at the top of its file, " + allowed}
}
