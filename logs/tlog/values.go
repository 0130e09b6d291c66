package tlog

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"math"
	"reflect"
	"strconv"

	"falconer/core/device"
	"falconer/drivers/mavlink/wire"
	"falconer/logs/internal/cell"
)

// Frame is a MAVLink frame whose values can be written out.
type Frame struct {
	wire.Frame
	padded [wire.MaxPayload]byte
}

// values returns the payload with the zeros that MAVLink 2 trims from its end.
func (f *Frame) values() []byte {
	clear(f.padded[copy(f.padded[:], f.Payload):])
	return f.padded[:]
}

// AppendCSV adds the sender's ids and each column to a row, each after a comma.
// The frame's type must be known. What is not a finite number is left empty.
func (f *Frame) AppendCSV(row []byte) []byte {
	row = strconv.AppendUint(append(row, ','), uint64(f.System), 10)
	row = strconv.AppendUint(append(row, ','), uint64(f.Component), 10)
	values := f.values()
	for i := range f.Layout.Columns {
		column := &f.Layout.Columns[i]
		row = append(row, ',')
		if column.Kind == reflect.String {
			row = cell.AppendText(row, textOf(column, values))
		} else {
			row = appendNumber(row, column, values)
		}
	}
	return row
}

// AppendJSON adds the frame as an object that fits its layout's schema.
func (f *Frame) AppendJSON(out []byte) []byte {
	out = strconv.AppendUint(append(out, `{"system":`...), uint64(f.System), 10)
	out = strconv.AppendUint(append(out, `,"component":`...), uint64(f.Component), 10)
	values := f.values()
	for i := range f.Layout.Columns {
		column := &f.Layout.Columns[i]
		keyed := append(append(append(out, `,"`...), column.Name...), `":`...)
		if column.Kind == reflect.String {
			out = cell.AppendJSONText(keyed, string(textOf(column, values)))
		} else if valued := appendNumber(keyed, column, values); len(valued) > len(keyed) {
			out = valued
		}
	}
	return append(out, '}')
}

// Fields returns the frame's values as they are shown on a screen.
func (f *Frame) Fields() []device.Field {
	values := f.values()
	fields := make([]device.Field, len(f.Layout.Columns))
	for i := range fields {
		column := &f.Layout.Columns[i]
		fields[i].Name = column.Name
		if column.Kind == reflect.String {
			fields[i].Value = string(cell.AppendPlain(nil, textOf(column, values)))
		} else {
			fields[i].Value = string(appendNumber(nil, column, values))
		}
	}
	return fields
}

// Schema returns the JSON schema of [Frame.AppendJSON].
func Schema(l *wire.Layout) []byte {
	schema := fmt.Appendf(nil, `{"title":%q,"type":"object","properties":{"system":{"type":"number"},"component":{"type":"number"}`, l.Name)
	for _, column := range l.Columns {
		kind := "number" // Foxglove takes "integer" to be unsigned
		if column.Kind == reflect.String {
			kind = "string"
		}
		schema = fmt.Appendf(schema, `,%q:{"type":%q}`, column.Name, kind)
	}
	return append(schema, "}}"...)
}

func textOf(c *wire.Column, values []byte) []byte {
	text, _, _ := bytes.Cut(values[c.At:c.At+c.Size], []byte{0})
	return text
}

func appendNumber(out []byte, c *wire.Column, values []byte) []byte {
	value, order := values[c.At:], binary.LittleEndian
	switch c.Kind {
	case reflect.Uint8:
		return strconv.AppendUint(out, uint64(value[0]), 10)
	case reflect.Int8:
		return strconv.AppendInt(out, int64(int8(value[0])), 10)
	case reflect.Uint16:
		return strconv.AppendUint(out, uint64(order.Uint16(value)), 10)
	case reflect.Int16:
		return strconv.AppendInt(out, int64(int16(order.Uint16(value))), 10)
	case reflect.Uint32:
		return strconv.AppendUint(out, uint64(order.Uint32(value)), 10)
	case reflect.Int32:
		return strconv.AppendInt(out, int64(int32(order.Uint32(value))), 10)
	case reflect.Uint64:
		return strconv.AppendUint(out, order.Uint64(value), 10)
	case reflect.Int64:
		return strconv.AppendInt(out, int64(order.Uint64(value)), 10)
	case reflect.Float32:
		return cell.AppendExact(out, float64(math.Float32frombits(order.Uint32(value))), 32)
	default:
		return cell.AppendExact(out, math.Float64frombits(order.Uint64(value)), 64)
	}
}
