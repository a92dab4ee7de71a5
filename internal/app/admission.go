package app

import (
	"fmt"
	"io"
	"sync"
	"time"

	"termwise/internal/auth"
	"termwise/internal/sheet"
)

const (
	jobsPerPerson = 4
	// largestImport is a catalog and its programs, with a form around them, in bytes.
	largestImport = 2*sheet.MaxFileSize + 1<<20
)

var errBusy = &Error{Busy, "The server is very busy. Try again in a few seconds."}

// admission keeps one user from taking the server.
//
// Whoever has saved anything has an allowance of their own. Guests and visitors, who can come back as someone
// new, also draw on their address's, which is sized for a campus behind one and leaves room for everyone else.
type admission struct {
	personPace, addressPace *auth.Limiter
	// jobs counts work under way. Arriving and reading count the bytes of files, which are held in memory.
	jobs, arriving, reading *budget
}

func newAdmission(jobs int) *admission {
	return &admission{
		personPace:  auth.NewLimiter(60, time.Second/2),
		addressPace: auth.NewLimiter(1000, time.Second/25),
		jobs:        newBudget("searches and imports at once", jobs, jobs*3/4, jobsPerPerson),
		arriving:    newBudget("uploads at once", 3*largestImport, 2*largestImport, largestImport),
		reading:     newBudget("large imports at once", largestImport*3/2, largestImport, largestImport),
	}
}

// allowances names those that a user draws on. One that does not apply is empty.
func (u *User) allowances() (person, address string) {
	if u.Owner != 0 {
		person = fmt.Sprint("owner ", u.Owner)
	}
	if u.IsGuest() {
		address = u.Address
	}
	return person, address
}

// pace counts one search or import against the user's rate.
func (a *App) pace(user *User) error {
	var wait time.Duration
	person, address := user.allowances()
	if person != "" {
		wait = a.admission.personPace.Take(person, a.now())
	}
	if address != "" && wait == 0 {
		wait = a.admission.addressPace.Take(address, a.now())
	}
	if wait > 0 {
		return tooMany("searches and imports", wait)
	}
	return nil
}

// budget shares out an amount of something, and caps what one address or one person holds.
type budget struct {
	what                         string
	total, perAddress, perPerson int

	mu   sync.Mutex
	used int
	held map[string]int
}

func newBudget(what string, total, perAddress, perPerson int) *budget {
	return &budget{what: what, total: total, perAddress: perAddress, perPerson: perPerson, held: map[string]int{}}
}

// share is what one piece of work holds of a budget. It keeps its keys, as a visitor may become a guest meanwhile.
type share struct {
	budget          *budget
	person, address string
	amount          int
}

func (b *budget) shareFor(user *User) *share {
	person, address := user.allowances()
	return &share{budget: b, person: person, address: address}
}

func (s *share) take(amount int) error {
	b := s.budget
	b.mu.Lock()
	defer b.mu.Unlock()
	switch {
	case b.used+amount > b.total:
		return errBusy
	case s.person != "" && b.held[s.person]+amount > b.perPerson, s.address != "" && b.held[s.address]+amount > b.perAddress:
		return tooMany(b.what, 2*time.Second)
	}
	s.add(amount)
	return nil
}

func (s *share) release() {
	s.budget.mu.Lock()
	defer s.budget.mu.Unlock()
	s.add(-s.amount)
}

func (s *share) add(amount int) {
	b := s.budget
	s.amount += amount
	b.used += amount
	for _, key := range []string{s.person, s.address} {
		if b.held[key] += amount; b.held[key] == 0 || key == "" {
			delete(b.held, key)
		}
	}
}

// JobsUnderWay counts the searches and imports that have begun and not ended.
func (a *App) JobsUnderWay() int {
	jobs := a.admission.jobs
	jobs.mu.Lock()
	defer jobs.mu.Unlock()
	return jobs.used
}

// Receive meters an upload, whose bytes count as held from when they arrive until it is closed.
// A read fails where there is no room for them.
func (a *App) Receive(user *User, upload io.Reader) io.ReadCloser {
	return &meteredUpload{upload, a.admission.arriving.shareFor(user)}
}

type meteredUpload struct {
	from  io.Reader
	share *share
}

func (m *meteredUpload) Read(into []byte) (int, error) {
	n, err := m.from.Read(into)
	if refusal := m.share.take(n); refusal != nil {
		return 0, refusal
	}
	return n, err
}

func (m *meteredUpload) Close() error {
	m.share.release()
	return nil
}
