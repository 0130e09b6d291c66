package configs

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"falconer/core/mission"
)

// safeName is a name that can be part of a run's file name on any system.
// Its length is checked apart: a counted repeat takes 2 MB to compile, at every start.
var safeName = regexp.MustCompile(`^[\pL\pN_][\pL\pM\pN _.,+()-]*$`)

const maxNameRunes = 48

// LoadMission reads a built-in mission, one in userDir, or a file. An empty
// userDir has no missions.
func LoadMission(nameOrFile string, userDir string) (mission.Mission, error) {
	name := fold(nameOrFile)
	if slices.Contains(embeddedNames("missions"), name) {
		return loadMission(readEmbedded, "missions/"+name+extension)
	}
	if IsPath(nameOrFile) {
		return loadMission(readFile, nameOrFile)
	}
	var names []string
	known, _ := Missions(userDir) // one that is broken is found by its file's name below
	for _, m := range known {
		if fold(m.Name) == name {
			return m, nil
		}
		names = append(names, m.Name)
	}
	files, err := userFiles(userDir)
	if err != nil {
		return mission.Mission{}, err
	}
	if i := slices.IndexFunc(files, func(file string) bool { return fold(stem(file)) == name }); i >= 0 {
		return loadMission(readFile, files[i])
	}
	m, err := loadMission(readFile, nameOrFile)
	if !errors.Is(err, fs.ErrNotExist) {
		return m, err
	}
	if _, err := os.Stat(nameOrFile + extension); err == nil {
		names = append(names, nameOrFile+extension)
	}
	return mission.Mission{}, fmt.Errorf("unknown mission %q; %s", name, Suggest(name, names))
}

// Missions returns the built-in missions and then those in userDir, with an
// error for each file that is left out.
func Missions(userDir string) ([]mission.Mission, []error) {
	var missions []mission.Mission
	var failures []error
	add := func(m mission.Mission, err error) {
		twin := slices.IndexFunc(missions, func(other mission.Mission) bool { return fold(other.Name) == fold(m.Name) })
		switch {
		case err != nil:
			failures = append(failures, err)
		case twin >= 0:
			failures = append(failures, fmt.Errorf("%s: the name %s is taken by %s", m.File, m.Name, missions[twin].File))
		default:
			missions = append(missions, m)
		}
	}
	for _, name := range embeddedNames("missions") {
		add(loadMission(readEmbedded, "missions/"+name+extension))
	}
	files, err := userFiles(userDir)
	if err != nil {
		failures = append(failures, err)
	}
	for _, file := range files {
		add(loadMission(readFile, file))
	}
	return missions, failures
}

// IsPath reports whether a word is meant as a file rather than a mission's name.
func IsPath(word string) bool {
	return strings.ContainsRune(word, filepath.Separator) || strings.EqualFold(filepath.Ext(word), extension)
}

// IsProfile reports whether a file reads as TOML and has no key that only a
// mission has.
func IsProfile(path string) bool {
	d, err := readFile(path)
	if err != nil {
		return false
	}
	missionKeys := []string{"step", "steps", "points", "summary", "return_height_m"}
	return !slices.ContainsFunc(missionKeys, func(key string) bool { return d.top(key) != nil })
}

func userFiles(dir string) ([]string, error) {
	entries, err := os.ReadDir(dir)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	var files []string
	for _, entry := range entries {
		// Editors keep their locks and backups in hidden files.
		if name := entry.Name(); IsPath(name) && !strings.HasPrefix(name, ".") {
			files = append(files, filepath.Join(dir, name))
		}
	}
	return files, err
}

func loadMission(read func(string) (*document, error), path string) (mission.Mission, error) {
	d, err := read(path)
	if err != nil {
		return mission.Mission{}, err
	}
	return buildMission(d)
}

func buildMission(d *document) (mission.Mission, error) {
	if d.top("base") != nil && d.top("step") == nil {
		return mission.Mission{}, d.errorf("base", "this is a vehicle profile, not a mission")
	}
	if err := d.checkFormat(mission.Format); err != nil {
		return mission.Mission{}, err
	}
	m := mission.Mission{File: d.name, Text: d.text}
	if err := decode(d, &m); err != nil {
		return mission.Mission{}, err
	}
	m.Name, m.Vehicle = cmp.Or(m.Name, stem(d.name)), fold(m.Vehicle)
	if !safeName.MatchString(m.Name) || utf8.RuneCountInString(m.Name) > maxNameRunes {
		return mission.Mission{}, d.errorf("name",
			"%q cannot name a run's file; set name to at most %d letters, digits, spaces, - and _", m.Name, maxNameRunes)
	}
	if m.Vehicle != "" {
		if err := checkVehicle(m.Vehicle); err != nil {
			return mission.Mission{}, d.errorf("vehicle", "%v", err)
		}
	}
	m.ReturnHeightLine = d.lines.find("return_height_m")
	for name, point := range m.Points {
		point.Line = d.lines.find(join("points", name))
		m.Points[name] = point
	}
	for i := range m.Steps {
		step := &m.Steps[i]
		step.At, step.Line = fold(step.At), d.lines.find(join(element("step", i), "do"))
	}
	return m, nil
}
