package logs

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/sys/unix"

	"falconer/core/view"
)

// minFreeBytes holds over six minutes of the busiest run.
const minFreeBytes = 100e6

// Latest names the run with the highest number.
const Latest = "latest"

// ErrNoRun is wrapped by the error for a run that is not there.
var ErrNoRun = errors.New("no such run")

// entry is a log in the folder of runs.
type entry struct {
	name   string
	number uint64 // zero for a file that was renamed and has none
}

// Number returns the number that begins a run's name, if one does.
func Number(name string) (number uint64, numbered bool) {
	digits, _, _ := strings.Cut(name, "-")
	number, err := strconv.ParseUint(digits, 10, 63)
	if err != nil {
		return 0, false
	}
	return number, true
}

// entries returns the folder's logs, oldest first. A missing folder has none.
func entries(dir string) ([]entry, error) { return entriesEnding(dir, Extension) }

func entriesEnding(dir string, endings ...string) ([]entry, error) {
	files, err := os.ReadDir(dir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	var found []entry
	for _, file := range files {
		for _, ending := range endings {
			if name, fits := strings.CutSuffix(file.Name(), ending); fits && !file.IsDir() {
				number, _ := Number(name)
				found = append(found, entry{name: name, number: number})
			}
		}
	}
	slices.SortStableFunc(found, func(a, b entry) int { return cmp.Compare(a.number, b.number) })
	return found, nil
}

// createRun makes the next run's file. Numbers come from the folder, not from
// the clock, and a lock on the folder keeps other processes from taking the same.
func createRun(dir, mission string) (file *os.File, name string, err error) {
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return nil, "", err
	}
	folder, err := lockFolder(dir)
	if err != nil {
		return nil, "", err
	}
	defer func() { _ = folder.Close() }()
	// A review that outlives its run keeps the number, or it would pass to the next.
	existing, err := entriesEnding(dir, Extension, reviewExtension)
	if err != nil {
		return nil, "", err
	}
	number := uint64(1)
	if len(existing) > 0 {
		number += existing[len(existing)-1].number
	}
	name = fmt.Sprintf("%04d-%s", number, safeName(mission))
	file, err = os.OpenFile(filepath.Join(dir, name+Extension), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o644)
	if err != nil {
		return nil, "", err
	}
	// Without this a power cut could lose the file's name, and so all of it.
	if err := folder.Sync(); err != nil {
		return nil, "", errors.Join(err, file.Close())
	}
	return file, name, nil
}

// lockFolder waits for the folder, and holds it until the file is closed.
func lockFolder(dir string) (*os.File, error) {
	folder, err := os.Open(dir)
	if err != nil {
		return nil, err
	}
	if err := unix.Flock(int(folder.Fd()), unix.LOCK_EX); err != nil {
		return nil, errors.Join(fmt.Errorf("lock %s: %w", dir, err), folder.Close())
	}
	return folder, nil
}

// checkDisk returns why the folder is not fit for a new run, or nil.
func checkDisk(dir string, minFree uint64) error {
	var disk unix.Statfs_t
	if err := cmp.Or(os.MkdirAll(dir, 0o755), unix.Access(dir, unix.R_OK|unix.W_OK|unix.X_OK), unix.Statfs(dir, &disk)); err != nil {
		return fmt.Errorf("cannot write logs in %s: %w", dir, err)
	}
	if free := disk.Bavail * uint64(disk.Bsize); free < minFree {
		return fmt.Errorf("only %d MB free for logs, of the %d MB needed, in %s", free/1e6, minFree/1e6, dir)
	}
	if disk.Files > 0 && disk.Ffree == 0 {
		return fmt.Errorf("no inodes left for logs in %s", dir)
	}
	return nil
}

// Resolve returns the path of a run given by name, by number or as [Latest].
// It never leads out of the folder, so it is safe for a remote user's words.
func Resolve(dir, run string) (path string, err error) {
	existing, err := entries(dir)
	if err != nil {
		return "", err
	}
	if len(existing) == 0 {
		return "", fmt.Errorf("%w %q: none has been recorded yet", ErrNoRun, run)
	}
	number, _ := strconv.ParseUint(run, 10, 63)
	name := strings.TrimSuffix(run, Extension)
	for _, e := range slices.Backward(existing) {
		named := e.name == name || view.Plain(e.name) == name // as it is listed
		if strings.EqualFold(run, Latest) || named || number > 0 && e.number == number {
			return filepath.Join(dir, e.name+Extension), nil
		}
	}
	return "", fmt.Errorf("%w %q: the latest is %q", ErrNoRun, run, existing[len(existing)-1].name)
}

// ResolveFile is [Resolve] for a local user, who may also give a file's path.
// What ends in .mcap or has a slash is tried as a path first.
func ResolveFile(dir, run string) (path string, err error) {
	info, err := os.Stat(run)
	isFile := err == nil && !info.IsDir()
	if isFile && (strings.HasSuffix(run, Extension) || strings.ContainsRune(run, filepath.Separator)) {
		return run, nil
	}
	if path, err = Resolve(dir, run); err != nil && isFile {
		return run, nil
	}
	if err != nil && (strings.ContainsRune(run, filepath.Separator) || strings.EqualFold(filepath.Ext(run), ".tlog")) {
		return "", fmt.Errorf("%w: there is no file %q", ErrNoRun, run)
	}
	return path, err
}
