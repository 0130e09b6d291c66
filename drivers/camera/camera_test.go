package camera

import (
	"bytes"
	"math"
	"slices"
	"strings"
	"testing"
	"time"

	"falconer/core/device"
	"falconer/core/testkit"
	"falconer/core/vision"
	"falconer/drivers/board/frame"
)

func encode(t testing.TB, e *Encoder, age time.Duration, markers []device.Marker, blobs []vision.Pixel) []byte {
	t.Helper()
	data, err := e.Encode(age, markers, blobs)
	testkit.Check(t, err)
	return data
}

func fullImage() (markers []device.Marker, blobs []vision.Pixel) {
	for i := range MaxBlobs {
		blobs = append(blobs, vision.Pixel{U: float64(i) + 0.25, V: -float64(i) / 8})
	}
	for i := range MaxMarkers {
		markers = append(markers, device.Marker{ID: 1000 * i, Corners: [4]vision.Pixel(blobs[i:])})
	}
	return markers, blobs
}

func TestTheFullestImageArrivesDatedAndWithoutAllocation(t *testing.T) {
	markers, blobs := fullImage()
	e, d := NewEncoder(device.TorchCamera, true), ForProfile(device.TorchCamera, courier)
	var readings device.Readings
	var link device.Link
	var now time.Duration
	allocations := testing.AllocsPerRun(50, func() {
		now += time.Second
		readings.Frames = readings.Frames[:0]
		d.Receive(now, encode(t, e, 50*time.Millisecond, markers, blobs))
		link = d.Report(now, &readings)
	})
	got := readings.Frames[0]
	if got.Camera != device.TorchCamera || got.At != now-50*time.Millisecond ||
		!slices.Equal(got.Markers, markers) || !slices.Equal(got.Blobs, blobs) {
		t.Errorf("got %+v", got)
	}
	if link != (device.Link{Name: device.TorchCamera, Simulated: true}) || allocations != 0 {
		t.Errorf("%+v, %v allocations", link, allocations)
	}
}

func TestACrowdedImageIsCutAndCounted(t *testing.T) {
	markers, blobs := fullImage()
	e, d := NewEncoder(device.DownCamera, true), ForProfile(device.DownCamera, courier)
	d.Receive(0, encode(t, e, 0, append(markers, device.Marker{}), blobs))
	d.Receive(30*time.Millisecond, encode(t, e, 0, markers, append(blobs, vision.Pixel{})))
	d.Receive(60*time.Millisecond, encode(t, e, 0, markers, blobs))
	var readings device.Readings
	if link := d.Report(60*time.Millisecond, &readings); link.Dropped != 2 || link.Fault != "" || len(readings.Frames) != 3 {
		t.Errorf("%+v, with %d images", link, len(readings.Frames))
	}
	for _, got := range readings.Frames {
		if !slices.Equal(got.Markers, markers) || !slices.Equal(got.Blobs, blobs) {
			t.Errorf("got %+v", got)
		}
	}
}

func TestEmptyImagesShowThatTheCameraLives(t *testing.T) {
	d := ForProfile(device.DownCamera, courier)
	var readings device.Readings
	before := d.Report(0, &readings)
	d.Receive(0, encode(t, NewEncoder(device.DownCamera, false), 0, nil, nil))
	during, after := d.Report(100*time.Millisecond, &readings), d.Report(time.Second, &readings)
	if before.Fault == "" || during.Fault != "" || after.Fault != "the detector is silent" || len(readings.Frames) != 1 {
		t.Errorf("%+v, %+v, %+v, %d frames", before, during, after, len(readings.Frames))
	}
}

func TestEachLostImageCountsOnce(t *testing.T) {
	e, d := NewEncoder(device.DownCamera, false), ForProfile(device.DownCamera, courier)
	for i := range 13 {
		switch data := encode(t, e, 0, nil, nil); i {
		case 3: // lost on the way
		case 4:
			d.Receive(0, data[:len(data)-1])
		default:
			d.Receive(time.Duration(i)*leastInterval, data)
		}
	}
	var readings device.Readings
	link := d.Report(0, &readings)
	if link.Dropped != 13-maxQueued || len(readings.Frames) != maxQueued || readings.Frames[maxQueued-1].At != 12*leastInterval {
		t.Errorf("%+v, frames %+v", link, readings.Frames)
	}
}

func TestUselessDatagramsAreExplained(t *testing.T) {
	for want, data := range map[string][]byte{
		"detector of torch_camera": encode(t, NewEncoder(device.TorchCamera, false), 0, nil, nil),
		"more than 1 s old":        encode(t, NewEncoder(device.DownCamera, false), 100*time.Hour, nil, nil),
		"version 9":                frame.Frame{Version: 9, Type: frame.Image}.Append(nil),
		"unreadable":               {},
	} {
		d := ForProfile(device.DownCamera, courier)
		d.Receive(0, data)
		var readings device.Readings
		if link := d.Report(0, &readings); !strings.Contains(link.Fault, want) || len(readings.Frames) != 0 {
			t.Errorf("%+v, want %q", link, want)
		}
	}
}

func TestTheEncoderRefusesWhatCannotBeSent(t *testing.T) {
	e := NewEncoder(device.DownCamera, false)
	for name, image := range map[string]device.Frame{
		"negative id":  {Markers: []device.Marker{{ID: -1}}},
		"no number":    {Blobs: []vision.Pixel{{V: math.NaN()}}},
		"negative age": {At: -1},
	} {
		if _, err := e.Encode(image.At, image.Markers, image.Blobs); err == nil {
			t.Errorf("%s: no error", name)
		}
	}
}

func FuzzImage(f *testing.F) {
	markers, blobs := fullImage()
	f.Add(frame.Open(encode(f, NewEncoder(device.DownCamera, false), 0, markers[:1], blobs[:2])).Payload)
	f.Fuzz(func(t *testing.T, payload []byte) {
		d := ForProfile(device.DownCamera, courier)
		d.Receive(0, new(frame.Writer).Encode(frame.Image, payload))
		var readings device.Readings
		d.Report(0, &readings)
		for _, got := range readings.Frames {
			again := frame.Open(encode(t, NewEncoder(got.Camera, false), -got.At, got.Markers, got.Blobs)).Payload
			again[5] = payload[5]
			if !bytes.Equal(again, payload) { // unknown flags are ignored
				t.Errorf("% X encodes as % X", payload, again)
			}
		}
		d.Receive(0, payload)
	})
}
