package logs

import (
	"encoding/json"
	"fmt"
	"math"
	"reflect"
	"strconv"
	"strings"
)

// timeColumn is left out of messages, since MCAP dates each one itself.
const timeColumn = "time_s"

// stream turns structs of one type into JSON messages, and has their schema.
type stream[T any] struct {
	topic  string
	fields []field[T]
	schema []byte
}

type field[T any] struct {
	key     string // quoted, with its colon
	index   int
	unknown func(*T) bool // nil when the field always holds
}

// absence leaves fields out of a message while their values mean nothing.
type absence[T any] struct {
	when   func(*T) bool
	fields string // JSON names, separated by spaces
}

func newStream[T any](topic string, absences ...absence[T]) *stream[T] {
	unknown := map[string]func(*T) bool{}
	for _, a := range absences {
		for name := range strings.FieldsSeq(a.fields) {
			unknown[name] = a.when
		}
	}
	s := &stream[T]{topic: topic}
	var properties []string
	for f := range reflect.TypeFor[T]().Fields() {
		name, _, _ := strings.Cut(f.Tag.Get("json"), ",")
		if name == "" || name == "-" || name == timeColumn || f.Tag.Get("log") == "-" {
			continue
		}
		key := strconv.Quote(name) + ":"
		s.fields = append(s.fields, field[T]{key: key, index: f.Index[0], unknown: unknown[name]})
		properties = append(properties, key+schemaOf(f.Type))
		delete(unknown, name)
	}
	if len(unknown) > 0 {
		panic(fmt.Sprintf("logs: stream %s lacks the fields %v", topic, unknown))
	}
	// Written by hand because the properties' order is the columns' order.
	s.schema = fmt.Appendf(nil, `{"title":%q,"type":"object","properties":{%s}}`, topic, strings.Join(properties, ","))
	return s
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

// append adds the value's message to out.
func (s *stream[T]) append(out []byte, value *T) []byte {
	fields := reflect.ValueOf(value).Elem()
	out = append(out, '{')
	start := len(out)
	for _, f := range s.fields {
		v := fields.Field(f.index)
		if f.unknown != nil && f.unknown(value) || v.CanFloat() && !finite(v.Float()) {
			continue
		}
		if len(out) > start {
			out = append(out, ',')
		}
		out = appendValue(append(out, f.key...), v)
	}
	return append(out, '}')
}

func finite(x float64) bool { return math.Abs(x) <= math.MaxFloat64 }

func appendValue(out []byte, v reflect.Value) []byte {
	switch {
	case v.CanFloat():
		return appendNumber(out, v.Float())
	case v.CanInt():
		return strconv.AppendInt(out, v.Int(), 10)
	case v.CanUint():
		return strconv.AppendUint(out, v.Uint(), 10)
	case v.Kind() == reflect.Bool:
		return strconv.AppendBool(out, v.Bool())
	}
	return appendText(out, v.String())
}

// appendNumber keeps six decimals, which is finer than any sensor and halves
// the digits on disk.
func appendNumber(out []byte, x float64) []byte {
	if math.Abs(x) >= 1e9 {
		return strconv.AppendFloat(out, x, 'g', -1, 64)
	}
	millionths := int64(math.Round(x * 1e6))
	return strconv.AppendFloat(out, float64(millionths)/1e6, 'f', -1, 64)
}

func appendText(out []byte, text string) []byte {
	needsEscape := func(r rune) bool { return r < ' ' || r > '~' || r == '"' || r == '\\' }
	if strings.ContainsFunc(text, needsEscape) {
		quoted, _ := json.Marshal(text) // a string always marshals
		return append(out, quoted...)
	}
	return append(append(append(out, '"'), text...), '"')
}
