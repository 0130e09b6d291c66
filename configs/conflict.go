package configs

import (
	"errors"
	"fmt"

	"falconer/core/profile"
)

// Conflict returns an error if the options ask for anything that the running
// profile is not. What they leave unsaid agrees with any profile.
func Conflict(running *profile.Profile, options Options) error {
	if vehicle := fold(options.Vehicle); vehicle != "" && vehicle != running.Base {
		return fmt.Errorf("--vehicle asks for %s", vehicle)
	}
	if options.File != "" {
		wanted, err := LoadProfile(options)
		if err == nil && Encode(wanted) != Encode(running) {
			err = fmt.Errorf("%s has other settings", options.File)
		}
		return err
	}
	// Decoding replaces whole arrays, so a shallow copy keeps running as it is.
	wanted := *running
	sets, err := parseSets(options.Sets)
	if err != nil {
		return err
	}
	if err := layOver(&wanted, sets...); err != nil {
		return err
	}
	normaliseLinks(&wanted)
	if Encode(&wanted) != Encode(running) {
		return errors.New("--set asks for other settings")
	}
	return nil
}
