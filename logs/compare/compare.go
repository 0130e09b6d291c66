// Package compare sets runs side by side: their success rates, times and
// errors, by mission and by the settings that differed.
package compare

import (
	"cmp"
	"context"
	"math"
	"os"
	"runtime"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"falconer/core/view"
	"falconer/logs"
)

// errorSource says whose the times and errors are. A log holds no true state, even from the simulator.
const errorSource = "station estimate"

// Comparison is the whole table.
type Comparison struct {
	Scope       string    `json:"scope"` // which runs were chosen, in words
	ErrorSource string    `json:"error_source"`
	Groups      []Group   `json:"groups"`
	LeftOut     []LeftOut `json:"left_out"`
}

// Kind is what two runs must share to stand in one table.
type Kind struct {
	Mission   string `json:"mission"`
	Vehicle   string `json:"vehicle"`
	Simulated bool   `json:"simulated"`
}

// Group is the runs of one kind that had the same settings.
type Group struct {
	Kind
	// Settings are those that differ among the groups of this kind.
	Settings  []Setting `json:"settings"`
	Trials    int       `json:"trials"`
	Successes int       `json:"successes"`
	Void      int       `json:"void"` // left out of Trials
	// Rate is nil when every run is void.
	Rate    *Rate             `json:"success_rate"`
	Metrics map[string]Spread `json:"metrics"`
	Runs    []Run             `json:"runs"` // void ones too
}

// Setting is a key and its value in words.
type Setting struct {
	Key   string `json:"key"`
	Value string `json:"value"`
}

// Rate is a share of successes with its 95% Wilson score interval.
type Rate struct {
	Value float64 `json:"value"`
	Low   float64 `json:"low"`
	High  float64 `json:"high"`
}

// Spread is a metric over the runs that measured it.
type Spread struct {
	Runs int      `json:"runs"`
	Mean float64  `json:"mean"`
	SD   *float64 `json:"sd"` // of the sample; nil for one run
}

// Run is one run of a group.
type Run struct {
	Name    string             `json:"name"`
	Result  logs.Verdict       `json:"result"`
	Outcome string             `json:"outcome"`
	Verdict logs.Verdict       `json:"verdict"`
	Metrics map[string]float64 `json:"metrics"`

	kind     Kind
	settings settings
	omission string // why it is in no group
}

// LeftOut is a chosen run that counts toward no rate.
type LeftOut struct {
	Name   string `json:"name"`
	Reason string `json:"reason"`
}

// Runs compares the chosen runs of a folder.
func Runs(ctx context.Context, dir string, choice Choice) (Comparison, error) {
	chosen, scope, err := choice.choose(dir)
	if err != nil {
		return Comparison{}, err
	}
	runs := make([]Run, len(chosen))
	var readers errgroup.Group
	readers.SetLimit(max(runtime.GOMAXPROCS(0)-1, 1)) // over SSH this is the station, whose loop needs a core
	for i, run := range chosen {
		readers.Go(func() error {
			var err error
			if runs[i], err = read(ctx, run.Path); err != nil {
				runs[i] = Run{omission: "unreadable: " + view.Plain(err.Error())}
			}
			runs[i].Name = run.Name
			return context.Cause(ctx)
		})
	}
	if err := readers.Wait(); err != nil {
		return Comparison{}, err
	}
	return tabulate(scope, runs), nil
}

func read(ctx context.Context, path string) (Run, error) {
	log, err := logs.Open(path)
	if err != nil {
		return Run{}, err
	}
	defer log.Close()
	run := Run{
		Result: log.Result(), Outcome: log.Outcome, Verdict: log.Verdict, Metrics: map[string]float64{},
		kind: Kind{Mission: log.Mission, Vehicle: log.Vehicle, Simulated: log.Simulated},
	}
	switch {
	case run.Result != "":
	case log.Format == 0:
		run.omission = "nothing was written"
		return run, nil
	case log.Mission == "" || log.Mission == view.MissionManual || log.Mission == logs.MissionByHand:
		run.omission = "no mission and no verdict"
		return run, nil
	case log.Unfinished && growing(path):
		run.omission = "still under way"
		return run, nil
	default:
		run.Result = logs.Failure // a crash may well be what cut the log
	}
	measures, err := log.Measure(ctx)
	if err != nil {
		return Run{}, err
	}
	for metric, value := range measures.Values {
		run.Metrics[metric.Name] = value
	}
	run.settings, err = settingsOf(log, measures)
	return run, err
}

// growing reports whether a file was written as lately as a run being recorded is.
func growing(path string) bool {
	const lately = 2 * time.Second
	info, err := os.Stat(path)
	return err == nil && time.Since(info.ModTime()).Abs() < lately
}

func tabulate(scope string, runs []Run) Comparison {
	c := Comparison{Scope: scope, ErrorSource: errorSource, Groups: []Group{}, LeftOut: []LeftOut{}}
	var kinds []Kind
	ofKind := map[Kind][]Run{}
	for _, run := range runs {
		if run.omission != "" || run.Result == logs.Void {
			c.LeftOut = append(c.LeftOut, LeftOut{Name: run.Name, Reason: cmp.Or(run.omission, string(logs.Void))})
		}
		if run.omission != "" {
			continue
		}
		if ofKind[run.kind] == nil {
			kinds = append(kinds, run.kind)
		}
		ofKind[run.kind] = append(ofKind[run.kind], run)
	}
	slices.SortStableFunc(kinds, func(a, b Kind) int { return cmp.Compare(a.Mission, b.Mission) })
	for _, kind := range kinds {
		c.Groups = append(c.Groups, groupsOf(ofKind[kind])...)
	}
	return c
}

// groupsOf splits runs of one kind by their settings, in the order first flown.
func groupsOf(runs []Run) []Group {
	var groups []Group
	keys := differing(runs)
	for _, run := range runs {
		shown := make([]Setting, len(keys))
		for i, key := range keys {
			shown[i] = Setting{Key: key, Value: run.settings.get(key)}
		}
		at := slices.IndexFunc(groups, func(g Group) bool { return slices.Equal(g.Settings, shown) })
		if at < 0 {
			at, groups = len(groups), append(groups, Group{Kind: run.kind, Settings: shown})
		}
		groups[at].Runs = append(groups[at].Runs, run)
	}
	for i := range groups {
		groups[i].count()
	}
	return groups
}

func (g *Group) count() {
	samples := map[string][]float64{}
	for _, run := range g.Runs {
		if run.Result == logs.Void {
			g.Void++
			continue
		}
		g.Trials++
		if run.Result == logs.Success {
			g.Successes++
		}
		for name, value := range run.Metrics {
			samples[name] = append(samples[name], value)
		}
	}
	if g.Trials > 0 {
		g.Rate = new(wilson(g.Successes, g.Trials))
	}
	g.Metrics = map[string]Spread{}
	for name, values := range samples {
		g.Metrics[name] = spreadOf(values)
	}
}

func wilson(successes, trials int) Rate {
	const z = 1.959964 // for 95%
	n := float64(trials)
	share := float64(successes) / n
	centre := (share + z*z/(2*n)) / (1 + z*z/n)
	reach := z * math.Sqrt(share*(1-share)/n+z*z/(4*n*n)) / (1 + z*z/n)
	rate := Rate{Value: share, Low: centre - reach, High: centre + reach}
	switch successes { // exact, whatever the rounding
	case 0:
		rate.Low = 0
	case trials:
		rate.High = 1
	}
	return rate
}

func spreadOf(values []float64) Spread {
	spread, n := Spread{Runs: len(values)}, float64(len(values))
	for _, value := range values {
		spread.Mean += value / n
	}
	if len(values) > 1 {
		variance := 0.0
		for _, value := range values {
			variance += (value - spread.Mean) * (value - spread.Mean) / (n - 1)
		}
		spread.SD = new(math.Sqrt(variance))
	}
	return spread
}
