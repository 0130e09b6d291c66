package main

import (
	"slices"
	"strings"
	"testing"
	"time"

	"falconer/core/testkit"
	"falconer/core/view"
)

// awaitJournal waits for a message that begins with the text, and returns it.
func (c computer) awaitJournal(from, text string) (found view.Message) {
	c.Helper()
	said := func() bool {
		messages := c.status().Messages
		i := slices.IndexFunc(messages, func(m view.Message) bool { return m.From == from && strings.HasPrefix(m.Text, text) })
		if i >= 0 {
			found = messages[i]
		}
		return i >= 0
	}
	if !eventually(said) {
		c.Fatalf("%s never said %q: %+v", from, text, c.status().Messages)
	}
	return found
}

func TestAWatcherTakesOverFromADeadSessionAndTheJournalSaysWho(t *testing.T) {
	s := newComputer(t).serve("--sim --mission parcel")
	guestKey := s.authorize("watch-only", "guest")
	guest, _ := s.connect(guestKey)
	guest.await("DISARMED")
	distant, link := s.relayed()
	pilot, _ := distant.connect(s.key)
	pilot.arm()
	pilot.step("takeoff")
	second, _ := s.connect(s.authorize("", "second"))
	second.await("pilot commands", "FLYING")

	second.press("l")
	s.awaitJournal("second", "land refused: pilot commands")
	guest.press(" ")
	guest.await("(?i)watch.only")
	client, _, _ := s.login(guestKey)
	for verb, allowed := range map[string]bool{
		"status": true, "logs list": true, "hold": false, "mark x": false, "land --take": false, "export": false,
	} {
		if output, err := testkit.Must(client.NewSession()).CombinedOutput(verb); (err == nil) != allowed {
			t.Errorf("a watch-only key's %s gave %v: %s", verb, err, output)
		}
	}
	_ = client.Close()
	if status := s.status(); status.Holding || len(status.Consoles) != 3 {
		t.Errorf("holding is %t, with consoles %+v", status.Holding, status.Consoles)
	}
	second.press(" ")
	s.awaitJournal("second", "hold")

	link.stall(6 * time.Second)
	second.await("nobody commands")
	second.pressInTurn("ty")
	s.awaitJournal("station", "second commands, since pilot does not answer")
	pilot.await("second commands")
	if slices.ContainsFunc(s.status().Messages, func(m view.Message) bool { return m.From == "guest" }) {
		t.Error("a watch-only key wrote in the journal")
	}
}

func TestAStalledTerminalResumesAtThePresentAndItsConfirmationIsRefused(t *testing.T) {
	// The same on a fake clock, in package tui, lasts 30 s.
	const stall = 7 * time.Second
	s := newComputer(t).serve("--sim --mission parcel")
	distant, link := s.relayed()
	console, _ := distant.connect(s.key)
	console.await(`all \d+ pass`, "in command")
	console.press("a")
	console.await(`ARM\?`)
	time.Sleep(200 * time.Millisecond) // a y does not count sooner

	link.stall(stall)
	console.press("y")
	time.Sleep(stall - time.Second)
	s.run("ctl mark meanwhile")
	console.await("REFUSED", "in command")
	console.press("6")
	console.await("mark: meanwhile")
	console.press("1")
	refusal := s.awaitJournal("pilot", "arm refused")
	if status := s.status(); status.Armed || status.Running || !strings.Contains(refusal.Text, "ask again") {
		t.Errorf("after %q: %+v", refusal.Text, status.Status)
	}
	console.arm()
}
