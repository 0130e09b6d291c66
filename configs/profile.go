package configs

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/pelletier/go-toml/v2"

	"falconer/core/aruco"
	"falconer/core/profile"
	"falconer/core/view"
)

// DefaultVehicle is flown when neither a file nor a vehicle is named.
const DefaultVehicle = "lab"

// Options chooses a profile. The zero value is the simulated DefaultVehicle.
type Options struct {
	File    string   // a user's profile; without one, devices with no link are simulated
	Vehicle string   // a built-in vehicle
	Sets    []string // section.key=value, applied last and in order
	// Simulate ignores the file's links, so that only Sets can reach a real device.
	Simulate bool
}

// Vehicles lists the built-in vehicles.
func Vehicles() []string { return embeddedNames("vehicles") }

// LoadProfile layers the defaults, the built-in vehicle, the file and the
// sets, and checks the result.
func LoadProfile(options Options) (*profile.Profile, error) {
	if options.File == "" {
		return buildProfile(nil, options)
	}
	file, err := readFile(options.File)
	if err != nil {
		return nil, err
	}
	return buildProfile(file, options)
}

// buildProfile takes a nil file for none.
func buildProfile(file *document, options Options) (*profile.Profile, error) {
	base, err := chooseBase(file, options.Vehicle)
	if err != nil {
		return nil, err
	}
	builtIn, err := builtInLayers(base)
	if err != nil {
		return nil, err
	}
	sets, err := parseSets(options.Sets)
	if err != nil {
		return nil, err
	}
	p, own := new(profile.Profile), sets
	if err := layOver(p, builtIn...); err != nil {
		return nil, err
	}
	if file != nil {
		own = slices.Concat([]*document{file}, sets)
		if err := layOver(p, file); err != nil {
			return nil, err
		}
		if err := placeFiles(p, options.File); err != nil {
			return nil, err
		}
	}
	if options.Simulate {
		p.Simulate()
	}
	if err := layOver(p, sets...); err != nil {
		return nil, err
	}
	p.Base, p.Name = base, cmp.Or(p.Name, base, view.Plain(stem(options.File)))
	normaliseLinks(p)
	if file == nil {
		simulateUnlinked(p)
	}
	// A built-in vehicle's slip angle was measured on a round perch.
	if !p.Perch.Round && lastToSet("perch.measured_slip_deg", own) == nil {
		p.Perch.MeasuredSlipDeg = 0
	}
	if err := checkProfile(p); err != nil {
		return nil, blame(err, own, cmp.Or(options.File, p.Name))
	}
	return p, nil
}

func layOver(p *profile.Profile, layers ...*document) error {
	for _, layer := range layers {
		if err := decode(layer, p); err != nil {
			return err
		}
	}
	return nil
}

// placeFiles finds the files that a profile names from its own folder.
// The paths are absolute, so that they hold in a copy of the profile elsewhere.
func placeFiles(p *profile.Profile, file string) error {
	folder, err := filepath.Abs(filepath.Dir(file))
	if err != nil {
		return err
	}
	for _, path := range []*string{&p.Camera.Calibration, &p.TorchCamera.Calibration, &p.Autopilot.SigningKeyFile} {
		if *path != "" && !filepath.IsAbs(*path) {
			*path = filepath.Join(folder, *path)
		}
	}
	return nil
}

// chooseBase returns the built-in vehicle under the file; empty for none.
func chooseBase(file *document, vehicle string) (string, error) {
	vehicle = fold(vehicle)
	if vehicle != "" {
		if err := checkVehicle(vehicle); err != nil {
			return "", err
		}
	}
	if file == nil {
		return cmp.Or(vehicle, DefaultVehicle), nil
	}
	if file.top("step") != nil {
		return "", file.errorf("step", "this is a mission, not a vehicle profile")
	}
	if err := file.checkFormat(profile.Format); err != nil {
		return "", err
	}
	base, _ := file.top("base").(string) // decoding refuses any other type
	base = fold(base)
	if base == "" {
		return vehicle, nil
	}
	if err := checkVehicle(base); err != nil {
		return "", file.errorf("base", "base: %v", err)
	}
	if vehicle != "" && vehicle != base {
		return "", file.errorf("base", "the file's base is %s, but the vehicle asked for is %s", base, vehicle)
	}
	return base, nil
}

func checkVehicle(name string) error {
	if !slices.Contains(Vehicles(), name) {
		return fmt.Errorf("unknown vehicle %q; %s", name, Suggest(name, Vehicles()))
	}
	return nil
}

func builtInLayers(base string) ([]*document, error) {
	defaults, err := readEmbedded("defaults" + extension)
	if err != nil || base == "" {
		return []*document{defaults}, err
	}
	vehicle, err := readEmbedded("vehicles/" + base + extension)
	return []*document{defaults, vehicle}, err
}

func checkProfile(p *profile.Profile) error {
	if err := checkLinks(p); err != nil {
		return err
	}
	if _, err := aruco.Lookup(p.Camera.Dictionary); err != nil {
		return profile.KeyError{Key: "camera.dictionary", Reason: err.Error()}
	}
	// Another detector may know markers that the dictionary lacks.
	if p.Camera.Captured() {
		if _, err := p.MarkerPatterns(); err != nil {
			return err
		}
	}
	return p.Validate()
}

// blame places a [profile.KeyError] in the last of the user's layers that set
// its key, or else in the profile as a whole.
func blame(err error, layers []*document, whole string) error {
	var keyed profile.KeyError
	if errors.As(err, &keyed) {
		if layer := lastToSet(keyed.Key, layers); layer != nil {
			return layer.errorf(keyed.Key, "%v", err)
		}
	}
	return fmt.Errorf("%s: %w", whole, err)
}

// lastToSet returns the layer that decides a key, or nil if none sets it.
func lastToSet(key string, layers []*document) *document {
	for _, layer := range slices.Backward(layers) {
		if _, set := layer.lines[key]; set {
			return layer
		}
	}
	return nil
}

// Encode returns every setting as TOML that loads back to the same profile.
func Encode(p *profile.Profile) string {
	text, _ := toml.Marshal(p) // a profile holds nothing that TOML cannot
	return string(text)
}

// RecordedProfile loads the profile that a run log holds, and applies the sets to it.
func RecordedProfile(text string, sets []string) (*profile.Profile, error) {
	recorded, err := parse("the run's profile", []byte(text))
	if err != nil {
		return nil, err
	}
	// A run from before this setting was armed under a fixed limit.
	const limit = "autopilot.max_setpoint_loss_s"
	if _, set := recorded.lines[limit]; !set {
		sets = append([]string{limit + "=1"}, sets...)
	}
	return buildProfile(recorded, Options{Sets: sets})
}
