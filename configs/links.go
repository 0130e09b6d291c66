package configs

import (
	"falconer/core/profile"
	"falconer/drivers/link"
)

// normaliseLinks gives the simulator's link its one spelling.
func normaliseLinks(p *profile.Profile) {
	for _, connection := range p.Connections() {
		if fold(*connection.Link) == profile.SimLink {
			*connection.Link = profile.SimLink
		}
	}
}

// simulateUnlinked gives the simulator each fitted device that has no link, and a simulated gripper a carrier.
func simulateUnlinked(p *profile.Profile) {
	for _, connection := range p.Connections() {
		if *connection.Link == "" {
			*connection.Link = profile.SimLink
		}
	}
	if p.Carrier.Link == "" && p.Gripper.Link == profile.SimLink {
		p.Carrier.Link = profile.SimLink
	}
}

func checkLinks(p *profile.Profile) error {
	for _, connection := range p.Connections() {
		if *connection.Link == profile.SimLink {
			continue
		}
		if err := checkAddress(string(connection.Name)+".link", *connection.Link); err != nil {
			return err
		}
	}
	if p.Autopilot.Link == profile.SimLink {
		return nil // a trial forwards nothing, so it flies and reruns with any address
	}
	return checkAddress("autopilot.forward", p.Autopilot.Forward)
}

// checkAddress lets an empty address pass.
func checkAddress(key, address string) error {
	if err := link.Check(address); address != "" && err != nil {
		return profile.KeyError{Key: key, Reason: err.Error()}
	}
	return nil
}
