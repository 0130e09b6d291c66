package remote

import (
	"errors"
	"os"
	"regexp"
	"strings"
	"testing"

	gossh "golang.org/x/crypto/ssh"

	"falconer/core/testkit"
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

func TestNoForwardingOrOtherSubsystems(t *testing.T) {
	r := newRig(t)
	client := r.login()
	if _, err := client.Dial("tcp", r.server.Addr().String()); err == nil {
		t.Error("forwarded out")
	}
	if _, err := client.Listen("tcp", "127.0.0.1:0"); err == nil {
		t.Error("forwarded in")
	}
	if _, _, err := client.OpenChannel("direct-streamlocal@openssh.com", nil); err == nil {
		t.Error("forwarded to a socket")
	}
	session := testkit.Must(client.NewSession())
	for _, request := range []string{"auth-agent-req@openssh.com", "x11-req"} {
		if testkit.Must(session.SendRequest(request, true, nil)) {
			t.Errorf("agreed to %s", request)
		}
	}
	if session.RequestSubsystem("netconf") == nil {
		t.Error("started a subsystem")
	}
}

func TestSessionsAreBounded(t *testing.T) {
	client := newRig(t).login()
	for range maxSessions {
		testkit.Must(client.NewSession())
	}
	_, err := client.NewSession()
	if refusal, ok := errors.AsType[*gossh.OpenChannelError](err); !ok || refusal.Reason != gossh.ResourceShortage {
		t.Errorf("one session too many gave %v", err)
	}
}

func TestHostKeyIsPrivateAndKept(t *testing.T) {
	r := newRig(t)
	if mode := testkit.Must(os.Stat(r.options.HostKeyPath)).Mode().Perm(); mode != 0o600 {
		t.Errorf("the host key's mode is %v", mode)
	}
	first := testkit.Must(os.ReadFile(r.options.HostKeyPath))
	again := testkit.Must(Listen(r.options))
	_ = again.Close()
	if want := gossh.FingerprintSHA256(testkit.Must(gossh.ParsePrivateKey(first)).PublicKey()); again.Fingerprint() != want {
		t.Errorf("the fingerprint is %s, not %s", again.Fingerprint(), want)
	}
	if string(first) != string(testkit.Must(os.ReadFile(r.options.HostKeyPath))) {
		t.Error("the host key changed")
	}
}

func TestListenNeedsAUsableKey(t *testing.T) {
	r := newRig(t)
	fails := func(want string) {
		t.Helper()
		if _, err := Listen(r.options); err == nil || !regexp.MustCompile(want).MatchString(err.Error()) {
			t.Errorf("want %q, got %v", want, err)
		}
	}
	r.authorize("# nobody\n")
	fails(`holds none\n.* >> .*/keys$`)
	r.authorize("\n" + `command="status" ` + keyLine(r.key))
	fails(`line 2: the option "command"`)
	r.authorize(string(testkit.Must(os.ReadFile(r.options.HostKeyPath))))
	fails(`line 1: a private key.*; and \d more\n[^>]*$`)
	r.authorize(strings.Repeat("#", maxKeysBytes+1))
	fails("larger than")
	r.options.AuthorizedKeysPath += ".missing"
	fails(`no such file.*\n.* >> .*/keys.missing$`)
}
