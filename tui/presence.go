package tui

import "time"

const (
	presentPeriod = time.Second
	// answerLife is how long after it was sent an answered keepalive shows that the operator is there.
	answerLife = 1500 * time.Millisecond
	// stallLimit is the silence after which the link or the terminal counts as stalled.
	stallLimit = 2500 * time.Millisecond
	// recoveryTime lets the keys that waited in a stall drain.
	recoveryTime = time.Second
)

// presence judges whether the operator still sees the console.
//
// A local terminal that stalls blocks the event loop. A remote one does not,
// because the SSH client buffers megabytes and goes on answering keepalives,
// so the terminal itself is queried too. One that never answers, such as a
// script's, is judged by the keepalives alone.
type presence struct {
	link       *Link // nil for a local terminal
	turnedAt   time.Time
	stalledAt  time.Time
	presentAt  time.Time
	queriedAt  time.Time
	terminalAt time.Time // the terminal's latest answer
}

// stalled is called at each turn of the event loop, and reports whether frames are going unseen.
func (p *presence) stalled(now time.Time) bool {
	stalled := p.link != nil && now.Sub(p.link.Answered()) > stallLimit
	stalled = stalled || !p.terminalAt.IsZero() && now.Sub(p.terminalAt) > stallLimit
	if stalled || now.Sub(p.turnedAt) > stallLimit {
		p.stalledAt = now
	}
	p.turnedAt = now
	return stalled
}

// recovering reports whether there is a stall or has just been one.
func (p *presence) recovering(now time.Time) bool { return now.Sub(p.stalledAt) < recoveryTime }

// due reports whether to tell the station now that the operator is there.
func (p *presence) due(now time.Time) bool {
	if now.Sub(p.presentAt) < presentPeriod || now.Equal(p.stalledAt) {
		return false
	}
	if p.link != nil {
		if answered := p.link.Answered(); !answered.After(p.presentAt) || now.Sub(answered) > answerLife {
			return false
		}
	}
	p.presentAt = now
	return true
}

// queryDue reports whether to query a remote terminal now.
func (p *presence) queryDue(now time.Time) bool {
	if p.link == nil || now.Sub(p.queriedAt) < presentPeriod {
		return false
	}
	p.queriedAt = now
	return true
}
