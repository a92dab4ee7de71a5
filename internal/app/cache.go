package app

import (
	"math"
	"sync"

	"github.com/hashicorp/golang-lru/v2/simplelru"
)

// cache keeps the values last used, up to a total size. It always keeps the newest few, however large.
type cache[K comparable, V any] struct {
	mu          sync.Mutex
	items       *simplelru.LRU[K, sized[V]]
	size, limit int
	fewest      int
	// overflowed, if set, hears that a value was dropped for room.
	overflowed func()
}

type sized[V any] struct {
	value V
	size  int
}

func newCache[K comparable, V any](limit int) *cache[K, V] {
	c := &cache[K, V]{limit: limit, fewest: 1}
	// The only error is for a count below one.
	c.items, _ = simplelru.NewLRU(math.MaxInt, func(_ K, item sized[V]) { c.size -= item.size })
	return c
}

func (c *cache[K, V]) get(key K) (V, bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	item, ok := c.items.Get(key)
	return item.value, ok
}

func (c *cache[K, V]) put(key K, value V, size int) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.items.Remove(key)
	c.items.Add(key, sized[V]{value, size})
	for c.size += size; c.size > c.limit && c.items.Len() > c.fewest; {
		if c.items.RemoveOldest(); c.overflowed != nil {
			c.overflowed()
		}
	}
}

func (c *cache[K, V]) clear() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.items.Purge()
}

func (c *cache[K, V]) remove(key K) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.items.Remove(key)
}
