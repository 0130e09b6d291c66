package configs

import (
	"regexp"
	"strings"
)

// oddSpaces come with text that is pasted from a web page or a word processor.
const oddSpaces = "\u00a0\u2009\u200b\u202f\u3000\ufeff"

const quoted = `"(?:\\.|[^"\\\n])*"|'[^'\n]*'`

// plainSpaces replaces odd spaces, except in quotes, where they may be part of a path.
func plainSpaces(text string) string {
	if !strings.ContainsAny(text, oddSpaces) {
		return text
	}
	return regexp.MustCompile(`#.*|`+quoted+`|[`+oddSpaces+`]`).ReplaceAllStringFunc(text, func(found string) string {
		if strings.Contains(oddSpaces, found) {
			return " "
		}
		return found
	})
}

// slips are the usual reasons that a line is not TOML. The first that matches
// counts, in a line with no comment and with its quoted texts emptied.
var slips = []struct{ pattern, advice string }{
	{`[“”‘’]`, "retype the curly quotes as straight ones"},
	{`[−–—]`, "retype the dash as a plain minus sign"},
	{`^\s*(//|;)`, "a comment starts with #"},
	{`(^|[{,])\s*[\w.]+\s*:`, "write = after a key, not a colon"},
	{`(?i)^\s*\[\s*steps?\s*\]`, "write each one as [[step]], in double brackets"},
	{`(?i)^\s*do\s*=\s*""\s*$`, "start each step with a line of [[step]]"},
	{`=\s*[^\s,={]+\s+\w+\s*=`, "put a comma between the keys of a {table}, and any others on lines of their own"},
	{`=\s*$`, "the key has no value"},
	{`=\s*(\(|([-+]?[\d.]+,\s*){2})`, "put the values in square brackets"},
	{`=\s*[-+]?\d+,\d|\d,0\d`, "write a decimal point, not a comma"},
	{`[=\[,]\s*[-+]?(\.\d|\d+\.(\D|$))`, "a decimal point needs a digit on each side"},
	{`=\s*[-+]?(NaN|NAN|Inf|INF)\b`, "a number must be finite"},
	{`(?i)=\s*(true|false|yes|no|on|off)\b`, "write true or false, in lower case"},
	{`=\s*[-+]?[\d.]+( +[\pL%°]|[\pL%°/]+\s*([,}]|$))`, "leave out the unit, which is in the key's name"},
	{`=\s*([/~.]|\w+://)`, "put a path or a link in quotes"},
	{`=\s*(\pL|\d+x)`, "put text in quotes"},
}

// adviceFor names the usual slip in a line that is not TOML, or returns nothing.
func adviceFor(line string) string {
	code := regexp.MustCompile(quoted).ReplaceAllString(line, `""`)
	code, _, _ = strings.Cut(code, "#")
	// These are the only bare words that are values, so they are no slip.
	code = regexp.MustCompile(`=\s*(true|false|inf|nan)\b`).ReplaceAllString(code, "= 0")
	for _, slip := range slips {
		if regexp.MustCompile(slip.pattern).MatchString(code) {
			return slip.advice
		}
	}
	return ""
}
