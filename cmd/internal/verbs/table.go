package verbs

import (
	"context"
	"strings"

	"falconer/core/view"
)

// verb is one row of the table.
type verb struct {
	name, arguments, summary string
	flags                    []string // beside --take and --yes, which do no harm anywhere
	least, most              int      // words after the name
	// read, if there is one, takes in the words and flags. It has no station, so bad usage is told without one.
	read func(*call) error
	run  func(*call, context.Context) error
}

// manyWords lets a note or a name go unquoted, since SSH drops a shell's quotes.
const manyWords = view.MaxTextRunes

const helpVerb = "help"

func table() []verb {
	request := func(name view.Verb, summary string) verb {
		return verb{name: string(name), summary: summary, run: (*call).request}
	}
	return []verb{
		{
			name: "status", arguments: "[--json]", summary: "Show the vehicle, the mission and any failed checks",
			flags: []string{"json"}, run: (*call).status,
		},
		{name: string(view.Arm), summary: "Start the motors, or a mission that does not fly", run: (*call).arm},
		request(view.Engage, "Take a hovering vehicle from its pilot, and begin"),
		request(view.Disarm, "Stop the motors on the ground"),
		request(view.Next, "Start the waiting phase, or go on after a hold"),
		request(view.Auto, "Go on without stopping, except at operator gates"),
		request(view.Repeat, "Go back to the gate of the last phase"),
		request(view.Skip, "Leave out the waiting phase"),
		{
			name: string(view.Nudge), arguments: "DIRECTION AMOUNT...", summary: "Move forward, back, left, right, up, down (m) or turn (°)",
			least: 2, most: 8, read: (*call).readNudge, run: (*call).request,
		},
		request(view.Hold, "Stop and hold"),
		request(view.Land, "Land here"),
		request(view.Return, "Fly back to the arming point and land"),
		request(view.Resume, "Take the vehicle back after a take-over"),
		request(view.Confirm, "Answer an operator gate"),
		request(view.Abort, "End the mission; in the air, hold until land or return"),
		request(view.GasOff, "Close the gas valve and latch it"),
		request(view.StopMotors, "Stop the motors at once, even in the air"),
		request(view.OpenJaws, "Open the gripper, with the motors off"),
		{name: "joints", summary: "List the joints that can be jogged", run: (*call).joints},
		{
			name: string(view.Jog), arguments: "JOINT DEGREES", summary: "Move one joint a little, with the motors off",
			least: 2, most: 2, read: (*call).readSetting, run: (*call).request,
		},
		{
			name: string(view.Tune), arguments: "[KEY VALUE]", summary: "Change a gain until the station stops, or list them",
			most: 2, read: (*call).readSetting, run: (*call).tune,
		},
		{
			name: string(view.SetParameter), arguments: "NAME VALUE", summary: "Set a parameter of the autopilot, with the motors off",
			least: 2, most: 2, read: (*call).readSetting, run: (*call).request,
		},
		request(view.RecordStart, "Record a run with no mission"),
		request(view.RecordStop, "End a run that record start began"),
		{
			name: string(view.Mark), arguments: "TEXT", summary: "Put a note in the log",
			least: 1, most: manyWords, read: (*call).readNote, run: (*call).request,
		},
		{name: string(view.Select), arguments: "[NAME]", summary: "Select a mission, or list them", most: manyWords, run: (*call).mission},
		{
			name: string(view.Capture), arguments: "NAME", summary: "Set a named point to where the vehicle is",
			least: 1, most: manyWords, run: (*call).capture,
		},
		{
			name: "wait", arguments: "[--for gate|end|ready] [--timeout S]", summary: "Wait, as an attached operator; by default for a gate",
			flags: []string{"for", "timeout"}, read: (*call).readWait, run: (*call).wait,
		},
		{name: "export", summary: "Export the latest run as CSV, on the station's computer", run: (*call).export},
		{name: "logs list", arguments: "[--json]", summary: "List the runs", flags: []string{"json"}, run: (*call).listRuns},
		{
			name: "logs show", arguments: "RUN [--json]", summary: "Tell a run's story",
			flags: []string{"json"}, least: 1, most: 1, run: (*call).showRun,
		},
		{
			name: "logs export", arguments: ExportArguments("-"), summary: "Send a run to standard output",
			flags: []string{"format", "out", "from", "to", "streams", "rate", "mavlink"},
			least: 1, most: 1, read: (*call).readExport, run: (*call).sendRun,
		},
		{
			name: "logs compare", arguments: CompareArguments, summary: "Compare runs, by default those of the latest run's day",
			flags: []string{"day", "mission", "json", "csv"}, most: manyWords, read: (*call).readComparison, run: (*call).compareRuns,
		},
		{
			name: "logs verdict", arguments: VerdictArguments, summary: "Judge a run",
			least: 2, most: manyWords, read: (*call).readVerdict, run: reviewWith(JudgeRun),
		},
		{name: "logs note", arguments: NoteArguments, summary: "Replace a run's note", least: 1, most: manyWords, run: reviewWith(NoteRun)},
		{name: helpVerb, arguments: "[VERB]", summary: "List the verbs, or show one with all its flags", most: manyWords, run: (*call).help},
	}
}

// family returns the verbs whose name begins with the word, as several do with "logs".
func family(word string) []verb {
	var verbs []verb
	for _, v := range table() {
		if first, _, _ := strings.Cut(v.name, " "); first == word {
			verbs = append(verbs, v)
		}
	}
	return verbs
}

// Known reports whether a verb begins with the word.
func Known(word string) bool { return len(family(word)) > 0 }

func (v verb) needsYes() bool { return view.Verb(v.name).NeedsConfirmation() }

func (v verb) synopsis() string {
	return strings.TrimSpace(v.name+" "+v.arguments) + when(v.needsYes(), " --yes")
}
