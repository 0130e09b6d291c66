// Package rig joins each of a vehicle's drivers to its port, and presents them
// to the station as one set of devices. Real and simulated vehicles differ
// only in the ports.
package rig

import (
	"errors"
	"fmt"
	"time"

	"falconer/core/device"
	"falconer/core/profile"
	"falconer/drivers/board"
	"falconer/drivers/camera"
	"falconer/drivers/carrier"
	"falconer/drivers/dynamixel"
	"falconer/drivers/link"
	"falconer/drivers/mavlink"
)

// driver is one device's protocol, with no clock and no I/O.
type driver interface {
	Receive(arrived time.Duration, data []byte)
	Report(now time.Duration, into *device.Readings) device.Link
	Transmit(now time.Duration, commands *device.Commands, send func([]byte))
	Reset()
}

// Rig is the station's devices. One goroutine must use it.
type Rig struct {
	// KeepTraffic makes Traffic return the bytes that crossed the links.
	KeepTraffic bool

	connections []*connection
	autopilot   *mavlink.Driver
	readings    device.Readings
	commands    device.Commands
	now         time.Duration

	traffic      []device.Traffic
	trafficBytes []byte
}

// New opens a port for each device of the profile. A device whose link is not
// set gets none, and reports that as its fault.
func New(p *profile.Profile, open func(name device.Name, address string) (link.Port, error)) (*Rig, error) {
	r := &Rig{autopilot: mavlink.New(p.Autopilot)}
	for _, fitted := range p.Connections() {
		var port link.Port
		if *fitted.Link != "" {
			var err error
			if port, err = open(fitted.Name, *fitted.Link); err != nil {
				return nil, errors.Join(fmt.Errorf("%s.link: %w", fitted.Name, err), r.Close())
			}
		}
		r.connections = append(r.connections, newConnection(r, fitted.Name, port, r.driverFor(fitted.Name, p)))
	}
	return r, nil
}

func (r *Rig) driverFor(name device.Name, p *profile.Profile) driver {
	switch name {
	case device.FlightController:
		return r.autopilot
	case device.GripperBoard:
		return board.NewGripper(p.Gripper)
	case device.TorchBoard:
		return board.NewTorch()
	case device.LegBoard:
		return board.NewLegs()
	case device.CarrierVehicle:
		return carrier.New(p.Carrier)
	case device.ArmServos:
		return dynamixel.NewArm(p.Arm)
	case device.DownCamera, device.TorchCamera:
		return camera.ForProfile(name, p)
	}
	panic("rig: no driver for " + name)
}

// Autopilot returns the flight controller's driver.
func (r *Rig) Autopilot() *mavlink.Driver { return r.autopilot }

// Read takes in what has arrived. The readings are valid until the next Read.
func (r *Rig) Read(now time.Duration) *device.Readings {
	r.traffic, r.trafficBytes = r.traffic[:0], r.trafficBytes[:0]
	into := &r.readings
	into.Frames, into.Notices, into.Links = into.Frames[:0], into.Notices[:0], into.Links[:0]
	for _, c := range r.connections {
		health := c.read(now, into)
		if c.name == device.CarrierVehicle {
			into.Carrier.Fault = health.Fault
			if health.Fault != "" {
				continue // only a hand-over needs this link
			}
		}
		into.Links = append(into.Links, health)
	}
	return into
}

// Write hands one tick's commands to every driver.
func (r *Rig) Write(now time.Duration, commands device.Commands) {
	r.now, r.commands = now, commands // a pointer to the argument would allocate
	for _, c := range r.connections {
		c.driver.Transmit(now, &r.commands, c.send)
	}
}

// Traffic returns the bytes of the last Read and Write, valid until the next Read.
func (r *Rig) Traffic() []device.Traffic { return r.traffic }

// Close closes every port, once what is queued has had a moment to leave.
func (r *Rig) Close() error {
	var failures []error
	for _, c := range r.connections {
		if c.port != nil {
			failures = append(failures, c.port.Close())
		}
	}
	return errors.Join(failures...)
}

func (r *Rig) keep(traffic device.Traffic) {
	if !r.KeepTraffic {
		return
	}
	start := len(r.trafficBytes)
	r.trafficBytes = append(r.trafficBytes, traffic.Bytes...)
	end := len(r.trafficBytes)
	traffic.Bytes = r.trafficBytes[start:end:end]
	r.traffic = append(r.traffic, traffic)
}
