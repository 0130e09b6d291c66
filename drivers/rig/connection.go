package rig

import (
	"time"

	"falconer/core/device"
	"falconer/drivers/link"
)

// connection is one device's driver and port.
type connection struct {
	name   device.Name
	port   link.Port // nil when the link is not set
	driver driver
	state  link.State

	// These are bound once, so that a tick allocates nothing.
	deliver func(arrived time.Duration, data []byte)
	send    func(data []byte)
}

func newConnection(r *Rig, name device.Name, port link.Port, driver driver) *connection {
	c := &connection{name: name, port: port, driver: driver}
	if port == nil {
		c.state.Fault = string(name) + ".link is not set"
	}
	c.deliver = func(arrived time.Duration, data []byte) {
		c.refresh() // a reset must come before the first bytes of a reopened port
		r.keep(device.Traffic{Link: name, At: arrived, Bytes: data})
		driver.Receive(arrived, data)
	}
	c.send = func(data []byte) {
		if c.state.Fault == "" {
			r.keep(device.Traffic{Link: name, At: r.now, Sent: true, Bytes: data})
			port.Send(r.now, data)
		}
	}
	return c
}

// read puts a port's fault before the driver's, which is only its symptom.
func (c *connection) read(now time.Duration, into *device.Readings) device.Link {
	if c.port != nil {
		c.port.Receive(now, c.deliver)
		c.refresh()
	}
	health := c.driver.Report(now, into)
	health.Name = c.name
	health.Dropped += c.state.Dropped
	if c.state.Fault != "" {
		health.Fault = c.state.Fault
	}
	return health
}

// refresh resets the driver if the port has been opened since it last looked.
func (c *connection) refresh() {
	state := c.port.State()
	if state.Opened != c.state.Opened {
		c.driver.Reset()
	}
	c.state = state
}
