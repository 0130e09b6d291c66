package remote

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"os"
	"slices"
	"strings"

	gossh "golang.org/x/crypto/ssh"
)

// maxKeysBytes bounds the authorized-keys file.
const maxKeysBytes = 1 << 20

// keptOptions forbid what this server never offers, so they hold without being enforced.
var keptOptions = []string{"no-port-forwarding", "no-agent-forwarding", "no-x11-forwarding", "no-user-rc"}

// keyring is the content of an authorized-keys file.
type keyring struct {
	comments map[string]string // by the key's wire form
	skipped  []string          // why each unusable line is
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
	ring := keyring{comments: map[string]string{}}
	for i, line := range bytes.Split(data, []byte("\n")) {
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
	key, comment, options, _, err := gossh.ParseAuthorizedKey(line)
	if err != nil {
		return errors.New("not a public key")
	}
	if _, ok := key.(*gossh.Certificate); ok {
		return errors.New("certificates are not supported")
	}
	for _, option := range options {
		if !slices.Contains(keptOptions, strings.ToLower(option)) {
			name, _, _ := strings.Cut(option, "=")
			return fmt.Errorf("the option %q is not enforced here, so the key is not accepted", name)
		}
	}
	r.comments[string(key.Marshal())] = comment
	return nil
}

// lookUp reads the file afresh, and returns the key's comment if it may log in.
func lookUp(path string, key gossh.PublicKey) (comment string, ok bool) {
	ring, err := readKeys(path)
	if err != nil {
		slog.Warn("refusing SSH logins", "error", err)
		return "", false
	}
	comment, ok = ring.comments[string(key.Marshal())]
	return comment, ok
}

// checkKeys fails unless somebody could log in, and warns of the lines that it skips.
func checkKeys(path string) error {
	const mostNamed = 5
	ring, err := readKeys(path)
	skipped := strings.Join(ring.skipped[:min(len(ring.skipped), mostNamed)], "; ")
	if len(ring.comments) > 0 {
		if skipped != "" {
			slog.Warn("skipping authorized keys", "file", path, "why", skipped)
		}
		return nil
	}
	if err == nil {
		err = errors.New(path + " holds none")
		if skipped != "" {
			err = fmt.Errorf("%w (%s)", err, skipped)
		}
	}
	return fmt.Errorf("no usable SSH key: %w\nadd each operator's public key, for example: cat ~/.ssh/id_ed25519.pub >> %s", err, path)
}
