package sim

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"falconer/core/device"
	"falconer/core/geom"
)

const latestFault = 24 * time.Hour

// Fault is a failure that begins some time after [World.Stage].
type Fault struct {
	Name string
	At   time.Duration
}

// formerNames keeps released scripts working.
var formerNames = map[string]string{"takeover": "pilot-takeover"}

// ParseFault reads NAME@SECONDS.
func ParseFault(text string) (Fault, error) {
	name, when, timed := strings.Cut(text, "@")
	kind, err := findFault(name)
	if err != nil {
		return Fault{}, err
	}
	seconds, err := strconv.ParseFloat(when, 64)
	if !timed || err != nil || !(seconds >= 0 && seconds <= latestFault.Seconds()) {
		return Fault{}, fmt.Errorf("fault %q needs a time from 0 to %.0f seconds, as in %s@10", text, latestFault.Seconds(), name)
	}
	return Fault{Name: kind.name, At: geom.Seconds(seconds)}, nil
}

// FaultNames lists the faults that [ParseFault] knows.
func FaultNames() []string {
	names := make([]string, len(faultKinds))
	for i, kind := range faultKinds {
		names[i] = kind.name
	}
	return names
}

func findFault(name string) (*faultKind, error) {
	names := FaultNames()
	i := slices.Index(names, cmp.Or(formerNames[name], name))
	if i < 0 {
		return nil, fmt.Errorf("unknown fault %q; write NAME@SECONDS with one of %s", name, strings.Join(names, ", "))
	}
	return &faultKinds[i], nil
}

type plannedFault struct {
	*faultKind
	at     time.Duration
	on     bool
	struck bool // by hand, so in this run alone
}

func (w *World) planFaults(faults []Fault) error {
	played := func(name device.Name) bool { return w.wiring.wires[name] != nil }
	for _, fault := range faults {
		kind, err := findFault(fault.Name)
		if err != nil {
			return err
		}
		if !slices.ContainsFunc(kind.needs, played) {
			return fmt.Errorf("fault %s needs a simulated %s, which %s does not have", kind.name, kind.needs[0], w.profile.Name)
		}
		w.faults.planned = append(w.faults.planned, plannedFault{faultKind: kind, at: fault.At})
		if kind.name == coldCabin && fault.At == 0 {
			kind.apply(w, true) // before staging, so that pre-flight meets it
		}
	}
	return nil
}

// Strike has a fault begin now, and returns the time in the run that would plan the same.
func (w *World) Strike(name string) (time.Duration, error) {
	at := w.now - w.faults.stagedAt
	if err := w.planFaults([]Fault{{Name: name, At: at}}); err != nil {
		return at, err
	}
	w.faults.planned[len(w.faults.planned)-1].struck = w.judge.staged
	return at, nil
}

func (w *World) restartFaults() {
	w.faults.stagedAt = w.now
	for i := range w.faults.planned {
		if f := &w.faults.planned[i]; f.on {
			f.on = false
			f.apply(w, false)
		}
	}
	w.faults.planned = slices.DeleteFunc(w.faults.planned, func(f plannedFault) bool { return f.struck })
}

// injectFaults switches each fault on and off. Where two of a kind overlap, the later end counts.
func (w *World) injectFaults() {
	if !w.judge.staged {
		return
	}
	elapsed := w.now - w.faults.stagedAt
	for i := range w.faults.planned {
		f := &w.faults.planned[i]
		due := elapsed >= f.at && elapsed < f.at+f.lasts
		if due == f.on {
			continue
		}
		f.on = due
		overlapped := slices.ContainsFunc(w.faults.planned, func(other plannedFault) bool { return other.on && other.name == f.name })
		if due || !overlapped {
			f.apply(w, due)
		}
	}
}
