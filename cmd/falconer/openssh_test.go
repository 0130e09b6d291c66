package main

import (
	"bytes"
	"fmt"
	"net"
	"os"
	"os/user"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/crypto/ssh"

	"falconer/core/testkit"
)

// clientArgs keep OpenSSH from the tester's own files and agent, and have it trust only the station's host key.
func (s server) clientArgs(address string) []string {
	hostKey := testkit.Must(ssh.ParsePrivateKey(testkit.Must(os.ReadFile(s.state.HostKey()))))
	_, port, _ := net.SplitHostPort(address)
	args := []string{"-F", "none", "-i", s.keyFile}
	for _, option := range []string{
		"Port=" + port, "IdentitiesOnly=yes", "IdentityAgent=none", "BatchMode=yes", "HostKeyAlias=station", "UpdateHostKeys=no",
		"GlobalKnownHostsFile=none", "UserKnownHostsFile=" + s.write("known_hosts", "station "+keyLine(hostKey)+"\n"),
	} {
		args = append(args, "-o", option)
	}
	return args
}

// openSSH shows a console from the built-in server, or what a command prints, at 120x36.
func (s server) openSSH(address string, command ...string) *terminal {
	args := append(s.clientArgs(address), "-t", "-l", testkit.Must(user.Current()).Username, "127.0.0.1")
	return s.inTerminal(large, s.needs("ssh"), append(args, command...)...)
}

// startSSHD runs an ordinary server on a loopback port, with the station's keys. For root it needs /run/sshd.
func (s server) startSSHD() (address string) {
	free := testkit.Must(net.Listen("tcp", "127.0.0.1:0"))
	address = free.Addr().String()
	_ = free.Close()
	config := s.write("sshd_config", fmt.Sprintf(
		"ListenAddress %s\nHostKey %s\nAuthorizedKeysFile %s\nAuthenticationMethods publickey\nDisableForwarding yes\n"+
			"StrictModes no\nUsePAM no\nPermitUserRC no\nPidFile none\nLogLevel FATAL\n",
		address, s.state.HostKey(), s.state.AuthorizedKeys()))
	daemon := s.command(s.Context(), s.needs("/usr/sbin/sshd"), "-D", "-e", "-f", config)
	daemon.Stderr = os.Stderr
	testkit.Check(s, daemon.Start())
	s.Cleanup(func() { _ = daemon.Wait() })
	listening := func() bool {
		conn, err := net.Dial("tcp", address)
		return err == nil && conn.Close() == nil
	}
	if !eventually(listening) {
		s.Fatal("sshd did not start")
	}
	return address
}

func TestOpenSSHFetchesRunsAndNothingElse(t *testing.T) {
	s := newComputer(t).serve("--sim --mission parcel")
	content := strings.Repeat("a run\n", 50000)
	testkit.Check(t, os.MkdirAll(filepath.Join(s.state.Exports(), "0001-parcel"), 0o700))
	s.write("exports/0001-parcel/flight.csv", content)
	laptop := t.TempDir()
	use := func(tool, input string, args ...string) (string, bool) {
		command := s.command(t.Context(), s.needs(tool), append(s.clientArgs(s.address), args...)...)
		command.Dir, command.Stdin = laptop, strings.NewReader(input)
		output, err := command.CombinedOutput()
		return string(output), err == nil
	}
	if output, ok := use("scp", "", "-s", "-r", "127.0.0.1:exports", "."); !ok {
		t.Fatal(output)
	}
	if output, ok := use("sftp", "ls runs\nget exports/*/flight.csv\n", "-b", "-", "127.0.0.1"); !ok {
		t.Fatal(output)
	}
	for _, name := range []string{"exports/0001-parcel/flight.csv", "flight.csv"} {
		if !bytes.Equal(testkit.Must(os.ReadFile(filepath.Join(laptop, name))), []byte(content)) {
			t.Errorf("%s changed on the way", name)
		}
	}
	for _, c := range []struct{ args, refusal string }{
		{"-s 127.0.0.1:host_key .", "No such file"},
		{"-s flight.csv 127.0.0.1:exports/", "Permission denied"},
		{"-O 127.0.0.1:exports/0001-parcel/flight.csv .", "without -O"},
	} {
		if output, ok := use("scp", "", strings.Fields(c.args)...); ok || !strings.Contains(output, c.refusal) {
			t.Errorf("scp %s: %s", c.args, output)
		}
	}
}
