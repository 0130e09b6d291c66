package verbs

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"falconer/core/testkit"
	"falconer/core/view"
)

const sampleLog = "../../../logs/testdata/format-1.mcap"

// expectOfOneRun runs a line on a folder with one run in it, which must stay as it is.
func expectOfOneRun(t *testing.T, script view.Script, line string, status int, text string) {
	t.Helper()
	dir := t.TempDir()
	testkit.Check(t, os.WriteFile(filepath.Join(dir, "0001-parcel.mcap"), testkit.Must(os.ReadFile(sampleLog)), 0o644))
	var output strings.Builder
	script.Args, script.Stdout, script.Stderr = strings.Fields(line), &output, &output
	got := Runner{RunsDir: dir, ExportDir: dir}.Exec(t.Context(), script)
	if files := testkit.Must(os.ReadDir(dir)); got != status || len(files) != 1 || !strings.Contains(output.String(), text) {
		t.Errorf("%s: status %d, files %v\n%.500q", line, got, files, &output)
	}
}

func TestAWatcherReadsLogsWritesNothingAndNamesNoFile(t *testing.T) {
	for line, want := range map[string]struct {
		status int
		text   string
	}{
		"logs show 1": {0, "0001-parcel"},
		"logs export 1 --format csv --rate 50 --streams flight,gripper --out -": {0, "time_s,"},
		"logs export 1 --format html --out -":                                   {0, "<h1>0001-parcel</h1>"},
		"logs compare":                                                          {0, "1/1 (100%)"},
		"logs compare 1 --json":                                                 {0, `"error_source":"station estimate"`},
		"logs compare --mission parcel --csv":                                   {0, "\nparcel,lab,true,1,1,0,1,"},

		"logs verdict 1 success": {1, "watch-only"},
		"logs note 1 mine":       {1, "watch-only"},
		"export":                 {1, "watch-only"},

		"logs export 1 --format csv --to 0 --out -":     {2, "--to must be above zero"},
		"logs export 1 --format csv --from NaN --out -": {2, "--from takes seconds"},
		"logs compare --json --csv":                     {2, "not both"},
		"logs show ../1":                                {2, "no such run"},
		"logs compare " + sampleLog:                     {2, "no such run"},
	} {
		expectOfOneRun(t, view.Script{From: view.Operator{WatchOnly: true}}, line, want.status, want.text)
	}
}

func TestATerminalGetsOnlyAnExportThatIsText(t *testing.T) {
	terminal := view.Script{Terminal: true}
	expectOfOneRun(t, terminal, "logs export 1 --format mcap --out -", 2, "redirect it to a file")
	expectOfOneRun(t, terminal, "logs export 1 --format csv --rate 50 --out -", 0, "time_s,")
}
