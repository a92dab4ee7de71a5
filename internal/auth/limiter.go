package auth

import (
	"crypto/sha256"
	"sync"
	"time"

	"github.com/hashicorp/golang-lru/v2/simplelru"
	"golang.org/x/time/rate"
)

const limiterKeys = 100_000

// Limiter allows each key a burst of attempts, and then one at each interval.
// It remembers the keys last used, in bounded memory, and is safe for concurrent use.
type Limiter struct {
	burst    int
	interval time.Duration

	mu      sync.Mutex
	buckets *simplelru.LRU[[sha256.Size]byte, *rate.Limiter]
}

// NewLimiter makes a limiter.
func NewLimiter(burst int, interval time.Duration) *Limiter {
	// The only error is for a size below one.
	buckets, _ := simplelru.NewLRU[[sha256.Size]byte, *rate.Limiter](limiterKeys, nil)
	return &Limiter{burst: burst, interval: interval, buckets: buckets}
}

// Take counts an attempt and returns zero, or refuses it and returns how long to wait.
func (l *Limiter) Take(key string, now time.Time) time.Duration {
	sum := sha256.Sum256([]byte(key))
	l.mu.Lock()
	defer l.mu.Unlock()
	bucket, ok := l.buckets.Get(sum)
	if !ok {
		bucket = rate.NewLimiter(rate.Every(l.interval), l.burst)
		l.buckets.Add(sum, bucket)
	}
	if bucket.AllowN(now, 1) {
		return 0
	}
	return max(time.Duration((1-bucket.TokensAt(now))*float64(l.interval)), time.Nanosecond)
}

// Forget gives a key its whole burst again.
func (l *Limiter) Forget(key string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.buckets.Remove(sha256.Sum256([]byte(key)))
}
