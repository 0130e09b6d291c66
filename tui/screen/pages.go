package screen

import (
	"slices"
	"strings"

	"falconer/core/view"
	"falconer/tui/layout"
)

// Page names one of the screens. The zero value is the overview.
type Page string

// The pages that keys treat specially.
const (
	Overview Page = "Overview"
	Gripper  Page = "Gripper"
	Messages Page = "Messages"
	Missions Page = "Missions"
	Map      Page = "Map"
	Logs     Page = "Logs"
	Menu     Page = "Screens"
	Help     Page = "Help"
)

// page is all that the console knows of a screen.
type page struct {
	name  Page
	key   string // empty for one that only the menu and tab reach
	about string
	bands func(State) []layout.Band
	// rows and sideRows count the lists of Place.Cursor and Place.Side; nil without one.
	rows, sideRows func(State) int
	// choose returns what enter asks for, with the cursor on a row; enter names that in a word.
	choose   func(State) view.Request
	enter    string
	searches bool
	keys     []keyHelp // the page's other keys that only change what is shown
}

// pages lists every screen, in the order of the menu. It is set in init because the menu draws it.
var pages []page

func init() { pages = allPages() }

func allPages() []page {
	return []page{
		{name: Overview, key: "1", about: "phase, vehicle, payloads and the latest messages", bands: State.overviewPage},
		{name: Gripper, key: "2", about: "jaws, current and threshold; jog", bands: State.gripperPage, choose: jog("gripper"), enter: "jog"},
		{name: "Torch", key: "3", about: "tip, flame, gas and arm; jog", bands: State.torchPage, choose: jog("torch"), enter: "jog"},
		{name: "Claw", key: "4", about: "grip, tilt and legs; jog", bands: State.clawPage, choose: jog("claw"), enter: "jog"},
		{name: "Checks", key: "5", about: "pre-flight checks with fixes, RC link, fix and battery", bands: State.checksPage},
		{name: Messages, key: "6", about: "the journal, by severity or by word", bands: State.messagesPage, searches: true,
			keys: []keyHelp{{"f", "severity"}, {"↑↓", "scroll"}}},
		{name: Missions, key: "7", about: "pick a mission, and capture its points", bands: State.missionsPage,
			rows: func(s State) int { return len(s.Snapshot.Missions) }, sideRows: func(s State) int { return len(s.Snapshot.Points) },
			choose: State.chooseMission, enter: "select", keys: []keyHelp{{"←→", "point"}}},
		{name: Map, key: "8", about: "track, plan, target, carrier and fence from above", bands: State.mapPage,
			keys: []keyHelp{{"+ -", "zoom"}}},
		{name: "Health", key: "9", about: "computer, loop timing and drops; operators", bands: State.healthPage,
			rows: func(s State) int { return len(s.Snapshot.Consoles) }, choose: State.chooseConsole, enter: "give command"},
		{name: "Inspector", about: "MAVLink messages, with rates and fields", bands: State.inspectorPage, searches: true,
			rows: func(s State) int { return len(s.flows()) }, sideRows: State.fieldPages, keys: []keyHelp{{"←→", "fields"}}},
		{name: "Parameters", about: "search the autopilot's; set them while disarmed", bands: State.parametersPage, searches: true,
			rows: func(s State) int { return len(s.parameters()) }, choose: State.chooseParameter, enter: "set"},
		{name: "Gains", about: "tune the station's own, within bounds", bands: State.gainsPage, searches: true,
			rows: func(s State) int { return len(s.gains()) }, choose: State.chooseGain, enter: "tune"},
		{name: Logs, about: "past runs: summary, verdict, export and replay", bands: State.logsPage, searches: true,
			rows: func(s State) int { return len(s.runs()) }, sideRows: State.storySheets},
		{name: Help, key: "?", about: "every key and sign", bands: State.helpPage},
		{name: Menu, key: "0", bands: State.menuPage, rows: func(State) int { return len(Pages()) }, keys: []keyHelp{{"enter", "open"}}},
	}
}

// jog asks to move the joints of a payload.
func jog(payload string) func(State) view.Request {
	return func(State) view.Request { return view.Request{Verb: view.Jog, Text: payload} }
}

func (s State) page() page {
	return pages[max(slices.IndexFunc(pages, func(p page) bool { return p.name == s.Page }), 0)]
}

// Pages lists the screens of the menu.
func Pages() []Page {
	var names []Page
	for _, p := range pages {
		if p.name != Menu {
			names = append(names, p.name)
		}
	}
	return names
}

// PageAt returns the page that a key opens.
func PageAt(key string) (Page, bool) {
	for _, p := range pages {
		if p.key == key && key != "" {
			return p.name, true
		}
	}
	return "", false
}

// Opened returns the state at the start of a page.
func (s State) Opened(name Page) State {
	s.Place = Place{Page: name}
	switch name {
	case Missions:
		s.Cursor = slices.IndexFunc(s.Snapshot.Missions, func(c view.Choice) bool { return c.Name == s.Snapshot.Mission })
	case Menu: // whoever opens it wants a page that has no key
		s.Cursor = slices.IndexFunc(pages, func(p page) bool { return p.key == "" })
	}
	return s.Clamped()
}

// Turned returns the state on the next page of the menu, or with a negative step the one before.
func (s State) Turned(step int) State {
	names := Pages()
	return s.Opened(names[(max(slices.Index(names, s.Page), 0)+step+len(names))%len(names)])
}

// Searches reports whether the page takes a search.
func (s State) Searches() bool { return s.page().searches }

// HasSideList reports whether the left and right arrows have something to turn on the page.
func (s State) HasSideList() bool {
	count := s.page().sideRows
	return count != nil && count(s.Viewed()) > 1
}

// Choice returns what enter asks for on the page, if anything.
func (s State) Choice() (view.Request, bool) {
	p := s.page()
	if p.choose == nil || p.rows != nil && p.rows(s) == 0 {
		return view.Request{}, false
	}
	return p.choose(s.Clamped()), true
}

func (s State) menuPage() []layout.Band {
	const nameWidth = 12
	return s.whole(layout.Panel{Title: "Screens", Note: "tab turns the page", Share: 1, Draw: func(width, height int) []string {
		return listed(pages[:len(Pages())], s.Cursor, width, height, func(p page, _ int) string {
			return layout.Fit(layout.Strong.Paint(p.key), 3) + layout.Fit(string(p.name), nameWidth) + p.about
		})
	}})
}

// tabs names as many pages as fit, the open one among them, and the menu.
func (s State) tabs() string {
	const margin = 5
	var tabs []string
	open, current := 0, s.page().name
	for _, p := range pages {
		name := string(p.name)
		if p.name == Menu {
			name = "more"
		}
		tab := strings.TrimSpace(hint(p.key, name))
		if p.name == current {
			open, tab = len(tabs), layout.Accent.Bold("["+strings.TrimSpace(p.key+" "+name)+"]")
		}
		if p.name != Help || current == Help {
			tabs = append(tabs, tab)
		}
	}
	menu := len(tabs) - 1
	first, end := 0, menu
	room := s.Width - margin - layout.Width(strings.Join(tabs, " "))
	for ; room < 0 && end-1 > open; end-- {
		room += layout.Width(tabs[end-1]) + 1
	}
	for ; room < 0 && first < open; first++ {
		room += layout.Width(tabs[first]) + 1
	}
	return strings.Join(append(tabs[first:end], tabs[menu]), " ")
}
