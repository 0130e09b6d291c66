package logs

import (
	"context"
	"sort"
	"time"

	"falconer/core/geom"
	"falconer/core/view"
)

const (
	bookmarkPeriod = 5 * time.Second
	// lookBack is the length of the console's plot of the gripper's current.
	lookBack = 20 * time.Second
)

// Replay gives the console's snapshot at any moment of a run. It is safe for
// concurrent use, until its log is closed.
type Replay struct {
	// Summary has the phases and marks to jump to, and no MAVLink counts.
	Summary
	log       *Log
	channels  [maxChannels]*channel
	bookmarks []bookmark
}

// bookmark is the scene just before a record.
type bookmark struct {
	at     time.Duration
	offset int64
	scene  scene
}

// Replay indexes the log in one quick pass, which needs no summary in the file
// and so suits a cut log too. Progress may be nil.
func (l *Log) Replay(ctx context.Context, progress func(fraction float64)) (*Replay, error) {
	summarizer, current, next := l.newSummarizer(), &scene{stationTimeS: l.StationTimeS}, bookmarkPeriod
	replay := &Replay{log: l, bookmarks: []bookmark{{offset: l.body, scene: current.clone()}}}
	keepBookmark := watch(func(r *record) {
		if due(&next, r.at, bookmarkPeriod) {
			replay.bookmarks = append(replay.bookmarks, bookmark{at: r.at, offset: r.offset, scene: current.clone()})
		}
	})
	r := &router{progress: progress, metadata: missionInto(&summarizer.MissionText)}
	r.subscribe = subscriberOf(func(c *channel) handler { return join(keepBookmark, summarizer.handler(c), current.handler(c)) })
	if err := l.scan(ctx, r); err != nil {
		return nil, err
	}
	replay.Summary, replay.channels = summarizer.finish(), r.channels
	return replay, nil
}

// At returns the snapshot at a time from the log's first record, or at its nearer end.
func (p *Replay) At(ctx context.Context, at time.Duration) (*view.Snapshot, error) {
	at = max(min(at, geom.Seconds(p.DurationS)+time.Microsecond), 1) // a span that ends at zero has no end
	from := p.bookmarkBefore(at - lookBack)
	current, recent := from.scene.clone(), newRecent(at)
	err := p.resume(ctx, from, at, func(c *channel) handler {
		return join(current.handler(c), recent.handler(c))
	})
	if err != nil {
		return nil, err
	}
	snapshot := current.snapshot()
	snapshot.TimeS = p.StationTimeS + at.Round(time.Millisecond).Seconds()
	recent.show(snapshot)
	return snapshot, nil
}

// Sweep hands take the snapshot at each multiple of step after from and before
// to, in one pass. These serve plots: they have no inspector, and CurrentA holds
// only the peak since the one before.
func (p *Replay) Sweep(ctx context.Context, from, to, step time.Duration, take func(*view.Snapshot)) error {
	next := max(from, 0).Truncate(step) + step
	if next >= to {
		return nil
	}
	start := p.bookmarkBefore(from)
	current, peakA := start.scene.clone(), 0.0
	catchUp := func(until time.Duration) {
		for ; next < until; next += step {
			snapshot := current.snapshot()
			snapshot.TimeS, snapshot.CurrentA = p.StationTimeS+next.Seconds(), []float64{peakA}
			take(snapshot)
			peakA = 0
		}
	}
	keepUp := watch(func(r *record) { catchUp(r.at) })
	surges := Gripper.Each(func(_ time.Duration, g view.Gripper) { peakA = max(peakA, g.CurrentA) })
	err := p.resume(ctx, start, to, func(c *channel) handler {
		return join(keepUp, current.handler(c), after(from, handlerOf(c, surges)))
	})
	if err == nil {
		catchUp(to)
	}
	return err
}

// bookmarkBefore returns the last bookmark that is not after a time, or else the first.
func (p *Replay) bookmarkBefore(at time.Duration) bookmark {
	later := sort.Search(len(p.bookmarks), func(i int) bool { return p.bookmarks[i].at > at })
	return p.bookmarks[max(later-1, 0)]
}

// resume scans from a bookmark up to a time.
func (p *Replay) resume(ctx context.Context, from bookmark, to time.Duration, choose func(*channel) handler) error {
	r := &router{from: from.offset, span: Span{To: to}, subscribe: subscriberOf(choose)}
	for id, c := range p.channels {
		if c != nil {
			r.channels[id], r.handlers[id] = c, choose(c)
		}
	}
	return p.log.scan(ctx, r)
}
