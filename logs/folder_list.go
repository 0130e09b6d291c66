package logs

import (
	"path/filepath"

	"golang.org/x/sync/errgroup"

	"falconer/core/view"
)

// listReaders files are read at once, to overlap the disk's waits.
const listReaders = 4

// Run describes one log.
type Run struct {
	Name string `json:"name"` // the file's, made safe for a terminal
	Path string `json:"-"`
	Identity
	DurationS float64 `json:"duration_s"` // of the log, to within 0.5 s if it is unfinished
	Outcome   string  `json:"outcome"`    // empty if the log ends before its mission
	Review
	SizeBytes int64 `json:"size_bytes"`
	// Unfinished says that the log is still being written, or was cut off.
	Unfinished bool `json:"unfinished"`
	// Problem says why the file cannot be read. Then only Name and Path hold.
	Problem string `json:"problem,omitempty"`
}

// List describes the folder's runs, oldest first. It reads only the two ends
// of each file. A folder that does not exist has no runs.
func List(dir string) ([]Run, error) {
	existing, err := entries(dir)
	if err != nil {
		return nil, err
	}
	runs := make([]Run, len(existing))
	var readers errgroup.Group
	readers.SetLimit(listReaders)
	for i, e := range existing {
		readers.Go(func() error {
			runs[i] = describe(e.name, filepath.Join(dir, e.name+Extension))
			return nil
		})
	}
	return runs, readers.Wait()
}

func describe(name, path string) Run {
	log, err := Open(path)
	if err != nil {
		return Run{Name: view.Plain(name), Path: path, Problem: view.Plain(err.Error())}
	}
	defer log.Close()
	return log.Run
}

// Names returns the names of a folder's runs, oldest first, without opening them.
func Names(dir string) ([]string, error) {
	existing, err := entries(dir)
	names := make([]string, len(existing))
	for i, e := range existing {
		names[i] = view.Plain(e.name)
	}
	return names, err
}
