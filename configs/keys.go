package configs

import (
	"reflect"
	"slices"
	"strings"
	"sync"

	"falconer/core/profile"
)

// Key is a setting that --set can change.
type Key struct {
	Path  string
	Words []string // all that it takes, if it takes one of a few
	Range string   // of a number, as "0 to 10"
}

// Keys lists the settings, in a profile's order.
func Keys() []Key { return keysIn(reflect.TypeFor[profile.Profile](), "") }

func keysIn(section reflect.Type, parent string) []Key {
	var keys []Key
	for _, field := range fieldsOf(section) {
		key := Key{Path: join(parent, keyOf(field)), Range: strings.Replace(field.Tag.Get("range"), ",", " to ", 1)}
		switch list, limited := field.Tag.Lookup("oneof"); {
		case onlyInFiles(key.Path):
			continue
		case field.Type.Kind() == reflect.Struct:
			keys = append(keys, keysIn(field.Type, key.Path)...)
			continue
		case field.Type.Kind() == reflect.Bool:
			key.Words = []string{"true", "false"}
		case limited:
			key.Words = strings.Split(list, ",")
		}
		keys = append(keys, key)
	}
	return keys
}

func onlyInFiles(key string) bool { return key == "format" || key == "base" }

func keyOf(field reflect.StructField) string { return field.Tag.Get("toml") }

var keyedFields sync.Map // of reflect.Type to []reflect.StructField

// fieldsOf returns the fields of a struct that a file may set. It remembers them,
// since listing them for each key would take most of the time that a file needs to load.
func fieldsOf(section reflect.Type) []reflect.StructField {
	if fields, listed := keyedFields.Load(section); listed {
		return fields.([]reflect.StructField)
	}
	fields := slices.DeleteFunc(reflect.VisibleFields(section), func(field reflect.StructField) bool {
		return keyOf(field) == "" || keyOf(field) == "-"
	})
	keyedFields.Store(section, fields)
	return fields
}
