package mavlink

import (
	"testing"

	"github.com/bluenviron/gomavlib/v3/pkg/dialects/common"
	"github.com/bluenviron/gomavlib/v3/pkg/message"

	"falconer/core/device"
	"falconer/core/profile"
	"falconer/drivers/mavlink/wire"
)

func TestTelemetryFromAnUnknownAutopilotPromptsAHeartbeat(t *testing.T) {
	driver, autopilot := New(profile.Autopilot{TelemetryHz: 50}), wire.NewCodec(7, 1)
	driver.Receive(0, autopilot.Encode(nil, &common.MessageAttitude{}))
	var asked *common.MessageCommandLong
	driver.Transmit(0, &device.Commands{}, func(data []byte) {
		autopilot.Decode(data, func(_, _ uint8, msg message.Message) {
			if command, ok := msg.(*common.MessageCommandLong); ok {
				asked = command
			}
		})
	})
	if asked == nil || asked.Command != common.MAV_CMD_REQUEST_MESSAGE || asked.Param1 != 0 || asked.TargetSystem != 7 {
		t.Errorf("sent %+v, want a request for system 7's heartbeat", asked)
	}
}
