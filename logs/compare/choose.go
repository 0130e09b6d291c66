package compare

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"falconer/core/view"
	"falconer/logs"
)

// EveryDay is the [Choice.Day] that takes runs of any date, or of none.
const EveryDay = "all"

// Choice says which runs to compare. With nothing chosen they are those of the latest run's day.
type Choice struct {
	// Runs are words for Resolve, or ranges of numbers such as 12-30.
	Runs    []string
	Resolve func(dir, run string) (path string, err error)
	// Day is a date such as 2027-01-02, or EveryDay.
	Day     string
	Mission string
	// Zone is where days begin and end.
	Zone *time.Location
}

// candidate is a run that may be chosen.
type candidate struct {
	logs.Run
	day string // empty when unknown
}

func (c Choice) choose(dir string) (chosen []candidate, scope string, err error) {
	if _, err := time.Parse(time.DateOnly, c.Day); err != nil && c.Day != "" && c.Day != EveryDay {
		return nil, "", fmt.Errorf("%w: --day takes a date such as 2027-01-31, or %s, not %.40q", logs.ErrBadInput, EveryDay, c.Day)
	}
	runs, err := logs.List(dir)
	if err != nil {
		return nil, "", err
	}
	for _, run := range runs {
		chosen = append(chosen, candidate{Run: run})
	}
	c.date(chosen)
	scope = "All runs"
	if len(c.Runs) > 0 {
		scope = "The named runs"
		if chosen, err = c.named(dir, chosen); err != nil {
			return nil, "", err
		}
	}
	if len(chosen) == 0 {
		return nil, "", fmt.Errorf("%w: none has been recorded yet", logs.ErrNoRun)
	}
	if c.Day == "" && c.Mission == "" && len(c.Runs) == 0 {
		c.Day = latestDay(chosen)
		if c.Day == "" {
			return sinceLastDate(chosen)
		}
	}
	if c.Day != "" && c.Day != EveryDay {
		scope += fmt.Sprintf(" of %s (%s)", c.Day, c.zoneName())
		chosen = slices.DeleteFunc(chosen, func(run candidate) bool { return run.day != c.Day })
	}
	if c.Mission != "" {
		scope += fmt.Sprintf(" with the mission %.60q", c.Mission)
		chosen = slices.DeleteFunc(chosen, func(run candidate) bool { return !strings.EqualFold(run.Mission, c.Mission) })
	}
	if len(chosen) == 0 {
		_, asked, _ := strings.Cut(scope, "runs")
		return nil, "", fmt.Errorf("%w%s; logs list shows what there is", logs.ErrNoRun, asked)
	}
	return chosen, scope, nil
}

func (c Choice) zoneName() string {
	day, _ := time.ParseInLocation(time.DateOnly, c.Day, c.Zone) // it was checked
	return day.Format("MST")
}

func (c Choice) dayOf(run logs.Run) string {
	if !run.ClockTrusted {
		return ""
	}
	return run.Start.In(c.Zone).Format(time.DateOnly)
}

// date gives each run its day. Runs are numbered in order, so one with no true
// time between two runs of a day is of that day too.
func (c Choice) date(runs []candidate) {
	dated := -1
	for i := range runs {
		day := c.dayOf(runs[i].Run)
		if day == "" {
			continue
		}
		if dated >= 0 && runs[dated].day == day {
			for between := dated + 1; between < i; between++ {
				runs[between].day = day
			}
		}
		runs[i].day, dated = day, i
	}
}

// latestDay returns the day of the last run that says what it is, and gives it to
// any after that: those that are unreadable, or were cut before their first record.
func latestDay(runs []candidate) string {
	for i, run := range slices.Backward(runs) {
		if run.Format != 0 {
			for after := i + 1; after < len(runs); after++ {
				runs[after].day = run.day
			}
			return run.day
		}
	}
	return ""
}

func sinceLastDate(runs []candidate) (chosen []candidate, scope string, err error) {
	for i, run := range slices.Backward(runs) {
		if run.day != "" {
			return runs[i+1:], "The runs after " + run.Name + ", which have no true time", nil
		}
	}
	return runs, "All runs, which have no true time", nil
}

// named returns the runs that the words name, each once.
func (c Choice) named(dir string, folder []candidate) ([]candidate, error) {
	var chosen []candidate
	for _, word := range c.Runs {
		found, err := c.find(dir, word, folder)
		if err != nil {
			return nil, err
		}
		for _, run := range found {
			// A copy of a run has its identity, whatever its name.
			repeated := func(old candidate) bool {
				return old.Path == run.Path || run.ClockTrusted && old.Identity == run.Identity && old.DurationS == run.DurationS
			}
			if !slices.ContainsFunc(chosen, repeated) {
				chosen = append(chosen, run)
			}
		}
	}
	return chosen, nil
}

func (c Choice) find(dir, word string, folder []candidate) ([]candidate, error) {
	first, last, _ := strings.Cut(word, "-")
	from, fromErr := strconv.ParseUint(first, 10, 64)
	to, toErr := strconv.ParseUint(last, 10, 64)
	if fromErr == nil && toErr == nil {
		found := slices.DeleteFunc(slices.Clone(folder), func(run candidate) bool {
			number, numbered := numberOf(run.Name)
			return !numbered || number < from || number > to
		})
		if len(found) == 0 {
			return nil, fmt.Errorf("%w with a number from %d to %d", logs.ErrNoRun, from, to)
		}
		return found, nil
	}
	path, err := c.Resolve(dir, word)
	if err != nil {
		return nil, err
	}
	if at := slices.IndexFunc(folder, func(run candidate) bool { return run.Path == path }); at >= 0 {
		return folder[at : at+1], nil
	}
	log, err := logs.Open(path)
	if err != nil {
		return nil, err
	}
	defer log.Close()
	if log.Tlog {
		return nil, fmt.Errorf("%w: %s is a telemetry log, which has no mission to compare", logs.ErrBadInput, path)
	}
	run := candidate{Run: log.Run, day: c.dayOf(log.Run)}
	run.Name = view.Plain(word) // its number may be another run's here
	return []candidate{run}, nil
}

// numberOf gives no number to a file from elsewhere, which is named by its path.
func numberOf(name string) (number uint64, numbered bool) {
	number, numbered = logs.Number(name)
	return number, numbered && !strings.HasSuffix(name, logs.Extension)
}
