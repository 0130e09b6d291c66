// Package cell formats single values for CSV and JSON, without allocating.
package cell

import (
	"bytes"
	"encoding/json"
	"math"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"falconer/core/geom"
)

// AppendMillionths adds a number given in millionths, with no trailing zeros.
func AppendMillionths(out []byte, millionths int64) []byte {
	size := uint64(millionths)
	if millionths < 0 {
		out, size = append(out, '-'), -size
	}
	out = strconv.AppendUint(out, size/1e6, 10)
	if size%1e6 == 0 {
		return out
	}
	// The leading 1 keeps the fraction's zeros, and then gives way to the point.
	point := len(out)
	out = strconv.AppendUint(out, 1e6+size%1e6, 10)
	out[point] = '.'
	return bytes.TrimRight(out, "0")
}

// AppendExact adds the fewest digits that give back a float of 32 or 64 bits,
// or nothing if it is not finite.
func AppendExact(out []byte, x float64, bits int) []byte {
	switch size := math.Abs(x); {
	case !geom.Finite(x):
		return out
	case size < 1e15 && x == math.Trunc(x):
		return strconv.AppendInt(out, int64(x), 10)
	case size < 1e15 && size >= 1e-4:
		return strconv.AppendFloat(out, x, 'f', -1, bits)
	}
	return strconv.AppendFloat(out, x, 'e', -1, bits)
}

// AppendPlain adds text with a space for whatever does not print.
func AppendPlain(out, text []byte) []byte {
	for len(text) > 0 {
		r, size := utf8.DecodeRune(text)
		text = text[size:]
		if !unicode.IsGraphic(r) {
			r = ' '
		}
		out = utf8.AppendRune(out, r)
	}
	return out
}

// AppendText adds text as a CSV cell that neither a terminal nor a spreadsheet
// will act on. A leading apostrophe is the spreadsheets' mark for "not a formula".
func AppendText(out, text []byte) []byte {
	text = bytes.TrimSpace(AppendPlain(make([]byte, 0, 128), text))
	// In many countries a spreadsheet splits cells at semicolons.
	quoted := bytes.ContainsAny(text, `",;`)
	if quoted {
		out = append(out, '"')
	}
	if len(text) > 0 && strings.IndexByte("=+-@", text[0]) >= 0 {
		out = append(out, '\'')
	}
	for _, b := range text {
		out = append(out, b)
		if b == '"' {
			out = append(out, b)
		}
	}
	if quoted {
		out = append(out, '"')
	}
	return out
}

// AppendJSONText adds text as a JSON string.
func AppendJSONText(out []byte, text string) []byte {
	needsEscape := func(r rune) bool { return r < ' ' || r > '~' || r == '"' || r == '\\' }
	if strings.ContainsFunc(text, needsEscape) {
		quoted, _ := json.Marshal(text) // a string always marshals
		return append(out, quoted...)
	}
	return append(append(append(out, '"'), text...), '"')
}
