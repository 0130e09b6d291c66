package layout

import (
	"strings"
	"unicode/utf8"

	"github.com/charmbracelet/x/ansi"
)

// asciiSigns stand in for the console's own signs, cell for cell.
var asciiSigns = map[rune]byte{
	'─': '-', '│': '|', '┃': '|', '╭': '+', '╮': '+', '╰': '+', '╯': '+',
	'├': '+', '┤': '+', '┬': '+', '┴': '+', '┼': '+',
	'✓': '+', '✗': 'X', '▶': '>', '▷': '=', '▸': '>', '●': '*', '■': '#', '·': '.', '…': '~', '▁': '_', '‼': '#',
	'↑': '^', '↓': 'v', '←': '<', '→': '>', '≥': '>', '×': 'x', '°': 'd', '²': '2', 'Ø': 'D',
}

// ASCII returns styled text in ASCII alone, at the same width. A character
// with no stand-in becomes an underscore, since a question mark means stale.
func ASCII(text string) string {
	text = strings.ReplaceAll(text, "°C", " C")
	out := make([]byte, 0, len(text))
	for text != "" {
		r, size := utf8.DecodeRuneInString(text)
		sign, known := asciiSigns[r]
		switch {
		case r < utf8.RuneSelf:
			out = append(out, byte(r))
		case known:
			out = append(out, sign)
		case isBraille(r):
			out = append(out, asciiDots(uint8(r-emptyBraille)))
		default:
			cluster, width := ansi.FirstGraphemeCluster(text, ansi.GraphemeWidth)
			out, size = append(out, repeat("_", width)...), len(cluster)
		}
		text = text[size:]
	}
	return string(out)
}

// asciiDots picks the character nearest in shape to a braille pattern.
func asciiDots(dots uint8) byte {
	const upperLeft, upperRight, lowerLeft, lowerRight = 0x03, 0x18, 0x44, 0xa0
	const top, bottom = 0x09, 0xc0
	only := func(mask uint8) bool { return dots&^mask == 0 }
	switch {
	case only(top):
		return '\''
	case only(bottom):
		return '_'
	case only(^uint8(top | bottom)), only(upperLeft | upperRight):
		return '-'
	case only(lowerLeft | lowerRight):
		return '.'
	case only(upperLeft | lowerLeft), only(upperRight | lowerRight):
		return '|'
	case only(upperLeft | lowerRight):
		return '\\'
	case only(lowerLeft | upperRight):
		return '/'
	default:
		return '*'
	}
}
