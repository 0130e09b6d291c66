package configs

import (
	"fmt"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"
)

// Suggest answers an unknown word with the nearest valid one, and lists them
// all unless that is a mere slip of the finger away. There must be at least one.
func Suggest(word string, valid []string) string {
	valid = slices.DeleteFunc(slices.Clone(valid), func(choice string) bool { return choice == "" })
	word = fold(word)
	distance := func(choice string) int {
		if strings.HasPrefix(choice, word+"_") { // the unit was left off
			return 1
		}
		return levenshtein.ComputeDistance(word, fold(choice))
	}
	nearest := slices.MinFunc(valid, func(a, b string) int { return distance(a) - distance(b) })
	const slip = 2
	if distance(nearest) <= slip {
		return fmt.Sprintf("did you mean %s?", nearest)
	}
	return fmt.Sprintf("the nearest is %s, of: %s", nearest, strings.Join(valid, ", "))
}
