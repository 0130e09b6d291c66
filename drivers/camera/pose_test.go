package camera

import (
	"fmt"
	"math"
	"strings"
	"testing"
	"time"

	"falconer/core/device"
	"falconer/core/geom"
	"falconer/core/profile"
	"falconer/core/vision"
)

var courier = &profile.Profile{
	Camera: profile.Camera{WidthPx: 800, HeightPx: 600, FocalPx: 571.3},
	Parcel: profile.Parcel{
		LengthM: 0.16, WidthM: 0.128, HeightM: 0.1,
		Markers: profile.MarkerRow{SizeM: 0.04, OffsetsM: []float64{-0.055, 0, 0.055}},
	},
}

// A level parcel under the camera, with its length to the right.
const parcelPose = `{"format": 1, "age_s": 0.04, "target": "parcel", "tvec_m": [0.1, -0.2, 0.9], "rvec_rad": [3.14159265, 0, 0]}`

func TestAPoseComesOutOfTheSolverAsItWentIn(t *testing.T) {
	d := ForProfile(device.DownCamera, courier)
	d.Receive(time.Second, []byte(parcelPose+"\r\n"))
	var readings device.Readings
	link := d.Report(time.Second, &readings)
	if link.Fault != "" || len(readings.Frames) != 1 || readings.Frames[0].At != 960*time.Millisecond {
		t.Fatalf("%+v, %+v", link, readings.Frames)
	}
	var matches []vision.Match
	for _, marker := range readings.Frames[0].Markers {
		for i, corner := range courier.BoxSquares()[marker.ID].Corners() {
			matches = append(matches, vision.Match{Model: corner, Image: marker.Corners[i]})
		}
	}
	fix, err := vision.Solve(courier.Camera.Lens(), matches)
	if err != nil || fix.Pose.Position.Sub(geom.V(0.1, -0.2, 0.9)).Norm() > 1e-6 || math.Abs(fix.Pose.Rotation.Yaw()) > 1e-6 {
		t.Errorf("%+v, %v", fix.Pose, err)
	}
}

func TestUselessPosesAreExplained(t *testing.T) {
	for _, c := range []struct{ from, to, want string }{
		{`"format": 1`, `"format": 2`, "format must be 1"},
		{`"age_s"`, `"age"`, "age_s"},
		{`0.04`, `40`, "age_s"},
		{`"parcel"`, `"torch"`, `no target "torch"`},
		{`"parcel"`, `""`, "names no target"},
		{`0.9]`, `900]`, "within 30 m"},
		{`0.9]`, `-0.9]`, "in front"},
		{`, 0.9]`, `]`, "three numbers"},
		{`3.14159265`, `0`, "z must point up"},
		{`3.14159265`, `NaN`, "invalid character"},
	} {
		d := ForProfile(device.DownCamera, courier)
		d.Receive(0, []byte(strings.Replace(parcelPose, c.from, c.to, 1)))
		var readings device.Readings
		if link := d.Report(0, &readings); !strings.Contains(link.Fault, c.want) || len(readings.Frames) != 0 {
			t.Errorf("with %s: %+v, want %q", c.to, link, c.want)
		}
	}
}

func TestAFrozenCameraIsAFaultAndAStillSceneIsNot(t *testing.T) {
	e := NewEncoder(device.DownCamera, false)
	at := func(u float64) []device.Marker { return []device.Marker{{Corners: [4]vision.Pixel{{U: u}}}} }
	for name, c := range map[string]struct {
		datagram func(now time.Duration) []byte
		fault    string
	}{
		"same corners":  {func(time.Duration) []byte { return encode(t, e, 0, at(10.3), nil) }, "same image"},
		"same pose":     {func(time.Duration) []byte { return []byte(parcelPose) }, "same image"},
		"same stamp":    {func(now time.Duration) []byte { return encode(t, e, now, at(now.Seconds()), nil) }, "time stamp"},
		"whole pixels":  {func(time.Duration) []byte { return encode(t, e, 0, at(10), nil) }, ""},
		"nothing found": {func(time.Duration) []byte { return []byte(`{"format":1,"age_s":0}`) }, ""},
		"noisy pose": {func(now time.Duration) []byte {
			return []byte(strings.Replace(parcelPose, "0.9", fmt.Sprint(0.9+now.Seconds()/1e4), 1))
		}, ""},
	} {
		d := ForProfile(device.DownCamera, courier)
		var readings device.Readings
		var link device.Link
		const images = 20
		for i := range images {
			now := time.Duration(i) * time.Second / 30
			d.Receive(now, c.datagram(now))
			link = d.Report(now, &readings)
		}
		want := 1
		if c.fault == "" {
			want = images
		}
		if len(readings.Frames) != want || !strings.Contains(link.Fault, c.fault) || c.fault == "" && link.Fault != "" {
			t.Errorf("%s: %d frames, %+v", name, len(readings.Frames), link)
		}
	}
}

func TestDetectorLinksStayOnLoopback(t *testing.T) {
	for address, want := range map[string]string{
		"udp://127.0.0.1:5600": "udp://127.0.0.1:5600",
		"udp://[::1]:5600":     "udp://[::1]:5600",
		"udp://0.0.0.0:5600":   "udp://127.0.0.1:5600",
		"udp://:5600":          "udp://127.0.0.1:5600",
		"udp://192.0.2.1:5600": "",
		"tcp://camera.test:80": "",
	} {
		if got, err := Loopback(address); got != want || (err != nil) != (want == "") {
			t.Errorf("%s: %q, %v", address, got, err)
		}
	}
}

func FuzzPose(f *testing.F) {
	f.Add([]byte(parcelPose))
	f.Fuzz(func(t *testing.T, datagram []byte) {
		d := ForProfile(device.DownCamera, courier)
		d.Receive(0, datagram)
		var readings device.Readings
		d.Report(0, &readings)
		for _, got := range readings.Frames {
			encode(t, NewEncoder(got.Camera, false), -got.At, got.Markers, got.Blobs) // refuses what is out of range
		}
	})
}
