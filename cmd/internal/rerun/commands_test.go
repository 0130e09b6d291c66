package rerun

import (
	"reflect"
	"testing"

	"falconer/core/device"
)

func TestEveryCommandHasOneName(t *testing.T) {
	var changed, zero device.Commands
	var change func(v reflect.Value, path string)
	change = func(v reflect.Value, path string) {
		switch v.Kind() {
		case reflect.Struct:
			for field, value := range v.Fields() {
				change(value, path+"."+field.Name)
			}
			return
		case reflect.Array:
			for i := range v.Len() {
				change(v.Index(i), path)
			}
			return
		case reflect.Bool:
			v.SetBool(true)
		case reflect.String:
			v.SetString("x")
		default:
			v.Set(reflect.ValueOf(1).Convert(v.Type()))
		}
		var names []string
		for _, c := range commands {
			if c.read(&changed) != c.read(&zero) {
				names = append(names, c.name)
			}
		}
		v.SetZero()
		if len(names) != 1 {
			t.Errorf("%s shows as %q", path, names)
		}
	}
	change(reflect.ValueOf(&changed).Elem(), "Commands")
}

func TestATallySumsWhatTheToleranceLetsPass(t *testing.T) {
	var tally tally
	if tally.add(number(1), number(4), 1, 3) || !tally.add(number(4), number(0), 2, 3) || !tally.add(word("on"), word(""), 3, 3) {
		t.Error("only a gap beyond the tolerance, or another word, differs")
	}
	if got, want := tally.deviation("x", 4), (Deviation{Command: "x", Ticks: 2, Largest: 4, LargestAtS: 2, RMS: 2.5}); got != want {
		t.Errorf("got %+v", got)
	}
}
