package process

import (
	"bufio"
	"context"
	"encoding/json"
	"fmt"
	"image"
	"io"
	"os"
	"strings"
	"testing"
	"time"

	"falconer/core/device"
	"falconer/core/testkit"
	"falconer/drivers/camera"
	"falconer/drivers/camera/calibration"
)

// TestMain lets the test binary play a child, whose Dictionary says how it fails after three images.
func TestMain(m *testing.M) {
	var job Job
	if len(os.Args) != 3 || json.Unmarshal([]byte(os.Args[2]), &job) != nil {
		os.Exit(m.Run())
	}
	encoder, input := camera.NewEncoder(job.Camera, false), bufio.NewReader(os.Stdin)
	send := func() {
		var id byte
		if job.Source == Piped {
			id, _ = input.ReadByte()
		}
		datagram, _ := encoder.Encode(0, []device.Marker{{ID: int(id)}}, nil)
		fmt.Printf("a line of OpenCV's log\n%s", datagram)
		time.Sleep(5 * time.Millisecond)
	}
	for range 3 {
		send()
	}
	switch job.Dictionary {
	case "complain":
		fmt.Fprintf(os.Stderr, "a warning\n%s: the lens fell off\n", Name)
	case "hang":
		_, _ = io.Copy(io.Discard, input)
	case "leak":
		for leaked := [][]byte{}; len(leaked) < 20; send() {
			leaked = append(leaked, []byte(strings.Repeat("x", 10<<20)))
		}
	}
	os.Exit(3)
}

func testJob(failure string) (program string, job Job) {
	onePixel := calibration.Calibration{Width: 1, Height: 1}
	return testkit.Must(os.Executable()), Job{Camera: device.DownCamera, Dictionary: failure, MemoryLimitMB: 100, Calibration: onePixel}
}

func report(h *health) device.Readings {
	readings := device.Readings{Links: []device.Link{{Name: device.DownCamera}}}
	h.Report(&readings)
	return readings
}

func TestAFailedChildIsNamedAndReplaced(t *testing.T) {
	for failure, want := range map[string]string{
		"crash": "it crashed (exit status 3)", "complain": "the lens fell off",
		"hang": "it hung for 1s", "leak": "it outgrew memory_limit_mb (100)",
	} {
		t.Run(failure, func(t *testing.T) {
			t.Parallel()
			program, job := testJob(failure)
			start := time.Now()
			c := StartCapture(program, job, func() time.Duration { return time.Since(start) })
			var notices []device.Notice
			for afterward := 0; afterward < 3; time.Sleep(time.Millisecond) {
				c.Receive(0, func(time.Duration, []byte) { afterward += min(len(notices), 1) })
				notices = append(notices, report(&c.health).Notices...)
				if time.Since(start) > 30*time.Second {
					t.Fatalf("no images after %v", notices)
				}
			}
			if err := c.Close(); err != nil || notices[0].Text != "restarting the camera process: "+want {
				t.Errorf("%v, %v", notices, err)
			}
		})
	}
}

// A new child numbers its images from zero, which the driver would take for a gap.
func TestEachChildOpensThePortAnew(t *testing.T) {
	program, job := testJob("crash")
	c := StartCapture(program, job, func() time.Duration { return 0 })
	var openings []int
	for deadline := time.Now().Add(30 * time.Second); len(openings) < 6 && time.Now().Before(deadline); time.Sleep(time.Millisecond) {
		c.Receive(0, func(time.Duration, []byte) { openings = append(openings, c.State().Opened) })
	}
	if err := c.Close(); err != nil || !strings.HasPrefix(fmt.Sprint(openings), "[1 1 1 2 2 2") {
		t.Errorf("%v, %v", openings, err)
	}
}

func TestAFaultThatKeepsComingBackIsToldOnceAndTriedLessOften(t *testing.T) {
	h := health{camera: device.DownCamera}
	var notices int
	var pause time.Duration
	for range 100 {
		pause = h.fail("frozen")
		h.succeed()
		readings := report(&h)
		notices += len(readings.Notices)
		if readings.Links[0].Fault == "" {
			t.Fatal("one image cleared the fault")
		}
	}
	h.succeed()
	if fault := report(&h).Links[0].Fault; notices != 1 || pause != 3*time.Second || fault != "" {
		t.Errorf("%d notices, a pause of %v, and then %q", notices, pause, fault)
	}
}

func TestAChildEndsWhenItsInputDoes(t *testing.T) {
	program, job := testJob("hang")
	ctx, cancel := context.WithTimeout(t.Context(), 30*time.Second)
	defer cancel()
	c := testkit.Must(startChild(ctx, program, job, capturePatience))
	// This is all that the station's death does, so nothing else may hold the pipe open.
	testkit.Check(t, c.input.Close())
	if _, err := io.Copy(io.Discard, c.output); err != nil || !strings.Contains(c.stop(nil), "exit status 3") {
		t.Errorf("%v, %v", err, c.command.ProcessState)
	}
}

func TestInLockstepARestartCostsASecondOfImages(t *testing.T) {
	program, job := testJob("crash")
	d := StartDarkroom(program, job, true)
	var ids []int
	for i := range 10 {
		d.Show(time.Duration(i)*restartTime/4, func(canvas *image.Gray) { canvas.Pix[0] = byte(i) })
		if frame, ready := d.Found(); ready {
			ids = append(ids, frame.Markers[0].ID)
		}
	}
	if err := d.Close(); err != nil || fmt.Sprint(ids) != "[0 1 2 7 8 9]" {
		t.Errorf("%v, %v", ids, err)
	}
}

func TestInRealTimeNothingWaitsForTheDarkroom(t *testing.T) {
	program, job := testJob("hang")
	d, stuck := StartDarkroom(program, job, false), make(chan struct{})
	for range 10 {
		d.Show(0, func(*image.Gray) { <-stuck })
	}
	dropped := report(&d.health).Links[0].Dropped
	close(stuck)
	if err := d.Close(); err != nil || dropped < 10-maxBehind-1 {
		t.Errorf("%d dropped, %v", dropped, err)
	}
}
