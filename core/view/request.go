package view

// Verb is something that an operator asks for.
type Verb string

// The verbs. Their values are their names on the command line.
const (
	Arm          Verb = "arm"
	Disarm       Verb = "disarm"
	Next         Verb = "next" // start the waiting phase, or go on after a hold
	Auto         Verb = "auto"
	Hold         Verb = "hold"
	Land         Verb = "land"
	Return       Verb = "return"
	Resume       Verb = "resume"  // take the vehicle back after a take-over
	Confirm      Verb = "confirm" // answer an operator gate, or vouch that the target burns
	Abort        Verb = "abort"   // end the mission; in the air, hold until land or return
	GasOff       Verb = "gas-off"
	StopMotors   Verb = "stop-motors"
	OpenJaws     Verb = "open-jaws"     // on the ground, to take a parcel out
	Mark         Verb = "mark"          // Text is the note
	Select       Verb = "mission"       // Text is the mission's name
	Capture      Verb = "capture"       // Text is the point's name
	Take         Verb = "take"          // become the commanding console
	Give         Verb = "give"          // hand command to the console whose ID is Request.Console
	Engage       Verb = "engage"        // take a hovering vehicle from its pilot, and start the mission
	Repeat       Verb = "repeat"        // wait again at the gate of the last phase
	Skip         Verb = "skip"          // leave out the waiting phase
	Nudge        Verb = "nudge"         // move the hover by Request.Nudge
	Jog          Verb = "jog"           // move the joint that Text names by Value degrees
	Tune         Verb = "tune"          // set the Tunable that Text names to Value
	SetParameter Verb = "set-parameter" // set the autopilot's parameter that Text names to Value
	RecordStart  Verb = "record start"  // record a run with no mission
	RecordStop   Verb = "record stop"

	// Present says that the sender is there. A console sends it about once a
	// second, and only after its terminal has answered; a script sends it with
	// each look at the status.
	Present Verb = "present"
	// Leave says that a console has closed.
	Leave Verb = "leave"
)

// NeedsConfirmation reports whether the verb is refused unless Confirmed.
func (v Verb) NeedsConfirmation() bool {
	return v == Arm || v == Disarm || v == Resume || v == Confirm || v == StopMotors || v == OpenJaws ||
		v == Engage || v == Skip || v == Jog || v == SetParameter
}

// Operator is who sends a request.
type Operator struct {
	Console   uint64 // unique to each console; zero for a script
	Name      string
	WatchOnly bool // its key may look and do nothing else
}

// Request asks the station for something.
type Request struct {
	From      Operator
	Verb      Verb
	Text      string
	Confirmed bool
	Take      bool // act although another console commands
	Value     float64
	Nudge     Offset
	Console   uint64
	// SeenS is the TimeS of the screen that the operator was looking at; zero from a script.
	SeenS float64
}

// Offset is a small move along the vehicle's heading.
type Offset struct{ ForwardM, RightM, UpM, TurnDeg float64 }

// Station is the running station, from any goroutine.
type Station interface {
	// Snapshot returns the latest state at once. It is never nil.
	Snapshot() *Snapshot
	// Submit waits for the next tick and returns why the request was refused, or nil.
	Submit(Request) error
}
