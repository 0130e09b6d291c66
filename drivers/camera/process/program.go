// Package process runs falconer-camera, the program that holds OpenCV, as a
// child of the station. Whatever happens to the child stays out of the control
// loop: it is restarted, and the reason becomes a fault and a notice.
//
// The child takes a [Job] as its argument and writes detector datagrams to its
// standard output. It ends when its standard input does.
package process

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"

	"falconer/core/device"
	"falconer/core/vision"
	"falconer/drivers/camera/calibration"
)

// Name is the program's. It begins the line in which the program says why it stopped.
const Name = "falconer-camera"

// SetUp says how to get the program.
const SetUp = "run cmd/" + Name + "/install.sh in Falconer's source"

// ErrNotInstalled is the error of [Find].
var ErrNotInstalled = errors.New(Name + " is not installed; " + SetUp)

// Find returns the program that is beside this one, or else on PATH.
func Find() (string, error) {
	self, err := os.Executable()
	if err != nil {
		return "", err
	}
	for _, candidate := range []string{filepath.Join(filepath.Dir(self), Name), Name} {
		if path, err := exec.LookPath(candidate); err == nil {
			return path, nil
		}
	}
	return "", ErrNotInstalled
}

// Piped is the source of a job whose images come on standard input, as grey
// bytes row by row. Each is answered with one datagram.
const Piped = "-"

// Job is what `falconer-camera detect` is to do.
type Job struct {
	Camera        device.Name
	Source        string // a V4L2 device, a video file, or Piped
	Calibration   calibration.Calibration
	Pinhole       vision.Lens // that the points are sent in
	Dictionary    string
	BlobThreshold uint8
	MemoryLimitMB int
}

// A calibration rests on this many views. The fit's time grows as their cube, and more add little.
const (
	MinViews = 3
	MaxViews = 60
)

// ChessboardJob is what `falconer-camera calibrate` is to do. It answers with lines of [ChessboardNews].
type ChessboardJob struct {
	Source        string // a V4L2 device, a video file, or a folder of pictures
	Width, Height int    // to ask of a device
	Columns, Rows int    // of inner corners
	Views         int    // to collect from a device
	Model         calibration.Model
}
