package configs

import (
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"falconer/core/view"
)

func parseSets(settings []string) ([]*document, error) {
	var layers []*document
	for _, setting := range settings {
		layer, err := parseSet(setting)
		if err != nil {
			return nil, err
		}
		layers = append(layers, layer)
	}
	return layers, nil
}

// parseSet reads one section.key=value. Its key has line zero in the index.
func parseSet(setting string) (*document, error) {
	d := &document{name: "--set " + view.Plain(setting), lines: lineIndex{}}
	key, text, ok := strings.Cut(setting, "=")
	key = fold(key)
	if !ok || key == "" {
		return nil, d.errorf("", "write it as section.key=value")
	}
	if onlyInFiles(key) {
		return nil, d.errorf("", "%s can be set only in a file; --vehicle chooses the vehicle", key)
	}
	d.lines[key] = 0
	var value any = typedValue(strings.TrimSpace(text))
	for _, part := range slices.Backward(strings.Split(key, ".")) {
		d.root = table{part: value}
		value = d.root
	}
	return d, nil
}

// typedValue is a value from the command line, where a shell has usually taken
// the quotes off. Its field decides how it is read.
type typedValue string

// as returns the text unchanged if it is not of that kind, for the error to quote.
func (v typedValue) as(kind reflect.Kind) any {
	text := string(v)
	switch kind {
	case reflect.Int, reflect.Float64:
		if n, err := strconv.ParseFloat(text, 64); err == nil {
			return n
		}
	case reflect.Bool:
		text = fold(text)
	case reflect.String:
		if !strings.HasPrefix(text, `"`) && !strings.HasPrefix(text, "'") {
			return text
		}
	}
	var parsed table
	if err := toml.Unmarshal(fmt.Appendf(nil, "value = %s", text), &parsed); err != nil || len(parsed) != 1 {
		return text
	}
	return parsed["value"]
}
