package tui

import "time"

const (
	// repeatDelay exceeds the usual wait before a held key starts to repeat.
	repeatDelay = 750 * time.Millisecond
	// repeatPeriod exceeds the usual time between its repeats.
	repeatPeriod = 200 * time.Millisecond
)

// repeatGuard tells presses of a key from its auto-repeat, which terminals do
// not mark. The first repeat looks just like a second press, so that one is
// kept in doubt until it is clear that no more follow.
type repeatGuard struct {
	key     string
	at      time.Time
	held    bool
	inDoubt bool
}

// press reports whether to act on the key now.
func (g *repeatGuard) press(key string, now time.Time) bool {
	gap := now.Sub(g.at)
	if key != g.key || gap >= repeatDelay {
		*g = repeatGuard{key: key, at: now}
		return true
	}
	g.at = now
	g.held = g.held || gap < repeatPeriod
	g.inDoubt = !g.held
	return false
}

// settled returns the key in doubt once it has proved to be a press, or nothing.
func (g *repeatGuard) settled(now time.Time) string {
	if !g.inDoubt || now.Sub(g.at) < repeatPeriod {
		return ""
	}
	g.inDoubt = false
	return g.key
}
