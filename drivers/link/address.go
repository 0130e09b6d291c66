package link

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/url"
	"strconv"
	"strings"
	"time"
)

const (
	addressForms = "udp://HOST:PORT, udpout://HOST:PORT, tcp://HOST:PORT, serial:///dev/NAME?baud=N or /dev/NAME"

	// DefaultBaud is the rate of a serial address that gives none.
	DefaultBaud = 115200
	minBaud     = 300
	maxBaud     = 12_000_000
)

// endpoint is a parsed address.
type endpoint struct {
	scheme string
	target string // HOST:PORT, or a device's path
	baud   int
}

// Check reports whether an address is well formed. It opens nothing.
func Check(address string) error {
	_, err := parse(address)
	return err
}

// SerialDevice returns the path and rate in an address, if it is a serial one.
func SerialDevice(address string) (path string, baud int, isSerial bool) {
	to, err := parse(address)
	return to.target, to.baud, err == nil && to.scheme == "serial"
}

// Open returns a port that keeps itself connected to the address:
//
//	udp://HOST:PORT          listen there, and answer the peer that is heard
//	udpout://HOST:PORT       send there first
//	tcp://HOST:PORT          connect
//	serial:///dev/X?baud=N   a serial device; plain /dev/X runs at 115200 baud
//
// Only a malformed address is an error. A device that cannot be reached is a
// fault in the port's state, and is tried again. The first try is made before
// Open returns and takes at most a second. The clock stamps arrivals, and is
// called from other goroutines.
func Open(address string, clock func() time.Duration) (Port, error) {
	to, err := parse(address)
	if err != nil {
		return nil, err
	}
	return start(clock, func(ctx context.Context) (io.ReadWriteCloser, error) {
		switch to.scheme {
		case "udp":
			return listenUDP(ctx, to.target, clock)
		case "udpout":
			return dialUDP(ctx, to.target, clock)
		case "tcp":
			return dialTCP(ctx, to.target)
		default:
			return openSerial(to.target, to.baud)
		}
	}), nil
}

func dialTCP(ctx context.Context, address string) (io.ReadWriteCloser, error) {
	socket, err := new(net.Dialer).DialContext(ctx, "tcp", address)
	if err != nil {
		return nil, err
	}
	return newDescriptor(socket.(pollable))
}

func parse(address string) (endpoint, error) {
	scheme, rest, _ := strings.Cut(address, "://")
	to := endpoint{scheme: scheme, target: rest}
	var err error
	switch {
	case strings.HasPrefix(address, "/"):
		to = endpoint{scheme: "serial", target: address, baud: DefaultBaud}
		if strings.Contains(address, "?") {
			err = errors.New("a baud rate needs the serial:// form")
		}
	case scheme == "serial":
		to.target, to.baud, err = parseSerial(rest)
	case scheme == "udp" || scheme == "udpout" || scheme == "tcp":
		err = checkHostPort(rest, scheme)
	default:
		err = errors.New("unknown kind of link")
	}
	if err != nil {
		return endpoint{}, fmt.Errorf("link %q: %w; use %s", address, err, addressForms)
	}
	return to, nil
}

func checkHostPort(target, scheme string) error {
	host, port, err := net.SplitHostPort(target)
	if err != nil {
		return errors.New("it needs a host and a port")
	}
	if number, err := strconv.ParseUint(port, 10, 16); err != nil || number == 0 {
		return errors.New("the port must be from 1 to 65535")
	}
	if host == "" && scheme != "udp" {
		return errors.New("the host is missing")
	}
	return nil
}

func parseSerial(target string) (path string, baud int, err error) {
	path, query, _ := strings.Cut(target, "?")
	if !strings.HasPrefix(path, "/") {
		return "", 0, errors.New("the device's path must be absolute")
	}
	if query == "" {
		return path, DefaultBaud, nil
	}
	options, err := url.ParseQuery(query)
	if err != nil || len(options) != 1 || len(options["baud"]) != 1 {
		return "", 0, errors.New("the only option is baud")
	}
	baud, err = strconv.Atoi(options.Get("baud"))
	if err != nil || baud < minBaud || baud > maxBaud {
		return "", 0, fmt.Errorf("baud must be from %d to %d", minBaud, maxBaud)
	}
	return path, baud, nil
}
