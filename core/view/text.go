package view

import (
	"strings"
	"unicode"
)

// MaxTextRunes bounds a note or a message.
const MaxTextRunes = 500

// Plain makes text from a user or a vehicle safe for a terminal: what does not
// print becomes a space, and what is too long is cut.
func Plain(text string) string {
	runes := 0
	return strings.TrimSpace(strings.Map(func(r rune) rune {
		runes++
		if runes > MaxTextRunes {
			return -1
		}
		if !unicode.IsGraphic(r) {
			return ' '
		}
		return r
	}, text))
}
