//go:build opencv

package trials

import (
	"os"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/prometheus/procfs"

	"falconer/cmd/internal/vehicle"
	"falconer/core/device"
	"falconer/core/station"
	"falconer/core/testkit"
	"falconer/core/view"
	"falconer/drivers/camera/process"
)

// cameraKiller kills the camera process once markers have been in view for a while.
type cameraKiller struct {
	station.Devices
	t     *testing.T
	phase func() string

	sightings, killedAfter int
	killedIn               string
	notices                []string
}

func (k *cameraKiller) Read(now time.Duration) *device.Readings {
	readings := k.Devices.Read(now)
	for _, notice := range readings.Notices {
		if notice.From == device.DownCamera {
			k.notices = append(k.notices, notice.Text)
		}
	}
	for _, frame := range readings.Frames {
		k.sightings += min(len(frame.Markers), 1)
	}
	if k.sightings >= k.killedAfter && k.killedIn == "" {
		k.killedIn = k.phase()
		k.killChild()
	}
	return readings
}

func (k *cameraKiller) killChild() {
	all, err := procfs.AllProcs()
	testkit.Check(k.t, err)
	for _, p := range all {
		if stat, err := p.Stat(); err == nil && stat.PPID == os.Getpid() && stat.Comm == process.Name {
			testkit.Check(k.t, syscall.Kill(p.PID, syscall.SIGKILL))
		}
	}
}

func TestParcelSucceedsOnRenderedImagesThoughTheCameraProcessIsKilled(t *testing.T) {
	_, err := process.Find()
	testkit.NeedTool(t, err)
	p, m := setup{mission: "parcel", sets: []string{"sim.camera=rendered"}}.load(t)
	plan, err := vehicle.SimulatedPlan(p, m)
	testkit.Check(t, err)
	f, err := newFlight(p, m, 1, nil)
	testkit.Check(t, err)
	killer := &cameraKiller{Devices: f.devices, t: t, killedAfter: 10, phase: func() string { return f.station.Status().Phase }}
	f.devices = killer
	operator := script{plan: plan}
	operator.fly(t.Context(), f)
	verdict := f.vehicle.World.Verdict()
	if err := f.vehicle.Close(); err != nil || !verdict.Done || !verdict.Safe || f.station.Status().Outcome != view.OutcomeComplete {
		t.Errorf("%+v, %q, %v", verdict, operator.trouble, err)
	}
	if killer.killedIn != "approach" || len(killer.notices) != 1 || !strings.Contains(killer.notices[0], "signal: killed") {
		t.Errorf("killed in %q, and told %q", killer.killedIn, killer.notices)
	}
}
