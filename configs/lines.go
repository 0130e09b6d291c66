package configs

import (
	"fmt"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2/unstable"
)

// These limits keep parsing quick. The longest mission stays far below both.
const (
	maxEntries   = 20000
	maxPathBytes = 400
)

// lineIndex maps a path, such as step[2].do, to the line where it first appears.
type lineIndex map[string]int

// find returns the line of path or else of what encloses it; zero if unknown.
func (index lineIndex) find(path string) int {
	for path != "" && index[path] == 0 {
		path = path[:max(strings.LastIndexAny(path, ".["), 0)]
	}
	return index[path]
}

type indexer struct {
	index    lineIndex
	newlines []int          // byte offsets
	tables   map[string]int // how many of each [[table]] have been seen
	err      error
}

// indexLines reads as far as the syntax is good; the decoder reports the rest.
func indexLines(text string) (lineIndex, error) {
	x := indexer{index: lineIndex{}, tables: map[string]int{}}
	for offset, character := range text {
		if character == '\n' {
			x.newlines = append(x.newlines, offset)
		}
	}
	var parser unstable.Parser
	parser.Reset([]byte(text))
	section := ""
	for x.err == nil && parser.NextExpression() {
		switch node := parser.Expression(); node.Kind {
		case unstable.KeyValue:
			x.value(x.key(section, node), node.Value())
		case unstable.Table:
			section = x.key("", node)
		case unstable.ArrayTable:
			path := x.key("", node)
			section = element(path, x.tables[path])
			x.tables[path]++
			x.note(section, node.Child())
		}
	}
	return x.index, x.err
}

func (x *indexer) key(path string, node *unstable.Node) string {
	for parts := node.Key(); x.err == nil && parts.Next(); {
		path = join(path, string(parts.Node().Data))
		x.note(path, parts.Node())
	}
	return path
}

func (x *indexer) value(path string, node *unstable.Node) {
	for i, children := 0, node.Children(); x.err == nil && children.Next(); i++ {
		child := children.Node()
		if node.Kind == unstable.InlineTable {
			x.value(x.key(path, child), child.Value())
			continue
		}
		x.note(element(path, i), child)
		x.value(element(path, i), child)
	}
}

func (x *indexer) note(path string, node *unstable.Node) {
	switch {
	case len(x.index) >= maxEntries:
		x.err = fmt.Errorf("the file has more than the limit of %d keys and values", maxEntries)
	case len(path) > maxPathBytes:
		x.err = fmt.Errorf("the key %.40q is too long or too deeply nested", path)
	case x.index[path] > 0:
	case node.Raw.Length == 0: // the parser does not place arrays
		x.index[path] = 0
	default:
		before, _ := slices.BinarySearch(x.newlines, int(node.Raw.Offset))
		x.index[path] = before + 1
	}
}
