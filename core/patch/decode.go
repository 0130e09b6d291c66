package patch

import (
	"encoding/binary"
	"errors"
	"math"
	"reflect"
	"strings"
	"time"
)

// The limits of one patch.
const (
	maxBytes = 16 << 20 // that it may allocate
	maxDepth = 64
)

// ErrMalformed is the error for bytes that are no patch.
var ErrMalformed = errors.New("a malformed patch")

// Decoder reads the patches of one [Encoder], from its first. The zero value is ready.
type Decoder struct {
	keys    []key
	structs map[reflect.Type]map[string]int
	root    reflect.Value // invalid outside [Restore]

	in     []byte
	room   uint64 // bytes
	depth  int
	failed bool
}

// Apply changes a struct by the next patch. It replaces slices, maps and what is
// pointed to, so earlier copies of the struct stay as they were.
func Apply[T any](d *Decoder, patch []byte, to *T) error {
	d.in, d.room = patch, maxBytes
	d.members(reflect.ValueOf(to).Elem())
	return d.finish()
}

func (d *Decoder) finish() error {
	if d.failed || len(d.in) > 0 {
		return ErrMalformed
	}
	return nil
}

// fail makes every later read give zero, which ends each patch that is open.
func (d *Decoder) fail() { d.in, d.failed = nil, true }

func (d *Decoder) number() uint64 {
	n, size := binary.Uvarint(d.in)
	if size <= 0 {
		d.fail()
		return 0
	}
	d.in = d.in[size:]
	return n
}

func (d *Decoder) bytes(size uint64) []byte {
	if size > uint64(len(d.in)) {
		d.fail()
		return make([]byte, 8) // enough for any number
	}
	data := d.in[:size]
	d.in = d.in[size:]
	return data
}

func (d *Decoder) text() string { return string(d.bytes(d.number())) }

// afford reports whether the patch may allocate so many values of a type.
func (d *Decoder) afford(count uint64, t reflect.Type) bool {
	if count > maxBytes || count*uint64(t.Size()) > d.room {
		d.fail()
		return false
	}
	d.room -= count * uint64(t.Size())
	return true
}

// entries reads one patch. An entry whose place is the invalid value is passed over.
func (d *Decoder) entries(place func(name string, index int) reflect.Value) {
	d.depth++
	if d.depth > maxDepth {
		d.fail()
	}
	for number := d.number(); number != 0; number = d.number() {
		if number == uint64(len(d.keys)+1) {
			d.keys = append(d.keys, key{kind: kind(d.bytes(1)[0]), name: d.text()})
		}
		if number > uint64(len(d.keys)) {
			d.fail()
			break
		}
		k, index := d.keys[number-1], 0
		if k.name == "" {
			index = int(min(d.number(), maxBytes))
		}
		d.value(k.kind, place(k.name, index))
	}
	d.depth--
}

// members reads a patch of a struct, an array or a slice.
func (d *Decoder) members(v reflect.Value) {
	d.entries(func(name string, index int) reflect.Value {
		if indexed := v.Kind() == reflect.Array || v.Kind() == reflect.Slice; indexed && name == "" && index < v.Len() {
			return v.Index(index)
		}
		return d.field(v, name)
	})
}

// field returns the invalid value unless v is a struct with such a field.
func (d *Decoder) field(v reflect.Value, name string) reflect.Value {
	if v.Kind() != reflect.Struct || v.Type() == timeType {
		return reflect.Value{}
	}
	indices, known := d.structs[v.Type()]
	if !known {
		indices = map[string]int{}
		for i := range v.NumField() {
			indices[v.Type().Field(i).Name] = i
		}
		if d.structs == nil {
			d.structs = map[reflect.Type]map[string]int{}
		}
		d.structs[v.Type()] = indices
	}
	if i, found := indices[name]; found {
		return unlocked(v.Field(i))
	}
	return reflect.Value{}
}

// part returns the pointer at the end of a path, or the invalid value.
func (d *Decoder) part(path string) reflect.Value {
	v := d.root
	for _, name := range strings.FieldsFunc(path, func(r rune) bool { return r == '.' }) {
		v = d.field(reflect.Indirect(v), name)
	}
	if v.Kind() != reflect.Pointer {
		return reflect.Value{}
	}
	return v
}

func (d *Decoder) value(k kind, v reflect.Value) {
	switch k {
	case kindInteger:
		zigzag := d.number()
		setInteger(v, int64(zigzag>>1)^-int64(zigzag&1))
	case kindFloat32:
		setFloat(v, float64(math.Float32frombits(binary.LittleEndian.Uint32(d.bytes(4)))))
	case kindFloat64:
		setFloat(v, math.Float64frombits(binary.LittleEndian.Uint64(d.bytes(8))))
	case kindText:
		d.setText(v, d.text())
	case kindFields:
		if v.Kind() == reflect.Slice {
			v = reflect.Value{} // it was an array, and its elements may be shared
		}
		d.members(v)
	case kindSlice:
		d.slice(v, d.number())
	case kindMap:
		d.mapping(v)
	case kindNew:
		d.pointer(v)
	case kindNil:
		if v.IsValid() {
			v.SetZero()
		}
	case kindPart:
		if pointer := d.part(d.text()); v.IsValid() && pointer.IsValid() && pointer.Type().AssignableTo(v.Type()) {
			v.Set(pointer)
		}
	default:
		d.fail()
	}
}

func setInteger(v reflect.Value, n int64) {
	switch {
	case v.CanInt():
		v.SetInt(n)
	case v.CanUint():
		v.SetUint(uint64(n))
	case v.Kind() == reflect.Bool:
		v.SetBool(n != 0)
	}
}

func setFloat(v reflect.Value, x float64) {
	if v.CanFloat() {
		v.SetFloat(x)
	}
}

func (d *Decoder) setText(v reflect.Value, text string) {
	switch {
	case v.Kind() == reflect.String:
		v.SetString(text)
	case v.IsValid() && v.Type() == timeType:
		var t time.Time
		if t.UnmarshalBinary([]byte(text)) != nil {
			d.fail()
		}
		v.Set(reflect.ValueOf(t))
	}
}

func (d *Decoder) slice(v reflect.Value, length uint64) {
	if v.Kind() != reflect.Slice || !d.afford(length, v.Type().Elem()) {
		d.members(reflect.Value{})
		return
	}
	own := reflect.MakeSlice(v.Type(), int(length), int(length))
	reflect.Copy(own, v)
	d.members(own)
	v.Set(own)
}

func (d *Decoder) pointer(v reflect.Value) {
	if v.Kind() != reflect.Pointer || !d.afford(1, v.Type().Elem()) {
		d.members(reflect.Value{})
		return
	}
	v.Set(reflect.New(v.Type().Elem()))
	d.entries(func(string, int) reflect.Value { return v.Elem() })
}

func (d *Decoder) mapping(v reflect.Value) {
	if v.Kind() != reflect.Map || v.Type().Key().Kind() != reflect.String {
		d.members(reflect.Value{})
		return
	}
	boxes := map[string]reflect.Value{} // each an array of one, since a map's values cannot be set in place
	d.entries(func(name string, _ int) reflect.Value {
		if !d.afford(1, v.Type().Elem()) {
			return reflect.Value{}
		}
		boxes[name] = reflect.New(reflect.ArrayOf(1, v.Type().Elem())).Elem()
		return boxes[name]
	})
	v.Set(reflect.MakeMap(v.Type()))
	for name, box := range boxes {
		v.SetMapIndex(reflect.ValueOf(name).Convert(v.Type().Key()), box.Index(0))
	}
}
