// Package atomicfile writes a file whole or not at all.
package atomicfile

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"syscall"
)

// ErrCannotWrite is wrapped by the error for a path where no file can be made.
var ErrCannotWrite = errors.New("cannot write")

// Write gives the file at path its content only if write succeeds. A file that
// is replaced keeps its owner, its permissions and any symbolic link to it. A
// pipe or a device is written through.
func Write(path string, write func(io.Writer) error) error {
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		path = resolved
	}
	target := filepath.Join(filepath.Dir(path), fmt.Sprintf(".falconer-%x.part", rand.Uint64()))
	old, err := os.Lstat(path)
	exists := err == nil
	if exists && !old.Mode().IsRegular() {
		target = path
	}
	file, err := os.Create(target)
	if err != nil {
		return fmt.Errorf("%w %s: %w", ErrCannotWrite, path, errors.Unwrap(err))
	}
	if target == path {
		return cmp.Or(write(file), file.Close())
	}
	if exists {
		inherit(file, old)
	}
	if err = write(file); err == nil {
		err = file.Sync()
	}
	if err = cmp.Or(err, file.Close()); err == nil {
		err = os.Rename(target, path)
	}
	if err != nil {
		_ = os.Remove(target) // the first error is the one to report
	}
	return Blame(err, target, path)
}

// Blame makes an error that names a temporary file, or one in a temporary
// folder, name the destination instead: only that means anything to a user.
func Blame(err error, temporary, destination string) error {
	if failure, ok := errors.AsType[*fs.PathError](err); ok && strings.HasPrefix(failure.Path, temporary) {
		return &fs.PathError{Op: failure.Op, Path: destination + strings.TrimPrefix(failure.Path, temporary), Err: failure.Err}
	}
	return err
}

// inherit does what it may: only root gives a file away, and a memory stick's
// file system has no permissions.
func inherit(file *os.File, old os.FileInfo) {
	owner := old.Sys().(*syscall.Stat_t)
	_ = file.Chown(int(owner.Uid), int(owner.Gid))
	_ = file.Chmod(old.Mode().Perm())
}
