// Package batchtest runs real NATS servers on loopback, for tests.
package batchtest

import (
	"context"
	"fmt"
	"math/rand/v2"
	"net"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/nats-io/nats-server/v2/server"
	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"termwise/internal/batch"
)

// Server is a NATS server with JetStream that lasts until the test ends.
type Server struct {
	// Options are those of the next start.
	Options server.Options
	running *server.Server
}

// NewServer starts a server on a free port, with any changes to its options.
func NewServer(t *testing.T, changes ...func(*server.Options)) *Server {
	t.Helper()
	s := &Server{Options: server.Options{
		Host: "127.0.0.1", Port: FreePorts(1)[0], NoSigs: true, NoLog: true, JetStream: true, StoreDir: Dir(t), AuthTimeout: 60, TLSTimeout: 60,
	}}
	for _, change := range changes {
		change(&s.Options)
	}
	s.Start(t)
	return s
}

// Dir is [testing.T.TempDir] for a queue's files.
func Dir(t *testing.T) string {
	dir := filepath.Join(t.TempDir(), "queue")
	t.Cleanup(func() { assert.NoError(t, batch.Remove(dir)) })
	return dir
}

// Start starts the server, again if it was stopped, on the same port.
func (s *Server) Start(t *testing.T) {
	t.Helper()
	var err error
	s.running, err = server.NewServer(s.Options.Clone())
	require.NoError(t, err)
	s.running.Start()
	t.Cleanup(s.Stop)
	require.True(t, s.running.ReadyForConnections(time.Minute))
}

// Stop stops the server, and leaves its files.
func (s *Server) Stop() {
	s.running.Shutdown()
	s.running.WaitForShutdown()
}

// URL is the server's address.
func (s *Server) URL() string { return fmt.Sprintf("nats://127.0.0.1:%d", s.Options.Port) }

// Stored counts the messages in each of the queue's streams.
func (s *Server) Stored(t *testing.T) map[string]uint64 {
	t.Helper()
	info, err := s.running.Jsz(&server.JSzOptions{Accounts: true, Streams: true})
	require.NoError(t, err)
	counts := map[string]uint64{}
	for _, account := range info.AccountDetails {
		for _, stream := range account.Streams {
			counts[stream.Name] = stream.State.Msgs
		}
	}
	delete(counts, probeStream)
	return counts
}

// Leads reports whether the server is its cluster's leader for a stream.
func (s *Server) Leads(stream string) bool {
	return s.running.JetStreamIsStreamLeader(server.DEFAULT_GLOBAL_ACCOUNT, stream)
}

// NewCluster starts three servers, and waits until each can take a copy of a stream.
func NewCluster(t *testing.T) (servers []*Server, urls string) {
	t.Helper()
	ports := FreePorts(3)
	var routes, addresses []string
	for _, port := range ports {
		routes = append(routes, fmt.Sprintf("nats://127.0.0.1:%d", port))
	}
	for _, port := range ports {
		s := NewServer(t, func(o *server.Options) {
			o.ServerName, o.Routes = fmt.Sprint("node", port), server.RoutesFromStr(strings.Join(routes, ","))
			o.Cluster = server.ClusterOpts{Name: "test", Host: "127.0.0.1", Port: port}
		})
		servers, addresses = append(servers, s), append(addresses, s.URL())
	}
	urls = strings.Join(addresses, ",")
	require.NoError(t, AwaitServers(t.Context(), urls))
	return servers, urls
}

// Connect gives a client that keeps trying, for servers that are yet to start or will be killed.
func Connect(urls string) (jetstream.JetStream, error) {
	conn, err := nats.Connect(urls, nats.RetryOnFailedConnect(true), nats.MaxReconnects(-1), nats.ReconnectWait(50*time.Millisecond))
	if err != nil {
		return nil, err
	}
	return jetstream.New(conn)
}

const probeStream = "READY"

// AwaitServers waits until a stream can be kept on all the servers named. One made sooner would have fewer copies.
func AwaitServers(ctx context.Context, urls string) error {
	js, err := Connect(urls)
	if err != nil {
		return err
	}
	defer js.Conn().Close()
	for began := time.Now(); ; time.Sleep(50 * time.Millisecond) {
		bounded, cancel := context.WithTimeout(ctx, time.Second+time.Since(began)/4)
		_, err := js.CreateStream(bounded, jetstream.StreamConfig{Name: probeStream, Storage: jetstream.MemoryStorage, Replicas: 1 + strings.Count(urls, ",")})
		if cancel(); err == nil || ctx.Err() != nil || time.Since(began) > 3*time.Minute {
			return err
		}
	}
}

// Ports come from below those that systems hand out unasked, so that none is taken before its server starts.
const firstPort, portCount = 12_000, 20_000

var (
	portOffset = rand.Int64N(portCount)
	portsTried atomic.Int64
)

// FreePorts finds loopback ports that nothing listens on, and never gives one twice.
func FreePorts(count int) (ports []int) {
	for len(ports) < count {
		port := firstPort + int((portOffset+portsTried.Add(1))%portCount)
		if listener, err := net.Listen("tcp", fmt.Sprint("127.0.0.1:", port)); err == nil && listener.Close() == nil {
			ports = append(ports, port)
		}
	}
	return ports
}
