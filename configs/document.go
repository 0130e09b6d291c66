// Package configs holds the built-in vehicles and missions, and reads a user's
// own from TOML. Keys, words and point names are read without regard to letter
// case, and every error says where it is.
package configs

import (
	"cmp"
	"embed"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"falconer/core/view"
)

// maxFileBytes bounds a profile or a mission.
const maxFileBytes = 1 << 20

const extension = ".toml"

//go:embed defaults.toml vehicles/*.toml missions/*.toml
var embedded embed.FS

// table is a TOML table before its keys are matched with a struct's fields.
type table = map[string]any

// document is one layer of settings: a file, or a single --set.
type document struct {
	name  string
	text  string
	root  table
	lines lineIndex
}

// errorf places an error at the line of the key at path.
func (d *document) errorf(path, format string, args ...any) error {
	place := d.name
	if line := d.lines.find(path); line > 0 {
		place = fmt.Sprintf("%s:%d", d.name, line)
	}
	return fmt.Errorf("%s: %s", place, fmt.Sprintf(format, args...))
}

func readFile(path string) (*document, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	data, err := io.ReadAll(io.LimitReader(file, maxFileBytes+1))
	if err != nil {
		return nil, err
	}
	return parse(path, data)
}

func readEmbedded(path string) (*document, error) {
	data, err := embedded.ReadFile(path)
	if err != nil {
		return nil, err
	}
	return parse("built-in "+path, data)
}

// embeddedNames lists a built-in folder's files, without their extension.
func embeddedNames(folder string) []string {
	names, _ := fs.Glob(embedded, folder+"/*"+extension) // the pattern is well formed
	for i, path := range names {
		names[i] = stem(path)
	}
	return names
}

func stem(path string) string { return strings.TrimSuffix(filepath.Base(path), filepath.Ext(path)) }

func parse(name string, data []byte) (*document, error) {
	if len(data) > maxFileBytes {
		return nil, fmt.Errorf("%s: the file is larger than the limit of 1 MiB", name)
	}
	data, _, err := transform.Bytes(unicode.BOMOverride(unicode.UTF8.NewDecoder()), data)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	d := &document{name: name, text: plainSpaces(strings.ReplaceAll(string(data), "\r\n", "\n"))}
	if d.lines, err = indexLines(d.text); err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	if err := toml.Unmarshal([]byte(d.text), &d.root); err != nil {
		return nil, d.syntaxError(err)
	}
	return d, nil
}

func (d *document) syntaxError(err error) error {
	reason := view.Plain(strings.TrimPrefix(err.Error(), "toml: "))
	var positioned *toml.DecodeError
	if !errors.As(err, &positioned) {
		return fmt.Errorf("%s: not valid TOML: %s", d.name, reason)
	}
	row, _ := positioned.Position()
	lines := strings.Split(d.text, "\n")
	line := lines[min(max(row, 1), len(lines))-1]
	reason = cmp.Or(adviceFor(line), reason)
	return fmt.Errorf("%s:%d: not valid TOML: %s, in %.80q", d.name, row, reason, strings.TrimSpace(line))
}

// top returns a top-level value, or nil.
func (d *document) top(key string) any { return lookUp(d.root, key) }

func lookUp(entries table, key string) any {
	for written, value := range entries {
		if fold(written) == key {
			return value
		}
	}
	return nil
}

// checkFormat comes before decoding, since a newer file has keys unknown here.
func (d *document) checkFormat(supported int) error {
	value := d.top("format")
	format, isNumber := number(value)
	switch {
	case value == nil:
		return d.errorf("", "format is missing; put format = %d on the first line", supported)
	case isNumber && format > float64(supported):
		return d.errorf("format", "format %g needs a newer Falconer; this one reads format %d", format, supported)
	case format != float64(supported):
		return d.errorf("format", "format must be %d, not %s", supported, describe(value))
	}
	return nil
}

// fold gives the one spelling of a key, a word or a point's name.
func fold(word string) string { return strings.ToLower(view.Plain(word)) }

// join returns the path of a key in the table at parent.
func join(parent, key string) string {
	return strings.TrimPrefix(parent+".", ".") + cmp.Or(fold(key), `""`)
}

func element(parent string, index int) string { return fmt.Sprintf("%s[%d]", parent, index+1) }
