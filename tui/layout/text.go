// Package layout arranges styled text in rows and framed panels of an exact
// size. Widths are in terminal cells, and a size below zero counts as zero.
package layout

import (
	"slices"
	"strings"

	"github.com/charmbracelet/x/ansi"
)

// OneCell reports whether a character is sure to fill one cell by itself. Most rows hold
// only these, and need no search for grapheme clusters, which would be a third of a frame's cost.
func OneCell(r rune) bool { return r >= ' ' && r <= '~' || r == '°' || isBorder(r) || isBraille(r) }

// emptyBraille has no dots. The other 255 patterns follow it.
const emptyBraille = '\u2800'

func isBraille(r rune) bool { return r >= emptyBraille && r <= emptyBraille+0xff }

func isBorder(r rune) bool { return r >= '─' && r <= '╿' }

// Width returns the cells that a row takes. Its only escape sequences are styles.
func Width(row string) int {
	cells, inStyle := 0, false
	for _, r := range row {
		switch {
		case r == ansi.ESC || inStyle:
			inStyle = r != 'm'
		case OneCell(r):
			cells++
		default:
			return ansi.StringWidth(row)
		}
	}
	return cells
}

func repeat(text string, count int) string { return strings.Repeat(text, max(count, 0)) }

// Cut shortens a row that is wider than width, and ends it with an ellipsis.
func Cut(row string, width int) string {
	if width <= 0 {
		return ""
	}
	return ansi.Truncate(row, width, "…")
}

// Fit pads or cuts a row to exactly width.
func Fit(row string, width int) string {
	used := Width(row)
	if used > width {
		row = Cut(row, width)
		used = Width(row)
	}
	return row + repeat(" ", width-used)
}

// Right pads a row on its left to at least width.
func Right(row string, width int) string { return repeat(" ", width-Width(row)) + row }

// Spread puts left and right at the two ends of a row. Left gives way first.
func Spread(left, right string, width int) string {
	if right == "" {
		return Fit(left, width)
	}
	room := width - Width(right) - 1
	if room < 0 {
		return Fit(right, width)
	}
	return Fit(left, room) + " " + right
}

// Join joins the leading items that fit in width. It skips empty ones.
func Join(items []string, gap string, width int) string {
	row := ""
	for _, item := range items {
		switch {
		case item == "":
		case row == "":
			row = item
		case Width(row)+Width(gap)+Width(item) > width:
			return row
		default:
			row += gap + item
		}
	}
	return row
}

// Part is an item of a [Bar].
type Part struct {
	Text string
	Rank int // the highest is left out first
}

// Bar puts parts at the two ends of a row, leaving out as few as it must.
func Bar(left, right []Part, width int) string {
	join := func(parts []Part, rank int) string {
		var kept []string
		for _, part := range parts {
			if part.Text != "" && part.Rank <= rank {
				kept = append(kept, part.Text)
			}
		}
		return strings.Join(kept, "  ")
	}
	rank := 0
	for _, part := range slices.Concat(left, right) {
		rank = max(rank, part.Rank)
	}
	for rank > 0 && Width(join(left, rank))+2+Width(join(right, rank)) > width {
		rank--
	}
	return Spread(join(left, rank), join(right, rank), width)
}

// Hang wraps unstyled text in a style after a lead, and indents further rows to match.
func Hang(lead, text string, style Style, width int) []string {
	indent := Width(lead)
	if indent > width/2 {
		return append([]string{lead}, Hang("", text, style, max(width, 1))...)
	}
	rows := strings.Split(ansi.Wrap(text, max(width-indent, 1), ""), "\n")
	for i, row := range rows {
		rows[i] = lead + style.Paint(row)
		lead = repeat(" ", indent)
	}
	return rows
}

// Beside puts right next to left, which is made width wide.
func Beside(left []string, width int, right []string) []string {
	rows := make([]string, max(len(left), len(right)))
	for i := range rows {
		rows[i] = Fit(rowAt(left, i), width) + " " + rowAt(right, i)
	}
	return rows
}

// Window returns at most height rows, starting as near to first as fills them.
func Window(rows []string, first, height int) []string {
	height = min(max(height, 0), len(rows))
	first = min(max(first, 0), len(rows)-height)
	return rows[first : first+height]
}

func rowAt(rows []string, i int) string {
	if i < len(rows) {
		return rows[i]
	}
	return ""
}
