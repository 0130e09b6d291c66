package cli

import (
	"cmp"
	"fmt"
	"io"
	"os"

	"falconer/core/profile"
	"falconer/core/view"
	"falconer/drivers/camera"
	"falconer/drivers/camera/calibration"
	"falconer/drivers/camera/process"
)

// checkCameras says what would keep a real camera from starting, and returns those cameras. It opens none.
func checkCameras(out io.Writer, vehicle *profile.Profile) (failed []string) {
	for _, connection := range vehicle.Connections() {
		settings := vehicle.CameraNamed(connection.Name)
		if settings == nil || settings.Link == "" || settings.Link == profile.SimLink {
			continue
		}
		if err := cameraObstacle(*settings); err != nil {
			fmt.Fprintf(out, "%s will not start: %s\n", connection.Name, view.Plain(err.Error()))
			failed = append(failed, string(connection.Name))
		} else if settings.Captured() && settings.Calibration == "" {
			fmt.Fprintf(out, "%s has no calibration, so its ranges rest on focal_px; falconer calibrate camera makes one\n",
				connection.Name)
		}
	}
	return failed
}

func cameraObstacle(settings profile.Camera) error {
	if !settings.Captured() {
		_, err := camera.Loopback(settings.Link)
		return err
	}
	_, calibrationErr := calibration.ForCamera(settings)
	_, sourceErr := os.Stat(settings.Link)
	_, programErr := process.Find()
	return cmp.Or(calibrationErr, sourceErr, programErr)
}
