package cli

import (
	"errors"
	"fmt"
	"os"

	"falconer/cmd/internal/usage"
)

// writeWhole replaces the file at path only if write succeeds. Anything there
// that is not a plain file, such as a pipe or a link, is written through.
func writeWhole(path string, write func(*os.File) error) error {
	target := fmt.Sprintf("%s.%d.part", path, os.Getpid())
	if info, err := os.Lstat(path); err == nil && !info.Mode().IsRegular() {
		target = path
	}
	file, err := os.Create(target)
	if err != nil {
		return usage.Errorf("cannot write %s: %w", path, errors.Unwrap(err))
	}
	err = errors.Join(write(file), file.Close())
	switch {
	case target == path:
		return err
	case err != nil:
		return errors.Join(err, os.Remove(target))
	}
	return os.Rename(target, path)
}
