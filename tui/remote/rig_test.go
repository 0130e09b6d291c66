package remote

import (
	"context"
	"crypto/ed25519"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/charmbracelet/x/vt"
	gossh "golang.org/x/crypto/ssh"

	"falconer/core/testkit"
	"falconer/core/view"
	"falconer/tui/internal/fake"
)

func newKey() gossh.Signer {
	_, private, _ := ed25519.GenerateKey(nil)
	return testkit.Must(gossh.NewSignerFromKey(private))
}

func keyLine(key gossh.Signer) string {
	return strings.TrimSpace(string(gossh.MarshalAuthorizedKey(key.PublicKey())))
}

// rig is a server on a free loopback port, with one authorized key.
type rig struct {
	*testing.T
	options Options
	station *fake.Station
	server  *Server
	key     gossh.Signer
}

// echo is a command that prints what it was given.
func echo(ctx context.Context, script view.Script) int {
	switch script.Args[0] {
	case "panic":
		panic("on request")
	case "wait":
		fmt.Fprint(script.Stdout, "w")
		<-ctx.Done()
	}
	fmt.Fprintf(script.Stdout, "%d %s %q", script.From.Console, script.From.Name, script.Args)
	if script.Terminal {
		fmt.Fprint(script.Stdout, " at a terminal")
	}
	fmt.Fprint(script.Stderr, "remark")
	return 3
}

func newRig(t *testing.T) *rig {
	t.Helper()
	t.Parallel()
	dir := t.TempDir()
	r := &rig{T: t, station: fake.NewStation(), key: newKey()}
	r.options = Options{
		Address: "127.0.0.1:0", HostKeyPath: filepath.Join(dir, "ssh", "host_key"), AuthorizedKeysPath: filepath.Join(dir, "keys"),
		Station: r.station, RunsDir: filepath.Join(dir, "runs"), ExportDir: filepath.Join(dir, "exports"), Exec: echo,
	}
	r.authorize(keyLine(r.key) + " field\x1blaptop\n")
	r.server = testkit.Must(Listen(r.options))
	t.Cleanup(func() { _ = r.server.Close() })
	return r
}

func (r *rig) authorize(content string) {
	testkit.Check(r, os.WriteFile(r.options.AuthorizedKeysPath, []byte(content), 0o600))
}

func (r *rig) dial(auth gossh.AuthMethod) (*gossh.Client, error) {
	hostKey := testkit.Must(gossh.ParsePrivateKey(testkit.Must(os.ReadFile(r.options.HostKeyPath))))
	config := &gossh.ClientConfig{User: "pilot", Auth: []gossh.AuthMethod{auth}, HostKeyCallback: gossh.FixedHostKey(hostKey.PublicKey())}
	client, err := gossh.Dial("tcp", r.server.Addr().String(), config)
	if err == nil {
		r.Cleanup(func() { _ = client.Close() })
	}
	return client, err
}

func (r *rig) login() *gossh.Client { return testkit.Must(r.dial(gossh.PublicKeys(r.key))) }

func (r *rig) until(what string, done func() bool) {
	r.Helper()
	for deadline := time.Now().Add(20 * time.Second); !done(); time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			r.Fatalf("gave up waiting for %s", what)
		}
	}
}

// terminal is a console's session, seen through a terminal emulator.
type terminal struct {
	rig      *rig
	session  *gossh.Session
	keys     io.Writer
	mu       sync.Mutex
	emulator *vt.Emulator
}

func (r *rig) openConsole(client *gossh.Client) *terminal {
	return r.openTerminal(client, (*gossh.Session).Shell)
}

func (r *rig) openTerminal(client *gossh.Client, start func(*gossh.Session) error) *terminal {
	term := &terminal{rig: r, session: testkit.Must(client.NewSession()), emulator: vt.NewEmulator(80, 24)}
	term.session.Stdout = term
	replies := testkit.Must(term.session.StdinPipe())
	term.keys = term.emulator.InputPipe()
	var copier sync.WaitGroup
	copier.Go(func() {
		_, _ = io.Copy(replies, term.emulator)
		_, _ = io.Copy(io.Discard, term.emulator)
	})
	r.Cleanup(func() {
		_ = term.keys.(io.Closer).Close()
		copier.Wait()
	})
	testkit.Check(r, term.session.RequestPty("xterm-256color", 24, 80, nil))
	testkit.Check(r, start(term.session))
	term.await("Gripper angle")
	return term
}

func (t *terminal) Write(p []byte) (int, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.emulator.Write(p)
}

func (t *terminal) look(at func(*vt.Emulator)) {
	t.mu.Lock()
	defer t.mu.Unlock()
	at(t.emulator)
}

func (t *terminal) press(keys string) { testkit.Must(io.WriteString(t.keys, keys)) }

// await waits for text, which may run over the end of a row.
func (t *terminal) await(text string) {
	t.rig.Helper()
	t.rig.until(text, func() (found bool) {
		t.look(func(e *vt.Emulator) { found = strings.Contains(strings.ReplaceAll(e.String(), "\n", ""), text) })
		return found
	})
}
