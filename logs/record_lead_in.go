package logs

import (
	"bytes"
	"cmp"
	"time"

	"falconer/core/device"
	"falconer/core/patch"
	"falconer/core/station"
	"falconer/core/view"
)

// maxLeadInTicks bounds the lead-in however fast ticks come.
const maxLeadInTicks = 2 * int(margin/station.Period)

// leadIn holds the ticks with which a run would begin if it opened now. A
// station keeps it for as long as it is idle, so each tick is only a patch from
// the one before. The zero value is empty.
type leadIn struct {
	ticks []packedTick // oldest first
	// before is what the oldest patch applies to, and after is what the newest gives.
	before, after flatTick
	encoder       *patch.Encoder // nil before the first tick
	decoder       patch.Decoder  // has read the patches that led to before
	scratch       []byte
	err           error
}

type packedTick struct {
	stamp
	patch []byte
}

// flatTick is a tick in the form whose patches are smallest.
type flatTick struct {
	Snapshot view.Snapshot
	News     []view.Message
	Traffic  []flatTraffic
	Turn     turn // its Number is zero if none was noted
}

// flatTraffic has its bytes as text, which a patch takes whole and not one by one.
type flatTraffic struct {
	route
	At    time.Duration
	Bytes string
}

func flatten(t tick) flatTick {
	flat := flatTick{Snapshot: *t.snapshot, News: t.news, Traffic: make([]flatTraffic, len(t.traffic))}
	flat.Snapshot.Messages, flat.Snapshot.CurrentA, flat.Snapshot.Inspector = nil, nil, nil // large, and in no stream
	for i, crossed := range t.traffic {
		flat.Traffic[i] = flatTraffic{route: route{link: crossed.Link, sent: crossed.Sent}, At: crossed.At, Bytes: string(crossed.Bytes)}
	}
	if t.turn != nil {
		flat.Turn = *t.turn
	}
	return flat
}

func (f flatTick) tick(stamp stamp) tick {
	t := tick{stamp: stamp, snapshot: &f.Snapshot, news: f.News}
	for _, crossed := range f.Traffic {
		t.traffic = append(t.traffic, device.Traffic{Link: crossed.link, Sent: crossed.sent, At: crossed.At, Bytes: []byte(crossed.Bytes)})
	}
	if f.Turn.Number != 0 {
		t.turn = &f.Turn
	}
	return t
}

// add keeps a tick. One of a mission empties the lead-in instead: that
// mission's own run has it, and the next run's figures must not count it.
func (l *leadIn) add(t tick) {
	if t.snapshot.Running {
		*l = leadIn{}
		return
	}
	if l.encoder == nil {
		l.encoder = patch.NewEncoder()
	}
	previous := l.after
	l.after = flatten(t)
	change, err := patch.Append(l.encoder, l.scratch[:0], &previous, &l.after)
	l.scratch, l.err = change, cmp.Or(l.err, err)
	l.ticks = append(l.ticks, packedTick{stamp: t.stamp, patch: bytes.Clone(change)})
}

// forget drops the ticks from before a time.
func (l *leadIn) forget(before time.Duration) {
	for len(l.ticks) > 0 && (l.ticks[0].now < before || len(l.ticks) >= maxLeadInTicks) {
		l.err = cmp.Or(l.err, patch.Apply(&l.decoder, l.ticks[0].patch, &l.before))
		l.ticks[0] = packedTick{}
		l.ticks = l.ticks[1:]
	}
}

// start returns the oldest tick's stamp or, if there is none, that of the tick that follows.
func (l *leadIn) start(following stamp) stamp {
	if len(l.ticks) == 0 {
		return following
	}
	return l.ticks[0].stamp
}

// replay hands over every tick, oldest first, and keeps them for the next run.
func (l *leadIn) replay(take func(tick)) error {
	decoder, flat := l.decoder, l.before
	for _, packed := range l.ticks {
		if err := cmp.Or(l.err, patch.Apply(&decoder, packed.patch, &flat)); err != nil {
			return err
		}
		take(flat.tick(packed.stamp))
	}
	return nil
}
