package logs

import (
	"bytes"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"

	"golang.org/x/sync/errgroup"

	"falconer/logs/atomicfile"
)

// stage is a hidden folder where an export's files grow until all are whole.
// It is on the destination's disk, so that publishing is only renaming.
type stage struct {
	destination string
	exists      bool // the destination was there already
	root, dir   string
	files       []*os.File
}

func (e *export) writeFolder(ctx context.Context, dir string) (paths []string, err error) {
	stage, err := newStage(dir)
	if err != nil {
		return nil, err
	}
	defer stage.discard()
	if err = e.writeTables(ctx, e.router(0, 1), stage.create); err == nil {
		paths, err = stage.publish(ctx)
	}
	return paths, atomicfile.Blame(err, stage.dir, stage.destination)
}

func newStage(destination string) (*stage, error) {
	if destination == "" {
		return nil, badInput("no folder to export to was given")
	}
	s := &stage{destination: filepath.Clean(destination)}
	nearest := s.destination
	_, err := os.Stat(nearest)
	s.exists = err == nil
	for errors.Is(err, fs.ErrNotExist) && nearest != filepath.Dir(nearest) {
		nearest = filepath.Dir(nearest)
		_, err = os.Stat(nearest)
	}
	if s.root, err = os.MkdirTemp(nearest, ".falconer-export-"); err != nil {
		return nil, badInput("cannot export to the folder %s: %w", destination, errors.Unwrap(err))
	}
	// The root is private. This one has the usual permissions, and may become the destination.
	s.dir = filepath.Join(s.root, "files")
	if err := os.Mkdir(s.dir, 0o777); err != nil {
		s.discard()
		return nil, err
	}
	return s, nil
}

func (s *stage) create(name string) (io.Writer, error) {
	file, err := os.Create(filepath.Join(s.dir, name))
	if err != nil {
		return nil, err
	}
	s.files = append(s.files, file)
	return file, nil
}

// publish moves the files to the destination and returns their paths there.
func (s *stage) publish(ctx context.Context) ([]string, error) {
	// Synced together, they share the disk's waits.
	var syncs errgroup.Group
	for _, file := range s.files {
		syncs.Go(file.Sync)
	}
	if err := syncs.Wait(); err != nil {
		return nil, err
	}
	paths := make([]string, len(s.files))
	for i, file := range s.files {
		paths[i] = filepath.Join(s.destination, filepath.Base(file.Name()))
		if err := errors.Join(checkReplaceable(paths[i], file), context.Cause(ctx)); err != nil {
			return nil, err
		}
	}
	if !s.exists {
		if err := os.MkdirAll(filepath.Dir(s.destination), 0o777); err != nil {
			return nil, err
		}
		if err := os.Rename(s.dir, s.destination); err != nil {
			return nil, err
		}
		return paths, nil
	}
	var added []string
	for i, file := range s.files {
		if _, err := os.Lstat(paths[i]); err != nil {
			added = append(added, paths[i])
		}
		if err := os.Rename(file.Name(), paths[i]); err != nil {
			for _, path := range added {
				_ = os.Remove(path) // the rename's error is the one to report
			}
			return nil, err
		}
	}
	return paths, nil
}

// runName matches the start of the run's own table, up to its name.
var runName = regexp.MustCompile(`^time_s,run,.*\n0,[^,]*,`)

// checkReplaceable returns an error if putting the file at path would lose anything.
func checkReplaceable(path string, replacement *os.File) error {
	info, err := os.Lstat(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err != nil {
		return err
	}
	taken := fmt.Errorf("%s exists and is not an export of this run: choose another folder", path)
	if !info.Mode().IsRegular() {
		return taken
	}
	old, err := os.Open(path)
	if err != nil {
		return err
	}
	defer func() { _ = old.Close() }() // it was only read
	var shared io.Reader = old
	if filepath.Base(path) == runTopic+".csv" {
		// Only the header and the run's name must agree: a verdict or a true date may have come since.
		start, _ := io.ReadAll(io.LimitReader(old, 1<<10))
		name := runName.Find(start)
		if name == nil {
			return taken
		}
		shared = bytes.NewReader(name)
	}
	oldSum, newSum := sha256.New(), sha256.New()
	size, err := io.Copy(oldSum, shared)
	if err != nil {
		return err
	}
	if _, err := io.Copy(newSum, io.NewSectionReader(replacement, 0, size)); err != nil {
		return err
	}
	if !bytes.Equal(oldSum.Sum(nil), newSum.Sum(nil)) {
		return taken
	}
	return nil
}

// discard removes whatever was not published. What was has been synced, so
// errors here lose nothing.
func (s *stage) discard() {
	for _, file := range s.files {
		_ = file.Close()
	}
	_ = os.RemoveAll(s.root)
}

// replaceFile is [atomicfile.Write], for a path that the user can mend.
func replaceFile(path string, write func(io.Writer) error) error {
	err := atomicfile.Write(path, write)
	if errors.Is(err, atomicfile.ErrCannotWrite) {
		return inputError{err}
	}
	return err
}
