package configs

import (
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"

	"falconer/core/profile"
)

// Suggest answers an unknown word with those that it begins or is a slip of the
// finger away from, or else with all the valid ones. There must be at least one.
func Suggest(word string, valid []string) string {
	const (
		shortestBeginning = 3 // letters
		widestSlip        = 2 // letters added, dropped or changed
	)
	valid = slices.DeleteFunc(slices.Clone(valid), func(choice string) bool { return choice == "" })
	word = fold(word)
	begun := slices.DeleteFunc(slices.Clone(valid), func(choice string) bool {
		// A second word changes the meaning: someone who types stop must not be sent to stop-motors.
		rest, begins := strings.CutPrefix(fold(choice), word)
		return !begins || strings.HasPrefix(rest, "-")
	})
	if len(begun) > 0 && len(word) >= shortestBeginning {
		return fmt.Sprintf("did you mean %s?", strings.Join(begun, " or "))
	}
	distance := func(choice string) int { return levenshtein.ComputeDistance(word, fold(choice)) }
	nearest := slices.MinFunc(valid, func(a, b string) int { return distance(a) - distance(b) })
	if distance(nearest) <= min(widestSlip, len(word)/2) {
		return fmt.Sprintf("did you mean %s?", nearest)
	}
	return "choose from: " + strings.Join(valid, ", ")
}

// opposites are spelt nearly as a real key, and suggesting that would mirror the position.
var opposites = map[string]string{"south_m": "north_m", "west_m": "east_m"}

// suggestKey answers a key that is not among those of its table, in a file of the given type.
func suggestKey(key string, valid []string, file reflect.Type) string {
	if opposite, found := opposites[key]; found && slices.Contains(valid, opposite) {
		return "write it as a negative " + opposite
	}
	if places := placesOf(key, file, "", "above the first table"); len(places) > 0 {
		return "it belongs " + strings.Join(places, " or ")
	}
	if len(placesOf(key, reflect.TypeFor[profile.Profile](), "", "")) > 0 {
		return "it belongs in the vehicle's profile"
	}
	return Suggest(key, valid)
}

// placesOf says where the key is valid: here, in the section at path, or in the tables inside that.
func placesOf(key string, section reflect.Type, path, here string) []string {
	var places []string
	for _, field := range fieldsOf(section) {
		if keyOf(field) == key {
			places = append(places, here)
		}
		inner := join(path, keyOf(field))
		switch kind := field.Type.Kind(); {
		case kind == reflect.Struct:
			places = append(places, placesOf(key, field.Type, inner, "in ["+inner+"]")...)
		case kind == reflect.Map:
			places = append(places, placesOf(key, field.Type.Elem(), inner, "in ["+inner+".NAME]")...)
		case kind == reflect.Slice && field.Type.Elem().Kind() == reflect.Struct:
			places = append(places, placesOf(key, field.Type.Elem(), inner, "in [["+inner+"]]")...)
		}
	}
	return places
}
