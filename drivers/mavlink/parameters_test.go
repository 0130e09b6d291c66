package mavlink_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"github.com/bluenviron/gomavlib/v3/pkg/dialects/common"

	"falconer/core/device"
)

// serveParameters answers the requests heard so far with P0000, P0001 and so on,
// each of which has its index for a value. It returns how many there were.
func (b *bench) serveParameters(total int, lost func() bool) int {
	requests := receivedOf[*common.MessageParamRequestRead](b)
	b.received = nil
	for _, m := range requests {
		if index := int(m.ParamIndex); index >= 0 && index < total && !lost() {
			b.say(&common.MessageParamValue{
				ParamId: fmt.Sprintf("P%04d", index), ParamValue: float32(index), ParamType: common.MAV_PARAM_TYPE_REAL32,
				ParamCount: uint16(total), ParamIndex: uint16(index),
			})
		}
	}
	return len(requests)
}

func TestParametersDownloadOverALossyLink(t *testing.T) {
	b, random := connected(t, arduCopter), rand.New(rand.NewPCG(1, 2))
	lists := map[*device.Parameters]int{}
	// The list then shrinks, as when a feature is switched off.
	for _, total := range []int{1200, 900} {
		b.driver.Reset()
		for range 4000 {
			b.run(tick)
			if asked := b.serveParameters(total, func() bool { return random.IntN(10) == 0 }); asked > 9 {
				t.Fatalf("%d requests at once", asked)
			}
			if list := b.readings.Autopilot.Parameters; list != nil && lists[list] == 0 {
				lists[list] = len(list.List)
			}
		}
		list := b.readings.Autopilot.Parameters
		if last, _ := list.Find("P0899"); len(list.List) != total || !list.Complete() || last.Value != 899 {
			t.Fatalf("%d of %d parameters, with %+v", len(list.List), total, last)
		}
	}
	for list, length := range lists {
		if len(list.List) != length || len(lists) > 60 {
			t.Fatalf("%d lists were published, and one of %d now has %d", len(lists), length, len(list.List))
		}
	}
}

func TestAnArmedAutopilotIsAskedOnlyForWhatPreflightReads(t *testing.T) {
	b := newBench(t, px4)
	b.armed = true
	b.run(10 * time.Second)
	requests := receivedOf[*common.MessageParamRequestRead](b)
	if len(requests) == 0 || len(requests) > 60 || requests[0].ParamId != "COM_OBL_RC_ACT" {
		t.Fatalf("%d requests: %v", len(requests), requests)
	}
	for _, m := range requests {
		if m.ParamIndex != -1 {
			t.Errorf("asked for index %d in flight", m.ParamIndex)
		}
	}
}

func TestBothIntegerEncodingsAndRetries(t *testing.T) {
	const value = -5_000_000 // as a float's bits, a signalling NaN
	bits := int32(value)
	for firmware, onWire := range map[common.MAV_AUTOPILOT]float32{px4: math.Float32frombits(uint32(bits)), arduCopter: value} {
		b := connected(t, firmware)
		echo := common.MessageParamValue{ParamId: "N", ParamType: common.MAV_PARAM_TYPE_INT32, ParamCount: 1}
		b.say(&echo)
		b.run(100 * ms)
		b.commands.Parameter = device.Parameter{Name: "N", Value: value}
		b.run(1100 * ms)
		sets := receivedOf[*common.MessageParamSet](b)
		if len(sets) != 3 || math.Float32bits(sets[0].ParamValue) != math.Float32bits(onWire) {
			t.Fatalf("%v was sent %+v", firmware, sets)
		}
		echo.ParamValue = onWire
		b.say(&echo)
		b.run(100 * ms)
		b.wantNotice("N is now -5000000; it was 0")

		b.commands.Parameter = device.Parameter{Name: "N", Value: 1}
		b.say(&echo)
		b.run(3 * time.Second)
		b.wantNotice("could not set N: the autopilot keeps it at -5000000")
	}
}

func TestADangerousSettingFailsPreflightUntilItsFixIsApplied(t *testing.T) {
	onBothSimulators(t, func(r *rehearsal) {
		name := r.either("COM_OF_LOSS_T", "GUID_TIMEOUT")
		r.set(name, 3.1)
		r.wantNotice(name + " is now 3.1")
		if failed := r.failedChecks(); len(failed) != 1 || !strings.HasPrefix(failed[0].Fix, "set "+name) {
			r.Fatalf("%+v", failed)
		}
		r.set(name, 0.3)
		r.wantReady()
	})
}

func TestBadSettingsAreRefusedBeforeTheyAreSent(t *testing.T) {
	onBothSimulators(t, func(r *rehearsal) {
		integer := r.either("GF_ACTION", "FENCE_ACTION")
		before := r.readings.Autopilot.Parameters
		r.set("NO_SUCH", 1)
		r.set(integer, 1.5)
		r.set(integer, 1e10)
		r.set(r.either("COM_OF_LOSS_T", "GUID_TIMEOUT"), math.NaN())
		r.order(device.OrderArm)
		r.set(integer, 0)
		r.wantNotice("the vehicle is armed")
		if strings.Count(r.notices, "could not set") != 5 || r.readings.Autopilot.Parameters != before {
			r.Error(r.notices)
		}
	})
}
