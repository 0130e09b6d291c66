package tui

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"falconer/logs"
	"falconer/tui/screen"
)

// listPeriod is how often the open logs page reads the folder again.
const listPeriod = 3 * time.Second

// archive is a console's dealings with the run logs, all of them in the background.
type archive struct {
	ctx                context.Context
	runsDir, exportDir string
	link               *Link

	list     chore[[]logs.Run]
	listedAt time.Time

	summary    chore[*logs.Summary]
	summarized summaryKey // of the summary that is shown, or being read

	review    chore[string]
	export    chore[screen.Notice]
	exporting string

	load   chore[*Reel]
	seek   chore[still]
	player *player   // nil unless a replay is open or opening
	leftAt time.Time // when a key last closed one
}

// summaryKey changes when a run's summary is worth reading again.
type summaryKey struct {
	name, outcome string
	unfinished    bool
}

func newArchive(ctx context.Context, options Options, link *Link) *archive {
	return &archive{ctx: ctx, runsDir: options.RunsDir, exportDir: options.ExportDir, link: link}
}

// close gives up reading and waits for what is being written, telling the operator of an export.
func (a *archive) close(say func(line string)) error {
	a.list.abandon()
	a.summary.abandon()
	a.seek.abandon()
	a.load.stop()
	if reel, _ := a.load.await(); reel != nil {
		reel.Close()
	}
	a.closePlayer()
	_, unsaved := a.review.await()
	if unsaved != nil {
		unsaved = fmt.Errorf("the verdict was not saved: %w", unsaved)
	}
	return errors.Join(unsaved, a.finishExport(say))
}

// followArchive takes in what the background has done, and gives it more to do.
func (m *model) followArchive() {
	m.followExport()
	m.followReview()
	m.followList()
	m.followSummary()
	m.followReplay()
}

// enliven keeps frames coming at the full rate, although the vehicle is parked.
func (m *model) enliven() { m.frames.stirredAt = m.now }

func (m *model) followList() {
	a, s := m.archive, &m.state
	if result, ended := a.list.finished(); ended {
		slices.Reverse(result.value)
		*s = s.Relisted(result.value)
		s.Runs.Problem = problem(result.err)
		m.frames.owed = true
	}
	if s.Page == screen.Logs && s.Replay == nil && !a.list.busy() && m.now.Sub(a.listedAt) >= listPeriod {
		a.listedAt = m.now
		a.list.start(a.ctx, m.outbox.wake, func(context.Context) ([]logs.Run, error) { return logs.List(a.runsDir) })
	}
}

func problem(err error) string {
	if err == nil {
		return ""
	}
	return err.Error()
}

func (m *model) followSummary() {
	a, runs := m.archive, &m.state.Runs
	switch result, ended := a.summary.finished(); {
	case !ended:
	case errors.Is(result.err, context.Canceled):
		a.summarized = summaryKey{}
	default:
		runs.Story = screen.Story{Run: a.summarized.name, Summary: result.value, Problem: problem(result.err)}
		m.frames.owed = true
	}
	run, chosen := m.state.ChosenRun()
	switch key := (summaryKey{run.Name, run.Outcome, run.Unfinished}); {
	case !chosen || key != a.summarized && a.summary.busy():
		a.summary.stop()
	case key != a.summarized && run.Problem == "":
		a.summarized = key
		a.summary.start(a.ctx, m.outbox.wake, func(ctx context.Context) (*logs.Summary, error) { return a.summarize(ctx, run.Name) })
	}
}

func (a *archive) summarize(ctx context.Context, run string) (*logs.Summary, error) {
	path, err := logs.Resolve(a.runsDir, run)
	if err != nil {
		return nil, err
	}
	log, err := logs.Open(path)
	if err != nil {
		return nil, err
	}
	defer log.Close()
	summary, err := log.Summarize(ctx)
	return &summary, err
}

// askReview asks for a run's verdict and then its note, and saves both.
func (m *model) askReview(run logs.Run) {
	const keep = "as it is"
	options := []string{string(logs.Success), string(logs.Failure), string(logs.Void), "none", keep}
	m.askAside(screen.Prompt{Kind: screen.Choice, Title: "VERDICT", Question: run.Name + ":", Options: options}, func(word string) {
		m.askAside(screen.Prompt{Kind: screen.Remark, Title: "NOTE", Question: run.Name + ":", Typed: run.Note}, func(note string) {
			m.saveReview(run.Name, func(review *logs.Review) {
				if word != keep {
					review.Verdict, _ = logs.ParseVerdict(word) // each option is one
				}
				if note != run.Note {
					review.Note = note
				}
			})
		})
	})
}

func (m *model) saveReview(run string, change func(*logs.Review)) {
	a := m.archive
	if a.review.busy() {
		m.notify(screen.Notice{Failed: true, Title: "NOT SAVED", Text: "the disk is still busy with the last verdict"})
		return
	}
	a.review.start(a.ctx, m.outbox.wake, func(context.Context) (string, error) {
		path, err := logs.Resolve(a.runsDir, run)
		if err == nil {
			_, err = logs.Revise(path, change)
		}
		return run, err
	})
}

func (m *model) followReview() {
	switch result, ended := m.archive.review.finished(); {
	case !ended:
	case result.err != nil:
		m.notify(screen.Notice{Failed: true, Title: "NOT SAVED", Text: result.err.Error()})
	default:
		m.notify(screen.Notice{Title: "SAVED", Text: "the verdict and note of " + result.value})
		m.archive.listedAt = time.Time{}
	}
}
