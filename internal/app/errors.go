package app

import (
	"errors"
	"fmt"
	"time"

	"termwise/internal/auth"
	"termwise/internal/planner/plan"
	"termwise/internal/sheet"
	"termwise/internal/store"
)

// Kind says what sort of thing went wrong.
type Kind uint8

// The kinds of error.
const (
	Internal        Kind = iota // not the user's doing, and not for their eyes
	Invalid                     // the input makes no sense
	NotFound                    // it does not exist, or is not this user's to know of
	Forbidden                   // they may see it, but not do this
	Conflict                    // it changed since they saw it
	Busy                        // the same may work in a moment
	Unauthenticated             // we do not know who they are, and need to
	TooMany                     // they have tried too often; see [RetryAfter]
)

// Error is a failure that the user can act on.
type Error struct {
	Kind    Kind
	Message string
}

func (e *Error) Error() string { return e.Message }

// waitError is a refusal that ends after a time.
type waitError struct {
	refusal *Error
	wait    time.Duration
}

func (e *waitError) Error() string { return e.refusal.Message }
func (e *waitError) Unwrap() error { return e.refusal }

// tooMany refuses one more of what, such as "attempts to sign in", until a time has passed.
func tooMany(what string, wait time.Duration) error {
	wait = wait.Truncate(time.Second) + time.Second
	return &waitError{&Error{TooMany, fmt.Sprintf("There have been too many %s. Try again in %s.", what, plan.Count(int(wait.Seconds()), "second"))}, wait}
}

// RetryAfter is how long to wait after an error of the kind [TooMany], in whole seconds. For any other it is 0.
func RetryAfter(err error) time.Duration {
	if refused, ok := errors.AsType[*waitError](err); ok {
		return refused.wait
	}
	return 0
}

// Explain finds the part of an error that is meant for the user. Where there is none, its kind is [Internal].
func Explain(err error) *Error {
	if known, ok := errors.AsType[*Error](err); ok {
		return known
	}
	if file, ok := errors.AsType[*sheet.Error](err); ok {
		return &Error{Invalid, file.Error()}
	}
	if request, ok := errors.AsType[*plan.RequestError](err); ok {
		return &Error{Invalid, request.Error()}
	}
	if stored, ok := errors.AsType[*store.RuleError](err); ok {
		return &Error{Invalid, stored.Error()}
	}
	if errors.Is(err, store.ErrTooLarge) {
		return &Error{Invalid, fmt.Sprintf("That is past the limit of %d MiB for a plan, so it was not saved.", store.MaxPlanSize>>20)}
	}
	if errors.Is(err, auth.ErrBusy) {
		return &Error{Busy, "Many people are signing in just now. Try again in a few seconds."}
	}
	if store.Unwritable(err) {
		return &Error{Busy, "The server's disk is full or its database is locked, so nothing was changed. Try again later."}
	}
	return &Error{Internal, "Something went wrong on our side. Nothing that you had saved is lost."}
}

// KindOf is the kind of any error.
func KindOf(err error) Kind { return Explain(err).Kind }

// lookupError words the store's answer for something that it lacks.
func lookupError(err error, what string) error {
	if errors.Is(err, store.ErrNotFound) {
		return notFound(what)
	}
	return err
}

func notFound(what string) error {
	return &Error{NotFound, "There is no such " + what + " here. It may have been deleted, or saved from another browser."}
}
