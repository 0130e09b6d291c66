package patch

import (
	"encoding/binary"
	"fmt"
	"math"
	"reflect"
	"slices"
	"strings"
	"time"
)

// Encoder writes a series of patches, which one [Decoder] must read in order.
type Encoder struct {
	omitted []reflect.Type
	keys    map[key]uint64
	structs map[reflect.Type][]field
	graph   *graph // nil outside [Save]

	out []byte
	err error
	// path leads to the value in hand. A step is written only once something below it differs.
	path    []step
	written int // steps
}

type field struct {
	index int
	name  string
}

type step struct {
	key
	index  int // of an element
	length int // of a slice
}

// NewEncoder returns an encoder that leaves out every field of the given types.
func NewEncoder(omitted ...reflect.Type) *Encoder {
	return &Encoder{omitted: omitted, keys: map[key]uint64{}, structs: map[reflect.Type][]field{}}
}

// Append adds the patch that turns one struct into another. What both point to
// is taken not to have changed. After an error the series cannot go on.
func Append[T any](e *Encoder, out []byte, from, to *T) ([]byte, error) {
	e.out = out
	e.fields(reflect.ValueOf(from).Elem(), reflect.ValueOf(to).Elem())
	return append(e.out, 0), e.err
}

func (e *Encoder) fieldsOf(t reflect.Type) []field {
	fields, known := e.structs[t]
	if !known {
		for i := range t.NumField() {
			if f := t.Field(i); !slices.Contains(e.omitted, f.Type) {
				fields = append(fields, field{i, f.Name})
			}
		}
		e.structs[t] = fields
	}
	return fields
}

func (e *Encoder) fields(from, to reflect.Value) {
	for _, f := range e.fieldsOf(to.Type()) {
		e.value(step{key: key{name: f.name}}, from.Field(f.index), to.Field(f.index))
	}
}

func (e *Encoder) elements(from, to reflect.Value) {
	for i := range to.Len() {
		if i < from.Len() {
			e.value(step{index: i}, from.Index(i), to.Index(i))
		} else {
			e.value(step{index: i}, reflect.Zero(to.Type().Elem()), to.Index(i))
		}
	}
}

func (e *Encoder) value(at step, from, to reflect.Value) {
	switch to.Kind() {
	case reflect.Float32, reflect.Float64:
		if math.Float64bits(from.Float()) != math.Float64bits(to.Float()) {
			e.float(at, to.Float())
		}
	case reflect.String:
		if from.String() != to.String() {
			e.text(at, kindText, to.String())
		}
	case reflect.Struct:
		if to.Type() == timeType {
			e.time(at, from, to)
			return
		}
		e.enter(at, kindFields)
		e.fields(from, to)
		e.leave()
	case reflect.Array:
		e.enter(at, kindFields)
		e.elements(from, to)
		e.leave()
	case reflect.Slice, reflect.Map, reflect.Pointer, reflect.Interface:
		if !to.IsNil() {
			e.reference(at, from, to)
		} else if !from.IsNil() {
			e.begin(at, kindNil)
		}
	default:
		was, _ := integer(from)
		if is, ok := integer(to); !ok {
			e.refuse(at, "is a "+to.Kind().String())
		} else if is != was {
			e.begin(at, kindInteger)
			e.out = binary.AppendVarint(e.out, is)
		}
	}
}

func integer(v reflect.Value) (n int64, ok bool) {
	switch {
	case v.CanInt():
		return v.Int(), true
	case v.CanUint():
		return int64(v.Uint()), true
	case v.Kind() == reflect.Bool && v.Bool():
		return 1, true
	}
	return 0, v.Kind() == reflect.Bool
}

// reference encodes a slice, map, pointer or interface that is not nil.
func (e *Encoder) reference(at step, from, to reflect.Value) {
	switch to.Kind() {
	case reflect.Slice:
		at.length = to.Len()
		e.enter(at, kindSlice)
		if from.IsNil() || from.Len() != to.Len() {
			e.flush()
		}
		e.elements(from, to)
		e.leave()
	case reflect.Map:
		e.entries(at, to)
	default:
		e.pointer(at, from, to)
	}
}

func (e *Encoder) entries(at step, to reflect.Value) {
	if to.Type().Key().Kind() != reflect.String {
		e.refuse(at, "is a map whose keys are not text")
		return
	}
	names := to.MapKeys()
	slices.SortFunc(names, func(a, b reflect.Value) int { return strings.Compare(a.String(), b.String()) })
	e.enter(at, kindMap)
	e.flush()
	for _, name := range names {
		e.whole(step{key: key{name: name.String()}}, kindFields, to.MapIndex(name))
	}
	e.leave()
}

func (e *Encoder) pointer(at step, from, to reflect.Value) {
	from, target := concrete(from), concrete(to)
	if target.Kind() != reflect.Pointer || target.IsNil() {
		e.refuse(at, "holds a "+target.Type().String())
		return
	}
	part, isPart := e.graph.find(target)
	switch {
	case isPart && from.Equal(part.built), from.Equal(target):
	case isPart:
		e.text(at, kindPart, part.path)
	case to.Kind() == reflect.Interface:
		e.refuse(at, "holds a "+target.Type().String()+" that was made later")
	case !e.graph.claim(target):
		e.refuse(at, "shares what it points to")
	default:
		e.whole(at, kindNew, target.Elem())
	}
}

// concrete returns what an interface holds, and any other value as it is.
func concrete(v reflect.Value) reflect.Value {
	if v.Kind() == reflect.Interface {
		return v.Elem()
	}
	return v
}

// whole writes an entry, even for a zero value, which has the value as its element 0.
func (e *Encoder) whole(at step, k kind, v reflect.Value) {
	e.enter(at, k)
	e.flush()
	e.value(step{}, reflect.Zero(v.Type()), v)
	e.leave()
}

func (e *Encoder) float(at step, x float64) {
	if short := float32(x); float64(short) == x {
		e.begin(at, kindFloat32)
		e.out = binary.LittleEndian.AppendUint32(e.out, math.Float32bits(short))
		return
	}
	e.begin(at, kindFloat64)
	e.out = binary.LittleEndian.AppendUint64(e.out, math.Float64bits(x))
}

func (e *Encoder) time(at step, from, to reflect.Value) {
	if !to.CanInterface() {
		e.refuse(at, "is an unexported date")
		return
	}
	was, _ := reflect.TypeAssert[time.Time](from)
	if is, _ := reflect.TypeAssert[time.Time](to); !is.Equal(was) {
		data, _ := is.UTC().MarshalBinary() // only a zone can be refused
		e.text(at, kindText, string(data))
	}
}

func (e *Encoder) text(at step, k kind, text string) {
	e.begin(at, k)
	e.out = appendText(e.out, text)
}

func appendText(out []byte, text string) []byte {
	return append(binary.AppendUvarint(out, uint64(len(text))), text...)
}

func (e *Encoder) enter(at step, k kind) {
	at.kind = k
	e.path = append(e.path, at)
}

func (e *Encoder) leave() {
	e.path = e.path[:len(e.path)-1]
	if e.written > len(e.path) {
		e.out, e.written = append(e.out, 0), len(e.path)
	}
}

// begin writes all that comes before a plain value.
func (e *Encoder) begin(at step, k kind) {
	e.flush()
	at.kind = k
	e.write(at)
}

func (e *Encoder) flush() {
	for ; e.written < len(e.path); e.written++ {
		e.write(e.path[e.written])
	}
}

func (e *Encoder) write(at step) {
	if number, known := e.keys[at.key]; known {
		e.out = binary.AppendUvarint(e.out, number)
	} else {
		e.keys[at.key] = uint64(len(e.keys) + 1)
		e.out = binary.AppendUvarint(e.out, uint64(len(e.keys)))
		e.out = appendText(append(e.out, byte(at.kind)), at.name)
	}
	if at.name == "" {
		e.out = binary.AppendUvarint(e.out, uint64(at.index))
	}
	if at.kind == kindSlice {
		e.out = binary.AppendUvarint(e.out, uint64(at.length))
	}
}

func (e *Encoder) refuse(at step, reason string) {
	if e.err != nil {
		return
	}
	var names []string
	for _, s := range append(e.path, at) {
		if name := strings.Trim(s.name, "."); name != "" {
			names = append(names, name)
		}
	}
	e.err = fmt.Errorf("%s %s, and cannot be saved", strings.Join(names, "."), reason)
}
