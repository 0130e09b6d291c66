package remote

import (
	"errors"
	"os"
	"strings"
	"testing"

	gossh "golang.org/x/crypto/ssh"
)

func TestOnlyListedKeysGetIn(t *testing.T) {
	r := newRig(t)
	other := newKey()
	interactive := gossh.KeyboardInteractive(func(string, string, []string, []bool) ([]string, error) { return nil, nil })
	for name, auth := range map[string]gossh.AuthMethod{
		"unknown key": gossh.PublicKeys(other), "password": gossh.Password(""), "keyboard": interactive,
	} {
		if _, err := r.dial(auth); err == nil {
			t.Errorf("%s got in", name)
		}
	}

	open := r.login()
	r.authorize(keyLine(other))
	if _, err := r.dial(gossh.PublicKeys(other)); err != nil {
		t.Errorf("an added key is refused: %v", err)
	}
	if _, err := r.dial(gossh.PublicKeys(r.key)); err == nil {
		t.Error("a removed key got in")
	}
	if _, stderr, status := run(open, "status"); status != 1 || !strings.Contains(stderr, "no longer authorized") {
		t.Errorf("a removed key's connection gave %q and status %d", stderr, status)
	}
}

func TestNoForwardingOrSubsystems(t *testing.T) {
	r := newRig(t)
	client := r.login()
	if _, err := client.Dial("tcp", r.server.Addr().String()); err == nil {
		t.Error("forwarded out")
	}
	if _, err := client.Listen("tcp", "127.0.0.1:0"); err == nil {
		t.Error("forwarded in")
	}
	if must(client.NewSession()).RequestSubsystem("sftp") == nil {
		t.Error("started a subsystem")
	}
}

func TestSessionsAreBounded(t *testing.T) {
	client := newRig(t).login()
	for range maxSessions {
		must(client.NewSession())
	}
	_, err := client.NewSession()
	if refusal, ok := errors.AsType[*gossh.OpenChannelError](err); !ok || refusal.Reason != gossh.ResourceShortage {
		t.Errorf("one session too many gave %v", err)
	}
}

func TestHostKeyIsPrivateAndKept(t *testing.T) {
	r := newRig(t)
	if mode := must(os.Stat(r.options.HostKeyPath)).Mode().Perm(); mode != 0o600 {
		t.Errorf("the host key's mode is %v", mode)
	}
	first := must(os.ReadFile(r.options.HostKeyPath))
	_ = must(Listen(r.options)).Close()
	if string(first) != string(must(os.ReadFile(r.options.HostKeyPath))) {
		t.Error("the host key changed")
	}
}

func TestListenNeedsAUsableKey(t *testing.T) {
	r := newRig(t)
	fails := func(cause string) {
		t.Helper()
		_, err := Listen(r.options)
		if err == nil || !strings.Contains(err.Error(), cause) || !strings.Contains(err.Error(), ">> "+r.options.AuthorizedKeysPath) {
			t.Errorf("want %q and advice, got %v", cause, err)
		}
	}
	r.authorize("# nobody\n")
	fails("holds none")
	r.authorize("\n" + `command="status" ` + keyLine(r.key))
	fails(`line 2: the option "command"`)
	r.authorize(strings.Repeat("#", maxKeysBytes+1))
	fails("larger than")
	r.options.AuthorizedKeysPath += ".missing"
	fails("no such file")
}

func TestKeyFileForms(t *testing.T) {
	key := newKey()
	line := keyLine(key) + " laptop"
	for content, usable := range map[string]bool{
		"\ufeff" + line + "\r\n":                       true,
		"\ufeff# crew\r\n\r\n  " + line + "\r\n":       true,
		"rubbish\n" + line:                             true,
		"no-port-forwarding,no-X11-forwarding " + line: true,
		"# " + line:                false,
		`from="192.0.2.1" ` + line: false,
		`no-agent-forwarding,command="status" ` + line: false,
		"restrict " + line:                          false,
		"cert-authority " + line:                    false,
		`expiry-time="20200101",no-user-rc ` + line: false,
	} {
		comment, ok := parseKeys([]byte(content)).comments[string(key.PublicKey().Marshal())]
		if ok != usable || ok && comment != "laptop" {
			t.Errorf("%q: usable %v with comment %q", content, ok, comment)
		}
	}
}

func FuzzParseKeys(f *testing.F) {
	f.Add("\ufeff# crew\r\n" + `from="a,b" ` + keyLine(newKey()) + " laptop\n" + keyLine(newKey()))
	f.Fuzz(func(t *testing.T, content string) {
		for key := range parseKeys([]byte(content)).comments {
			if _, err := gossh.ParsePublicKey([]byte(key)); err != nil {
				t.Error(err)
			}
		}
	})
}
