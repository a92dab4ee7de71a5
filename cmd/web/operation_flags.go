package main

import (
	"context"
	"fmt"
	"io"
	"log/slog"
	"net"
	"net/netip"

	"termwise/web"
)

// operationFlags fit the server into what runs around it.
type operationFlags struct {
	Proxy       []networkFlag `placeholder:"IP[/BITS]" help:"Reverse proxies whose X-Forwarded-For and X-Forwarded-Proto are believed."`
	MetricsAddr string        `placeholder:"ADDR" help:"Serve Prometheus metrics at /metrics on this address, such as 127.0.0.1:9090."`
	LogLevel    slog.Level    `default:"info" placeholder:"LEVEL" help:"debug (every request), info (the default), warn or error."`
	LogFormat   string        `default:"text" enum:"text,json" placeholder:"FORMAT" help:"text (the default) or json."`
}

// networkFlag is a network, or one address.
type networkFlag struct{ network netip.Prefix }

func (n *networkFlag) UnmarshalText(text []byte) error {
	if address, err := netip.ParseAddr(string(text)); err == nil {
		n.network = netip.PrefixFrom(address, address.BitLen())
	} else if n.network.UnmarshalText(text) != nil {
		return fmt.Errorf("%q is neither an address nor a network, such as 10.0.0.0/8", text)
	}
	return nil
}

// apply sets the options that these flags give. [web.Serve] closes the listener for metrics.
func (f *operationFlags) apply(ctx context.Context, options *web.Options, logTo io.Writer) (err error) {
	logging := &slog.HandlerOptions{Level: f.LogLevel}
	if options.Log = slog.New(slog.NewTextHandler(logTo, logging)); f.LogFormat == "json" {
		options.Log = slog.New(slog.NewJSONHandler(logTo, logging))
	}
	for _, proxy := range f.Proxy {
		options.Proxies = append(options.Proxies, proxy.network)
	}
	if f.MetricsAddr != "" {
		if options.Metrics, err = new(net.ListenConfig).Listen(ctx, "tcp", f.MetricsAddr); err != nil {
			return fmt.Errorf("--metrics-addr: %w", err)
		}
		options.Log.Info("serving metrics", "address", options.Metrics.Addr().String())
	}
	return nil
}
