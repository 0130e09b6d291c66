package configs

import (
	"fmt"
	"strings"
)

const templateHeader = `# A Falconer profile. Fill in each link, and uncomment any setting to change it.
# falconer check finds the serial devices, and prints their lines.
# A link is one of these:
#	/dev/serial/by-id/NAME                      a serial device at 115200 baud
#	serial:///dev/serial/by-id/NAME?baud=921600 at another rate; the arm's servos need 1000000
#	udp://0.0.0.0:14540                         listen there
#	udpout://HOST:PORT                          send there first
#	tcp://HOST:PORT
#	/dev/video0                                 for a camera, a V4L2 device or a video file
#	sim                                         the built-in simulator
# Triples on the vehicle are forward, right, down from the airframe's centre of mass.
format = %d
base = %q # the built-in vehicle that gives every unset key its value
name = %q
mission = %q # selected at start
`

// Template returns a profile for a user to fill in: a built-in vehicle with
// empty links, and its other settings as comments.
func Template(vehicle string) (string, error) {
	p, err := LoadProfile(Options{Vehicle: vehicle})
	if err != nil {
		return "", err
	}
	layers, err := builtInLayers(p.Base)
	if err != nil {
		return "", err
	}
	defaults, own := layers[0], layers[1]
	lines, ownLines := strings.Split(defaults.text, "\n"), strings.Split(own.text, "\n")
	// A vehicle's file gives each of its settings on one line.
	for path, line := range own.lines {
		if at := defaults.lines[path]; at > 0 && !strings.Contains(path, "[") && strings.Contains(lines[at-1], " = ") {
			lines[at-1] = withComment(ownLines[line-1], lines[at-1])
		}
	}
	isLink := map[int]bool{}
	for _, connection := range p.Connections() {
		isLink[defaults.lines[string(connection.Name)+".link"]-1] = true
	}
	text := fmt.Sprintf(templateHeader, p.Format, p.Base, p.Name, p.Mission)
	for i := defaults.lines["format"]; i < len(lines); i++ {
		if lines[i] != "" && !strings.HasPrefix(lines[i], "[") && !isLink[i] {
			lines[i] = "# " + lines[i]
		}
	}
	return text + strings.Join(lines[defaults.lines["format"]:], "\n"), nil
}

// withComment gives a line the comment of another, unless it has its own.
func withComment(line, other string) string {
	if _, comment, found := strings.Cut(other, "#"); found && !strings.Contains(line, "#") {
		return fmt.Sprintf("%-24s #%s", line, comment)
	}
	return line
}
