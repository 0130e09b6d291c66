package tui

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"falconer/core/view"
	"falconer/logs"
	"falconer/tui/screen"
)

// askExport handles the export key. It takes the run at the cursor of the logs
// in any format, and elsewhere the current or latest as CSV.
func (m *model) askExport() {
	export := &m.archive.export
	run, chosen := m.state.ChosenRun()
	switch {
	case export.busy():
		question := screen.Prompt{Kind: screen.Confirmation, Title: "CANCEL EXPORT?", Question: "It will leave no file."}
		m.askAside(question, func(string) { export.stop() })
	case chosen:
		question := screen.Prompt{Kind: screen.Choice, Title: "EXPORT", Question: run.Name + " as:", Options: logs.Formats()}
		m.askAside(question, func(format string) { m.startExport(run.Name, format) })
	default:
		m.afterBurst(func() { m.startExport(cmp.Or(m.state.Snapshot.Run, logs.Latest), "csv") })
	}
}

func (m *model) startExport(run, format string) {
	a := m.archive
	a.exporting = run + " as " + format
	options := logs.Options{Format: format, Progress: a.export.progress}
	a.export.start(a.ctx, m.outbox.wake, func(ctx context.Context) (screen.Notice, error) { return a.write(ctx, run, options) })
}

// write exports a run, and says where to.
func (a *archive) write(ctx context.Context, run string, options logs.Options) (screen.Notice, error) {
	path, err := logs.Resolve(a.runsDir, run)
	if err != nil {
		return screen.Notice{}, err
	}
	run = strings.TrimSuffix(filepath.Base(path), logs.Extension)
	name, fetched, kind, text := run+"."+options.Format, "run."+options.Format, "file", "The file is"
	if options.Format == "csv" {
		name, fetched, kind, text = run, "run.zip", "folder", "CSV files are in"
	} else if err := os.MkdirAll(a.exportDir, 0o777); err != nil {
		return screen.Notice{}, err
	}
	destination, err := filepath.Abs(filepath.Join(a.exportDir, name))
	if err != nil {
		return screen.Notice{}, err
	}
	if _, err := logs.ExportTo(ctx, path, destination, options); err != nil {
		return screen.Notice{}, err
	}
	notice := screen.Notice{Title: "EXPORTED", Text: text, Verbatim: []string{destination}}
	if a.link != nil {
		fetch := fmt.Sprintf("%s logs export %s --format %s --out - > %s", a.link.Login, run, options.Format, fetched)
		notice.Text = "The " + kind + " on the station, and the command that fetches it:"
		notice.Verbatim = append(notice.Verbatim, fetch)
	}
	return notice, nil
}

// followExport shows the progress, and then the outcome until a key clears it.
func (m *model) followExport() {
	a := m.archive
	result, ended := a.export.finished()
	m.state.Task = nil
	if a.export.busy() {
		m.state.Task = &screen.Task{Title: "EXPORTING", Text: a.exporting, Percent: int(a.export.percent.Load()), CancelKey: "e"}
		m.enliven()
	}
	switch {
	case !ended:
		return
	case errors.Is(result.err, context.Canceled):
		result.value = screen.Notice{Title: "CANCELLED", Text: "the export left no file"}
	case result.err != nil:
		result.value = screen.Notice{Failed: true, Title: "EXPORT FAILED", Text: result.err.Error()}
	}
	m.state.Notice, m.noticeEnds = &result.value, time.Time{}
}

// finishExport waits for an export that outlasts the screen, and says what became of it.
func (a *archive) finishExport(say func(line string)) error {
	if !a.export.busy() {
		return nil
	}
	say("Finishing the export of " + view.Plain(a.exporting) + ".")
	notice, err := a.export.await()
	switch {
	case errors.Is(err, context.Canceled):
		say("It was cancelled, and left no file.")
	case err != nil:
		return fmt.Errorf("the export failed: %w", err)
	default:
		say(notice.Text)
		for _, line := range notice.Verbatim {
			say(view.Plain(line))
		}
	}
	return nil
}
