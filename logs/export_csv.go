package logs

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"slices"
	"time"

	"falconer/drivers/mavlink/wire"
	"falconer/logs/internal/cell"
	"falconer/logs/tlog"
)

const (
	// runTopic names the table of one row that describes the run.
	runTopic   = "run"
	unixColumn = "unix_s"
)

// creator returns where a CSV file goes, or nil to skip it.
type creator func(name string) (io.Writer, error)

func (e *export) writeCSV(ctx context.Context, out io.Writer) error {
	if e.RateHz != 0 {
		return e.writeResampled(ctx, out)
	}
	return e.writeZip(ctx, out, zipMemoryBytes)
}

// tableSet is the files of one pass.
type tableSet struct {
	create creator
	names  []string
	tables []*table
}

// add starts a stream's table. It returns nil for one that is skipped.
func (s *tableSet) add(topic string, columns []string) (*table, error) {
	name := safeName(topic) + ".csv"
	if slices.Contains(s.names, name) {
		return nil, damaged(fmt.Errorf("stream %q is repeated", topic))
	}
	s.names = append(s.names, name)
	out, err := s.create(name)
	if err != nil || out == nil {
		return nil, err
	}
	t, err := newTable(out, columns)
	s.tables = append(s.tables, t)
	return t, err
}

// writeTables makes one pass, and writes a file for each stream or type of message.
func (e *export) writeTables(ctx context.Context, r *router, create creator) error {
	set := &tableSet{create: create}
	var err error
	if e.MAVLink {
		err = e.scanTypes(ctx, r, func(layout *wire.Layout) (frameHandler, error) { return e.addTypeTable(set, layout) })
	} else if err = e.addRunTable(set); err == nil {
		err = e.scanStreams(ctx, r, set.addStream)
	}
	if err == nil && len(set.names) == 0 {
		return errNothing
	}
	for _, t := range set.tables {
		err = cmp.Or(err, t.out.Flush())
	}
	return err
}

func (s *tableSet) addStream(c *channel) (handler, error) {
	if c.schema == nil {
		return nil, nil
	}
	columns, err := columnsOf(c.schema)
	if err != nil {
		return nil, err
	}
	t, err := s.add(c.topic, columns)
	if t == nil {
		return nil, err
	}
	return func(r *record) error {
		row, err := columns.appendCells(t.begin(r.at), r.data)
		if err != nil {
			return err
		}
		return t.end(row)
	}, err
}

func (e *export) addTypeTable(set *tableSet, layout *wire.Layout) (frameHandler, error) {
	columns := []string{unixColumn, "system", "component"}
	for _, column := range layout.Columns {
		columns = append(columns, column.Name)
	}
	t, err := set.add(layout.Name, columns)
	if t == nil {
		return nil, err
	}
	return func(at time.Duration, f *tlog.Frame) error {
		return t.end(f.AppendCSV(e.appendDate(t.begin(at), at)))
	}, err
}

// appendDate adds the cell of unixColumn, which is empty if no clock was set.
func (l *Log) appendDate(row []byte, at time.Duration) []byte {
	row = append(row, ',')
	if !l.ClockTrusted {
		return row
	}
	return cell.AppendMillionths(row, l.Start.UnixMicro()+at.Microseconds())
}

func (e *export) addRunTable(set *tableSet) error {
	if !e.chose(runTopic) {
		return nil
	}
	t, err := set.add(runTopic, []string{
		"run", unixColumn, "start", "time_source", "mission", "vehicle", "simulated", "build",
		"duration_s", "unfinished", "outcome", "verdict", "note",
	})
	if t == nil || err != nil {
		return err
	}
	row := e.appendDate(cell.AppendText(append(t.begin(0), ','), []byte(e.Name)), 0)
	for _, text := range []string{
		e.Start.Format(time.RFC3339Nano), string(e.TimeSource), e.Mission, e.Vehicle, fmt.Sprint(e.Simulated), e.Build,
		fmt.Sprint(e.DurationS), fmt.Sprint(e.Unfinished), e.Outcome, string(e.Verdict), e.Note,
	} {
		row = cell.AppendText(append(row, ','), []byte(text))
	}
	return t.end(row)
}
