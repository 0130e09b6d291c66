// Package cases reads MPC problems, one JSON object a line:
//
//	{"horizon": 6, "lag_s": 0.3, "phase": "B", "jaws": [0.7, 0.6, 0.6, 1],
//	 "offset": [0, -0.55, 0], "velocity": [0, 1.5, 0], "last_input": [0, 1, 0],
//	 "yaw_error": 0, "target_velocity": [0, 0, 0], "approach": "+y"}
//
// Only phase B needs an approach. Other keys, such as a stored answer, are
// ignored. Every other parameter is that of [mpc.PaperParams].
package cases

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"falconer/core/geom"
	"falconer/core/parcel/mpc"
)

// The limits of one file.
const (
	MaxLines     = 10000
	MaxLineBytes = 4096
)

// Case is one line's problem.
type Case struct {
	Line    int    // counted from 1
	Phase   string // A, B or C
	Params  mpc.Params
	Problem mpc.Problem
}

// Read returns every case, or names the first bad line. It skips blank lines.
func Read(from io.Reader) ([]Case, error) {
	lines := bufio.NewScanner(transform.NewReader(from, unicode.BOMOverride(unicode.UTF8.NewDecoder())))
	lines.Buffer(nil, MaxLineBytes+len("\r\n"))
	var all []Case
	number := 1
	for ; lines.Scan(); number++ {
		if number > MaxLines {
			return nil, fmt.Errorf("line %d: more than the limit of %d lines", number, MaxLines)
		}
		if len(lines.Bytes()) > MaxLineBytes {
			return nil, tooLong(number)
		}
		text := bytes.TrimSpace(lines.Bytes())
		if len(text) == 0 {
			continue
		}
		c, err := parse(text)
		if err != nil {
			return nil, fmt.Errorf("line %d: %w", number, err)
		}
		c.Line = number
		all = append(all, c)
	}
	switch err := lines.Err(); {
	case errors.Is(err, bufio.ErrTooLong):
		return nil, tooLong(number)
	case err != nil:
		return nil, err
	case len(all) == 0:
		return nil, errors.New("there is no case in it")
	}
	return all, nil
}

func tooLong(line int) error {
	return fmt.Errorf("line %d: longer than the limit of %d bytes", line, MaxLineBytes)
}

// record is a line as written. A number that is missing or null is nil.
type record struct {
	Horizon        *float64   `json:"horizon"`
	Lag            *float64   `json:"lag_s"`
	Phase          string     `json:"phase"`
	Jaws           []*float64 `json:"jaws"`
	Offset         []*float64 `json:"offset"`
	Velocity       []*float64 `json:"velocity"`
	LastInput      []*float64 `json:"last_input"`
	YawError       *float64   `json:"yaw_error"`
	TargetVelocity []*float64 `json:"target_velocity"`
	Approach       string     `json:"approach"`
}

var phases = map[string]mpc.Phase{"A": mpc.Travel, "B": mpc.Grasp, "C": mpc.Release}

var axes = map[string]mpc.Axis{
	"+x": {Index: 0, Sign: 1}, "+y": {Index: 1, Sign: 1}, "+z": {Index: 2, Sign: 1},
	"-x": {Index: 0, Sign: -1}, "-y": {Index: 1, Sign: -1}, "-z": {Index: 2, Sign: -1},
}

func decode(text []byte) (r record, err error) {
	err = json.Unmarshal(text, &r)
	mistyped, isMistyped := errors.AsType[*json.UnmarshalTypeError](err)
	switch {
	case isMistyped && mistyped.Field != "":
		return r, fmt.Errorf("%s cannot hold this %.40s", mistyped.Field, mistyped.Value)
	case isMistyped:
		return r, errors.New("not a JSON object")
	case err != nil:
		return r, fmt.Errorf("not valid JSON: %w", err)
	}
	return r, nil
}

func parse(text []byte) (Case, error) {
	r, err := decode(text)
	if err != nil {
		return Case{}, err
	}
	var f fields
	c := Case{Phase: strings.ToUpper(strings.TrimSpace(r.Phase)), Params: mpc.PaperParams()}
	horizon, jaws := f.number("horizon", r.Horizon), f.list("jaws", r.Jaws, 4)
	c.Params.Horizon, c.Params.Lag = int(horizon), f.number("lag_s", r.Lag)
	phase, isPhase := phases[c.Phase]
	approach, isAxis := axes[strings.ToLower(strings.TrimSpace(r.Approach))]
	c.Problem = mpc.Problem{
		Phase: phase, Approach: approach, TargetVelocity: f.vector("target_velocity", r.TargetVelocity),
		State: mpc.State{
			Jaws:   mpc.Jaws{Angle: jaws[0], Rate: jaws[1], LastRate: jaws[2], LastInput: jaws[3]},
			Offset: f.vector("offset", r.Offset), Velocity: f.vector("velocity", r.Velocity),
			LastInput: f.vector("last_input", r.LastInput), YawError: f.number("yaw_error", r.YawError),
		},
	}
	switch {
	case f.err != nil:
		return Case{}, f.err
	case float64(c.Params.Horizon) != horizon:
		return Case{}, fmt.Errorf("horizon is %g, want a whole number of steps", horizon)
	case !isPhase:
		return Case{}, fmt.Errorf("phase is %.20q, want A, B or C", r.Phase)
	case !isAxis && phase == mpc.Grasp:
		return Case{}, fmt.Errorf("approach is %.20q, want one of +x, -x, +y, -y, +z and -z", r.Approach)
	}
	if err := c.Params.Validate(); err != nil {
		return Case{}, err
	}
	return c, c.Problem.Validate()
}

// fields takes values from a record, and keeps the first fault.
type fields struct{ err error }

func (f *fields) number(key string, value *float64) float64 {
	if value != nil {
		return *value
	}
	if f.err == nil {
		f.err = fmt.Errorf("%s needs a number", key)
	}
	return 0
}

func (f *fields) list(key string, values []*float64, size int) []float64 {
	if len(values) != size && f.err == nil {
		f.err = fmt.Errorf("%s has %d numbers, want %d", key, len(values), size)
	}
	numbers := make([]float64, size)
	for i := range min(size, len(values)) {
		numbers[i] = f.number(key, values[i])
	}
	return numbers
}

func (f *fields) vector(key string, values []*float64) geom.Vec3 {
	return geom.FromArray([3]float64(f.list(key, values, 3)))
}
