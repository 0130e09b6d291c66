package configs

import (
	"bytes"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
)

// Number is a new value for a numeric key.
type Number struct {
	Key   string
	Value float64
}

// Rewritten returns the profile in options.File with these keys of one section
// set, and every other byte as it was. It fails unless the result loads.
func Rewritten(options Options, section string, numbers []Number) ([]byte, error) {
	data, err := os.ReadFile(options.File)
	if err != nil {
		return nil, err
	}
	return rewrite(data, options, section, numbers)
}

func rewrite(data []byte, options Options, section string, numbers []Number) ([]byte, error) {
	saved := savedAs(data)
	text, err := saved.NewDecoder().String(string(data))
	if err != nil {
		return nil, err
	}
	d, err := parse(options.File, []byte(text))
	if err != nil {
		return nil, err
	}
	for _, n := range numbers {
		text = withNumber(text, d.lines, section, n)
		if d, err = parse(options.File, []byte(text)); err != nil {
			return nil, err
		}
	}
	if _, err := buildProfile(d, options); err != nil {
		return nil, err
	}
	written, _ := d.top(section).(table)
	for _, n := range numbers {
		if value, _ := number(lookUp(written, n.Key)); value != n.Value {
			return nil, d.errorf(join(section, n.Key), "cannot change %s as it is written here", join(section, n.Key))
		}
	}
	return saved.NewEncoder().Bytes([]byte(text))
}

// savedAs leaves anything but UTF-16 as raw bytes, so that a comment in a legacy
// code page survives.
func savedAs(data []byte) encoding.Encoding {
	switch {
	case bytes.HasPrefix(data, []byte{0xff, 0xfe}):
		return unicode.UTF16(unicode.LittleEndian, unicode.UseBOM)
	case bytes.HasPrefix(data, []byte{0xfe, 0xff}):
		return unicode.UTF16(unicode.BigEndian, unicode.UseBOM)
	}
	return encoding.Nop
}

var tableHeader = regexp.MustCompile(`^\s*\[`)

// withNumber changes a key where it stands, or else where it is commented out,
// or else adds it to its section.
func withNumber(text string, index lineIndex, section string, n Number) string {
	newline := "\n"
	if strings.Contains(text, "\r\n") {
		newline = "\r\n"
	}
	value := strconv.FormatFloat(n.Value, 'f', -1, 64)
	entry := n.Key + " = " + value
	assignment := `(["']?\b` + regexp.QuoteMeta(n.Key) + `["']?\s*=\s*)[^\s,#}]+`
	lines := strings.SplitAfter(text, "\n")
	if at := index[join(section, n.Key)] - 1; at >= 0 {
		found := regexp.MustCompile(`(?i)` + assignment).FindStringSubmatchIndex(lines[at])
		if found != nil {
			lines[at] = lines[at][:found[3]] + value + lines[at][found[1]:]
		}
		return strings.Join(lines, "")
	}

	start := index[section] - 1
	if start < 0 {
		return ended(text, newline) + newline + "[" + section + "]" + newline + entry + newline
	}
	opening := lines[start]
	switch code, _, _ := strings.Cut(opening, "#"); {
	case tableHeader.MatchString(opening):
		commented := regexp.MustCompile(`(?i)^(\s*)#\s*` + assignment + `(\s*(#.*)?\s*)$`)
		for at := start + 1; at < len(lines) && !tableHeader.MatchString(lines[at]); at++ {
			if commented.MatchString(lines[at]) {
				lines[at] = commented.ReplaceAllString(lines[at], "${1}${2}"+value+"${3}")
				return strings.Join(lines, "")
			}
		}
		lines[start] = ended(opening, newline) + entry + newline
	case strings.Contains(code, "{"):
		lines[start] = strings.Replace(opening, "{", "{ "+entry+",", 1)
	default:
		mark := opening[:len(opening)-len(strings.TrimPrefix(opening, "\ufeff"))]
		lines = slices.Replace(lines, start, start+1, fmt.Sprint(mark, section, ".", entry, newline), opening[len(mark):])
	}
	return strings.Join(lines, "")
}

func ended(text, newline string) string {
	if strings.HasSuffix(text, "\n") {
		return text
	}
	return text + newline
}
