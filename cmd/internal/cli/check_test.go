package cli

import "testing"

func TestCheckLooksAtThePorts(t *testing.T) {
	atADesk(t)
	expect(t, "check", 0, "Serial ports: none found")
	expect(t, "check --port absent", 0, "not probed: missing")
	expect(t, "check --port absent --no-ports", 2, "exclude each other")

	folder := t.TempDir()
	save(t, "kestrel.toml", "format = 1\n[autopilot]\nlink = \""+folder+"/absent\"\n")
	expect(t, "check kestrel.toml", 0, "autopilot.link: FAILS", "until these answer: autopilot")
	expect(t, "check kestrel.toml --strict", 1, "will not work:", "autopilot")
}
