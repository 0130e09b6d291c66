package safety

import (
	"os"
	"slices"
	"strings"
	"testing"
	"time"
)

func cells(row string) []string {
	split := strings.Split(strings.Trim(row, "|\n"), "|")
	for i := range split {
		split[i] = strings.TrimSpace(split[i])
	}
	return split
}

func TestTheDocsShowTheTable(t *testing.T) {
	page, err := os.ReadFile("../../docs/safety.md")
	if err != nil {
		t.Fatal(err)
	}
	want := [][]string{{"Cause"}}
	for state := range states {
		want[0] = append(want[0], state.String())
	}
	want[0] = append(want[0], "Clears", "Also")
	for _, rule := range Table() {
		row := []string{rule.Name}
		for _, action := range rule.Actions {
			row = append(row, action.String())
		}
		var also []string
		if rule.BarsContact {
			also = append(also, "bars contact")
		}
		if rule.StopsReturn {
			also = append(also, "stops a return")
		}
		want = append(want, append(row, rule.Clears.String(), strings.Join(also, ", ")))
	}

	_, section, _ := strings.Cut(string(page), "## The safety table\n")
	shown, _, _ := strings.Cut(section[max(0, strings.Index(section, "|")):], "\n\n")
	rows := slices.Delete(strings.Split(shown+"\n", "\n"), 1, 2) // the rule under the heading
	rows = rows[:len(rows)-1]
	if len(rows) != len(want) {
		t.Fatalf("the page has %d rows, and the table %d", len(rows), len(want))
	}
	for i, row := range rows {
		if !slices.Equal(cells(row), want[i]) {
			t.Errorf("the page has\n%s\nand the table\n| %s |", row, strings.Join(want[i], " | "))
		}
	}
}

func TestEachActionIsDueOnceWhileItsCauseLasts(t *testing.T) {
	var alarms Alarms
	now := time.Duration(0)
	meet := func(state State, want Action, wantDue bool) {
		t.Helper()
		now += time.Second
		alarms.NextTick()
		if action, due := alarms.Meet(LostBoard, state, "gone\x1b", now); action != want || due != wantDue {
			t.Errorf("at %v, %s: %s, due: %v", now, state, action, due)
		}
		alarms.Clear(ByItself)
	}
	meet(HalfPerched, GoOn, true)
	meet(HalfPerched, GoOn, false)
	meet(Free, Hold, true)
	meet(Loaded, Hold, false)
	if shown := alarms.InForce(); len(shown) != 1 || shown[0].Text != "gone" || shown[0].SinceS != 1 {
		t.Errorf("in force: %+v", shown)
	}

	alarms.NextTick()
	alarms.Clear(OnResume)
	if len(alarms.InForce()) != 1 {
		t.Error("another cause's way cleared it")
	}
	alarms.Clear(ByItself)
	if len(alarms.InForce()) != 0 {
		t.Error("it did not clear")
	}
	meet(Free, Hold, true)
}
