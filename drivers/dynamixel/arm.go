package dynamixel

import (
	"encoding/binary"
	"fmt"
	"math"
	"time"

	"falconer/core/device"
	"falconer/core/geom"
	"falconer/core/profile"
	"falconer/core/torch/arm"
)

const (
	// watchdog is how long a servo keeps its goal on a silent bus.
	watchdog      = 100 * time.Millisecond
	watchdogUnits = int(watchdog / WatchdogUnit)
	// answerTime allows for a USB adapter's default latency of 16 ms, yet
	// lets two requests go unanswered within the watchdog.
	answerTime   = 30 * time.Millisecond
	silenceLimit = 100 * time.Millisecond
	maxNotices   = 16
)

// motion is what each tick reads. A sync write is never answered, so it begins
// at the servo's clock, which hints at a restart or a tripped watchdog.
var motion = Item{RealtimeTick.Address, PresentPosition.Address + PresentPosition.Size - RealtimeTick.Address}

// request is what the servos can be asked.
type request int

const (
	takeStep      request = iota // of one servo's set-up
	readMotion                   // of all three
	readWatchdogs                // likewise, to settle a doubt
)

// Arm is the station's side of the servo bus. It reads no clock, and the
// bytes that it sends are valid only during the call to send.
type Arm struct {
	joints [3]joint
	parser Parser

	asked   request
	askedAt time.Duration
	answers int // to the last readMotion
	turn    int // the joint that was last given a step

	latest  device.Sample[device.Arm]
	notices []device.Notice
	dropped uint64

	scratch [maxLength]byte
	out     []byte
}

// NewArm returns the driver of the arm's servos.
func NewArm(settings profile.Arm) *Arm {
	a := &Arm{}
	for i := range a.joints {
		a.joints[i] = newJoint(settings, i)
	}
	return a
}

// Receive takes bytes from the bus. Lost answers are counted as they time out.
func (a *Arm) Receive(arrived time.Duration, data []byte) {
	a.parser.Feed(data, func(p Packet) {
		if p.Instruction != Status || len(p.Parameters) == 0 {
			return // some adapters echo what the station sends
		}
		for i := range a.joints {
			if j := &a.joints[i]; j.id == p.ID && j.awaited && a.answer(j, p.Parameters[0], p.Parameters[1:]) {
				j.awaited, j.heardAt = false, arrived
			}
		}
	})
}

// answer reports whether a status packet fits the last request.
func (a *Arm) answer(j *joint, errorByte byte, data []byte) bool {
	result := Result(errorByte &^ Alert)
	switch {
	case a.asked == takeStep:
		return a.advance(j, result, data)
	case result != Done:
		return false
	case a.asked == readMotion && len(data) == int(motion.Size):
		j.alert = errorByte&Alert != 0
		a.takeMotion(j, data)
	case a.asked == readWatchdogs && len(data) == int(BusWatchdog.Size):
		j.settleDoubt(BusWatchdog.Get(data))
	default:
		return false
	}
	return true
}

// takeMotion publishes the arm's state once all three servos have answered.
func (a *Arm) takeMotion(j *joint, data []byte) {
	get := func(item Item) int { return item.Get(data[item.Address-motion.Address:]) }
	j.measure(get(PresentPosition), get(PresentVelocity))
	j.followClock(get(RealtimeTick))
	if j.alert != (j.hardware != "") {
		j.restart(readHardware)
	}
	a.answers++
	if a.answers < len(a.joints) {
		return
	}
	state := device.Arm{Fault: a.anyJoint(alerted)}
	for i := range a.joints {
		state.Angles[i], state.Rates[i] = a.joints[i].angle, a.joints[i].rate
	}
	a.latest = device.Measured(state, a.askedAt)
}

func (a *Arm) notify(severity device.Severity, text string) {
	if len(a.notices) == maxNotices {
		a.dropped++
		return
	}
	a.notices = append(a.notices, device.Notice{From: device.ArmServos, Severity: severity, Text: text})
}

// Report fills in the arm's latest state and returns the link's health.
func (a *Arm) Report(now time.Duration, into *device.Readings) device.Link {
	into.Arm = a.latest
	into.Notices = append(into.Notices, a.notices...)
	a.notices = a.notices[:0]
	link := device.Link{Name: device.ArmServos, Dropped: a.dropped}
	if a.anyJoint(doubted) || !a.latest.Present {
		link.Fault = "setting the servos up"
	} else if !a.latest.Fresh(now, silenceLimit) {
		link.Fault = "the servos are silent"
	}
	for i := range a.joints {
		j := &a.joints[i]
		link.Simulated = link.Simulated || j.simulated
		if j.trouble != "" {
			link.Fault = j.trouble
		} else if j.hardware != "" {
			link.Fault = j.hardware
		}
	}
	return link
}

func (a *Arm) anyJoint(is func(*joint) bool) bool {
	return is(&a.joints[0]) || is(&a.joints[1]) || is(&a.joints[2])
}

func unready(j *joint) bool { return j.step != ready }
func doubted(j *joint) bool { return j.doubted }
func alerted(j *joint) bool { return j.alert }

// checkable holds once the servo's clock is followed, so that no trip can fall
// unseen between the check of its watchdog and the next readMotion.
func checkable(j *joint) bool { return j.doubted && j.ticking }

// Transmit sends the goal velocities and then one request. The bus is half
// duplex, so the request that is answered goes last, and nothing is sent while
// an answer is due. Unless all three servos are sound, every goal is zero.
func (a *Arm) Transmit(now time.Duration, commands *device.Commands, send func([]byte)) {
	if !a.busFree(now) {
		return
	}
	var rates arm.Joints
	if !a.anyJoint(doubted) && !a.anyJoint(alerted) && a.latest.Fresh(now, silenceLimit) {
		rates = commands.ArmRates
	}
	a.out = a.goals(rates).Append(a.out[:0])
	a.out, a.askedAt = a.nextRequest().Append(a.out), now
	send(a.out)
}

// nextRequest returns the packet to send, and expects its answers.
func (a *Arm) nextRequest() Packet {
	switch {
	case a.anyJoint(unready):
		j := a.nextUnready()
		a.asked, j.awaited = takeStep, true
		return j.stepPacket(a.scratch[:0])
	case a.anyJoint(checkable):
		a.asked = readWatchdogs
		return a.syncRead(BusWatchdog)
	default:
		a.asked, a.answers = readMotion, 0
		return a.syncRead(motion)
	}
}

// busFree gives up on overdue answers, and reports whether none is still due.
func (a *Arm) busFree(now time.Duration) bool {
	for i := range a.joints {
		j := &a.joints[i]
		if !j.awaited {
			continue
		}
		if now-a.askedAt < answerTime {
			return false
		}
		j.awaited = false
		a.parser.Reset()
		if a.asked != takeStep {
			a.dropped++
		}
		if now-j.heardAt > silenceLimit {
			j.restart(readModel)
			// In a sync read a silent servo also silences those after it.
			if a.asked == takeStep && j.trouble == "" {
				j.trouble = fmt.Sprintf("servo %d does not answer: check its power, ID and baud rate", j.id)
			}
		}
	}
	return true
}

// nextUnready takes the servos in turn, so that a dead one leaves no other limp.
func (a *Arm) nextUnready() *joint {
	for {
		a.turn = (a.turn + 1) % len(a.joints)
		if j := &a.joints[a.turn]; unready(j) {
			return j
		}
	}
}

// goals returns the sync write. A servo ignores a goal above its limit, so all
// rates are scaled down together, which keeps the tip's direction.
func (a *Arm) goals(rates arm.Joints) Packet {
	var units [3]float64
	scale := 1.0
	for i := range a.joints {
		units[i] = rates[i] / a.joints[i].gearing.PerVelocityUnit()
		if !geom.Finite(units[i]) {
			units = [3]float64{}
			break
		}
		if limit := float64(a.joints[i].limit); math.Abs(units[i]) > limit {
			scale = min(scale, limit/math.Abs(units[i]))
		}
	}
	parameters := a.span(GoalVelocity)
	for i := range a.joints {
		parameters = append(parameters, a.joints[i].id)
		parameters = GoalVelocity.Append(parameters, int(math.Round(scale*units[i])))
	}
	return Packet{ID: Broadcast, Instruction: SyncWrite, Parameters: parameters}
}

func (a *Arm) syncRead(item Item) Packet {
	parameters := a.span(item)
	for i := range a.joints {
		a.joints[i].awaited = true
		parameters = append(parameters, a.joints[i].id)
	}
	return Packet{ID: Broadcast, Instruction: SyncRead, Parameters: parameters}
}

// span begins a sync instruction's parameters.
func (a *Arm) span(item Item) []byte {
	parameters := binary.LittleEndian.AppendUint16(a.scratch[:0], item.Address)
	return binary.LittleEndian.AppendUint16(parameters, item.Size)
}

// Reset sets every servo up again on a reopened port.
func (a *Arm) Reset() {
	a.parser.Reset()
	for i := range a.joints {
		a.joints[i].awaited = false
		a.joints[i].restart(readModel)
	}
}
