// Package link moves bytes between the station and its devices without ever
// blocking the control loop.
package link

import "time"

// Port is one end of a connection.
type Port interface {
	// Receive hands over, in order, the bytes that have arrived by now. The
	// slice is valid only during the call.
	Receive(now time.Duration, deliver func(arrived time.Duration, data []byte))
	// Send queues a copy of the bytes, as one datagram where that matters.
	Send(now time.Duration, data []byte)
	State() State
	Close() error
}

// State is a port's health.
type State struct {
	Fault   string // why it is not open; empty when it is
	Opened  int    // how many times it has been opened
	Dropped uint64 // chunks that met a full queue, waited too long or came from a second sender
}
