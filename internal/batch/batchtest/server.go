// Package batchtest runs real NATS servers on loopback, for tests.
package batchtest

import (
	"fmt"
	"net"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/nats-io/nats-server/v2/server"
	"github.com/stretchr/testify/require"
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
	s := &Server{Options: server.Options{Host: "127.0.0.1", Port: server.RANDOM_PORT, NoSigs: true, NoLog: true, JetStream: true, StoreDir: t.TempDir()}}
	for _, change := range changes {
		change(&s.Options)
	}
	s.Start(t)
	s.Options.Port = s.running.Addr().(*net.TCPAddr).Port
	return s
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

// Stored counts the messages in each stream.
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
	return counts
}

// Leads reports whether the server is its cluster's leader for a stream.
func (s *Server) Leads(stream string) bool {
	return s.running.JetStreamIsStreamLeader(server.DEFAULT_GLOBAL_ACCOUNT, stream)
}

// NewCluster starts three servers, and waits until they have a leader that knows them all.
func NewCluster(t *testing.T) (servers []*Server, urls string) {
	t.Helper()
	ports, err := FreePorts(3)
	require.NoError(t, err)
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
	require.Eventually(t, func() bool {
		return slices.ContainsFunc(servers, func(s *Server) bool { return len(s.running.JetStreamClusterPeers()) == len(ports) })
	}, time.Minute, 20*time.Millisecond)
	return servers, strings.Join(addresses, ",")
}

// FreePorts finds loopback ports that nothing listens on.
func FreePorts(count int) ([]int, error) {
	ports := make([]int, count)
	for i := range ports {
		listener, err := net.Listen("tcp", "127.0.0.1:0")
		if err != nil {
			return nil, err
		}
		defer listener.Close()
		ports[i] = listener.Addr().(*net.TCPAddr).Port
	}
	return ports, nil
}
