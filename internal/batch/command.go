// Package batch runs commands on any number of workers, through a persistent queue in NATS JetStream.
//
// A command is named by a hash of its kind and its data, and must give the same result wherever and
// however often it runs. The queue delivers it at least once, and a [Run] takes its first result only.
// So anything may die at any time: whatever was lost is sent again.
//
// The package knows nothing of what commands do.
package batch

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
)

// A Command is data that knows how to execute itself. It and its result travel as JSON.
type Command[R any] interface {
	// Kind names the command's type, in letters, digits and "-". The zero value gives the same name.
	Kind() string
	// Execute fails only where another try might not. An answer of "no" is a result.
	Execute(ctx context.Context, blobs *Blobs) (R, error)
}

// A Handler lets a worker run one kind of command.
type Handler struct {
	kind    string
	execute func(ctx context.Context, blobs *Blobs, command []byte) (result []byte, err error)
}

// Handle returns the handler for commands of type C.
func Handle[C Command[R], R any]() Handler {
	var zero C
	return Handler{zero.Kind(), func(ctx context.Context, blobs *Blobs, data []byte) ([]byte, error) {
		var command C
		if err := json.Unmarshal(data, &command); err != nil {
			return nil, fmt.Errorf("read the command: %w", err)
		}
		result, err := command.Execute(ctx, blobs)
		if err != nil {
			return nil, err
		}
		return json.Marshal(result)
	}}
}

// A Task is a command that is ready to be sent.
type Task[R any] struct {
	kind string
	item item
}

// NewTask encodes a command.
func NewTask[R any](command Command[R]) (Task[R], error) {
	data, err := json.Marshal(command)
	return Task[R]{command.Kind(), item{ID: HashOf([]byte(command.Kind()), data), Data: data}}, err
}

// Submit queues the task, unless an equal one has been. It waits while the run has enough tasks out.
//
// Done is called once, from this or a later call on the run, with the result or the reason why the task
// was set aside. It may submit more tasks. An error from it ends the run.
func (t Task[R]) Submit(ctx context.Context, run *Run, done func(R, *SetAside) error) error {
	return run.submit(ctx, t.kind, t.item, func(answer item) error {
		var result R
		if answer.Failure != "" {
			return done(result, &SetAside{answer.Failure})
		}
		if err := json.Unmarshal(answer.Data, &result); err != nil {
			return done(result, &SetAside{"its result could not be read: " + err.Error()})
		}
		return done(result, nil)
	})
}

// SetAside is why a task has no result.
type SetAside struct{ Reason string }

// Hash names some data.
type Hash [16]byte

// HashOf hashes a list of byte strings.
func HashOf(parts ...[]byte) Hash {
	hash := sha256.New()
	for _, part := range parts {
		fmt.Fprint(hash, len(part), ":")
		hash.Write(part)
	}
	return Hash(hash.Sum(nil))
}

func (h Hash) String() string { return hex.EncodeToString(h[:]) }

// MarshalText writes the hash in hexadecimal.
func (h Hash) MarshalText() ([]byte, error) { return hex.AppendEncode(nil, h[:]), nil }

// UnmarshalText reads what [Hash.MarshalText] writes.
func (h *Hash) UnmarshalText(text []byte) error {
	if len(text) != hex.EncodedLen(len(h)) {
		return fmt.Errorf("%q is not a hash", text)
	}
	_, err := hex.Decode(h[:], text)
	return err
}
