package calibration

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"falconer/core/geom"
)

// mapping is a YAML table whose keys are matched however they are spelt.
type mapping struct{ *yaml.Node }

// openCVHeader is a directive that OpenCV writes and YAML does not allow.
var openCVHeader = regexp.MustCompile(`^\s*%YAML[: ][^\r\n]*`)

// readMapping returns the top table of a YAML file.
func readMapping(data []byte) (mapping, error) {
	text, _, err := transform.String(unicode.BOMOverride(unicode.UTF8.NewDecoder()), string(data))
	if err != nil {
		return mapping{}, err
	}
	if strings.HasPrefix(strings.TrimSpace(text), "<") {
		return mapping{}, errors.New("this is XML; have OpenCV save the calibration under a name that ends in .yml")
	}
	// YAML takes neither for a space, and no value that is read here holds one.
	spaced := strings.NewReplacer("\t", "  ", "\u00a0", " ").Replace(openCVHeader.ReplaceAllString(text, ""))
	var root yaml.Node
	if err := yaml.Unmarshal([]byte(spaced), &root); err != nil {
		if strings.Contains(text, "\n\t") {
			err = fmt.Errorf("%w; indent with spaces, not tabs", err)
		}
		return mapping{}, err
	}
	if len(root.Content) == 0 || root.Content[0].Kind != yaml.MappingNode {
		return mapping{}, errors.New("this is not an OpenCV or ROS camera calibration")
	}
	return mapping{root.Content[0]}, nil
}

var separators = strings.NewReplacer("_", "", "-", "", " ", "")

// fold makes camera_matrix, cameraMatrix and Camera_Matrix one word.
func fold(word string) string { return separators.Replace(strings.ToLower(word)) }

// find returns the value under any of a key's names, or nil.
func (m mapping) find(names ...string) (*yaml.Node, error) {
	var found *yaml.Node
	for pair := range slices.Chunk(m.Content, 2) {
		key := fold(pair[0].Value)
		if !slices.ContainsFunc(names, func(name string) bool { return fold(name) == key }) {
			continue
		}
		if found != nil {
			return nil, fmt.Errorf("line %d: %s is given twice", pair[0].Line, names[0])
		}
		found = cmp.Or(pair[1].Alias, pair[1])
	}
	return found, nil
}

// errorf places an error at the line of a key that is there.
func (m mapping) errorf(names []string, format string, args ...any) error {
	node, _ := m.find(names...)
	return fmt.Errorf("line %d: %s", node.Line, fmt.Sprintf(format, args...))
}

// whole returns zero for an absent key.
func (m mapping) whole(names ...string) (int, error) {
	node, err := m.find(names...)
	if node == nil {
		return 0, err
	}
	n, err := number(node, names[0])
	if err == nil && (n != math.Trunc(n) || n < 0 || n > math.MaxInt32) {
		return 0, fmt.Errorf("line %d: %s must be a whole number, not %g", node.Line, names[0], n)
	}
	return int(n), err
}

// flag reads a yes or no, as YAML 1.1 or as a number. As in OpenCV, any but zero is yes.
func (m mapping) flag(name string) (value, given bool, err error) {
	node, err := m.find(name)
	if node == nil {
		return false, false, err
	}
	if n, err := number(node, name); err == nil {
		return n != 0, true, nil
	}
	switch fold(node.Value) {
	case "true", "yes", "y", "on":
		return true, true, nil
	case "false", "no", "n", "off":
		return false, true, nil
	}
	return false, false, fmt.Errorf("line %d: %s must be 0 or 1, not %.20q", node.Line, name, node.Value)
}

// matrix returns the values, row by row, of a table of rows, cols and data, of
// a list, or of a list of lists. It returns nil for an absent key.
func (m mapping) matrix(names ...string) ([]float64, error) {
	node, err := m.find(names...)
	if node == nil {
		return nil, err
	}
	if node.Kind != yaml.MappingNode {
		return numbers(node, names[0])
	}
	table := mapping{node}
	rows, rowsErr := table.whole("rows")
	columns, columnsErr := table.whole("cols")
	data, dataErr := table.find("data")
	if err := cmp.Or(rowsErr, columnsErr, dataErr); err != nil {
		return nil, err
	}
	if data == nil {
		return nil, fmt.Errorf("line %d: %s has no data", node.Line, names[0])
	}
	values, err := numbers(data, names[0])
	if err == nil && rows*columns > 0 && rows*columns != len(values) {
		return nil, fmt.Errorf("line %d: %s says rows: %d and cols: %d, but holds %d values",
			node.Line, names[0], rows, columns, len(values))
	}
	return values, err
}

func numbers(list *yaml.Node, name string) ([]float64, error) {
	if list.Kind != yaml.SequenceNode {
		return nil, fmt.Errorf("line %d: %s must be a list of numbers", list.Line, name)
	}
	values := []float64{}
	for _, row := range list.Content {
		items := []*yaml.Node{row}
		if row.Kind == yaml.SequenceNode {
			items = row.Content
		}
		for _, item := range items {
			value, err := number(item, name)
			if err != nil {
				return nil, err
			}
			values = append(values, value)
		}
	}
	return values, nil
}

func number(node *yaml.Node, name string) (float64, error) {
	value, err := strconv.ParseFloat(strings.TrimSpace(node.Value), 64)
	if err != nil || !geom.Finite(value) {
		return 0, fmt.Errorf("line %d: %s has %.20q in place of a number", node.Line, name, node.Value)
	}
	return value, nil
}
