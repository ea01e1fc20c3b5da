// Package dial sets franz-go up as the benchmark asks: TLS if USE_TLS is set, and through
// a forwarded port if FORWARDED names one.
package dial

import (
	"context"
	"crypto/tls"
	"net"
	"os"

	"github.com/twmb/franz-go/pkg/kgo"
)

// Option gives the client's dialer.
func Option() kgo.Opt {
	return kgo.Dialer(func(ctx context.Context, network, address string) (net.Conn, error) {
		if forwarded := os.Getenv("FORWARDED"); forwarded != "" {
			address = forwarded
		}
		if os.Getenv("USE_TLS") != "" {
			return new(tls.Dialer).DialContext(ctx, network, address)
		}
		return new(net.Dialer).DialContext(ctx, network, address)
	})
}
