package display

import (
	"slices"
	"time"
)

const (
	// queueTime is how long output may wait at the link's narrowest point.
	queueTime = 200 * time.Millisecond
	// The bounds of the bytes in flight, and their number before any answer.
	leastWindow, mostWindow, firstWindow = 400, 1 << 20, 1500
	// packetBytes is roughly what SSH adds to each write.
	packetBytes = 48
	// maxPending bounds the unanswered queries. Twice as many columns number them.
	maxPending = 8
)

// query is a question to the terminal, which it answers once it has shown all that came before.
type query struct {
	column   int // where it put the cursor, which the answer repeats
	at       time.Time
	through  int     // the count of bytes sent, up to its end
	inFlight int     // unconfirmed bytes, up to its end
	timeS    float64 // the station's time in the frame that it follows
}

// pacer measures the link from the terminal's answers, and says how much may be sent.
//
// It keeps in flight what the link carries in its shortest round trip plus
// queueTime. While the link has room, round trips stay short and each answer
// raises the rate; once it is full, they lengthen and the rate is the link's own.
type pacer struct {
	pending        []query // oldest first
	last           query   // the latest asked
	confirmed      query   // the latest answered
	answeredAt     time.Time
	resumedAt      time.Time     // when the latest outage ended
	repeats        int           // of queries, whose answers may come twice
	sent           int           // bytes
	rate, proven   float64       // bytes a second: the present one, and the best since the link was last full
	base, lastTrip time.Duration // round trips: the shortest, and the latest
}

func (p *pacer) answers() bool { return !p.answeredAt.IsZero() }

func (p *pacer) inFlight() int { return p.sent - p.confirmed.through }

// window is how many bytes may be in flight.
func (p *pacer) window() int {
	if !p.answers() {
		return firstWindow
	}
	return int(min(max(p.rate*(p.base+queueTime).Seconds(), leastWindow), mostWindow))
}

// chunk is the size at which a write ends. Small writes keep each row fresh,
// and leave room for an alarm to follow soon.
func (p *pacer) chunk() int { return p.window() / 4 }

// silence returns for how long an answer has been awaited.
func (p *pacer) silence(now time.Time) time.Duration {
	if len(p.pending) == 0 {
		return 0
	}
	return min(now.Sub(p.pending[0].at), now.Sub(p.answeredAt))
}

// room reports whether another chunk may go. An overdue answer stops the flow
// whatever the window, in case a fast link has just turned slow.
func (p *pacer) room(now time.Time) bool {
	const keptForKeys = 2 // queries, so that a key or an alarm can show at once
	if len(p.pending) == 0 {
		return true
	}
	overdue := p.answers() && p.silence(now) > p.base+2*queueTime
	return !overdue && len(p.pending) < maxPending-keptForKeys && p.inFlight()+p.chunk() <= p.window()
}

// nextColumn numbers a query. It skips the first column, where a terminal that
// does not follow the cursor would say that it is.
func (p *pacer) nextColumn() int { return p.last.column%(2*maxPending) + 1 }

func (p *pacer) wrote(size int) { p.sent += size + packetBytes }

// asked notes that what was last written ended in a query.
func (p *pacer) asked(now time.Time, timeS float64) {
	p.last = query{column: p.nextColumn(), at: now, through: p.sent, inFlight: p.inFlight(), timeS: timeS}
	p.pending = append(p.pending, p.last)
}

// answer takes the terminal's word on where its cursor was. That confirms
// earlier queries too, so a lost answer does no harm.
func (p *pacer) answer(column int, now time.Time) {
	i := slices.IndexFunc(p.pending, func(q query) bool { return q.column == column })
	if i < 0 && p.repeats > 0 {
		p.repeats--
		return
	}
	if len(p.pending) == 0 {
		return
	}
	i = max(i, 0) // a narrow window stops the cursor short
	answered := p.pending[i]
	p.measure(answered, now)
	p.pending, p.confirmed, p.answeredAt = p.pending[i+1:], answered, now
}

// measure revises the link's rate and its shortest round trip by an answer.
func (p *pacer) measure(q query, now time.Time) {
	const (
		least                 = 50 * time.Microsecond // keeps the rates finite
		recovery, afterOutage = 1.1, 0.9              // factors of the rate
	)
	trip, gap := max(now.Sub(q.at), least), max(now.Sub(p.answeredAt), least)
	rate := float64(q.inFlight) / trip.Seconds()
	p.lastTrip = trip
	if !p.answers() {
		// The first query travels alone, and so says nothing of the rate.
		p.base = min(trip, StallLimit)
		p.rate = firstWindow / (p.base + queueTime).Seconds()
		p.proven = p.rate
		return
	}
	p.base = min(p.base, trip)
	switch {
	case rate > p.rate:
		p.rate, p.proven = rate, max(p.proven, rate)
	case trip <= p.base+queueTime:
		// There was too little to send for the link's rate to show.
		p.rate = min(p.rate*recovery, p.proven)
	case gap > StallLimit:
		p.rate, p.resumedAt = p.rate*afterOutage, now
	case q.at.Before(p.resumedAt):
		// It waited out an outage, which says nothing of the rate.
	case p.window() == leastWindow:
		p.base = min(trip, StallLimit) // not a queue, but a longer path
	default:
		p.slow(max(rate, float64(q.through-p.confirmed.through)/gap.Seconds()), q.inFlight)
	}
}

// slow lowers the rate to what a late answer showed. With little in flight a
// hiccup may be to blame, so the step is small and can be taken back.
func (p *pacer) slow(rate float64, inFlight int) {
	const convincingBytes, smallStep = 1000, 0.7
	if inFlight < convincingBytes {
		p.rate = min(p.rate, max(rate, p.rate*smallStep))
		return
	}
	p.rate = min(p.rate, rate)
	p.proven = p.rate
}
