package display

import (
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/charmbracelet/x/ansi"

	"falconer/tui/layout"
)

// cell is one place on the screen. The second half of a wide character has no text.
type cell struct {
	text string
	pen  pen
}

var blank = cell{text: " "}

// unknownRow is where the cursor is after a sequence that may have left it anywhere.
const unknownRow = -1

// encoder writes the difference between two versions of a row in few bytes. It
// keeps no cells between rows, and makes no garbage.
type encoder struct {
	out           []byte
	pens          pens
	pen           pen
	x, y          int  // of the cursor
	erases        bool // the terminal can erase characters
	shown, wanted []cell
}

func newEncoder(terminal Terminal) encoder {
	return encoder{pens: newPens(terminal.colours()), erases: !terminal.antique()}
}

func (e *encoder) write(sequence string) { e.out = append(e.out, sequence...) }

// control writes a sequence with its numbers.
func (e *encoder) control(final byte, numbers ...int) {
	e.write("\x1b[")
	for i, number := range numbers {
		if i > 0 {
			e.write(";")
		}
		e.out = strconv.AppendInt(e.out, int64(number), 10)
	}
	e.out = append(e.out, final)
}

// clear starts again from an empty screen.
func (e *encoder) clear() {
	e.y = unknownRow
	e.use(0)
	e.write(ansi.EraseEntireScreen)
}

// scroll moves the rows from top to bottom up, and leaves empty ones below.
func (e *encoder) scroll(top, bottom, by int) {
	e.use(0)
	e.control('r', top+1, bottom+1)
	e.place(0, bottom)
	for range by {
		e.write(ansi.Index)
	}
	e.control('r')
	e.y = unknownRow
}

// replace turns the row that is shown into the one that is wanted.
func (e *encoder) replace(y int, shown, wanted string) {
	const worthErasing = 9 // spaces, against an erasure and a move
	e.split(shown, e.shown)
	e.split(wanted, e.wanted)
	for x := 0; x < len(e.wanted); x++ {
		if e.wanted[x] == e.shown[x] || e.wanted[x].text == "" {
			continue
		}
		e.moveTo(x, y)
		if count := e.stained(x); e.erases && count >= worthErasing {
			e.useFor(blank)
			e.control('X', count)
			x += count - 1
		} else {
			e.put()
		}
	}
}

// stained counts the cells from x that are to be blank, up to the last that is not so yet.
func (e *encoder) stained(x int) (count int) {
	for i := x; i < len(e.wanted) && e.wanted[i] == blank; i++ {
		if e.shown[i] != blank {
			count = i - x + 1
		}
	}
	return count
}

// put writes the wanted cell under the cursor.
func (e *encoder) put() {
	e.useFor(e.wanted[e.x])
	e.write(e.wanted[e.x].text)
	e.x++
	for e.x < len(e.wanted) && e.wanted[e.x].text == "" {
		e.x++
	}
}

// suits reports whether the cell would look right in the present pen.
func (e *encoder) suits(c cell) bool {
	return c.pen == e.pen || c == blank && !e.pens.marksSpaces(e.pen)
}

func (e *encoder) useFor(c cell) {
	if !e.suits(c) {
		e.use(c.pen)
	}
}

func (e *encoder) use(next pen) {
	e.write(e.pens.change(e.pen, next))
	e.pen = next
}

func (e *encoder) moveTo(x, y int) {
	switch {
	case y != e.y || x < e.x:
		e.place(x, y)
	case e.cheapToRepeat(e.wanted[e.x:x]):
		for e.x < x {
			e.put()
		}
	default:
		e.control('C', x-e.x)
		e.x = x
	}
}

// cheapToRepeat reports whether writing cells again takes less than moving over them.
func (e *encoder) cheapToRepeat(cells []cell) bool {
	const moveBytes = 4
	size := 0
	for _, c := range cells {
		size += len(c.text)
		if size >= moveBytes || !e.suits(c) {
			return false
		}
	}
	return true
}

func (e *encoder) place(x, y int) {
	e.control('H', y+1, x+1)
	e.x, e.y = x, y
}

// split fills cells from a row, whose only escape sequences are styles.
func (e *encoder) split(row string, cells []cell) {
	var current pen
	x := 0
	for row != "" && x < len(cells) {
		if row[0] == ansi.ESC {
			end := max(strings.IndexByte(row, 'm'), 0) + 1
			current, row = e.pens.after(current, row[:end]), row[end:]
			continue
		}
		text, width := firstCharacter(row)
		row = row[len(text):]
		if x+width > len(cells) {
			break
		}
		for i := range width {
			cells[x+i] = cell{pen: current}
		}
		if text == " " && !e.pens.marksSpaces(current) {
			cells[x] = blank
		} else if width > 0 {
			cells[x].text = text
		}
		x += width
	}
	for ; x < len(cells); x++ {
		cells[x] = blank
	}
}

// firstCharacter searches for a grapheme cluster only where there could be one, since that is slow.
func firstCharacter(row string) (text string, width int) {
	first, size := utf8.DecodeRuneInString(row)
	next, _ := utf8.DecodeRuneInString(row[size:])
	if layout.OneCell(first) && (layout.OneCell(next) || next == ansi.ESC) {
		return row[:size], 1
	}
	return ansi.FirstGraphemeCluster(row, ansi.GraphemeWidth)
}

// take returns what has been encoded since the last call.
func (e *encoder) take() []byte {
	taken := slices.Clone(e.out)
	e.out = e.out[:0]
	return taken
}
