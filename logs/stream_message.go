package logs

import (
	"bytes"
	"encoding/json"
	"errors"
	"reflect"
	"strconv"

	"falconer/core/view"
)

var errMessage = damaged(errors.New("a message that does not fit its schema"))

// absentMessage says that a stream's subject has gone, as a carrier may.
const absentMessage = "{}"

// eachMember visits a message's names and their values, as JSON, until visit
// returns false. Messages are flat and have no spaces, which makes this several
// times faster than encoding/json.
func eachMember(message []byte, visit func(name, value []byte) bool) error {
	if len(message) < len(absentMessage) || message[0] != '{' || message[len(message)-1] != '}' {
		return errMessage
	}
	for rest := message[1 : len(message)-1]; len(rest) > 0; {
		colon := bytes.IndexByte(rest, ':')
		if colon < len(`""`) {
			return errMessage
		}
		name, value := rest[1:colon-1], rest[colon+1:]
		size := valueSize(value)
		if size == 0 || !visit(name, value[:size]) {
			return errMessage
		}
		rest = value[min(size+len(","), len(value)):]
	}
	return nil
}

// valueSize measures the text, number or truth value that starts the data. It
// returns zero for anything else.
func valueSize(data []byte) int {
	if len(data) > 0 && data[0] == '"' {
		for end := 1; end < len(data); end++ {
			switch data[end] {
			case '\\':
				end++
			case '"':
				return end + 1
			}
		}
		return 0
	}
	numeric, end := true, 0
	for ; end < len(data) && data[end] != ','; end++ {
		if c := data[end]; (c < '0' || c > '9') && c != '.' && c != '-' && c != 'e' && c != '+' {
			numeric = false
		}
	}
	if numeric || string(data[:end]) == "true" || string(data[:end]) == "false" {
		return end
	}
	return 0
}

// unquote returns the text of a JSON value.
func unquote(value []byte) ([]byte, error) {
	if value[0] == '"' && bytes.IndexByte(value, '\\') < 0 {
		return value[1 : len(value)-1], nil
	}
	var text string
	err := json.Unmarshal(value, &text)
	return []byte(text), err
}

// setValue gives a field a JSON value.
func setValue(field reflect.Value, value []byte) error {
	switch {
	case field.CanFloat():
		number, err := strconv.ParseFloat(string(value), 64)
		field.SetFloat(number)
		return err
	case field.CanInt():
		number, err := strconv.ParseInt(string(value), 10, 64)
		field.SetInt(number)
		return err
	case field.CanUint():
		number, err := strconv.ParseUint(string(value), 10, 64)
		field.SetUint(number)
		return err
	case field.Kind() == reflect.Bool:
		field.SetBool(string(value) == "true")
		return nil
	}
	text, err := unquote(value)
	field.SetString(view.Plain(string(text)))
	return err
}
