package logs

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"unicode/utf8"

	"falconer/core/view"
)

const (
	// reviewExtension ends the name of the file beside a log that holds its review.
	reviewExtension = ".review.json"
	reviewFormat    = 1
	maxReviewBytes  = 64 << 10
)

// Verdict is the operator's judgement of a run. It is empty until one is given.
type Verdict string

// The verdicts.
const (
	Success Verdict = "success"
	Failure Verdict = "failure"
	Void    Verdict = "void" // the run does not count
)

// Review is what the operator says of a run afterwards.
type Review struct {
	Verdict Verdict `json:"verdict"`
	Note    string  `json:"note"`
}

type storedReview struct {
	Format int `json:"format"`
	Review
}

func (r Review) plain() Review {
	return Review{Verdict: Verdict(view.Plain(string(r.Verdict))), Note: view.Plain(r.Note)}
}

// ParseVerdict reads a verdict, or "none" for no verdict.
func ParseVerdict(word string) (Verdict, error) {
	switch verdict := Verdict(strings.ToLower(word)); verdict {
	case Success, Failure, Void:
		return verdict, nil
	case "none":
		return "", nil
	}
	return "", badInput("a verdict is success, failure, void or none, not %.40q", word)
}

func reviewPath(logPath string) string {
	return strings.TrimSuffix(logPath, Extension) + reviewExtension
}

// readReview lets the file beside the log overrule what an exported copy carries.
// A bad one keeps nobody from the log, and shows in place of the note.
func (l *Log) readReview() {
	review, err := loadReview(reviewPath(l.Path))
	switch {
	case err == nil:
		l.Review = review
	case !errors.Is(err, fs.ErrNotExist):
		l.Review = Review{Note: err.Error()}.plain()
	}
}

func loadReview(path string) (Review, error) {
	file, err := os.Open(path)
	if err != nil {
		return Review{}, err
	}
	defer func() { _ = file.Close() }() // it was only read
	data, err := io.ReadAll(io.LimitReader(file, maxReviewBytes))
	var stored storedReview
	if err = cmp.Or(err, json.Unmarshal(bytes.TrimPrefix(data, []byte("\uFEFF")), &stored)); err != nil {
		return Review{}, fmt.Errorf("%s is unreadable: %w", filepath.Base(path), err)
	}
	if stored.Format > reviewFormat {
		return Review{}, fmt.Errorf("%s has format %d: use a newer falconer", filepath.Base(path), stored.Format)
	}
	stored.Verdict = Verdict(strings.ToLower(string(stored.Verdict)))
	return stored.plain(), nil
}

// Revise changes a run's review and returns it. The log itself is only read,
// and may be unfinished.
func Revise(path string, change func(*Review)) (Review, error) {
	folder, err := lockFolder(filepath.Dir(path))
	if err != nil {
		return Review{}, err
	}
	defer func() { _ = folder.Close() }()
	log, err := Open(path)
	if err != nil {
		return Review{}, err
	}
	defer log.Close()
	if log.Tlog {
		return Review{}, badInput("%s is a telemetry log; only a run takes a verdict or a note", path)
	}
	if _, err := loadReview(reviewPath(path)); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return Review{}, fmt.Errorf("%w; mend or remove it first", err)
	}
	review := log.Review
	change(&review)
	if utf8.RuneCountInString(review.Note) > view.MaxTextRunes {
		return Review{}, badInput("a note may have %d characters", view.MaxTextRunes)
	}
	review = review.plain()
	err = replaceFile(reviewPath(path), func(out io.Writer) error {
		return json.NewEncoder(out).Encode(storedReview{Format: reviewFormat, Review: review})
	})
	return review, cmp.Or(err, folder.Sync())
}

// Result returns the verdict or, with none, what the outcome says. It is empty
// for a run with no mission or no outcome.
func (r Run) Result() Verdict {
	switch {
	case r.Verdict == Success, r.Verdict == Failure, r.Verdict == Void:
		return r.Verdict
	case r.Outcome == "", r.Outcome == OutcomeByHand, r.Mission == view.MissionManual:
		return ""
	case r.Outcome == view.OutcomeComplete:
		return Success
	}
	return Failure
}
