package vehicle

import (
	"fmt"
	"slices"
	"time"

	"falconer/cmd/internal/usage"
	"falconer/core/aruco"
	"falconer/core/device"
	"falconer/core/mission"
	"falconer/core/profile"
	"falconer/drivers/camera"
	"falconer/drivers/camera/calibration"
	"falconer/drivers/camera/process"
	"falconer/drivers/link"
	"falconer/drivers/sim"
)

// openCamera starts the camera process on a device or a video, or listens for another detector.
func (v *Vehicle) openCamera(name device.Name, settings profile.Camera, clock func() time.Duration) (link.Port, error) {
	if !settings.Captured() {
		address, err := camera.Loopback(settings.Link)
		if err != nil {
			return nil, usage.Error{Cause: err}
		}
		return link.Open(address, clock)
	}
	lens, err := calibration.ForCamera(settings)
	if err != nil {
		return nil, usage.Errorf("its calibration: %w", err)
	}
	program, err := process.Find()
	if err != nil {
		return nil, err
	}
	capture := process.StartCapture(program, cameraJob(name, settings, lens), clock)
	v.captures = append(v.captures, capture)
	return capture, nil
}

func cameraJob(name device.Name, settings profile.Camera, lens calibration.Calibration) process.Job {
	return process.Job{
		Camera: name, Source: settings.Link, Calibration: lens, Pinhole: settings.Lens(),
		Dictionary: settings.Dictionary, BlobThreshold: uint8(settings.BlobThreshold), MemoryLimitMB: settings.MemoryLimitMB,
	}
}

// Rendering passes the simulated down camera's images through the camera process.
type Rendering struct {
	world    *sim.World
	patterns map[int]aruco.Pattern
	darkroom *process.Darkroom // nil when no images are rendered
	// unable is why markers cannot be rendered, on a vehicle that can still carry a torch without.
	unable error
	needed bool // by the staged mission
}

// NewRendering does nothing unless the profile asks for rendered images. In
// lockstep the world waits for each.
func NewRendering(p *profile.Profile, world *sim.World, lockstep bool) (*Rendering, error) {
	r := &Rendering{world: world}
	if world == nil || !rendersMarkers(p) {
		return r, nil
	}
	program, patterns, err := renderingTools(p)
	switch {
	case err == nil:
		job := cameraJob(device.DownCamera, p.Camera, calibration.Ideal(p.Camera.Lens()))
		r.darkroom, r.patterns = process.StartDarkroom(program, job, lockstep), patterns
	case p.Torch.Fitted:
		r.unable = err
	default:
		return nil, err
	}
	return r, nil
}

func rendersMarkers(p *profile.Profile) bool {
	return p.Sim.Camera == "rendered" && p.Camera.Link == profile.SimLink && (p.Gripper.Fitted || p.Claw.Fitted)
}

func renderingTools(p *profile.Profile) (program string, patterns map[int]aruco.Pattern, err error) {
	if patterns, err = p.MarkerPatterns(); err != nil {
		return "", nil, usage.Error{Cause: err}
	}
	if program, err = process.Find(); err != nil {
		return "", nil, fmt.Errorf("sim.camera=rendered: %w", err)
	}
	return program, patterns, nil
}

func seeksMarkers(plan mission.Plan) bool {
	return slices.ContainsFunc(plan.Phases, func(phase mission.Phase) bool {
		return phase.Kind == mission.ApproachParcel || phase.Kind == mission.ApproachPerch
	})
}

// Stage renders from now on if the plan has markers to look for. Empty ground is not worth drawing.
func (r *Rendering) Stage(plan mission.Plan) {
	r.needed = seeksMarkers(plan)
	switch {
	case r.darkroom != nil && r.needed:
		r.world.RenderFor(r.darkroom, r.patterns)
	case r.darkroom != nil:
		r.world.RenderFor(nil, nil)
	}
}

// Report adds the camera process's troubles to one tick's readings.
func (r *Rendering) Report(into *device.Readings) {
	if r.darkroom != nil && r.needed {
		r.darkroom.Report(into)
	}
	if r.unable == nil || !r.needed {
		return
	}
	// Image points must not stand in for the images that were asked for.
	into.Frames = slices.DeleteFunc(into.Frames, func(frame device.Frame) bool { return frame.Camera == device.DownCamera })
	for i := range into.Links {
		if into.Links[i].Name == device.DownCamera {
			into.Links[i].Fault = r.unable.Error()
		}
	}
}

// Close ends the camera process.
func (r *Rendering) Close() error {
	if r.darkroom == nil {
		return nil
	}
	return r.darkroom.Close()
}
