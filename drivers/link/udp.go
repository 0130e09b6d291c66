package link

import (
	"context"
	"errors"
	"io"
	"net"
	"os"
	"sync"
	"syscall"
	"time"
	"unsafe"

	"golang.org/x/sys/unix"
)

const maxDatagram = 64 << 10

const (
	// peerSilence is how long a peer must be quiet before another may replace it.
	// It outlasts the gap between two heartbeats.
	peerSilence = 1500 * time.Millisecond
	// maxCollected bounds what a flood can cost one tick.
	maxCollected = 256
	// kernelBuffer is asked for, in bytes. The system may grant less.
	kernelBuffer = 1 << 20
)

// udpSocket leaves datagrams in the kernel, which stamps them, until they are
// collected. Waking for each one would cost more than all the control does.
//
// One that listens talks to one peer at a time, so that a stray sender cannot
// divert the commands meant for a vehicle. One that calls stays open while nobody
// listens, since reopening would change its own port, which a peer may have latched.
type udpSocket struct {
	file    *os.File
	raw     syscall.RawConn
	listens bool
	clock   func() time.Duration
	ended   chan error // why, for Read

	inbound
	outbound
}

func listenUDP(ctx context.Context, address string, clock func() time.Duration) (io.ReadWriteCloser, error) {
	socket, err := new(net.ListenConfig).ListenPacket(ctx, "udp", address)
	if err != nil {
		return nil, err
	}
	return newUDPSocket(socket.(*net.UDPConn), clock)
}

func dialUDP(ctx context.Context, address string, clock func() time.Duration) (io.ReadWriteCloser, error) {
	socket, err := new(net.Dialer).DialContext(ctx, "udp", address)
	if err != nil {
		return nil, err
	}
	return newUDPSocket(socket.(*net.UDPConn), clock)
}

func newUDPSocket(socket *net.UDPConn, clock func() time.Duration) (io.ReadWriteCloser, error) {
	defer func() { _ = socket.Close() }() // its copy keeps the socket open
	file, err := unwatchedCopy(socket)
	if err != nil {
		return nil, err
	}
	s := &udpSocket{file: file, listens: socket.RemoteAddr() == nil, clock: clock, ended: make(chan error, 1)}
	s.receive, s.send, s.floor = s.receiveOn, s.sendOn, clock()
	if s.raw, err = file.SyscallConn(); err != nil {
		return nil, errors.Join(err, file.Close())
	}
	return s, nil
}

// unwatchedCopy returns the socket as a blocking file, which the runtime's poller ignores.
func unwatchedCopy(socket *net.UDPConn) (file *os.File, err error) {
	raw, err := socket.SyscallConn()
	if err != nil {
		return nil, err
	}
	controlErr := raw.Control(func(original uintptr) {
		fd := int(original)
		err = errors.Join(
			unix.SetsockoptInt(fd, unix.SOL_SOCKET, unix.SO_TIMESTAMP, 1),
			unix.SetsockoptInt(fd, unix.SOL_SOCKET, unix.SO_RXQ_OVFL, 1),
			unix.SetsockoptInt(fd, unix.SOL_SOCKET, unix.SO_RCVBUF, kernelBuffer),
			unix.SetNonblock(fd, false),
		)
		if err != nil {
			return
		}
		if fd, err = unix.FcntlInt(original, unix.F_DUPFD_CLOEXEC, 0); err == nil {
			file = os.NewFile(uintptr(fd), "udp")
		}
	})
	return file, errors.Join(controlErr, err)
}

// Read gives no data. It waits for the socket to fail or be closed.
func (s *udpSocket) Read([]byte) (int, error) { return 0, <-s.ended }

func (s *udpSocket) end(cause error) {
	select {
	case s.ended <- cause:
	default:
	}
}

func (s *udpSocket) Close() error {
	s.end(net.ErrClosed)
	return s.file.Close()
}

// socketAddress is an IPv4 or IPv6 address and port, in the kernel's own form.
type socketAddress struct {
	raw  unix.RawSockaddrInet6
	size uint32
}

// inbound is what only collect touches.
type inbound struct {
	receive func(fd uintptr) // bound once, so that a tick allocates nothing
	buffer  [maxDatagram]byte
	notes   [8]uint64 // the kernel's control messages, aligned
	header  unix.Msghdr
	vector  unix.Iovec
	sender  socketAddress
	size    int
	failure syscall.Errno

	floor    time.Duration // nothing still to be collected came earlier
	heard    time.Duration // from the peer
	overflow uint32        // datagrams that the kernel has had no room for
}

// collect implements [collector].
func (s *udpSocket) collect(into *queue) (dropped uint64) {
	date, now := time.Now(), s.clock()
	for range maxCollected {
		switch closed := s.raw.Control(s.receive) != nil; {
		case closed || s.failure == unix.EAGAIN:
			s.floor = now
			return dropped
		case s.failure == unix.ECONNREFUSED:
			continue
		case s.failure != 0:
			s.end(s.failure)
			return dropped
		}
		stamp, overflow := s.readNotes(date)
		dropped, s.overflow = dropped+uint64(overflow-s.overflow), overflow
		// The stamp is a date, so the bounds keep a step of the date from moving it far.
		arrived := min(max(now+stamp.Sub(date), s.floor), now)
		s.floor = arrived
		kept := s.admits(arrived) && (s.size == 0 || into.push(arrived, s.buffer[:s.size]))
		if !kept {
			dropped++
		}
	}
	return dropped
}

func (s *udpSocket) receiveOn(fd uintptr) {
	s.sender, s.vector.Base = socketAddress{}, &s.buffer[0]
	s.vector.SetLen(len(s.buffer))
	s.header = unix.Msghdr{
		Name: (*byte)(unsafe.Pointer(&s.sender.raw)), Namelen: unix.SizeofSockaddrInet6,
		Iov: &s.vector, Iovlen: 1, Control: (*byte)(unsafe.Pointer(&s.notes)),
	}
	s.header.SetControllen(int(unsafe.Sizeof(s.notes)))
	size, _, errno := unix.RawSyscall(unix.SYS_RECVMSG, fd, uintptr(unsafe.Pointer(&s.header)), unix.MSG_DONTWAIT)
	s.size, s.failure, s.sender.size = int(size), errno, s.header.Namelen
}

// readNotes returns when the last datagram came, and how many had been lost by then.
func (s *udpSocket) readNotes(unstamped time.Time) (stamp time.Time, overflow uint32) {
	stamp, overflow = unstamped, s.overflow
	for notes := unsafe.Slice(s.header.Control, s.header.Controllen); len(notes) >= unix.SizeofCmsghdr; {
		header, data, rest, err := unix.ParseOneSocketControlMessage(notes)
		if err != nil {
			break
		}
		notes = rest
		switch header.Type {
		case unix.SCM_TIMESTAMP:
			stamp = time.Unix((*unix.Timeval)(unsafe.Pointer(&data[0])).Unix())
		case unix.SO_RXQ_OVFL:
			overflow = *(*uint32)(unsafe.Pointer(&data[0]))
		}
	}
	return stamp, overflow
}

// admits reports whether the last datagram is the peer's, or its successor's.
func (s *udpSocket) admits(arrived time.Duration) bool {
	if !s.listens {
		return true
	}
	if s.sender != s.peer {
		if s.peer.size > 0 && arrived-s.heard < peerSilence {
			return false
		}
		s.sending.Lock()
		s.peer = s.sender
		s.sending.Unlock()
	}
	s.heard = arrived
	return true
}

// outbound is shared by offer and Write.
type outbound struct {
	sending sync.Mutex
	send    func(fd uintptr) // bound once, like receive
	peer    socketAddress    // empty for a socket that calls, and until one is heard
	data    []byte
	refusal syscall.Errno
}

// offer implements [eager].
func (s *udpSocket) offer(data []byte) int {
	if s.try(data) != nil {
		return 0
	}
	return len(data)
}

// Write waits while the network is too busy for the datagram.
func (s *udpSocket) Write(data []byte) (int, error) {
	const pause = 5 * time.Millisecond
	err := s.try(data)
	for ; errors.Is(err, unix.EAGAIN); err = s.try(data) {
		time.Sleep(pause)
	}
	if err != nil {
		return 0, err
	}
	return len(data), nil
}

// try discards the data while nobody is there for it.
func (s *udpSocket) try(data []byte) error {
	s.sending.Lock()
	defer s.sending.Unlock()
	if s.listens && s.peer.size == 0 {
		return nil
	}
	s.data = data
	// A refused connection is news of an earlier datagram, and keeps this one back.
	for range 2 {
		if err := s.raw.Control(s.send); err != nil || s.refusal == 0 {
			return err
		}
		if s.refusal != unix.ECONNREFUSED {
			return s.refusal
		}
	}
	return nil
}

func (s *udpSocket) sendOn(fd uintptr) {
	var peer *unix.RawSockaddrInet6
	if s.listens {
		peer = &s.peer.raw
	}
	_, _, s.refusal = unix.RawSyscall6(unix.SYS_SENDTO, fd, uintptr(unsafe.Pointer(unsafe.SliceData(s.data))), uintptr(len(s.data)),
		unix.MSG_DONTWAIT, uintptr(unsafe.Pointer(peer)), uintptr(s.peer.size))
}
