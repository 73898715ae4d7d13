// Package memnet gives tests in-memory connections, which unlike sockets let a fake clock advance.
//
// It uses net.Pipe and not gRPC's bufconn. An HTTP server sets a past deadline after each request, and bufconn applies
// that from a timer: it can fire late and cut off the next request, and in a synctest bubble it can crash the race detector.
package memnet

import (
	"context"
	"net"
	"sync"
)

// Listener accepts what is dialled with its DialContext.
type Listener struct {
	dialled chan net.Conn
	closed  chan struct{}
	closing sync.Once
}

// Listen returns a new listener.
func Listen() *Listener { return &Listener{dialled: make(chan net.Conn), closed: make(chan struct{})} }

// DialContext opens a connection to the listener.
func (l *Listener) DialContext(ctx context.Context) (net.Conn, error) {
	client, server := net.Pipe()
	select {
	case l.dialled <- server:
		return client, nil
	case <-l.closed:
		return nil, net.ErrClosed
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

// Accept implements net.Listener.
func (l *Listener) Accept() (net.Conn, error) {
	select {
	case conn := <-l.dialled:
		return conn, nil
	case <-l.closed:
		return nil, net.ErrClosed
	}
}

// Close implements net.Listener.
func (l *Listener) Close() error {
	l.closing.Do(func() { close(l.closed) })
	return nil
}

// Addr implements net.Listener.
func (*Listener) Addr() net.Addr { return &net.UnixAddr{Name: "memory", Net: "memory"} }
