package display

import (
	"cmp"
	"slices"
	"time"

	"github.com/charmbracelet/x/ansi"
)

// blankLead is how far the rows not yet drawn rank ahead of fresh changes.
// Beyond it they wait, since an empty row misleads less than an old one.
const blankLead = 200 * time.Millisecond

// painter knows what the terminal has been sent, and which row is next.
type painter struct {
	encoder
	rows               []row
	resized            bool      // the screen is to be cleared with the next frame
	wantedAt, filledAt time.Time // of the latest frame, and of the latest first drawing of a row
}

type row struct {
	sent, wanted string
	since        time.Time // when the two began to differ
}

func (r row) differs() bool { return r.wanted != r.sent }

func newPainter(terminal Terminal) *painter { return &painter{encoder: newEncoder(terminal)} }

// resize has the next frame start from an empty screen. Until then the old
// picture stays, since it may say that the link has stalled.
func (p *painter) resize(width, height int) {
	p.rows, p.resized = make([]row, height), true
	p.shown, p.wanted = make([]cell, width), make([]cell, width)
}

// want takes a new frame, and returns the rows that differ from it: those that
// cannot wait, and the others from the one that has waited longest.
func (p *painter) want(frame Frame, now time.Time) (urgent, others []int) {
	if p.resized {
		p.resized = false
		p.clear()
	}
	p.wantedAt = now
	for y, text := range frame.Rows[:min(len(frame.Rows), len(p.rows))] {
		r, edge := &p.rows[y], y < frame.Head || y >= len(frame.Rows)-frame.Foot
		if !r.differs() {
			r.since = now
		}
		r.wanted = text
		switch {
		case !r.differs():
		case edge:
			urgent = append(urgent, y)
		default:
			others = append(others, y)
		}
	}
	slices.SortFunc(others, func(a, b int) int { return cmp.Or(p.turn(a).Compare(p.turn(b)), a-b) })
	return urgent, others
}

// turn is the time by which a row ranks in the queue.
func (p *painter) turn(y int) time.Time {
	if p.rows[y].sent == "" {
		return p.filledAt.Add(-blankLead)
	}
	return p.rows[y].since
}

// paint encodes a row. If it heads rows that have all moved up, as messages do, they go together.
func (p *painter) paint(y int) {
	last := y
	if by, count := p.rise(y); count > 0 {
		last = y + count + by - 1
		p.scroll(y, last, by)
		for i := y; i <= last; i++ {
			p.rows[i].sent = ""
			if i+by <= last {
				p.rows[i].sent = p.rows[i+by].sent
			}
		}
	} else if p.rows[y].sent == "" {
		p.filledAt = p.wantedAt
	}
	for ; y <= last; y++ {
		if r := &p.rows[y]; r.differs() {
			p.replace(y, r.sent, r.wanted)
			r.sent = r.wanted
		}
	}
}

// rise finds how many changed rows from y on are already shown further down, and how much further.
func (p *painter) rise(y int) (by, count int) {
	const farthest, fewest = 4, 2
	for by = 1; by <= farthest; by++ {
		for count = 0; y+count+by < len(p.rows); count++ {
			if r := p.rows[y+count]; !r.differs() || r.wanted != p.rows[y+count+by].sent {
				break
			}
		}
		if count >= max(fewest, by) {
			return by, count
		}
	}
	return 0, 0
}

// longestWait returns for how long a row has differed from what was sent.
func (p *painter) longestWait(now time.Time) (longest time.Duration) {
	for _, r := range p.rows {
		if r.differs() && r.sent != "" {
			longest = max(longest, now.Sub(r.since))
		}
	}
	return longest
}

// query asks where the cursor is, having put it in the given column. It avoids
// the first row, from which an answer reads like a function key.
func (p *painter) query(column int) {
	p.place(column, min(1, len(p.rows)-1))
	p.write(ansi.RequestCursorPositionReport)
	p.y = unknownRow // a narrow window stops the cursor short
}

// size is that of what has been encoded and not yet taken.
func (p *painter) size() int { return len(p.out) }
