package tui

import (
	"io"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"

	"falconer/core/view"
	"falconer/tui/display"
	"falconer/tui/internal/fake"
	"falconer/tui/screen"
)

// operator sits at a console on a fake clock.
type operator struct {
	*testing.T
	station *fake.Station
	model   *model
}

func story(t *testing.T, link *Link, tell func(o operator)) {
	t.Helper()
	storyOn(t, link, io.Discard, tell)
}

func storyOn(t *testing.T, link *Link, output io.Writer, tell func(o operator)) {
	t.Helper()
	synctest.Test(t, func(t *testing.T) {
		station := fake.NewStation()
		options := Options{Station: station, Operator: view.Operator{Console: 7, Name: "pilot"}, RunsDir: t.TempDir(), ExportDir: t.TempDir()}
		o := operator{t, station, newModel(t.Context(), options, link, Terminal{Terminal: display.Terminal{Output: output}})}
		o.model.Init()
		defer func() { _ = o.model.close() }()
		synctest.Wait()
		tell(o)
	})
}

func (o operator) event(msg tea.Msg) tea.Cmd {
	_, cmd := o.model.Update(msg)
	synctest.Wait()
	return cmd
}

var namedKeys = map[string]rune{
	"enter": tea.KeyEnter, "esc": tea.KeyEscape, "space": tea.KeySpace, "backspace": tea.KeyBackspace,
	"up": tea.KeyUp, "down": tea.KeyDown, "left": tea.KeyLeft, "right": tea.KeyRight, "tab": tea.KeyTab, "pgdown": tea.KeyPgDown,
}

func keyPress(name string) tea.KeyPressMsg {
	if code, ok := namedKeys[name]; ok {
		return tea.KeyPressMsg{Code: code}
	}
	if letter, ok := strings.CutPrefix(name, "ctrl+"); ok {
		return tea.KeyPressMsg{Code: rune(letter[0]), Mod: tea.ModCtrl}
	}
	return tea.KeyPressMsg{Code: []rune(name)[0], Text: name}
}

// press types the keys, whose names are separated by spaces, as fast as fingers can.
func (o operator) press(keys string) {
	for name := range strings.FieldsSeq(keys) {
		if o.model.prompt != nil && name == "y" {
			time.Sleep(100 * time.Millisecond) // a confirmation does not count sooner
		}
		o.event(keyPress(name))
		time.Sleep(burstGap)
		o.event(keysPaused{})
	}
}

// together sends the named keys as one burst, and reports whether the console then leaves.
func (o operator) together(keys string) (leaves bool) {
	var commands []tea.Cmd
	for name := range strings.FieldsSeq(keys) {
		_, command := o.model.Update(keyPress(name))
		commands = append(commands, command)
	}
	time.Sleep(burstGap)
	commands = append(commands, o.event(keysPaused{}))
	return slices.ContainsFunc(commands, func(command tea.Cmd) bool { return command != nil && command() == tea.Quit() })
}

// wait lets time pass with the console ticking.
func (o operator) wait(duration time.Duration) {
	for ; duration > 0; duration -= refreshPeriod {
		time.Sleep(min(duration, refreshPeriod))
		o.event(tick{})
	}
}

// screen is the frame that the console would draw now.
func (o operator) screen() string {
	state := o.model.state
	state.Prompt = o.model.prompt.shown(o.model.now)
	return ansi.Strip(strings.Join(screen.Compose(state).Rows, "\n"))
}

func (o operator) sees(texts ...string) {
	o.Helper()
	for _, text := range texts {
		if !strings.Contains(o.screen(), text) {
			o.Fatalf("%q is not on the screen:\n%s", text, o.screen())
		}
	}
}

// sent checks every request so far: its verb, "!" if confirmed, and ":" before any text.
func (o operator) sent(want ...string) {
	o.Helper()
	var got []string
	for _, request := range o.station.Requests() {
		text := string(request.Verb)
		if request.Confirmed {
			text += "!"
		}
		if request.Text != "" {
			text += ":" + request.Text
		}
		if request.From != o.model.options.Operator {
			o.Errorf("%s is from %+v", text, request.From)
		}
		got = append(got, text)
	}
	if !slices.Equal(got, want) {
		o.Fatalf("sent %q, want %q", got, want)
	}
}
