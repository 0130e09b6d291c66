package logs

import (
	"cmp"
	"fmt"
	"runtime"
	"runtime/debug"
	"strconv"
	"strings"
	"time"

	"falconer/core/device"
	"falconer/core/view"
)

// Format is the version of the log format that this build writes, and the
// newest that it reads.
const Format = 2

// Extension ends the name of every run's file.
const Extension = ".mcap"

// The metadata records. The identity comes first in the file.
const (
	identityRecord = "falconer"
	profileRecord  = "profile"
	missionRecord  = "mission"
	exportRecord   = "export" // only in an exported copy
)

// textKey holds the TOML of a profile's or a mission's record.
const textKey = "toml"

const (
	jsonEncoding   = "json"
	schemaEncoding = "jsonschema"
	rawEncoding    = "application/octet-stream"
)

// trustedSince is the date before which a clock cannot have been set.
var trustedSince = time.Date(2024, time.January, 1, 0, 0, 0, 0, time.UTC)

// TimeSource is where a log's date comes from.
type TimeSource string

// The sources, best first.
const (
	GNSSTime     TimeSource = "gnss"
	ComputerTime TimeSource = "computer" // there was no GNSS time
	NoTime       TimeSource = "none"     // nor was the computer's clock set
)

// Identity is what a log says of itself.
type Identity struct {
	Mission      string     `json:"mission"`
	Vehicle      string     `json:"vehicle"`
	Simulated    bool       `json:"simulated"`
	Start        time.Time  `json:"start"`         // of the first record, up to 10 s before the mission
	ClockTrusted bool       `json:"clock_trusted"` // false when Start is from a clock that was never set
	TimeSource   TimeSource `json:"time_source"`
	Build        string     `json:"build"` // of the falconer that recorded it; empty in format 1
	Format       int        `json:"format"`
	// StationTimeS is the station's own time at the first record; zero in format 1.
	StationTimeS float64 `json:"station_time_s"`
}

func (i Identity) metadata() map[string]string {
	return map[string]string{
		"format":         strconv.Itoa(Format),
		"mission":        i.Mission,
		"vehicle":        i.Vehicle,
		"simulated":      strconv.FormatBool(i.Simulated),
		"start":          i.Start.UTC().Format(time.RFC3339Nano),
		"clock_trusted":  strconv.FormatBool(i.ClockTrusted),
		"time_source":    string(i.TimeSource),
		"build":          i.Build,
		"station_time_s": strconv.FormatFloat(i.StationTimeS, 'f', -1, 64),
	}
}

func parseIdentity(metadata map[string]string) (Identity, error) {
	format, err := strconv.Atoi(metadata["format"])
	if err != nil {
		return Identity{}, errForeign
	}
	if format > Format {
		return Identity{}, fmt.Errorf("the log has format %d, but this falconer reads up to format %d: use a newer one", format, Format)
	}
	start, err := time.Parse(time.RFC3339Nano, metadata["start"])
	if err != nil {
		return Identity{}, fmt.Errorf("the log's start time is unreadable: %w", err)
	}
	identity := Identity{
		Mission: view.Plain(metadata["mission"]), Vehicle: view.Plain(metadata["vehicle"]), Simulated: metadata["simulated"] == "true",
		Build: view.Plain(metadata["build"]), Format: format, StationTimeS: secondsIn(metadata["station_time_s"]).Seconds(),
	}
	switch {
	case metadata["time_source"] == string(GNSSTime):
		identity.date(start, GNSSTime)
	case metadata["clock_trusted"] == "true":
		identity.date(start, ComputerTime)
	default:
		identity.date(start, NoTime)
	}
	return identity, nil
}

func (i *Identity) date(start time.Time, source TimeSource) {
	i.Start, i.TimeSource, i.ClockTrusted = start.UTC(), source, source != NoTime
}

// dateByClock takes the start from a computer's clock, which may never have been set.
func (i *Identity) dateByClock(start time.Time) {
	if start.Before(trustedSince) {
		i.date(start, NoTime)
	} else {
		i.date(start, ComputerTime)
	}
}

// secondsIn reads a number of seconds, and gives zero for anything else.
func secondsIn(text string) time.Duration {
	duration, _ := time.ParseDuration(text + "s")
	return duration
}

// Build names this program's version, compiler and architecture, as run logs record them.
func Build() string {
	version := "unknown"
	if info, ok := debug.ReadBuildInfo(); ok {
		version = info.Main.Version
	}
	return version + " " + runtime.Version() + " " + runtime.GOOS + "/" + runtime.GOARCH
}

// progress is written twice a second, so that the end of any log, finished or
// not, tells how long it is, how it went and what was learnt after it opened.
type progress struct {
	LoggedS float64 `json:"logged_s"`
	Dropped uint64  `json:"dropped_ticks"`
	Outcome string  `json:"outcome"`
	Mission string  `json:"mission"`
	// GNSSStartS is the true date of the first record; zero while unknown.
	GNSSStartS float64 `json:"gnss_start_unix_s"`
}

// progressMark begins every progress message.
const progressMark = `{"logged_s":`

// route is one direction of one link.
type route struct {
	link device.Name
	sent bool
}

// rawPrefix begins the topic of every link's bytes.
const rawPrefix = "raw/"

func (r route) topic() string {
	if r.sent {
		return rawPrefix + string(r.link) + "/sent"
	}
	return rawPrefix + string(r.link) + "/received"
}

// safeName makes text fit to be part of a file's name.
func safeName(text string) string {
	const maxLength = 64
	name := strings.Map(func(r rune) rune {
		if r >= 'a' && r <= 'z' || r >= 'A' && r <= 'Z' || r >= '0' && r <= '9' || r == '_' {
			return r
		}
		return '-'
	}, text)
	return cmp.Or(strings.Trim(name[:min(len(name), maxLength)], "-"), "unnamed")
}
