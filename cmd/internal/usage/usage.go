// Package usage marks the errors that are the caller's to fix, which end the
// program with status 2 instead of 1.
package usage

import (
	"errors"
	"fmt"

	"github.com/spf13/pflag"
)

// Error is bad usage or bad input.
type Error struct{ Cause error }

func (e Error) Error() string { return e.Cause.Error() }

// Unwrap returns the cause.
func (e Error) Unwrap() error { return e.Cause }

// Errorf formats an [Error].
func Errorf(format string, args ...any) error { return Error{Cause: fmt.Errorf(format, args...)} }

// Wrap marks an error, if there is one, as the user's to fix.
func Wrap(err error) error {
	if err == nil {
		return nil
	}
	return Error{Cause: err}
}

// FlagProblem words an error from parsing flags, without the names of Go's functions.
func FlagProblem(err error) string {
	invalid, ok := errors.AsType[*pflag.InvalidValueError](err)
	if !ok {
		return err.Error()
	}
	var wanted string
	switch invalid.GetFlag().Value.Type() {
	case "float64":
		wanted = "a number"
	case "int":
		wanted = "a whole number"
	case "uint64":
		wanted = "a whole number from 0"
	case "bool":
		wanted = "true or false"
	case "duration":
		wanted = "a time with its unit, such as 3s"
	default:
		return err.Error()
	}
	return fmt.Sprintf("--%s takes %s, not %.40q", invalid.GetFlag().Name, wanted, invalid.GetValue())
}
