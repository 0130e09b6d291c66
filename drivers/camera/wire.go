// Package camera carries what a detector process finds in each image to the
// station, one datagram an image. docs/protocols.md specifies the bytes.
package camera

import (
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"slices"
	"time"

	"falconer/core/device"
	"falconer/core/vision"
	"falconer/drivers/board/frame"
)

// The limits of one datagram.
const (
	MaxMarkers = 32
	MaxBlobs   = 64
	maxAge     = time.Second // the station drops older images
	maxPixel   = 1e6         // undistortion can put a point well outside the image
)

const (
	headSize   = 8
	pixelSize  = 8
	markerSize = 2 + 4*pixelSize
	maxPayload = headSize + MaxMarkers*markerSize + MaxBlobs*pixelSize
)

// The bits of an image's flags.
const (
	flagSimulated = 1 << iota
	flagCut       // it had more points than the datagram holds
)

// cameras is indexed by the camera's code on the wire.
var cameras = []device.Name{device.DownCamera, device.TorchCamera}

var (
	errUnreadable = errors.New("the detector's datagrams are unreadable")
	errPixel      = errors.New("an image point is not a number within a million pixels of the origin")
)

// Encoder is the detector's side.
type Encoder struct {
	camera, flags byte
	writer        frame.Writer
	payload       []byte
}

// NewEncoder returns the encoder of [device.DownCamera] or [device.TorchCamera].
func NewEncoder(name device.Name, simulated bool) *Encoder {
	e := &Encoder{camera: byte(slices.Index(cameras, name))}
	if simulated {
		e.flags = flagSimulated
	}
	return e
}

// Encode returns the datagram, valid until the next call, for an image taken
// age ago. Send one for every image, also when nothing was found in it.
// Markers and blobs past the limits are left out, and the datagram says so.
func (e *Encoder) Encode(age time.Duration, markers []device.Marker, blobs []vision.Pixel) ([]byte, error) {
	flags := e.flags
	if len(markers) > MaxMarkers || len(blobs) > MaxBlobs {
		flags |= flagCut
		markers, blobs = markers[:min(len(markers), MaxMarkers)], blobs[:min(len(blobs), MaxBlobs)]
	}
	if age < 0 {
		return nil, fmt.Errorf("the image's age is negative: %v", age)
	}
	out := binary.LittleEndian.AppendUint32(e.payload[:0], uint32(min(age.Microseconds(), math.MaxUint32)))
	out = append(out, e.camera, flags, byte(len(markers)), byte(len(blobs)))
	for _, marker := range markers {
		if marker.ID < 0 || marker.ID > math.MaxUint16 {
			return nil, fmt.Errorf("marker id %d is outside 0 to %d", marker.ID, math.MaxUint16)
		}
		if !plausible(marker.Corners[:]...) {
			return nil, errPixel
		}
		out = binary.LittleEndian.AppendUint16(out, uint16(marker.ID))
		out = putPixels(out, marker.Corners[:])
	}
	if !plausible(blobs...) {
		return nil, errPixel
	}
	e.payload = putPixels(out, blobs)
	return e.writer.Encode(frame.Image, e.payload), nil
}

// Measure finds the datagrams in a stream of them, as [frame.Stream.Feed] asks.
func Measure(data []byte) int { return frame.Measure(data, maxPayload) }

// Markers returns the markers in a datagram that [Measure] accepted.
func Markers(datagram []byte) ([]device.Marker, error) {
	m := newImage()
	if !m.decode(frame.Open(datagram).Payload) {
		return nil, errUnreadable
	}
	return m.markers, nil
}

// image is a decoded datagram. Decoding another into it reuses its slices.
type image struct {
	age       time.Duration
	camera    device.Name
	simulated bool
	cut       bool // the detector left points out
	markers   []device.Marker
	blobs     []vision.Pixel
}

// newImage has room for the largest datagram.
func newImage() image {
	return image{markers: make([]device.Marker, 0, MaxMarkers), blobs: make([]vision.Pixel, 0, MaxBlobs)}
}

func (m *image) decode(payload []byte) bool {
	if len(payload) < headSize {
		return false
	}
	camera, flags, markerCount, blobCount := int(payload[4]), payload[5], int(payload[6]), int(payload[7])
	if camera >= len(cameras) || markerCount > MaxMarkers || blobCount > MaxBlobs ||
		len(payload) != headSize+markerCount*markerSize+blobCount*pixelSize {
		return false
	}
	m.age = time.Duration(binary.LittleEndian.Uint32(payload)) * time.Microsecond
	m.camera, m.simulated, m.cut = cameras[camera], flags&flagSimulated != 0, flags&flagCut != 0
	m.markers, m.blobs = m.markers[:markerCount], m.blobs[:blobCount]
	payload = payload[headSize:]
	for i := range m.markers {
		m.markers[i].ID = int(binary.LittleEndian.Uint16(payload))
		if !getPixels(payload[2:], m.markers[i].Corners[:]) {
			return false
		}
		payload = payload[markerSize:]
	}
	return getPixels(payload, m.blobs)
}

func putPixels(out []byte, pixels []vision.Pixel) []byte {
	for _, p := range pixels {
		out = binary.LittleEndian.AppendUint32(out, math.Float32bits(float32(p.U)))
		out = binary.LittleEndian.AppendUint32(out, math.Float32bits(float32(p.V)))
	}
	return out
}

func getPixels(data []byte, into []vision.Pixel) bool {
	for i := range into {
		into[i].U = float64(math.Float32frombits(binary.LittleEndian.Uint32(data[i*pixelSize:])))
		into[i].V = float64(math.Float32frombits(binary.LittleEndian.Uint32(data[i*pixelSize+4:])))
	}
	return plausible(into...)
}

// plausible is false for NaN too.
func plausible(pixels ...vision.Pixel) bool {
	for _, p := range pixels {
		if !(math.Abs(p.U) <= maxPixel && math.Abs(p.V) <= maxPixel) {
			return false
		}
	}
	return true
}
