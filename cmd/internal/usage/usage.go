// Package usage marks the errors that are the caller's to fix, which end the
// program with status 2 instead of 1.
package usage

import "fmt"

// Error is bad usage or bad input.
type Error struct{ Cause error }

func (e Error) Error() string { return e.Cause.Error() }

// Unwrap returns the cause.
func (e Error) Unwrap() error { return e.Cause }

// Errorf formats an [Error].
func Errorf(format string, args ...any) error { return Error{Cause: fmt.Errorf(format, args...)} }
