package cli

import (
	"io"
	"strings"
	"testing"

	"falconer/logs"
)

func TestCompletion(t *testing.T) {
	atADesk(t)
	save(t, "state/missions/hop.toml", hop)
	save(t, "state/runs/0001-parcel.mcap", "")
	save(t, "state/runs/0002-hop.mcap", "")
	// Cobra's last line tells the shell what else to do.
	const files, done, typeOn = ":0", ":4", ":6"
	for line, want := range map[string]string{
		"ini":                                "init " + done,
		"run h":                              "handover hop " + done,
		"run ./":                             files,
		"run parcel ":                        done,
		"--mission pa":                       "parcel " + done,
		"init --vehicle c":                   "courier " + done,
		"serve --config ":                    files,
		"run --seed ":                        done,
		"run --fault flame-o":                "flame-out@ " + typeOn,
		"run --set si":                       "sim. " + typeOn,
		"run --set sim.wind_m":               "sim.wind_mps= " + typeOn,
		"run --set parcel.markers.si":        "parcel.markers.size_m= " + typeOn,
		"run --set control.variant=p":        "control.variant=paper " + done,
		"run --set gripper.fitted=":          "gripper.fitted=true gripper.fitted=false " + done,
		"run --set forma":                    typeOn,
		"signing o":                          "on off " + done,
		"logs show ":                         "latest 0001-parcel 0002-hop " + done,
		"logs verdict 1 v":                   "void " + done,
		"logs export latest --format t":      "tlog " + done,
		"logs export latest --out ":          files,
		"ctl ga":                             "gas-off " + done,
		"ctl help ga":                        "gas-off " + done,
		"ctl lo":                             "logs " + done,
		"ctl logs ex":                        "export " + done,
		"ctl logs show 0002":                 "0002-hop " + done,
		"ctl logs show ./":                   done,
		"ctl logs export latest --format mc": "mcap " + done,
		"ctl --take mission ho":              "hop " + done,
		"ctl arm --":                         "--take --yes " + done,
		"ctl wait --for r":                   "ready " + done,
		"ctl nudge up 1 f":                   "forward " + done,
	} {
		var printed strings.Builder
		Main(t.Context(), strings.Split("__completeNoDesc "+line, " "), &printed, io.Discard)
		if got := strings.Join(strings.Fields(printed.String()), " "); got != want {
			t.Errorf("%q gave %q, want %q", line, got, want)
		}
	}
}

func TestCompletionNeedsAKnownShell(t *testing.T) {
	expect(t, "completion fish", 0, "complete -c falconer")
	expect(t, "completion bsh", 2, "did you mean bash?")
	expect(t, "completion", 2, "name a shell")
}

func TestTheVersionIsTheOneThatLogsRecord(t *testing.T) {
	expect(t, "--version", 0, "falconer version "+logs.Build())
}
