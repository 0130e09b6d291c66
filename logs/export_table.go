package logs

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"slices"
	"time"

	"falconer/logs/internal/cell"
)

// table is a CSV file being written. Its first column is the time.
type table struct {
	out *bufio.Writer
	row []byte
}

func newTable(out io.Writer, columns []string) (*table, error) {
	t := &table{out: bufio.NewWriterSize(out, 32<<10)}
	header := []byte(timeColumn)
	for _, column := range columns {
		header = cell.AppendText(append(header, ','), []byte(column))
	}
	return t, t.end(header)
}

// begin returns a row that holds the time.
func (t *table) begin(at time.Duration) []byte {
	return cell.AppendMillionths(t.row[:0], at.Microseconds())
}

func (t *table) end(row []byte) error {
	row = append(row, '\n')
	t.row = row // its memory serves the next
	_, err := t.out.Write(t.row)
	return err
}

// columns are those of a log's own schema, so that a log exports whole
// whichever build wrote it.
type columns []string

// columnsOf returns a JSON schema's properties in the order written.
func columnsOf(schema []byte) (columns, error) {
	var parsed struct {
		Properties json.RawMessage `json:"properties"`
	}
	if err := json.Unmarshal(schema, &parsed); err != nil {
		return nil, damaged(err)
	}
	decoder := json.NewDecoder(bytes.NewReader(parsed.Properties))
	if opening, _ := decoder.Token(); opening != json.Delim('{') {
		return nil, damaged(errors.New("a schema with no properties"))
	}
	var names columns
	for decoder.More() {
		key, err := decoder.Token()
		if err != nil {
			return nil, damaged(err)
		}
		name, _ := key.(string) // an object's keys are strings
		names = append(names, name)
		if err := decoder.Decode(new(json.RawMessage)); err != nil {
			return nil, damaged(err)
		}
	}
	return names, nil
}

// appendCells adds a cell for each column, each after a comma. Messages follow
// their schema's order, and numbers are copied without being parsed.
func (c columns) appendCells(row, message []byte) ([]byte, error) {
	err := eachMember(message, func(name, value []byte) bool {
		skipped := slices.IndexFunc(c, func(column string) bool { return column == string(name) })
		if skipped < 0 {
			return false
		}
		row, c = appendCommas(row, skipped+1), c[skipped+1:]
		if value[0] != '"' {
			row = append(row, value...)
			return true
		}
		text, err := unquote(value)
		row = cell.AppendText(row, text)
		return err == nil
	})
	return appendCommas(row, len(c)), err
}

func appendCommas(row []byte, count int) []byte {
	for range count {
		row = append(row, ',')
	}
	return row
}
