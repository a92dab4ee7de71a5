package batch

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	lru "github.com/hashicorp/golang-lru/v2"
	"github.com/nats-io/nats.go/jetstream"

	"termwise/internal/sched"
)

const (
	blobsKept    = 4
	largestChunk = 128 << 10
)

// Share stores data that many commands need, unless the queue has it already. They name it by its hash.
func (r *Run) Share(ctx context.Context, data []byte) (Hash, error) {
	hash := HashOf(data)
	r.shared[hash] = data
	return hash, r.queue.persist(ctx, r.storeBlobs)
}

func (r *Run) storeBlobs(ctx context.Context) error {
	bucket, err := r.queue.bucket(ctx)
	if err != nil {
		return err
	}
	for hash, data := range r.shared {
		// One that could expire before a task that names it is stored afresh.
		info, err := bucket.GetInfo(ctx, hash.String())
		if errors.Is(err, jetstream.ErrObjectNotFound) || err == nil && time.Since(info.ModTime) > Retention {
			// The client does not fit its chunks to a server's limit for a message.
			chunks := &jetstream.ObjectMetaOptions{ChunkSize: uint32(min(largestChunk, r.queue.conn.MaxPayload()))}
			_, err = bucket.Put(ctx, jetstream.ObjectMeta{Name: hash.String(), Opts: chunks}, bytes.NewReader(data))
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// Blobs is a worker's view of what runs have shared.
type Blobs struct {
	queue   *Queue
	loading sync.Mutex
	decoded *lru.Cache[Hash, any]
}

func newBlobs(q *Queue) *Blobs {
	decoded, _ := lru.New[Hash, any](blobsKept) // the only error is for a size below one
	return &Blobs{queue: q, decoded: decoded}
}

// Load fetches and decodes shared data, once for all the commands on a worker. They must not modify it.
func Load[T any](ctx context.Context, blobs *Blobs, hash Hash, decode func([]byte) (T, error)) (value T, err error) {
	cached := func() (ok bool) {
		found, _ := blobs.decoded.Get(hash)
		value, ok = found.(T)
		return ok
	}
	if cached() {
		return value, nil
	}
	sched.Block(ctx, func() {
		blobs.loading.Lock()
		defer blobs.loading.Unlock()
		if cached() {
			return
		}
		var data []byte
		if data, err = blobs.fetch(ctx, hash); err != nil {
			return
		}
		if value, err = decode(data); err == nil {
			blobs.decoded.Add(hash, value)
		}
	})
	return value, err
}

func (b *Blobs) fetch(ctx context.Context, hash Hash) (data []byte, err error) {
	err = b.queue.persist(ctx, func(ctx context.Context) error {
		bucket, err := b.queue.bucket(ctx)
		if err == nil {
			data, err = bucket.GetBytes(ctx, hash.String())
		}
		if errors.Is(err, jetstream.ErrObjectNotFound) {
			return finalError{fmt.Errorf("the queue lacks the shared data %s", hash)}
		}
		return err
	})
	return data, err
}
