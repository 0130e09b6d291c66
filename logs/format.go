// Package logs records runs as MCAP files, lists them and exports them.
// docs/logs.md specifies the format.
//
// A log has no chunks and no compression, so every record that reached the
// disk can be read, wherever the file ends.
package logs

import (
	"fmt"
	"strconv"
	"strings"
	"time"

	"falconer/core/device"
	"falconer/core/view"
)

// Format is the version of the log format that this build writes, and the
// newest that it reads.
const Format = 1

// Extension ends the name of every run's file.
const Extension = ".mcap"

// The metadata records. The identity comes first in the file.
const (
	identityRecord = "falconer"
	profileRecord  = "profile"
	missionRecord  = "mission"
)

const (
	jsonEncoding   = "json"
	schemaEncoding = "jsonschema"
	rawEncoding    = "application/octet-stream"
)

// trustedSince is the date before which a clock cannot have been set.
var trustedSince = time.Date(2024, time.January, 1, 0, 0, 0, 0, time.UTC)

// Identity is what a log says of itself as it opens.
type Identity struct {
	Mission      string    `json:"mission"`
	Vehicle      string    `json:"vehicle"`
	Simulated    bool      `json:"simulated"`
	Start        time.Time `json:"start"`         // of the first record, up to 10 s before the mission
	ClockTrusted bool      `json:"clock_trusted"` // false when Start is from a clock that was never set
}

func (i Identity) metadata() map[string]string {
	return map[string]string{
		"format":        strconv.Itoa(Format),
		"mission":       i.Mission,
		"vehicle":       i.Vehicle,
		"simulated":     strconv.FormatBool(i.Simulated),
		"start":         i.Start.UTC().Format(time.RFC3339Nano),
		"clock_trusted": strconv.FormatBool(i.ClockTrusted),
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
	return Identity{
		Mission:      view.Plain(metadata["mission"]),
		Vehicle:      view.Plain(metadata["vehicle"]),
		Simulated:    metadata["simulated"] == "true",
		Start:        start,
		ClockTrusted: metadata["clock_trusted"] == "true",
	}, nil
}

// progress is written twice a second, so that the end of any log, finished or
// not, tells how long it is and how it went.
type progress struct {
	LoggedS float64 `json:"logged_s"`
	Dropped uint64  `json:"dropped_ticks"`
	Outcome string  `json:"outcome"`
}

// progressMark begins every progress message.
const progressMark = `{"logged_s":`

// route is one direction of one link.
type route struct {
	link device.Name
	sent bool
}

func (r route) topic() string {
	if r.sent {
		return "raw/" + string(r.link) + "/sent"
	}
	return "raw/" + string(r.link) + "/received"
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
	if name = strings.Trim(name[:min(len(name), maxLength)], "-"); name == "" {
		return "unnamed"
	}
	return name
}
