package rig_test

import (
	"errors"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/bluenviron/gomavlib/v3/pkg/dialects/common"

	"falconer/core/device"
	"falconer/core/profile"
	"falconer/core/station"
	"falconer/core/testkit"
	"falconer/drivers/link"
	"falconer/drivers/mavlink/wire"
	"falconer/drivers/rig"
)

var _ station.Devices = (*rig.Rig)(nil)

var heartbeat = wire.NewCodec(1, 1).Encode(nil, &common.MessageHeartbeat{Type: common.MAV_TYPE_QUADROTOR, Autopilot: common.MAV_AUTOPILOT_PX4})

// cable is a pipe whose state a test sets.
type cable struct {
	link.Port
	far   link.Port
	state link.State
}

func (c *cable) State() link.State { return c.state }

func fullyFitted() *profile.Profile {
	p := &profile.Profile{}
	p.Autopilot.TelemetryHz = 50
	p.Gripper.Fitted, p.Torch.Fitted, p.Legs.Fitted = true, true, true
	for _, c := range p.Connections() {
		*c.Link = profile.SimLink
	}
	return p
}

func wired(t *testing.T, p *profile.Profile) (*rig.Rig, map[device.Name]*cable) {
	t.Helper()
	cables := map[device.Name]*cable{}
	r, err := rig.New(p, func(name device.Name, _ string) (link.Port, error) {
		near, far := link.Pipe(0)
		cables[name] = &cable{Port: near, far: far, state: link.State{Opened: 1}}
		return cables[name], nil
	})
	testkit.Check(t, err)
	return r, cables
}

func TestEveryFittedDeviceHasALink(t *testing.T) {
	p := fullyFitted()
	p.Gripper.Link = ""
	r, cables := wired(t, p)
	r.Read(0)
	r.Write(0, device.Commands{JawDrive: 1})
	links := r.Read(station.Period).Links
	if len(links) != len(p.Connections()) || cables[device.GripperBoard] != nil {
		t.Fatalf("links %v, cables %v", links, cables)
	}
	for i, c := range p.Connections() {
		unset := links[i].Fault == "gripper.link is not set"
		if links[i].Name != c.Name || links[i].Fault == "" || unset != (c.Name == device.GripperBoard) {
			t.Errorf("%s, which has said nothing: %+v", c.Name, links[i])
		}
	}
}

func TestPortFaultComesFirstAndReopeningResets(t *testing.T) {
	r, cables := wired(t, fullyFitted())
	autopilot := cables[device.FlightController]
	autopilot.far.Send(0, slices.Concat(heartbeat, heartbeat[:8]))
	if got := r.Read(0); got.Links[0].Fault != "" || len(got.Notices) != 1 {
		t.Fatalf("%+v, %v", got.Links[0], got.Notices)
	}

	autopilot.state = link.State{Opened: 1, Fault: "unplugged", Dropped: 3}
	if got := r.Read(time.Second); got.Links[0].Fault != "unplugged" || got.Links[0].Dropped != 3 || len(got.Notices) != 0 {
		t.Errorf("%+v, %v", got.Links[0], got.Notices)
	}

	// Without a reset, the half frame from before would count as corrupt.
	autopilot.state = link.State{Opened: 2}
	autopilot.far.Send(2*time.Second, heartbeat)
	if got := r.Read(2 * time.Second); got.Links[0] != (device.Link{Name: device.FlightController}) || got.Autopilot.Status.At != 2*time.Second {
		t.Errorf("%+v, %+v", got.Links[0], got.Autopilot.Status)
	}
}

func TestTrafficIsWhatCrossedTheLinksInOneTick(t *testing.T) {
	r, cables := wired(t, fullyFitted())
	for tick, keep := range []bool{true, true, false} {
		r.KeepTraffic = keep
		now := time.Duration(tick) * time.Second
		cables[device.FlightController].far.Send(now, heartbeat)
		r.Read(now)
		r.Write(now, device.Commands{})

		want := []device.Traffic{{Link: device.FlightController, At: now, Bytes: heartbeat}}
		for _, c := range fullyFitted().Connections() {
			cables[c.Name].far.Receive(now, func(at time.Duration, data []byte) {
				want = append(want, device.Traffic{Link: c.Name, At: at, Sent: true, Bytes: slices.Clone(data)})
			})
		}
		if len(want) < 2 {
			t.Fatal("nothing was sent")
		}
		if !keep {
			want = nil
		}
		same := slices.EqualFunc(r.Traffic(), want, func(a, b device.Traffic) bool {
			return a.Link == b.Link && a.At == b.At && a.Sent == b.Sent && slices.Equal(a.Bytes, b.Bytes)
		})
		if !same {
			t.Errorf("tick %d: got %v, want %v", tick, r.Traffic(), want)
		}
	}
}

func TestFailureToOpenNamesTheSettingAndClosesTheRest(t *testing.T) {
	var opened []link.Port
	_, err := rig.New(fullyFitted(), func(name device.Name, _ string) (link.Port, error) {
		if name == device.ArmServos {
			return nil, errors.New("bad address")
		}
		near, _ := link.Pipe(0)
		opened = append(opened, near)
		return near, nil
	})
	if err == nil || !strings.Contains(err.Error(), "arm.link: bad address") {
		t.Fatalf("error %v", err)
	}
	for _, port := range opened {
		if port.State().Fault == "" {
			t.Error("a port was left open")
		}
	}
}
