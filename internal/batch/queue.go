package batch

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/url"
	"os"
	"sync"
	"sync/atomic"
	"syscall"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"
)

const (
	defaultLease = 10 * time.Second
	// longestOutage is how long a run waits for a queue that does not answer.
	longestOutage = 5 * time.Minute
	retryPause    = 100 * time.Millisecond
)

// ErrUnreachable means that no server answered at the address.
var ErrUnreachable = errors.New("no NATS server answers")

// Options say where the queue is.
type Options struct {
	// URL names a NATS server, or several of a cluster with commas between. Where it is empty,
	// a server runs inside this process, with no open port and its files in Dir.
	URL         string
	Dir         string
	Credentials Credentials
	// Lease is how long a silent worker keeps its tasks (10 s). The first worker of a kind sets it for all.
	Lease time.Duration
	// Notice, which may be nil, is told in a sentence why work is held up. Calls never overlap, and none follows [Queue.Close].
	Notice func(string)
}

// Credentials are those that NATS's own tools take. All but the first three name files.
type Credentials struct {
	User, Password, Token  string
	Creds, NKey            string
	TLSCert, TLSKey, TLSCA string
	// TLSFirst starts TLS before the server's greeting.
	TLSFirst bool
}

func (c Credentials) options() (options []nats.Option, err error) {
	add := func(given bool, option nats.Option) {
		if given {
			options = append(options, option)
		}
	}
	add(c.Password != "", nats.UserInfo(c.User, c.Password))
	// The nats command takes a user with no password as a token.
	token := c.Token
	if c.Password == "" {
		token = cmp.Or(token, c.User)
	}
	add(token != "", nats.Token(token))
	add(c.Creds != "", nats.UserCredentials(c.Creds))
	add(c.TLSCert != "" || c.TLSKey != "", nats.ClientCert(c.TLSCert, c.TLSKey))
	add(c.TLSCA != "", nats.RootCAs(c.TLSCA))
	add(c.TLSFirst, nats.TLSHandshakeFirst())
	if c.NKey != "" {
		var option nats.Option
		option, err = nats.NkeyOptionFromSeed(c.NKey)
		add(true, option)
	}
	return options, err
}

// Queue is a connection to the queue. It is safe for concurrent use.
type Queue struct {
	conn     *nats.Conn
	js       jetstream.JetStream
	embedded *embeddedServer
	lease    time.Duration

	noticing sync.Mutex
	listener func(string) // nil once closed
	// refusal is the server's latest. It tells of one apart from the request, which just gets no answer.
	refusal atomic.Pointer[error]
}

// Open connects to the queue, and from then on reconnects whenever it must.
func Open(ctx context.Context, options Options) (*Queue, error) {
	q := &Queue{lease: cmp.Or(options.Lease, defaultLease), listener: options.Notice}
	if err := q.connect(ctx, options); err != nil {
		return nil, errors.Join(err, q.Close())
	}
	return q, nil
}

func (q *Queue) connect(ctx context.Context, options Options) error {
	var settings []nats.Option
	var err error
	if options.URL != "" {
		settings, err = options.Credentials.options()
	} else if q.embedded, err = embed(options.Dir); err == nil {
		settings = []nats.Option{nats.InProcessServer(q.embedded.server)}
	}
	if err != nil {
		return err
	}
	q.conn, err = nats.Connect(options.URL, append(settings,
		nats.Name("termwise"), nats.MaxReconnects(-1), nats.ReconnectWait(q.lease/20), nats.PingInterval(q.lease),
		nats.Timeout(max(q.lease, defaultLease)), nats.IgnoreAuthErrorAbort(), nats.NoCallbacksAfterClientClose(),
		nats.DisconnectErrHandler(func(*nats.Conn, error) {
			q.notice("The queue's server is gone. Waiting for it, or for another of its cluster.")
		}),
		nats.ReconnectHandler(func(*nats.Conn) { q.notice("The queue is back.") }),
		nats.ErrorHandler(func(_ *nats.Conn, _ *nats.Subscription, err error) {
			if errors.Is(err, nats.ErrPermissionViolation) {
				q.refusal.Store(&err)
			}
			q.notice("The queue says: " + err.Error())
		}),
	)...)
	if err != nil {
		return connectError(err)
	}
	if q.js, err = jetstream.New(q.conn); err != nil {
		return err
	}
	return q.persist(ctx, func(ctx context.Context) error {
		_, err := q.js.AccountInfo(ctx)
		if errors.Is(err, jetstream.ErrJetStreamNotEnabled) || errors.Is(err, jetstream.ErrJetStreamNotEnabledForAccount) {
			return finalError{errors.New("the NATS server has no JetStream for this account: start it with --jetstream")}
		}
		return err
	})
}

// connectError leaves the address out, since that may hold a password.
func connectError(err error) error {
	if _, ok := errors.AsType[*url.Error](err); ok {
		return errors.New("the NATS address is not a URL such as nats://queue.example.edu:4222")
	}
	if errors.Is(err, nats.ErrNoServers) || os.IsTimeout(err) || errors.Is(err, syscall.EHOSTUNREACH) {
		return fmt.Errorf("%w at that address", ErrUnreachable)
	}
	return fmt.Errorf("connect to NATS: %w", err)
}

func (q *Queue) notice(sentence string) {
	q.noticing.Lock()
	defer q.noticing.Unlock()
	if q.listener != nil {
		q.listener(sentence)
	}
}

// Closed reports whether the connection has ended for good, which a server can also bring about.
func (q *Queue) Closed() bool { return q.conn.IsClosed() }

// Close disconnects, and stops the server if it is this process's own.
func (q *Queue) Close() error {
	q.noticing.Lock()
	q.listener = nil
	q.noticing.Unlock()
	if q.conn != nil {
		q.conn.Close()
	}
	if q.embedded != nil {
		return q.embedded.stop()
	}
	return nil
}

// finalError is an error that no retry would cure.
type finalError struct{ error }

func (e finalError) Unwrap() error { return e.error }

// persist repeats a request until it succeeds, so that a restart or an election only delays it.
func (q *Queue) persist(ctx context.Context, request func(context.Context) error) error {
	began, patience := time.Now(), q.lease/2
	earlier, told := q.refusal.Load(), false
	for {
		bounded, cancel := context.WithTimeout(ctx, patience)
		err := request(bounded)
		if bounded.Err() != nil {
			patience += patience / 2 // it may just be large
		}
		cancel()
		_, final := errors.AsType[finalError](err)
		answer, answered := errors.AsType[*jetstream.APIError](err)
		switch refusal := q.refusal.Load(); {
		case err == nil || final:
			return err
		case ctx.Err() != nil:
			return ctx.Err()
		case refusal != earlier:
			return finalError{fmt.Errorf("the queue refuses: %w", *refusal)}
		case q.Closed():
			return finalError{fmt.Errorf("the queue has hung up: %w", cmp.Or(q.conn.LastError(), err))}
		case time.Since(began) > longestOutage:
			return fmt.Errorf("the queue has failed for %v: %w", longestOutage, err)
		case answered && !told && time.Since(began) > q.lease:
			told = true
			q.notice("The queue says: " + answer.Description + ". Trying again.")
		}
		pause(ctx, retryPause)
	}
}

func pause(ctx context.Context, length time.Duration) {
	select {
	case <-ctx.Done():
	case <-time.After(length):
	}
}
