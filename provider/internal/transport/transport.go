// Package transport is what the three cloud clients share: connections, endpoints, and the rule for repeating a call.
package transport

import (
	"context"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"strings"
	"time"
)

// CallTimeout bounds one attempt at one call. The slowest, such as buying an instance, take well over a minute.
const CallTimeout = 2 * time.Minute

// Dial opens a connection, as net.Dialer.DialContext does.
type Dial func(ctx context.Context, network, address string) (net.Conn, error)

// NewHTTP returns a connection pool that honours the proxy variables. A nil dial means the operating system's.
func NewHTTP(dial Dial) *http.Transport {
	pool := http.DefaultTransport.(*http.Transport).Clone()
	pool.MaxIdleConnsPerHost = 32
	if dial != nil {
		pool.DialContext = dial
	}
	return pool
}

// ParseEndpoint reads an endpoint setting. Traffic uses TLS unless the endpoint starts with http://.
func ParseEndpoint(setting, endpoint string) (*url.URL, error) {
	if !strings.Contains(endpoint, "://") {
		endpoint = "https://" + endpoint
	}
	parsed, err := url.Parse(endpoint)
	if err != nil || parsed.Host == "" || parsed.Scheme != "http" && parsed.Scheme != "https" {
		return nil, fmt.Errorf("%s must be a host, or an http:// or https:// URL", setting)
	}
	return parsed, nil
}
