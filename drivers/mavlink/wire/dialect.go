package wire

import (
	"sync"

	"github.com/bluenviron/gomavlib/v3/pkg/dialect"
	"github.com/bluenviron/gomavlib/v3/pkg/dialects/common"
	"github.com/bluenviron/gomavlib/v3/pkg/message"
)

// layouts covers only the messages in use, because preparing all of the common
// dialect would slow the start of every command.
var layouts = sync.OnceValue(func() *dialect.ReadWriter {
	inUse := &dialect.ReadWriter{Dialect: &dialect.Dialect{Version: 3, Messages: []message.Message{
		&common.MessageAttitude{},
		&common.MessageAttitudeQuaternion{},
		&common.MessageCommandAck{},
		&common.MessageCommandLong{},
		&common.MessageCurrentMode{},
		&common.MessageDebugVect{},
		&common.MessageEvent{},
		&common.MessageExtendedSysState{},
		&common.MessageGlobalPositionInt{},
		&common.MessageHeartbeat{},
		&common.MessageHighresImu{},
		&common.MessageHilStateQuaternion{},
		&common.MessageLocalPositionNed{},
		&common.MessageOdometry{},
		&common.MessageScaledImu{},
		&common.MessageSetPositionTargetLocalNed{},
		&common.MessageSimState{},
		&common.MessageStatustext{},
		&common.MessageSysStatus{},
		&common.MessageTimesync{},
	}}}
	if err := inUse.Initialize(); err != nil {
		panic(err) // the list above is wrong
	}
	return inUse
})
