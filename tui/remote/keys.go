package remote

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"os"
	"slices"
	"strings"

	gossh "golang.org/x/crypto/ssh"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"falconer/core/view"
)

const (
	// maxKeysBytes bounds the authorized-keys file.
	maxKeysBytes = 1 << 20
	// watchOnlyOption marks a key that may look and fetch logs, and nothing else.
	watchOnlyOption = "watch-only"
)

// keptOptions forbid what this server never offers, so they hold without being enforced.
var keptOptions = []string{"no-port-forwarding", "no-agent-forwarding", "no-x11-forwarding", "no-user-rc"}

// keyring is the content of an authorized-keys file.
type keyring struct {
	holders map[string]view.Operator // by the key's wire form
	skipped []string                 // the number of each unusable line, and the reason
}

func readKeys(path string) (keyring, error) {
	file, err := os.Open(path)
	if err != nil {
		return keyring{}, err
	}
	defer func() { _ = file.Close() }()
	data, err := io.ReadAll(io.LimitReader(file, maxKeysBytes+1))
	if err != nil {
		return keyring{}, err
	}
	if len(data) > maxKeysBytes {
		return keyring{}, fmt.Errorf("%s is larger than %d bytes", path, maxKeysBytes)
	}
	return parseKeys(data), nil
}

func parseKeys(data []byte) keyring {
	ring := keyring{holders: map[string]view.Operator{}}
	data, _, _ = transform.Bytes(unicode.BOMOverride(transform.Nop), data) // bad text is replaced, not refused
	text := strings.NewReplacer("\r\n", "\n", "\r", "\n", "\u00a0", " ").Replace(string(data))
	for i, line := range bytes.Split([]byte(text), []byte("\n")) {
		// Files joined together may each bring a byte order mark.
		line = bytes.TrimSpace(bytes.TrimPrefix(line, []byte("\ufeff")))
		if len(line) == 0 || line[0] == '#' {
			continue
		}
		if err := ring.add(line); err != nil {
			ring.skipped = append(ring.skipped, fmt.Sprintf("line %d: %v", i+1, err))
		}
	}
	return ring
}

func (r keyring) add(line []byte) error {
	if bytes.HasSuffix(line, []byte("PRIVATE KEY-----")) {
		return errors.New("a private key, in place of its .pub file")
	}
	key, comment, options, _, err := gossh.ParseAuthorizedKey(line)
	if err != nil {
		return errors.New("not a public key")
	}
	if _, ok := key.(*gossh.Certificate); ok {
		return errors.New("certificates are not supported")
	}
	// A key that is listed twice keeps its first name and the lesser right.
	holder := r.holders[string(key.Marshal())]
	holder.Name = cmp.Or(holder.Name, nameOf(key, comment))
	for _, option := range options {
		if strings.EqualFold(option, watchOnlyOption) {
			holder.WatchOnly = true
		} else if !slices.Contains(keptOptions, strings.ToLower(option)) {
			name, _, _ := strings.Cut(option, "=")
			return fmt.Errorf("the option %q is not enforced here, so the key is not accepted", name)
		}
	}
	// Whoever wrote this did not mean the key to fly.
	if strings.Contains(strings.ToLower(comment), watchOnlyOption) {
		holder.WatchOnly = true
	}
	r.holders[string(key.Marshal())] = holder
	return nil
}

// nameOf returns a key's comment or, without one, the start of its fingerprint.
func nameOf(key gossh.PublicKey, comment string) string {
	const longestName, fingerprintStart = 64, len("SHA256:") + 8
	return cmp.Or(fmt.Sprintf("%.*s", longestName, view.Plain(comment)), gossh.FingerprintSHA256(key)[:fingerprintStart])
}

// lookUp reads the file afresh, and returns who holds the key if it may log in.
func lookUp(path string, key gossh.PublicKey) (holder view.Operator, ok bool) {
	ring, err := readKeys(path)
	if err != nil {
		slog.Warn("refusing SSH logins", "error", err)
		return view.Operator{}, false
	}
	holder, ok = ring.holders[string(key.Marshal())]
	return holder, ok
}

// CheckKeys fails unless somebody could log in. It returns why it skips the
// first few unusable lines, or nothing.
func CheckKeys(path string) (skipped string, err error) {
	const advice = "add each operator's public key, for example: cat ~/.ssh/id_ed25519.pub >> "
	ring, err := readKeys(path)
	switch {
	case err != nil:
		return "", fmt.Errorf("no usable SSH key: %w\n%s", err, advice+path)
	case len(ring.holders) > 0:
		return ring.whySkipped(), nil
	case len(ring.skipped) > 0:
		// The wrong file may have been named, so nobody is told to append to it.
		return "", fmt.Errorf("no usable SSH key in %s: %s\neach line takes one public key, as in ~/.ssh/id_ed25519.pub", path, ring.whySkipped())
	}
	return "", fmt.Errorf("no usable SSH key: %s holds none\n%s", path, advice+path)
}

func (r keyring) whySkipped() string {
	const mostNamed = 3
	if len(r.skipped) <= mostNamed {
		return strings.Join(r.skipped, "; ")
	}
	return fmt.Sprintf("%s; and %d more", strings.Join(r.skipped[:mostNamed], "; "), len(r.skipped)-mostNamed)
}
