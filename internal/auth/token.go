// Package auth holds the means of telling who someone is: passwords, tokens, single sign-on and
// limits on guessing. It stores nothing, and decides nothing about who may do what.
package auth

import (
	"crypto/rand"
	"crypto/sha256"
	"strings"
)

// NewToken makes a secret of 130 random bits, safe in a cookie, a header or a path.
func NewToken() string { return strings.ToLower(rand.Text()) }

// NewAPIToken makes a token with a prefix, so that one left in a script can be recognised.
func NewAPIToken() string { return "termwise_" + NewToken() }

// Digest is what is stored in place of a token. A token is too long to guess, so a fast hash is enough.
func Digest(token string) []byte {
	sum := sha256.Sum256([]byte(token))
	return sum[:]
}
