// Package memnet gives tests in-memory connections, which unlike sockets let a fake clock advance.
package memnet

import (
	"net"
	"sync"
	"time"

	"google.golang.org/grpc/test/bufconn"
)

// Listener accepts what is dialled with its DialContext.
type Listener struct{ *bufconn.Listener }

// Listen returns a new listener.
func Listen() *Listener { return &Listener{bufconn.Listen(32 << 10)} }

// Accept implements net.Listener.
func (l *Listener) Accept() (net.Conn, error) {
	accepted, err := l.Listener.Accept()
	if err != nil {
		return nil, err
	}
	return conn{accepted}, nil
}

type conn struct{ net.Conn }

var overdueTimers sync.Mutex

// SetReadDeadline takes turns. An HTTP server sets a past deadline after each request, which bufconn turns into a timer
// that is already due, and Go 1.26's race detector crashes when two threads start such timers in one synctest bubble.
func (c conn) SetReadDeadline(deadline time.Time) error {
	overdueTimers.Lock()
	defer overdueTimers.Unlock()
	return c.Conn.SetReadDeadline(deadline)
}
