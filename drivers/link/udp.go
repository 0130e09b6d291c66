package link

import (
	"context"
	"errors"
	"io"
	"net"
	"net/netip"
	"sync/atomic"
	"syscall"
	"time"
)

// peerSilence is how long a peer must be quiet before another may replace it.
// It outlasts the gap between two heartbeats.
const peerSilence = 1500 * time.Millisecond

// udpServer talks to one peer at a time, so that a stray sender cannot divert
// the commands meant for a vehicle.
type udpServer struct {
	socket *net.UDPConn
	clock  func() time.Duration
	peer   atomic.Pointer[netip.AddrPort]
	heard  time.Duration // used by the reader alone
}

func listenUDP(ctx context.Context, address string, clock func() time.Duration) (io.ReadWriteCloser, error) {
	socket, err := new(net.ListenConfig).ListenPacket(ctx, "udp", address)
	if err != nil {
		return nil, err
	}
	return &udpServer{socket: socket.(*net.UDPConn), clock: clock}, nil
}

// Read returns no bytes for a datagram from anyone but the peer.
func (s *udpServer) Read(buffer []byte) (int, error) {
	size, sender, err := s.socket.ReadFromUDPAddrPort(buffer)
	if err != nil {
		return 0, err
	}
	now := s.clock()
	if peer := s.peer.Load(); peer == nil || *peer != sender {
		if peer != nil && now-s.heard < peerSilence {
			return 0, nil
		}
		s.peer.Store(new(sender))
	}
	s.heard = now
	return size, nil
}

// Write discards the data until there is a peer.
func (s *udpServer) Write(data []byte) (int, error) {
	peer := s.peer.Load()
	if peer == nil {
		return len(data), nil
	}
	return s.socket.WriteToUDPAddrPort(data, *peer)
}

func (s *udpServer) Close() error { return s.socket.Close() }

// udpClient stays open while nobody listens. Reopening would change its own
// port, which a peer may have latched.
type udpClient struct{ net.Conn }

func dialUDP(ctx context.Context, address string) (io.ReadWriteCloser, error) {
	socket, err := new(net.Dialer).DialContext(ctx, "udp", address)
	if err != nil {
		return nil, err
	}
	return udpClient{socket}, nil
}

func (c udpClient) Read(buffer []byte) (int, error) { return ignoreRefusal(c.Conn.Read(buffer)) }
func (c udpClient) Write(data []byte) (int, error)  { return ignoreRefusal(c.Conn.Write(data)) }

func ignoreRefusal(size int, err error) (int, error) {
	if errors.Is(err, syscall.ECONNREFUSED) {
		return 0, nil
	}
	return size, err
}
