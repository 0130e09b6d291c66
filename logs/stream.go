package logs

import (
	"fmt"
	"math"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"time"

	"falconer/core/geom"
	"falconer/logs/internal/cell"
)

// timeColumn is left out of messages, since MCAP dates each one itself.
const timeColumn = "time_s"

// topics are the names of all streams, added as the program starts.
var topics []string

// Stream is a series of structs of one type, kept as flat JSON messages. Each
// field with a JSON name is a member, and an array gives name_0, name_1 and so on.
// A field's log tag may be "-" to leave it out, "inline" to take in a struct's
// own fields, or "exact" to keep all the digits of a number.
type Stream[T any] struct {
	topic  string
	fields []field[T]
	names  []string // of the fields
	schema []byte
}

type field[T any] struct {
	key     string        // quoted, with its colon
	path    []int         // through structs and arrays
	exact   bool          // all digits are kept
	unknown func(*T) bool // nil when the field always holds
}

// absence leaves fields out of a message while their values mean nothing.
type absence[T any] struct {
	when   func(*T) bool
	fields string // JSON names, separated by spaces
}

func newStream[T any](topic string, absences ...absence[T]) *Stream[T] {
	s := &Stream[T]{topic: topic}
	// Written by hand because the properties' order is the columns' order.
	properties := s.addFields(reflect.TypeFor[T](), "", nil, false)
	s.schema = fmt.Appendf(nil, `{"title":%q,"type":"object","properties":{%s}}`, topic, strings.Join(properties, ","))
	for _, a := range absences {
		for name := range strings.FieldsSeq(a.fields) {
			s.fields[slices.Index(s.names, name)].unknown = a.when
		}
	}
	topics = append(topics, topic)
	return s
}

// addFields spreads a value over columns, and returns their part of the schema.
func (s *Stream[T]) addFields(t reflect.Type, name string, path []int, exact bool) (properties []string) {
	path = slices.Clip(path)
	switch t.Kind() {
	case reflect.Struct:
		for f := range t.Fields() {
			own, _, _ := strings.Cut(f.Tag.Get("json"), ",")
			option := f.Tag.Get("log")
			named := own != "" && own != "-" && own != timeColumn
			if option == "inline" || named && option != "-" {
				properties = append(properties, s.addFields(f.Type, own, append(path, f.Index[0]), option == "exact")...)
			}
		}
	case reflect.Array:
		for i := range t.Len() {
			properties = append(properties, s.addFields(t.Elem(), name+"_"+strconv.Itoa(i), append(path, i), exact)...)
		}
	default:
		key := strconv.Quote(name) + ":"
		s.fields, s.names = append(s.fields, field[T]{key: key, path: path, exact: exact}), append(s.names, name)
		properties = []string{key + schemaOf(t)}
	}
	return properties
}

func schemaOf(t reflect.Type) string {
	switch zero := reflect.Zero(t); {
	case t.Kind() == reflect.Bool:
		return `{"type":"boolean"}`
	case t.Kind() == reflect.String:
		return `{"type":"string"}`
	case zero.CanFloat():
		return `{"type":"number"}`
	case zero.CanInt(), zero.CanUint():
		return `{"type":"integer"}`
	}
	panic(fmt.Sprintf(`logs: a field of type %s makes no column: tag it log:"-"`, t))
}

func (f *field[T]) in(v reflect.Value) reflect.Value {
	for _, i := range f.path {
		if v.Kind() == reflect.Array {
			v = v.Index(i)
		} else {
			v = v.Field(i)
		}
	}
	return v
}

// append adds the value's message to out.
func (s *Stream[T]) append(out []byte, value *T) []byte {
	whole := reflect.ValueOf(value).Elem()
	out = append(out, '{')
	start := len(out)
	for i := range s.fields {
		f := &s.fields[i]
		v := f.in(whole)
		if f.unknown != nil && f.unknown(value) || v.CanFloat() && !geom.Finite(v.Float()) {
			continue
		}
		if len(out) > start {
			out = append(out, ',')
		}
		out = appendValue(append(out, f.key...), v, f.exact)
	}
	return append(out, '}')
}

func appendValue(out []byte, v reflect.Value, exact bool) []byte {
	const largestInMillionths = 1e10 // beyond it a float has no sixth decimal
	switch {
	case v.CanFloat() && (exact || math.Abs(v.Float()) >= largestInMillionths):
		return cell.AppendExact(out, v.Float(), 64)
	case v.CanFloat():
		// Six decimals are finer than any sensor, and halve the digits on disk.
		return cell.AppendMillionths(out, int64(math.Round(v.Float()*1e6)))
	case v.CanInt():
		return strconv.AppendInt(out, v.Int(), 10)
	case v.CanUint():
		return strconv.AppendUint(out, v.Uint(), 10)
	case v.Kind() == reflect.Bool:
		return strconv.AppendBool(out, v.Bool())
	}
	return cell.AppendJSONText(out, v.String())
}

// decode reads a message. Fields that it lacks stay zero, and those that this
// build does not know are passed over.
func (s *Stream[T]) decode(message []byte) (value T, err error) {
	whole := reflect.ValueOf(&value).Elem()
	next := 0 // members mostly come in the fields' order
	err = eachMember(message, func(name, text []byte) bool {
		if next >= len(s.names) || s.names[next] != string(name) {
			found := slices.Index(s.names, string(name))
			if found < 0 {
				return true
			}
			next = found
		}
		next++
		return setValue(s.fields[next-1].in(whole), text) == nil
	})
	return value, err
}

// Each subscribes to the stream. The time counts from the log's first record.
// An unknown field is zero, and the value's own flags say when that is so. Text
// is safe for a terminal. A TimeS is zero: it is at plus [Identity.StationTimeS].
func (s *Stream[T]) Each(take func(at time.Duration, value T)) Subscription {
	return Subscription{topic: s.topic, handle: func(r *record) error {
		value, err := s.decode(r.data)
		if err == nil {
			take(r.at, value)
		}
		return err
	}}
}
