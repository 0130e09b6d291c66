package remote

import (
	"strings"
	"testing"

	gossh "golang.org/x/crypto/ssh"
	"golang.org/x/text/encoding/unicode"

	"falconer/core/testkit"
	"falconer/core/view"
)

func TestKeyFileForms(t *testing.T) {
	key := newKey()
	line := keyLine(key) + " laptop"
	utf16 := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder()
	for content, usable := range map[string]bool{
		"\ufeff" + line + "\r\n":                          true,
		"\ufeff# crew\r\n\r\n  " + line + "\r\n":          true,
		testkit.Must(utf16.String(line + "\r\n")):         true,
		"# crew\r" + line + "\r":                          true,
		strings.ReplaceAll(line, " ", " \t\u00a0") + "  ": true,
		"rubbish\n" + line:                                true,
		"no-port-forwarding,no-X11-forwarding " + line:    true,
		"# " + line:                false,
		`from="192.0.2.1" ` + line: false,
		`no-agent-forwarding,command="status" ` + line: false,
		"restrict " + line:                          false,
		"cert-authority " + line:                    false,
		`expiry-time="20200101",no-user-rc ` + line: false,
	} {
		holder, ok := parseKeys([]byte(content)).holders[string(key.PublicKey().Marshal())]
		if ok != usable || ok && holder != (view.Operator{Name: "laptop"}) {
			t.Errorf("%q: usable %v as %+v", content, ok, holder)
		}
	}
}

func TestWatchOnlyKeys(t *testing.T) {
	key := newKey()
	line := keyLine(key) + " guest"
	for _, content := range []string{
		"watch-only " + line, "No-User-RC,Watch-Only " + line, line + "\nwatch-only " + line, "watch-only " + line + "\n" + line,
		line + "\n" + line + " watch-only", line + "\n" + line + " (Watch-Only)",
	} {
		holder := parseKeys([]byte(content)).holders[string(key.PublicKey().Marshal())]
		if holder != (view.Operator{Name: "guest", WatchOnly: true}) {
			t.Errorf("%q is %+v", content, holder)
		}
	}
}

func FuzzParseKeys(f *testing.F) {
	f.Add("\ufeff# crew\r\n" + `from="a,b" ` + keyLine(newKey()) + " laptop\n" + keyLine(newKey()))
	f.Fuzz(func(t *testing.T, content string) {
		for key := range parseKeys([]byte(content)).holders {
			if _, err := gossh.ParsePublicKey([]byte(key)); err != nil {
				t.Error(err)
			}
		}
	})
}
