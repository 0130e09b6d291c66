package atomicfile

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"
	"testing"
)

func TestALinkedFileIsReplacedOnlyByAWholeOne(t *testing.T) {
	dir := t.TempDir()
	path, link := filepath.Join(dir, "file"), filepath.Join(dir, "link")
	if err := errors.Join(os.WriteFile(path, []byte("old"), 0o600), os.Symlink(path, link)); err != nil {
		t.Fatal(err)
	}
	for _, step := range []struct {
		failure error
		want    string
	}{{io.ErrShortWrite, "old"}, {nil, "new"}} {
		err := Write(link, func(out io.Writer) error {
			_, err := io.WriteString(out, "new")
			return errors.Join(err, step.failure)
		})
		if !errors.Is(err, step.failure) {
			t.Fatalf("got %v, want %v", err, step.failure)
		}
		text, _ := os.ReadFile(path)
		files, _ := os.ReadDir(dir)
		info, err := os.Stat(path)
		if err != nil {
			t.Fatal(err)
		}
		if string(text) != step.want || len(files) != 2 || info.Mode() != 0o600 {
			t.Errorf("%q with mode %v among %v, want a private %q and its link", text, info.Mode(), files, step.want)
		}
	}
}

func TestAMissingFolderCannotBeWritten(t *testing.T) {
	err := Write(filepath.Join(t.TempDir(), "nowhere", "file"), func(io.Writer) error { return nil })
	if !errors.Is(err, ErrCannotWrite) {
		t.Errorf("got %v", err)
	}
}

func TestAFailedWriteNamesTheDestination(t *testing.T) {
	path := filepath.Join(t.TempDir(), "file")
	err := Write(path, func(out io.Writer) error {
		return &fs.PathError{Op: "write", Path: out.(*os.File).Name(), Err: syscall.ENOSPC}
	})
	if want := "write " + path + ": no space left on device"; err == nil || err.Error() != want {
		t.Errorf("got %v, want %s", err, want)
	}
}
