package remote

import (
	"fmt"
	"net"
	"path/filepath"
	"testing"
	"time"

	"falconer/core/testkit"
	"falconer/logs"
	"falconer/tui/internal/fake"
)

// record writes a short run, and returns its name.
func (r *rig) record() string {
	recorder := logs.NewRecorder(r.options.RunsDir, logs.Header{Lossless: true})
	for tick := range 20 {
		recorder.Record(time.Duration(tick)*20*time.Millisecond, fake.Busy(), nil)
	}
	testkit.Check(r, recorder.Close())
	return testkit.Must(logs.List(r.options.RunsDir))[0].Name
}

func TestExportShowsItsFolderAndHowToFetchIt(t *testing.T) {
	r := newRig(t)
	run := r.record()
	folder := filepath.Join(r.options.ExportDir, run)

	term := r.openConsole(r.login())
	term.press("e")
	term.await(folder)
	term.await(fmt.Sprintf("ssh -p %d 127.0.0.1 logs export %s", r.server.Addr().(*net.TCPAddr).Port, run))
	term.await("> run.zip")
	if len(testkit.Must(filepath.Glob(filepath.Join(folder, "*.csv")))) == 0 {
		t.Errorf("%s holds no CSV", folder)
	}
}
