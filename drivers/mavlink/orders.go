package mavlink

import (
	"fmt"
	"time"

	"github.com/bluenviron/gomavlib/v3/pkg/dialects/common"

	"falconer/core/device"
	"falconer/core/geom"
)

const (
	// settleTime is how long a command may take to show in the state.
	settleTime = 500 * time.Millisecond

	orderTimeout = 5 * time.Second
	// A take-off gets this time to spool up, and then climbs at least this fast.
	spoolTime       = 10 * time.Second
	slowestClimbMps = 0.25
	maxTakeoffM     = 500
)

// orderBook holds the one order that is being carried out.
type orderBook struct {
	current order
	failed  device.Order // until it is reported

	// A command of an order that was replaced may still take effect. Until it
	// has had time to, neither the state nor an acknowledgement proves anything.
	doubtUntil time.Duration
	askedMode  device.Sample[uint32] // the last mode that such a command asked for
}

type order struct {
	kind            device.Order
	given, deadline time.Duration
	height          float64 // of a take-off
	startMode       uint32
	arming          bool // an OrderArm has reached its mode
	doubtful        bool // given while an earlier command could still take effect

	exchange exchange
}

// takeOrder replaces the pending order, unless that is a motor stop.
func (d *Driver) takeOrder(now time.Duration, flight device.FlightCommand) {
	book, kind := &d.orders, flight.Order
	if kind == device.OrderNone {
		return
	}
	if book.current.kind == device.OrderKill {
		if kind != device.OrderKill && kind != device.OrderDisarm && kind != device.OrderCancel {
			d.refuse(kind, "the motors are being stopped")
		}
		return
	}
	d.abandonOrder()
	switch {
	case kind == device.OrderCancel:
		return
	case d.vehicle == nil:
		d.refuse(kind, "no autopilot is connected")
		return
	case kind == device.OrderTakeoff && d.vehicle.firmware == px4:
		return // upward setpoints lift it off
	}

	next := order{kind: kind, given: now, deadline: now + orderTimeout, startMode: d.vehicle.mode, doubtful: now < book.doubtUntil}
	if kind == device.OrderTakeoff {
		next.height = flight.TakeoffHeight
		if inRange := next.height > 0 && next.height <= maxTakeoffM; !inRange {
			d.refuse(kind, fmt.Sprintf("the height must be above 0 and at most %d m", maxTakeoffM))
			return
		}
		next.deadline = now + spoolTime + geom.Seconds(next.height/slowestClimbMps)
	}
	if kind == device.OrderArm {
		d.notices.allowRepeats() // the reasons for a refusal are wanted each time
	}
	book.current = next
}

func (d *Driver) abandonOrder() {
	book := &d.orders
	if last := book.current.exchange; last.sent > 0 {
		book.doubtUntil = last.resend.last + settleTime
		if mode, has := d.orderedMode(); has {
			book.askedMode = device.Measured(mode, last.resend.last)
		}
	}
	book.current = order{}
}

// orderedMode returns the mode that the pending order enters, if it has one.
func (d *Driver) orderedMode() (uint32, bool) {
	switch d.orders.current.kind {
	case device.OrderArm, device.OrderEngage:
		return d.vehicle.firmware.computer, true
	case device.OrderHold:
		return d.vehicle.firmware.hold, true
	case device.OrderLand:
		return d.vehicle.firmware.land, true
	default:
		return 0, false
	}
}

// reviewOrder ends the pending order if the vehicle's state shows that it is
// done, or if it cannot be done.
func (d *Driver) reviewOrder(now time.Duration) {
	o, v := &d.orders.current, d.vehicle
	if o.kind == device.OrderNone {
		return
	}
	trusted := now >= d.orders.doubtUntil && (!o.doubtful || o.exchange.sent > 0) && !v.silent(now)
	if trusted && d.fulfilled() {
		*o = order{}
		return
	}
	if trusted && o.kind == device.OrderArm && !o.arming && v.mode == v.firmware.computer {
		o.arming, o.doubtful, o.exchange = true, false, exchange{}
	}
	if o.kind == device.OrderTakeoff && v.landed == common.MAV_LANDED_STATE_TAKEOFF {
		// The first answer may have been lost, and a repeat is refused in the air.
		o.exchange.answered, o.exchange.result = true, common.MAV_RESULT_ACCEPTED
	}
	if reason := d.obstacle(now); reason != "" {
		d.failOrder(reason)
	}
}

func (d *Driver) fulfilled() bool {
	o, v := &d.orders.current, d.vehicle
	switch o.kind {
	case device.OrderArm:
		return v.armed() && v.mode == v.firmware.computer
	case device.OrderTakeoff:
		return v.armed() && v.landed == common.MAV_LANDED_STATE_IN_AIR
	case device.OrderDisarm, device.OrderKill:
		// The last heartbeat may date from before someone else armed.
		return !v.armed() && o.exchange.sent > 0 && v.readings.Status.At > o.given
	default:
		mode, _ := d.orderedMode()
		return v.mode == mode
	}
}

// obstacle says why the pending order must be given up, if it must.
func (d *Driver) obstacle(now time.Duration) string {
	o, v := &d.orders.current, d.vehicle
	switch {
	case d.overruled(now):
		return "the mode changed to " + v.firmware.modeName(v.mode)
	case o.kind == device.OrderTakeoff && !v.armed():
		return "the vehicle is not armed"
	case o.exchange.answered && !o.exchange.accepted() && (o.kind != device.OrderKill || now >= o.deadline):
		return fmt.Sprintf("%s refused %s (%s)", v.firmware.name, d.describeCommand(), describeResult(o.exchange.result))
	case now < o.deadline:
		return ""
	case o.exchange.sent == 0:
		return "PX4 needs a stream of setpoints first"
	case o.exchange.answered:
		return fmt.Sprintf("%s accepted %s but did not carry it out", v.firmware.name, d.describeCommand())
	default:
		return fmt.Sprintf("%s did not answer", v.firmware.name)
	}
}

// overruled reports whether a pilot or a failsafe has chosen a mode since the
// order was given. A resend would then take the vehicle from them.
func (d *Driver) overruled(now time.Duration) bool {
	o, v := &d.orders.current, d.vehicle
	if o.arming || o.kind == device.OrderTakeoff {
		return v.mode != v.firmware.computer
	}
	wanted, has := d.orderedMode()
	earlier := d.orders.askedMode
	ours := v.mode == wanted || earlier.Fresh(now, orderTimeout) && v.mode == earlier.Value
	return has && v.armed() && v.mode != o.startMode && !ours
}

func (d *Driver) failOrder(reason string) {
	if kind := d.orders.current.kind; kind != device.OrderNone {
		d.orders.current = order{}
		d.refuse(kind, reason)
	}
}

func (d *Driver) refuse(kind device.Order, reason string) {
	severity := device.Warning
	if kind == device.OrderKill {
		severity = device.Alarm
	}
	d.orders.failed = kind
	d.notices.post(severity, fmt.Sprintf("could not %s: %s", kind, reason))
}
