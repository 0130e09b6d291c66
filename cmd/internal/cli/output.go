package cli

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"strings"
	"unicode"

	"falconer/cmd/internal/usage"
	"falconer/logs/atomicfile"
)

// writeWhole is [atomicfile.Write], for a path that the user can mend.
func writeWhole(path string, write func(io.Writer) error) error {
	err := atomicfile.Write(path, write)
	if errors.Is(err, atomicfile.ErrCannotWrite) {
		return usage.Wrap(err)
	}
	return err
}

// writeText is writeWhole for text that is at hand.
func writeText(path, text string) error {
	return writeWhole(path, func(file io.Writer) error {
		_, err := io.WriteString(file, text)
		return err
	})
}

func writeNew(path, text string) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if errors.Is(err, fs.ErrExist) {
		return usage.Errorf("%s exists already; name another file", path)
	} else if err != nil {
		return usage.Wrap(err)
	}
	_, err = file.WriteString(text)
	return errors.Join(err, file.Close())
}

// shellWord quotes a path, if need be, for a command that the user is to paste.
func shellWord(path string) string {
	special := func(r rune) bool { return !unicode.In(r, unicode.L, unicode.N) && !strings.ContainsRune("/._-", r) }
	if !strings.ContainsFunc(path, special) {
		return path
	}
	return "'" + strings.ReplaceAll(path, "'", `'\''`) + "'"
}
