package logs

import (
	"bufio"
	"context"
	"encoding/binary"
	"io"

	mavframe "github.com/bluenviron/gomavlib/v3/pkg/frame"
	"github.com/bluenviron/gomavlib/v3/pkg/message"
	"github.com/foxglove/mcap/go/mcap"

	"falconer/core/device"
	"falconer/drivers/board/frame"
	"falconer/drivers/mavlink/wire"
)

// ExportTlog writes the autopilot's link, both ways, as a telemetry log: each
// whole MAVLink frame, unchanged, after its date in big-endian microseconds.
func ExportTlog(ctx context.Context, path string, out io.Writer) error {
	log, err := openLog(path)
	if err != nil {
		return err
	}
	defer log.close()
	buffer := bufio.NewWriterSize(out, 64<<10)
	judge := frameJudge{codec: wire.NewCodec(0, 0)}
	received, sent := route{link: device.FlightController}, route{link: device.FlightController, sent: true}
	err = log.scan(ctx, func(channel *mcap.Channel, _ *mcap.Schema) (handler, error) {
		if channel.Topic != received.topic() && channel.Topic != sent.topic() {
			return nil, nil
		}
		var stream frame.Stream
		var records []byte
		return func(m *mcap.Message) error {
			records = records[:0]
			stream.Feed(m.Data, judge.measure, func(whole []byte) {
				records = append(binary.BigEndian.AppendUint64(records, m.PublishTime/1000), whole...)
			})
			_, err := buffer.Write(records)
			return err
		}, nil
	})
	if err != nil {
		return err
	}
	return buffer.Flush()
}

// frameJudge finds MAVLink frames by the driver's own rules, which also pass
// messages that Falconer does not know.
type frameJudge struct{ codec *wire.Codec }

func (j frameJudge) measure(data []byte) int {
	const v1Overhead, v2Overhead, signatureSize = 8, 12, 13
	if data[0] != mavframe.V1MagicByte && data[0] != mavframe.V2MagicByte {
		return frame.Invalid
	}
	if len(data) < v1Overhead {
		return frame.Incomplete
	}
	size := int(data[1]) + v1Overhead
	if data[0] == mavframe.V2MagicByte {
		size = int(data[1]) + v2Overhead + signatureSize*int(data[2]&mavframe.V2FlagSigned)
	}
	if len(data) < size {
		return frame.Incomplete
	}
	j.codec.Reset()
	before := j.codec.Dropped()
	j.codec.Decode(data[:size], func(uint8, uint8, message.Message) {})
	if j.codec.Dropped() != before {
		return frame.Invalid
	}
	return size
}
