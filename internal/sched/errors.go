package sched

import (
	"errors"
	"fmt"
	"runtime/debug"
	"strings"
)

// ErrNotNeeded is the result of a task that none of a run's targets depends on.
var ErrNotNeeded = errors.New("not needed by the run's targets")

// A TaskError names the task that failed or was cancelled.
type TaskError struct {
	Task string
	Err  error
}

func (e *TaskError) Error() string { return e.Task + ": " + e.Err.Error() }
func (e *TaskError) Unwrap() error { return e.Err }

// A PanicError is a task's panic, or its call of runtime.Goexit.
type PanicError struct {
	Value any // as recover gives it; nil for Goexit
	Stack []byte
}

func newPanicError(recovered any) *PanicError { return &PanicError{recovered, debug.Stack()} }

func (e *PanicError) Error() string {
	if e.Value == nil {
		return "exited without returning"
	}
	return fmt.Sprint("panic: ", e.Value)
}

// A CycleError refuses a flow whose tasks wait for each other.
type CycleError struct {
	// Loop names tasks that each come before the next, and the last before the first.
	Loop []string
}

func (e *CycleError) Error() string {
	return "tasks wait for each other: " + strings.Join(e.Loop, " -> ") + " -> " + e.Loop[0]
}
