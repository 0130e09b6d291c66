package configs

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"math"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"falconer/core/geom"
	"falconer/core/mission"
	"falconer/core/profile"
	"falconer/core/view"
)

// decode lays a document over a profile or a mission, checking each value
// against its field's range and oneof tags.
func decode[T profile.Profile | mission.Mission](d *document, target *T) error {
	return decoder{d, reflect.TypeFor[T]()}.assign(reflect.ValueOf(target).Elem(), d.root, "", "")
}

type decoder struct {
	*document
	whole reflect.Type // what the document describes
}

func (d decoder) assign(target reflect.Value, value any, path string, tag reflect.StructTag) error {
	if typed, ok := value.(typedValue); ok {
		value = typed.as(target.Kind())
	}
	var err error
	switch target.Kind() {
	case reflect.Pointer:
		target.Set(reflect.New(target.Type().Elem()))
		return d.assign(target.Elem(), value, path, tag)
	case reflect.Struct, reflect.Map:
		return d.assignTable(target, value, path)
	case reflect.Array, reflect.Slice:
		return d.assignArray(target, value, path, tag)
	case reflect.String:
		err = assignText(target, value, tag)
	case reflect.Bool:
		err = assignBool(target, value)
	default:
		err = assignNumber(target, value, tag)
	}
	if err != nil {
		return d.errorf(path, "%s: %v", path, err)
	}
	return nil
}

func (d decoder) assignTable(target reflect.Value, value any, path string) error {
	entries, ok := value.(table)
	if !ok {
		return d.errorf(path, "%s: must be a table of keys, not %s", path, describe(value))
	}
	// The first error in the file is the one reported.
	keys := slices.SortedFunc(maps.Keys(entries), func(a, b string) int {
		return cmp.Or(d.lines[join(path, a)]-d.lines[join(path, b)], strings.Compare(a, b))
	})
	spellings := map[string]string{}
	for _, written := range keys {
		key := fold(written)
		if other, seen := spellings[key]; seen {
			return d.errorf(join(path, key), "%q and %q are the same key; keep one", other, written)
		}
		spellings[key] = written
	}
	for _, written := range keys {
		if err := d.assignKey(target, fold(written), entries[written], path); err != nil {
			return err
		}
	}
	return nil
}

func (d decoder) assignKey(target reflect.Value, key string, value any, parent string) error {
	path := join(parent, key)
	if target.Kind() == reflect.Map {
		if target.IsNil() {
			target.Set(reflect.MakeMap(target.Type()))
		}
		entry := reflect.New(target.Type().Elem()).Elem()
		err := d.assign(entry, value, path, "")
		target.SetMapIndex(reflect.ValueOf(key), entry)
		return err
	}
	var known []string
	for _, field := range fieldsOf(target.Type()) {
		if keyOf(field) == key {
			return d.assign(target.FieldByIndex(field.Index), value, path, field.Tag)
		}
		known = append(known, keyOf(field))
	}
	return d.errorf(path, "unknown key %s; %s", path, suggestKey(key, known, d.whole))
}

func (d decoder) assignArray(target reflect.Value, value any, path string, tag reflect.StructTag) error {
	items, ok := value.([]any)
	switch {
	case !ok && target.Type().Elem().Kind() == reflect.Struct:
		return d.errorf(path, "%s: write each one as [[%s]], in double brackets", path, path)
	case !ok:
		return d.errorf(path, "%s: must be an array in square brackets, not %s", path, describe(value))
	case target.Kind() == reflect.Slice:
		target.Set(reflect.MakeSlice(target.Type(), len(items), len(items)))
	case len(items) != target.Len():
		return d.errorf(path, "%s: needs %d values, not %d", path, target.Len(), len(items))
	}
	for i, item := range items {
		if err := d.assign(target.Index(i), item, element(path, i), tag); err != nil {
			return err
		}
	}
	return nil
}

func assignText(target reflect.Value, value any, tag reflect.StructTag) error {
	text, ok := value.(string)
	switch {
	case !ok:
		return fmt.Errorf("must be text in quotes, not %s", describe(value))
	case utf8.RuneCountInString(text) > view.MaxTextRunes:
		return fmt.Errorf("is longer than the limit of %d characters", view.MaxTextRunes)
	case strings.ContainsRune(text, utf8.RuneError):
		return errors.New("has a character that is not UTF-8; save the file as UTF-8")
	}
	text = view.Plain(text)
	if list, limited := tag.Lookup("oneof"); limited {
		text = fold(text)
		if words := strings.Split(list, ","); !slices.Contains(words, text) {
			return fmt.Errorf("unknown word %q; %s", text, Suggest(text, words))
		}
	}
	target.SetString(text)
	return nil
}

func assignBool(target reflect.Value, value any) error {
	truth, ok := value.(bool)
	if !ok {
		return fmt.Errorf("must be true or false, not %s", describe(value))
	}
	target.SetBool(truth)
	return nil
}

func assignNumber(target reflect.Value, value any, tag reflect.StructTag) error {
	n, ok := number(value)
	if !ok {
		return fmt.Errorf("must be a number, not %s", describe(value))
	}
	if !geom.Finite(n) {
		return fmt.Errorf("must be a finite number, not %g", n)
	}
	if low, high, limited := strings.Cut(tag.Get("range"), ","); limited {
		least, lowErr := strconv.ParseFloat(low, 64)
		most, highErr := strconv.ParseFloat(high, 64)
		if err := errors.Join(lowErr, highErr); err != nil {
			return err
		}
		if n < least || n > most {
			return fmt.Errorf("must be from %s to %s, not %g", low, high, n)
		}
	}
	switch {
	case target.CanFloat():
		target.SetFloat(n)
	case n != math.Trunc(n):
		return fmt.Errorf("must be a whole number, not %g", n)
	default:
		target.SetInt(int64(n))
	}
	return nil
}

func number(value any) (float64, bool) {
	if whole, ok := value.(int64); ok {
		return float64(whole), true
	}
	n, ok := value.(float64)
	return n, ok
}

func describe(value any) string {
	switch value := value.(type) {
	case string:
		return fmt.Sprintf("the text %.40q", value)
	case table:
		return "a table"
	case []any:
		return "an array"
	default:
		return fmt.Sprint(value)
	}
}
