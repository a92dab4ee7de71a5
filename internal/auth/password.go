package auth

import (
	"context"
	"crypto/rand"
	"crypto/subtle"
	"encoding/base64"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"golang.org/x/crypto/argon2"
	"golang.org/x/text/unicode/norm"
)

// The bounds on a password, in characters.
const (
	MinPassword = 12
	MaxPassword = 256
)

// ErrBusy means that too many passwords are waiting to be hashed.
var ErrBusy = errors.New("too many passwords are being checked")

// cost is Argon2id's work. Each hash records its own, so the cost of new ones can be raised.
type cost struct {
	kibibytes, passes uint32
	lanes             uint8
}

// currentCost is the one that OWASP recommends.
var currentCost = cost{kibibytes: 19 << 10, passes: 2, lanes: 1}

const (
	costFormat = "m=%d,t=%d,p=%d"
	hashPrefix = "$argon2id$v=19$"
	saltSize   = 16
	keySize    = 32
)

// Passwords hashes and checks passwords, a few at a time, since each takes a core and 19 MiB.
type Passwords struct {
	slots    chan struct{}
	patience time.Duration
}

// NewPasswords works on at most so many at once. One that waits longer than patience fails with [ErrBusy].
func NewPasswords(atOnce int, patience time.Duration) *Passwords {
	return &Passwords{make(chan struct{}, atOnce), patience}
}

// Hash makes the text to store for a password, in the PHC string format.
func (p *Passwords) Hash(ctx context.Context, password string) (string, error) {
	salt, c := make([]byte, saltSize), currentCost
	rand.Read(salt)
	key, err := p.derive(ctx, password, salt, c)
	encode := base64.RawStdEncoding.EncodeToString
	return fmt.Sprintf(hashPrefix+costFormat+"$%s$%s", c.kibibytes, c.passes, c.lanes, encode(salt), encode(key)), err
}

// Matches reports whether a password is the one that was hashed. None matches an empty hash,
// but finding that out takes as long, so that the time does not tell whether an account exists.
func (p *Passwords) Matches(ctx context.Context, password, hash string) (bool, error) {
	if hash == "" {
		_, err := p.Hash(ctx, password)
		return false, err
	}
	c, salt, want, err := parseHash(hash)
	if err != nil {
		return false, fmt.Errorf("read a stored password hash: %w", err)
	}
	key, err := p.derive(ctx, password, salt, c)
	return err == nil && subtle.ConstantTimeCompare(key, want) == 1, err
}

func parseHash(hash string) (c cost, salt, key []byte, err error) {
	rest, known := strings.CutPrefix(hash, hashPrefix)
	parts := strings.Split(rest, "$")
	if !known || len(parts) != 3 {
		return c, nil, nil, errors.New("not Argon2id")
	}
	_, costErr := fmt.Sscanf(parts[0], costFormat, &c.kibibytes, &c.passes, &c.lanes)
	salt, saltErr := base64.RawStdEncoding.DecodeString(parts[1])
	key, keyErr := base64.RawStdEncoding.DecodeString(parts[2])
	return c, salt, key, errors.Join(costErr, saltErr, keyErr)
}

func (p *Passwords) derive(ctx context.Context, password string, salt []byte, c cost) ([]byte, error) {
	select {
	case p.slots <- struct{}{}:
		defer func() { <-p.slots }()
	case <-time.After(p.patience):
		return nil, ErrBusy
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	// Keyboards differ in how they compose an accented letter.
	return argon2.IDKey([]byte(norm.NFKC.String(password)), salt, c.passes, c.kibibytes, c.lanes, keySize), nil
}

// Weakness says why a new password will not do, or is empty.
func Weakness(password, username string) string {
	const fewestDifferent = 5
	folded := strings.ToLower(norm.NFKC.String(password))
	letters := []rune(folded)
	slices.Sort(letters)
	switch {
	case len(letters) < MinPassword:
		return fmt.Sprintf("A password needs at least %d characters. A few unrelated words work well.", MinPassword)
	case len(letters) > MaxPassword:
		return fmt.Sprintf("A password can have at most %d characters.", MaxPassword)
	case len(slices.Compact(letters)) < fewestDifferent, strings.Trim(folded, "0123456789!") == "password",
		strings.Trim(strings.ReplaceAll(folded, username, ""), "0123456789!") == "":
		return "That password is too easy to guess. A few unrelated words work well."
	}
	return ""
}
