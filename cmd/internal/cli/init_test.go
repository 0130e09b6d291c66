package cli

import (
	"strings"
	"testing"

	"falconer/configs"
)

func TestInitsNextStepsCanBePasted(t *testing.T) {
	atADesk(t)
	var printed strings.Builder
	Main(t.Context(), []string{"init", "Léa's drone.toml"}, &printed, &printed)
	if want := `falconer sim --config 'Léa'\''s drone.toml'`; !strings.Contains(printed.String(), want) {
		t.Errorf("no %s in\n%s", want, &printed)
	}
	expect(t, "init courier", 2, "--vehicle courier")
	expect(t, "init", 0, "falconer check --config falconer.toml")
	expect(t, "check --no-ports", 0, "That was a built-in vehicle")
}

func TestARehearsalNeedsNothingOfTheRealAutopilot(t *testing.T) {
	atADesk(t)
	save(t, "own.toml", "format = 1\nbase = 'courier'\n[autopilot]\nsystem_id = 7\nsigning_key_file = '/absent/key'")
	runUntilOutput(t, "sim --config own.toml --out sim.toml")
	p, err := configs.LoadProfile(configs.Options{File: "sim.toml"})
	if err != nil {
		t.Fatal(err)
	}
	if p.Autopilot.SystemID != 0 || p.Autopilot.SigningKeyFile != "" {
		t.Errorf("got %+v", p.Autopilot)
	}
}
