package patch

import (
	"errors"
	"math"
	"reflect"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"
)

type sample struct {
	On     bool
	Count  uint64
	Offset int16
	Text   string
	Matrix [2][2]float64
	Lists  [][]float32
	Named  map[string]struct{ X float64 }
	Next   *struct{ Notes []string }
}

func TestASeriesOfPatchesRebuildsEachValueAndSparesTheLast(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		e, d := NewEncoder(), new(Decoder)
		var last, rebuilt sample
		for _, next := range rapid.SliceOfN(rapid.Make[sample](), 1, 4).Draw(t, "series") {
			patch, err := Append(e, nil, &last, &next)
			before := rebuilt
			if err := errors.Join(err, Apply(d, patch, &rebuilt)); err != nil {
				t.Fatal(err)
			}
			if !reflect.DeepEqual(rebuilt, next) || !reflect.DeepEqual(before, last) {
				t.Fatalf("got %+v after %+v", rebuilt, before)
			}
			last = next
		}
	})
}

func TestNumbersAndDatesKeepEveryBit(t *testing.T) {
	type awkward struct {
		Numbers [4]float64
		Date    time.Time
	}
	want := awkward{[4]float64{math.Copysign(0, -1), math.Float64frombits(0x7FF8000000000123), math.Inf(1), 0.1}, time.Unix(1e9, 7).UTC()}
	var got awkward
	patch, err := Append(NewEncoder(), nil, &got, &want)
	if err := errors.Join(err, Apply(new(Decoder), patch, &got)); err != nil || !got.Date.Equal(want.Date) {
		t.Fatal(got, err)
	}
	for i, x := range want.Numbers {
		if math.Float64bits(x) != math.Float64bits(got.Numbers[i]) {
			t.Errorf("%g became %g", x, got.Numbers[i])
		}
	}
}

func TestALaterTypeReadsTheFieldsThatItStillHas(t *testing.T) {
	written := sample{Count: 7, Text: "kept", Matrix: [2][2]float64{{1, 2}, {3, 4}}, Lists: [][]float32{{1}}, Named: map[string]struct{ X float64 }{"a": {1}}}
	type later struct {
		Gained float64
		Matrix [1][3]float64
		Text   string
		Count  string
	}
	got := later{Gained: 5}
	patch, err := Append(NewEncoder(), nil, new(sample), &written)
	if err := errors.Join(err, Apply(new(Decoder), patch, &got)); err != nil || got != (later{5, [1][3]float64{{1, 2, 0}}, "kept", ""}) {
		t.Error(got, err)
	}
}

type (
	filter  struct{ gain, sum float64 }
	job     struct{ filter *filter }
	machine struct {
		own    filter
		shared *filter
		job    *job
		spare  *job
		active interface{ step() }
		hook   func()
	}
)

func (f *filter) step() { f.sum += f.gain }

func newMachine(gain float64) *machine {
	m := &machine{own: filter{gain: gain}, hook: func() {}}
	m.shared = &m.own
	return m
}

var hookType = reflect.TypeFor[func()]()

func TestRestoreKeepsSharingAndNewSettings(t *testing.T) {
	live := newMachine(1)
	live.job, live.active = &job{live.shared}, live.shared
	live.active.step()
	saved, err := Save(newMachine(1), live, hookType)
	got := newMachine(10)
	if err := errors.Join(err, Restore(saved, got)); err != nil {
		t.Fatal(err)
	}
	got.active.step()
	if got.own != (filter{gain: 10, sum: 11}) || got.shared != &got.own || got.job.filter != &got.own {
		t.Errorf("%+v", got)
	}
}

func TestSaveRefusesWhatWouldNotComeBack(t *testing.T) {
	for want, spoil := range map[string]func(*machine){
		"spare shares":      func(m *machine) { m.job = new(job); m.spare = m.job },
		"active holds a *p": func(m *machine) { m.active = new(filter) },
	} {
		live := newMachine(1)
		spoil(live)
		if _, err := Save(newMachine(1), live, hookType); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	if _, err := Save(newMachine(1), newMachine(1)); err == nil || !strings.Contains(err.Error(), "hook is a func") {
		t.Errorf("a function: %v", err)
	}
}

func FuzzDecoding(f *testing.F) {
	live := newMachine(1)
	live.job = &job{live.shared}
	saved, _ := Save(newMachine(2), live, hookType)
	patch, _ := Append(NewEncoder(), nil, new(sample), &sample{
		Text: "a", Lists: [][]float32{{1}}, Named: map[string]struct{ X float64 }{"a": {0.1}}, Next: &struct{ Notes []string }{},
	})
	f.Add(saved)
	f.Add(patch)
	f.Fuzz(func(t *testing.T, data []byte) {
		// Whether bytes are a patch does not depend on the type, short of the limit on memory.
		untyped := Apply(new(Decoder), data, new(struct{}))
		if typed := Apply(new(Decoder), data, new(sample)); untyped != nil && (typed == nil || Restore(data, newMachine(1)) == nil) {
			t.Error("a malformed patch was taken")
		}
		_ = Restore(data, newMachine(1)) // it must not panic
	})
}
