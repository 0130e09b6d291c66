package tui

import (
	"falconer/core/device"
	"falconer/core/view"
	"falconer/tui/screen"
)

// stricter is the cycle of the messages' filter.
var stricter = map[device.Severity]device.Severity{"": device.Warning, device.Warning: device.Alarm}

// navigate handles the keys that only change what is shown, and reports whether this is one.
func (m *model) navigate(key string) bool {
	const everything = 1 << 20
	s := m.state.Viewed()
	half := max(s.Height/2, 1)
	page, opens := screen.PageAt(key)
	switch {
	case key == "esc" && s.Search != "":
		s.Search = ""
	case key == "esc" || page == screen.Help && s.Page == screen.Help:
		s = s.Opened(screen.Overview)
	case opens:
		s = s.Opened(page)
	case key == "enter" && s.Page == screen.Menu:
		s = s.Opened(screen.Pages()[s.Cursor])
	case key == "tab":
		s = s.Turned(1)
	case key == "shift+tab":
		s = s.Turned(-1)
	case key == "up" || key == "k":
		s = s.Stepped(-1)
	case key == "down" || key == "j":
		s = s.Stepped(1)
	case key == "left":
		s.Side--
	case key == "right":
		s.Side++
	case key == "pgup":
		s = s.Scrolled(-half)
	case key == "pgdown":
		s = s.Scrolled(half)
	case key == "home":
		s = s.Scrolled(-everything)
	case key == "end":
		s = s.Scrolled(everything)
	case key == "f" && s.Page == screen.Messages:
		s.Least, s.LastMessage = stricter[s.Least], 0
	case (key == "+" || key == "=") && s.Page == screen.Map:
		s.Zoom = min(s.Zoom+1, screen.MostZoom)
	case key == "-" && s.Page == screen.Map:
		s.Zoom = max(s.Zoom-1, -screen.MostZoom)
	case key == "/" && s.Searches():
		s.Search = ""
		m.ask(screen.Prompt{Kind: screen.Search, Title: "SEARCH", Question: "Words:"}, view.Request{})
	default:
		return false
	}
	m.state.Place = s.Clamped().Place
	if key == "j" || key == "k" || key == "f" { // letters may begin a word
		m.burst.spent = true
	}
	return true
}
