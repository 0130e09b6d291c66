package logs

import (
	"bufio"
	"bytes"
	"encoding/csv"
	"encoding/json"
	"errors"
	"io"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/foxglove/mcap/go/mcap"

	"falconer/core/view"
)

var errMessage = damaged(errors.New("a message that does not fit its schema"))

// table writes one stream as CSV. Its columns are those of the log's own
// schema, so a log exports whole whichever build wrote it.
type table struct {
	csv     *csv.Writer
	start   time.Time
	columns []string // after the time
	row     []string
}

func newTable(out io.Writer, columns []string, start time.Time) (*table, error) {
	t := &table{csv: csv.NewWriter(bufio.NewWriterSize(out, 16<<10)), start: start, columns: columns, row: []string{timeColumn}}
	for _, column := range columns {
		t.row = append(t.row, inert(column))
	}
	return t, t.csv.Write(t.row)
}

// columnsOf returns a JSON schema's properties in the order written.
func columnsOf(schema []byte) ([]string, error) {
	var parsed struct {
		Properties json.RawMessage `json:"properties"`
	}
	if err := json.Unmarshal(schema, &parsed); err != nil {
		return nil, err
	}
	decoder := json.NewDecoder(bytes.NewReader(parsed.Properties))
	if opening, _ := decoder.Token(); opening != json.Delim('{') {
		return nil, errors.New("a schema with no properties")
	}
	var columns []string
	for decoder.More() {
		key, err := decoder.Token()
		if err != nil {
			return nil, err
		}
		name, _ := key.(string) // an object's keys are strings
		columns = append(columns, name)
		if err := decoder.Decode(new(json.RawMessage)); err != nil {
			return nil, err
		}
	}
	return columns, nil
}

func (t *table) add(message *mcap.Message) error {
	clear(t.row)
	if !t.fill(string(message.Data)) {
		return errMessage
	}
	elapsed := time.Duration(int64(message.LogTime) - t.start.UnixNano())
	t.row[0] = strconv.FormatFloat(float64(elapsed.Microseconds())/1e6, 'f', -1, 64)
	return t.csv.Write(t.row)
}

// fill spreads a message over the row. Messages are flat, have no spaces and
// follow their schema's order, which lets numbers be copied without parsing:
// several times faster than encoding/json.
func (t *table) fill(message string) bool {
	rest, opened := strings.CutPrefix(message, "{")
	rest, closed := strings.CutSuffix(rest, "}")
	if !opened || !closed {
		return false
	}
	for column := 0; rest != ""; column++ {
		key, value, found := strings.Cut(rest, ":")
		if !found || len(key) < len(`""`) {
			return false
		}
		skipped := slices.Index(t.columns[column:], key[1:len(key)-1])
		if skipped < 0 {
			return false
		}
		column += skipped
		if t.row[1+column], rest, found = cutCell(value); !found {
			return false
		}
	}
	return true
}

// cutCell takes one JSON value and its comma off the front of text.
func cutCell(text string) (cell, rest string, ok bool) {
	if !strings.HasPrefix(text, `"`) {
		cell, rest, _ = strings.Cut(text, ",")
		return cell, rest, cell == "true" || cell == "false" || numeric(cell)
	}
	escaped := false
	for end := 1; end < len(text); end++ {
		switch text[end] {
		case '\\':
			escaped = true
			end++
		case '"':
			cell, ok = text[1:end], true
			if escaped {
				cell, ok = unescape(text[:end+1])
			}
			return inert(cell), strings.TrimPrefix(text[end+1:], ","), ok
		}
	}
	return "", "", false
}

func unescape(quoted string) (text string, ok bool) {
	err := json.Unmarshal([]byte(quoted), &text)
	return text, err == nil
}

func numeric(cell string) bool {
	for i := range len(cell) {
		if c := cell[i]; (c < '0' || c > '9') && c != '.' && c != '-' && c != 'e' && c != '+' {
			return false
		}
	}
	return cell != ""
}

// inert keeps a terminal or a spreadsheet from acting on text. A leading
// apostrophe is the spreadsheets' own mark for "not a formula".
func inert(text string) string {
	if text = view.Plain(text); text != "" && strings.IndexByte("=+-@", text[0]) >= 0 {
		return "'" + text
	}
	return text
}

func (t *table) flush() error {
	t.csv.Flush()
	return t.csv.Error()
}
