package safety

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"falconer/core/device"
	"falconer/core/flight"
	"falconer/core/profile"
	"falconer/core/view"
)

// Preflight checks the links and, for a mission that flies, the autopilot.
func Preflight(now time.Duration, readings *device.Readings, vehicle *profile.Profile, flies bool) []view.Check {
	var checks []view.Check
	for _, link := range readings.Links {
		if link.Name == device.FlightController && !flies && !vehicle.Legs.Fitted && !vehicle.Torch.Fitted {
			continue // a gripper can be carried by hand with no autopilot at all
		}
		working := "connected"
		if link.Simulated {
			working = "simulated"
		}
		checks = append(checks, view.Check{Name: string(link.Name), OK: link.Fault == "", Detail: view.Plain(cmp.Or(link.Fault, working))})
	}
	if !flies {
		return checks
	}
	autopilot := &readings.Autopilot
	healthy := view.Check{Name: "pre-arm", OK: true, Detail: "the autopilot's checks pass"}
	if !autopilot.Healthy.Fresh(now, slowTelemetry) || !autopilot.Healthy.Value {
		healthy = view.Check{Name: "pre-arm", Detail: "the autopilot's checks do not pass yet"}
	}
	return append(checks, position(now, autopilot), healthy, battery(now, autopilot.Battery, vehicle.Autopilot.MinBatteryPct), simulation(readings.Links))
}

// slowTelemetry is the age limit of what the autopilot sends about once a second.
const slowTelemetry = 3 * time.Second

func position(now time.Duration, autopilot *device.Autopilot) view.Check {
	check := view.Check{Name: "position"}
	switch age := autopilot.StateAge(now); {
	case !autopilot.Motion.Present:
		check.Detail = "the autopilot has none yet"
	case !autopilot.Attitude.Present || !autopilot.Force.Present:
		check.Detail = "no attitude or acceleration yet"
	case age > flight.StaleAfter:
		check.Detail = fmt.Sprintf("%.1f s old", age.Seconds())
	default:
		check.OK, check.Detail = true, "fresh"
	}
	return check
}

func battery(now time.Duration, sample device.Sample[device.Battery], least float64) view.Check {
	switch {
	case least == 0:
		return view.Check{Name: "battery", OK: true, Detail: "not checked"}
	case !sample.Fresh(now, slowTelemetry):
		return view.Check{Name: "battery", Detail: "no reading"}
	case !sample.Value.Gauged:
		return view.Check{Name: "battery", Detail: "the autopilot has no gauge; set autopilot.min_battery_pct = 0 to fly without"}
	}
	return view.Check{Name: "battery", OK: sample.Value.Percent >= least, Detail: fmt.Sprintf("%.0f%%, at least %g%%", sample.Value.Percent, least)}
}

// simulation keeps a real aircraft from flying at things that are not there.
func simulation(links []device.Link) view.Check {
	realFlight := slices.ContainsFunc(links, func(l device.Link) bool { return l.Name == device.FlightController && !l.Simulated })
	imagined := slices.IndexFunc(links, func(l device.Link) bool { return l.Simulated })
	switch {
	case imagined < 0:
		return view.Check{Name: "simulation", OK: true, Detail: "nothing is simulated"}
	case realFlight:
		return view.Check{Name: "simulation", Detail: fmt.Sprintf("the %s is simulated, but the autopilot does not show that it is", links[imagined].Name)}
	}
	return view.Check{Name: "simulation", OK: true, Detail: "the autopilot is simulated"}
}
