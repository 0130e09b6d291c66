package remote

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"syscall"
	"testing"

	"github.com/pkg/sftp"

	"falconer/core/testkit"
)

func names(client *sftp.Client, folder string) (list []string) {
	for _, info := range testkit.Must(client.ReadDir(folder)) {
		list = append(list, info.Name())
	}
	slices.Sort(list)
	return list
}

func TestSFTPShowsRunsAndExportsAndChangesNothing(t *testing.T) {
	r := newRig(t)
	r.authorize("watch-only " + keyLine(r.key))
	runs := r.options.RunsDir
	if err := errors.Join(
		os.Mkdir(runs, 0o700), os.WriteFile(filepath.Join(runs, "one.mcap"), []byte("flight"), 0o600),
		os.Symlink(r.options.HostKeyPath, filepath.Join(runs, "link")), os.Symlink("..", filepath.Join(runs, "up")),
		syscall.Mkfifo(filepath.Join(runs, "pipe"), 0o600),
	); err != nil {
		t.Fatal(err)
	}
	client := testkit.Must(sftp.NewClient(r.login()))
	for folder, want := range map[string][]string{"/": {"exports", "runs"}, "..": {"exports", "runs"}, "runs": {"one.mcap"}, "exports": nil} {
		if got := names(client, folder); !slices.Equal(got, want) {
			t.Errorf("%s holds %q", folder, got)
		}
	}
	for _, name := range []string{
		"ssh/host_key", "runs/../ssh/host_key", "../keys", r.options.HostKeyPath, "runs/link", "runs/up/keys", "runs/pipe",
	} {
		_, openErr := client.Open(name)
		if _, statErr := client.Lstat(name); !errors.Is(openErr, fs.ErrNotExist) || !errors.Is(statErr, fs.ErrNotExist) {
			t.Errorf("%s gave %v and %v", name, openErr, statErr)
		}
	}
	const run = "runs/one.mcap"
	_, create := client.Create("runs/new")
	_, rewrite := client.OpenFile(run, os.O_RDWR|os.O_TRUNC)
	_, readLink := client.ReadLink("runs/link")
	for i, err := range []error{
		create, rewrite, readLink, client.Remove(run), client.Rename(run, "runs/two"), client.PosixRename(run, "runs/two"),
		client.Mkdir("runs/new"), client.Symlink("..", "runs/new"), client.Link(run, "runs/new"), client.Chmod(run, 0), client.Truncate(run, 0),
	} {
		if err == nil {
			t.Errorf("attempt %d worked", i)
		}
	}
	content := testkit.Must(io.ReadAll(testkit.Must(client.Open(run))))
	if string(content) != "flight" || len(testkit.Must(os.ReadDir(runs))) != 4 {
		t.Errorf("the run holds %q, or its folder has changed", content)
	}

	for range 2 * maxOpenFiles {
		names(client, "runs")
		_ = testkit.Must(client.Open(run)).Close()
	}
	for range maxOpenFiles - 1 {
		testkit.Must(client.Open(run))
	}
	if _, err := client.Open(run); err == nil {
		t.Error("open files are not bounded")
	}
}
