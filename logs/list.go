package logs

import (
	"bytes"
	"encoding/json"
	"path/filepath"

	"falconer/core/view"
)

// Run describes one log.
type Run struct {
	Name string `json:"name"`
	Identity
	DurationS float64 `json:"duration_s"` // of the log, to within 0.5 s if it is unfinished
	Outcome   string  `json:"outcome"`    // empty if the log ends before its mission
	SizeBytes int64   `json:"size_bytes"`
	// Unfinished says that the log is still being written, or was cut off.
	Unfinished bool `json:"unfinished"`
	// Problem says why the file cannot be read. Then only Name holds.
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
	for i, e := range existing {
		if runs[i], err = describe(filepath.Join(dir, e.name+Extension)); err != nil {
			runs[i].Problem = view.Plain(err.Error())
		}
		runs[i].Name = view.Plain(e.name)
	}
	return runs, nil
}

func describe(path string) (Run, error) {
	log, err := openLog(path)
	if err != nil {
		return Run{}, err
	}
	defer log.close()
	run := Run{Identity: log.Identity, SizeBytes: log.size, Unfinished: !log.finished}
	// A finished log has its last progress just before the summary.
	for _, size := range []int64{16 << 10, 128 << 10, 2 * tornBytes} {
		tail, err := log.tail(size)
		if err != nil {
			return Run{}, err
		}
		if last, found := lastProgress(tail); found {
			run.DurationS, run.Outcome = last.LoggedS, view.Plain(last.Outcome)
			break
		}
	}
	return run, nil
}

func lastProgress(tail []byte) (last progress, found bool) {
	for {
		at := bytes.LastIndex(tail, []byte(progressMark))
		if at < 0 {
			return progress{}, false
		}
		if json.NewDecoder(bytes.NewReader(tail[at:])).Decode(&last) == nil {
			return last, true
		}
		tail = tail[:at]
	}
}
