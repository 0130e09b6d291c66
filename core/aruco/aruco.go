// Package aruco holds the bit patterns of square markers, for drawing them.
//
// The patterns are those of OpenCV 4.11's predefined dictionaries (Apache-2.0).
// Each file in codes lists one family in the order of its ids, as hexadecimal
// numbers: cells row by row from the highest bit, with 1 for white.
package aruco

import (
	"embed"
	"fmt"
	"strconv"
	"strings"
)

//go:embed codes/*.txt
var codeFiles embed.FS

// Dictionary is a set of markers, whose ids count from zero.
type Dictionary struct {
	Name   string
	Cells  int // along a side, with the black border
	Size   int // how many markers it has
	OpenCV int // its number in OpenCV's PredefinedDictionaryType
	family string
}

func dictionaries() []Dictionary {
	var all []Dictionary
	for bits := 4; bits <= 7; bits++ {
		family := fmt.Sprintf("%dx%[1]d", bits)
		// A smaller dictionary is the start of a larger one.
		for _, size := range []int{50, 100, 250, 1000} {
			name := fmt.Sprintf("%s_%d", family, size)
			all = append(all, Dictionary{Name: name, Cells: bits + 2, Size: size, OpenCV: len(all), family: family})
		}
	}
	return append(all,
		Dictionary{Name: "aruco_original", Cells: 7, Size: 1024, OpenCV: 16, family: "aruco_original"},
		Dictionary{Name: "apriltag_36h11", Cells: 8, Size: 587, OpenCV: 20, family: "apriltag_36h11"},
	)
}

// Names lists the dictionaries.
func Names() []string {
	var names []string
	for _, d := range dictionaries() {
		names = append(names, d.Name)
	}
	return names
}

// Lookup finds a dictionary by its name, as in 4x4_50, or by OpenCV's, as in DICT_4X4_50.
func Lookup(name string) (Dictionary, error) {
	wanted := strings.TrimPrefix(strings.ToLower(strings.TrimSpace(name)), "dict_")
	for _, d := range dictionaries() {
		if d.Name == wanted {
			return d, nil
		}
	}
	return Dictionary{}, fmt.Errorf("unknown marker dictionary %q; use one of %s", name, strings.Join(Names(), ", "))
}

// Pattern is a marker's cells, with the black border, by row and column from
// the top left as printed. True is white.
type Pattern [][]bool

// Pattern returns one marker.
func (d Dictionary) Pattern(id int) (Pattern, error) {
	if id < 0 || id >= d.Size {
		return nil, fmt.Errorf("dictionary %s has no marker %d: its ids end at %d", d.Name, id, d.Size-1)
	}
	text, err := codeFiles.ReadFile("codes/" + d.family + ".txt")
	if err != nil {
		return nil, err
	}
	code, err := strconv.ParseUint(strings.Fields(string(text))[id], 16, 64)
	if err != nil {
		return nil, err
	}
	pattern := make(Pattern, d.Cells)
	for row := range pattern {
		pattern[row] = make([]bool, d.Cells)
	}
	for row := d.Cells - 2; row > 0; row-- {
		for column := d.Cells - 2; column > 0; column-- {
			pattern[row][column] = code&1 == 1
			code >>= 1
		}
	}
	return pattern, nil
}
