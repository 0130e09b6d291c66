package mavlink

import (
	"fmt"
	"time"

	"github.com/bluenviron/gomavlib/v3/pkg/dialects/common"

	"falconer/core/device"
	"falconer/drivers/mavlink/wire"
)

const (
	// offboardLead is how long PX4 gets setpoints before it is asked to obey them.
	offboardLead = 1200 * time.Millisecond
	resendPeriod = 300 * time.Millisecond
	killPeriod   = 50 * time.Millisecond

	// forceDisarm stops the motors in the air. It must never go with arming,
	// where it makes ArduCopter skip its checks.
	forceDisarm = 21196
)

// exchange is one command, with its resends and its answer.
type exchange struct {
	command  common.MAV_CMD
	sent     int
	resend   pacer
	answered bool
	result   common.MAV_RESULT
}

func (e *exchange) accepted() bool {
	return e.answered && (e.result == common.MAV_RESULT_ACCEPTED || e.result == common.MAV_RESULT_IN_PROGRESS)
}

// pursueOrder sends the pending order's command until it is accepted. A motor
// stop is sent until it has worked, whatever the answer.
func (d *Driver) pursueOrder(now time.Duration) {
	d.reviewOrder(now)
	o := &d.orders.current
	if o.kind == device.OrderNone || !d.readyToCommand(now) {
		return
	}
	e := &o.exchange
	period := resendPeriod
	if o.kind == device.OrderKill {
		period = killPeriod
	}
	if (!e.accepted() || o.kind == device.OrderKill) && e.resend.due(now, period) {
		command := d.orderedCommand()
		command.Confirmation = uint8(e.sent)
		e.command = command.Command
		e.sent++
		d.queueCommand(command)
	}
}

func (d *Driver) readyToCommand(now time.Duration) bool {
	o, v := &d.orders.current, d.vehicle
	switch o.kind {
	case device.OrderArm, device.OrderEngage:
		return v.firmware != px4 || d.steering.flowing(now) >= offboardLead
	case device.OrderTakeoff:
		return v.knowsHeight() || now-o.given >= settleTime
	default:
		return true
	}
}

// knowsHeight reports whether the height above home dates from after arming,
// which moves home.
func (v *vehicle) knowsHeight() bool { return v.aboveHome.Present && v.aboveHome.At > v.armedAt }

func (d *Driver) orderedCommand() common.MessageCommandLong {
	o, v := &d.orders.current, d.vehicle
	switch {
	case o.arming:
		return common.MessageCommandLong{Command: common.MAV_CMD_COMPONENT_ARM_DISARM, Param1: 1}
	case o.kind == device.OrderDisarm:
		return common.MessageCommandLong{Command: common.MAV_CMD_COMPONENT_ARM_DISARM}
	case o.kind == device.OrderKill:
		return common.MessageCommandLong{Command: common.MAV_CMD_COMPONENT_ARM_DISARM, Param2: forceDisarm}
	case o.kind == device.OrderTakeoff:
		aboveHome := o.height
		if v.knowsHeight() {
			aboveHome += v.aboveHome.Value
		}
		return common.MessageCommandLong{Command: common.MAV_CMD_NAV_TAKEOFF, Param7: float32(aboveHome)}
	default:
		mode, _ := d.orderedMode()
		return v.firmware.enter(mode)
	}
}

func (d *Driver) handleAck(arrived time.Duration, ack *common.MessageCommandAck) {
	// MAVLink 1 has no target, which then reads as zero.
	forSystem := ack.TargetSystem == 0 || ack.TargetSystem == d.vehicle.system
	forComponent := ack.TargetComponent == 0 || ack.TargetComponent == wire.Companion
	e := &d.orders.current.exchange
	switch {
	case !forSystem || !forComponent:
	case ack.Command == common.MAV_CMD_SET_MESSAGE_INTERVAL:
		d.vehicle.streams.answered()
	case e.sent > 0 && ack.Command == e.command && arrived >= d.orders.doubtUntil:
		if !e.answered || e.result != common.MAV_RESULT_ACCEPTED {
			e.answered, e.result = true, ack.Result
		}
	}
}

func (d *Driver) describeCommand() string {
	if mode, has := d.orderedMode(); has && !d.orders.current.arming {
		return d.vehicle.firmware.modeName(mode) + " mode"
	}
	return "the command"
}

func describeResult(result common.MAV_RESULT) string {
	switch result {
	case common.MAV_RESULT_TEMPORARILY_REJECTED:
		return "temporarily rejected"
	case common.MAV_RESULT_DENIED:
		return "denied"
	case common.MAV_RESULT_UNSUPPORTED:
		return "unsupported"
	case common.MAV_RESULT_FAILED:
		return "failed"
	case common.MAV_RESULT_CANCELLED:
		return "cancelled"
	default:
		return fmt.Sprintf("result %d", uint64(result))
	}
}
