package auth

import (
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestPasswords(t *testing.T) {
	p := NewPasswords(1, time.Minute)
	hash, err := p.Hash(t.Context(), "caf\u00e9 by the river")
	require.NoError(t, err)
	assert.Regexp(t, `^\$argon2id\$v=19\$m=19456,t=2,p=1\$[\w+/]{22}\$[\w+/]{43}$`, hash)
	again, err := p.Hash(t.Context(), "caf\u00e9 by the river")
	require.NoError(t, err)
	assert.NotEqual(t, hash, again, "each hash has its own salt")

	for password, want := range map[string]bool{"caf\u00e9 by the river": true, "cafe\u0301 by the river": true, "cafe by the river": false, "": false} {
		got, err := p.Matches(t.Context(), password, hash)
		require.NoError(t, err)
		assert.Equal(t, want, got, password)
	}
	got, err := p.Matches(t.Context(), "", "")
	require.NoError(t, err)
	assert.False(t, got)
	_, err = p.Matches(t.Context(), "plain", "plain")
	assert.ErrorContains(t, err, "not Argon2id")
}

func TestPasswordsWaitTheirTurn(t *testing.T) {
	p := NewPasswords(1, time.Millisecond)
	p.slots <- struct{}{}
	_, err := p.Hash(t.Context(), "any")
	assert.ErrorIs(t, err, ErrBusy)
}

func TestWeakness(t *testing.T) {
	for password, want := range map[string]string{
		"short": "at least 12", strings.Repeat("long enough ", 30): "at most 256",
		"abababababab": "too easy", "Password12345": "too easy", "123456789012": "too easy", "Student-One2027!": "too easy",
	} {
		assert.Contains(t, Weakness(password, "student-one"), want, password)
	}
	assert.Empty(t, Weakness("maple kettle orbit", "student-one"))
}

func TestLimiter(t *testing.T) {
	l, now := NewLimiter(2, time.Minute), time.Now()
	assert.Zero(t, l.Take("a", now))
	assert.Zero(t, l.Take("a", now))
	assert.InDelta(t, 45, l.Take("a", now.Add(15*time.Second)).Seconds(), 0.01)
	assert.Zero(t, l.Take("b", now), "keys are apart")
	assert.Zero(t, l.Take("a", now.Add(61*time.Second)), "a refusal does not lengthen the wait")
	l.Forget("a")
	assert.Zero(t, l.Take("a", now.Add(61*time.Second)))
}
