package statedir

import (
	"slices"
	"testing"
)

func TestWhereStationsAreSought(t *testing.T) {
	const inHome = "/home/pilot/.local/state/falconer/station.sock"
	for _, c := range []struct {
		chosen, xdg string
		want        []string
	}{
		{"/data", "/xdg", []string{"/data/station.sock"}},
		{"", "/xdg", []string{SystemSocket, "/xdg/falconer/station.sock"}},
		{"", "relative", []string{SystemSocket, inHome}},
		{"", "", []string{SystemSocket, inHome}},
	} {
		t.Setenv("HOME", "/home/pilot")
		t.Setenv(Variable, c.chosen)
		t.Setenv("XDG_STATE_HOME", c.xdg)
		dir, err := Find()
		if err != nil || !slices.Equal(dir.Sockets(), c.want) {
			t.Errorf("%+v: got %v, %v", c, dir.Sockets(), err)
		}
	}
}
